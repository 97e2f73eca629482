"""Putting batches aside until all are there: the first in memory, and any more on disk."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.ipc

from portwire.operators.access.scratch import ScratchFile

HELD_BYTES = 256 << 20


class Shelf:
    def __init__(self) -> None:
        self._held: list[pa.RecordBatch] = []
        self._bytes = 0
        self._file: ScratchFile | None = None
        self._written: list[tuple[slice, pa.Schema]] = []

    def put(self, batch: pa.RecordBatch) -> None:
        self._bytes += batch.nbytes
        if self._bytes <= HELD_BYTES:
            self._held.append(batch)
        else:
            self._file = self._file or ScratchFile()
            self._written.append((self._file.append(memoryview(batch.serialize())), batch.schema))

    def in_turn(self) -> Iterator[pa.RecordBatch]:
        """Each once, and no longer held after that."""
        while self._held:
            yield self._held.pop(0)
        for span, schema in self._written:
            assert self._file
            data = pa.py_buffer(self._file.read(span.start, span.stop))
            yield pa.ipc.read_record_batch(data, schema)

    def all_at_once(self) -> list[pa.RecordBatch]:
        """Those on disk stay there, and take memory only where they are looked at."""
        data = pa.py_buffer(self._file.mapped() if self._file else b"")
        return self._held + [pa.ipc.read_record_batch(data[at], own) for at, own in self._written]

"""A large Parquet file, piece by piece as cells."""

from __future__ import annotations

import threading
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from portwire.operators.access.large_file import UsersFile
from portwire.operators.access.parquet import BUFFER_BYTES, parquet_cells, shown_names
from portwire.ports.errors import PortwireError
from portwire.ports.table import Array


@dataclass(frozen=True)
class _Group:
    """A row group, which is read where it is used, and only in the columns needed."""

    pieces: ParquetPieces
    index: int

    def cells(self, columns: list[str] | None) -> pa.Table:
        with self.pieces.opened() as file:
            cells = file.read_row_group(self.index, columns, use_threads=False)
        self.pieces.file.require_unchanged()
        return cells

    def __reduce__(self) -> tuple[Any, tuple[pa.Table]]:
        return pa.table, (self.cells(None),)


class ParquetPieces:
    """A row group that is too large for one piece can only be read from its start."""

    def __init__(self, file: UsersFile, metadata: pq.FileMetaData, piece_bytes: int) -> None:
        self.file, self._metadata = file, metadata
        self.remarks: list[str] = []
        schema = metadata.schema.to_arrow_schema()
        self.read = _Cells(schema.names, shown_names(schema))
        self._places: list[tuple[int, int, int]] = []
        """Each piece's group, its number there, and the rows in each piece of that group."""
        sizes = []
        for index in range(metadata.num_row_groups):
            group = metadata.row_group(index)
            parts = max(group.total_byte_size // (2 * piece_bytes), 1)
            height = max(-(-group.num_rows // parts), 1)
            for number, start in enumerate(range(0, group.num_rows, height)):
                self._places.append((index, number, height))
                sizes.append(min(height, group.num_rows - start))
        self.sizes: Array = np.array(sizes)
        self._lock = threading.Lock()
        self._cursor: tuple[int, int, Iterator[pa.Table]] = (-1, 0, iter(()))

    def opened(self) -> pq.ParquetFile:
        self.file.require_unchanged()
        return pq.ParquetFile(
            self.file.path, metadata=self._metadata, buffer_size=BUFFER_BYTES, pre_buffer=False
        )

    def chunk(self, index: int) -> _Group | pa.Table:
        group, number, height = self._places[index]
        if height == self._metadata.row_group(group).num_rows:
            return _Group(self, group)
        with self._lock:
            (at, done, parts), self._cursor = self._cursor, (-1, 0, iter(()))
            if at != group or done > number:
                done, parts = 0, self._parts(group, height)
            try:
                for _ in range(done, number + 1):
                    cells = next(parts)
            except (pa.ArrowException, OSError):
                raise self.complaint(index) from None
            finally:
                self.file.require_unchanged()
            self._cursor = group, number + 1, parts
        return cells

    def complaint(self, index: int) -> PortwireError:
        return PortwireError(
            f"It is damaged after {self.place(index, -1)}. Export it again.", "file"
        )

    def place(self, index: int, row: int) -> str:
        return f"row {self.sizes[:index].sum() + row + 1:,}"

    def _parts(self, group: int, height: int) -> Iterator[pa.Table]:
        with self.opened() as file:
            for batch in file.iter_batches(height, [group], use_threads=False):
                yield pa.table(batch)


@dataclass(frozen=True)
class _Cells:
    written: list[str]
    shown: dict[int, str]

    def __call__(self, chunk: _Group | pa.Table, names: Collection[str] | None) -> pa.Table:
        if not isinstance(chunk, _Group):
            return parquet_cells(
                chunk, {at: n for at, n in self.shown.items() if names is None or n in names}
            )
        # Arrow picks columns by name, and takes a dot for a step into a nested one.
        if (
            names is None
            or len(set(self.written)) < len(self.written)
            or "." in "".join(self.written)
        ):
            return self(self._read(chunk, None), names)
        wanted = {self.written[at]: name for at, name in self.shown.items() if name in names}
        return parquet_cells(self._read(chunk, [*wanted]), dict(enumerate(wanted.values())))

    @staticmethod
    def _read(group: _Group, columns: list[str] | None) -> pa.Table:
        try:
            return group.cells(columns)
        except (pa.ArrowException, OSError) as error:
            raise ValueError from error

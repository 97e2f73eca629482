"""A file that is read part by part, over a long time."""

from __future__ import annotations

import mmap
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NoReturn

from portwire.operators.access.scratch import ScratchFile
from portwire.ports.errors import PortwireError
from portwire.ports.runner import StaysHere

MAPPED_BYTES = 64 << 20


class UsersFile:
    """It is opened for each read, so that the user can still move or replace it."""

    def __init__(self, path: Path) -> None:
        self.path, self._stamp = path, _stamp(path.stat())
        self.size = self._stamp[0]

    def read(self, start: int, stop: int) -> bytes:
        try:
            with self.path.open("rb") as stream:
                stream.seek(start)
                data = stream.read(stop - start)
        except OSError:
            raise self._changed() from None
        self.require_unchanged()
        return data

    def require_unchanged(self) -> None:
        try:
            if _stamp(self.path.stat()) != self._stamp:
                raise self._changed()
        except OSError:
            raise self._changed() from None

    def _changed(self) -> PortwireError:
        return PortwireError(
            f"'{self.path.name}' has changed or gone since Retrieve opened it. Run the process "
            "again, once nothing writes to the file."
        )

    def __reduce__(self) -> NoReturn:
        raise StaysHere


def _stamp(found: os.stat_result) -> tuple[int, int, int]:
    return found.st_size, found.st_mtime_ns, found.st_ino


LargeFile = UsersFile | ScratchFile


class Mapped(mmap.mmap):
    """A file's bytes without a copy. All that is touched counts as memory, unlike with `file`."""

    file: LargeFile

    @classmethod
    def of(cls, file: LargeFile, descriptor: int) -> Mapped:
        data = cls(descriptor, 0, access=mmap.ACCESS_READ)
        data.file = file
        return data


def stream_of(data: bytes | mmap.mmap) -> IO[bytes]:
    import pyarrow as pa

    stream: IO[bytes] = (
        pa.OSFile(str(data.file.path))
        if isinstance(data, Mapped) and isinstance(data.file, UsersFile)
        else pa.BufferReader(pa.py_buffer(data))
    )
    return stream


def gathered(pieces: Iterable[bytes]) -> bytes | Mapped:
    """In memory, or on disk if they are many."""
    held, size, rest = [], 0, iter(pieces)
    for piece in rest:
        held.append(piece)
        if (size := size + len(piece)) >= 4 * MAPPED_BYTES:
            file = ScratchFile()
            while held:
                file.append(held.pop(0))
            for piece in rest:
                file.append(piece)
            return Mapped.of(file, file.fileno())
    return b"".join(held)


@dataclass(frozen=True)
class ByteRange:
    """Read where it is used. Sent to another machine, it arrives as its bytes."""

    file: LargeFile
    start: int
    stop: int

    def __bytes__(self) -> bytes:
        return self.file.read(self.start, self.stop)

    def __reduce__(self) -> tuple[type[bytes], tuple[bytes]]:
        return bytes, (bytes(self),)

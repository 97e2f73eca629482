"""Cutting a large text file into pieces of whole records, from its start and only as far as asked.

Whether a line break ends a record depends on all the quotes before it, so no cut can be guessed.
"""

from __future__ import annotations

import codecs
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from portwire.operators.access.large_file import ByteRange, LargeFile
from portwire.operators.access.quoting import Cut, unclosed_warning
from portwire.ports.errors import PortwireError
from portwire.ports.runner import StaysHere
from portwire.ports.table import Array

FIRST_PIECE_BYTES = 1 << 20
"""Pieces start small and double, so that the first rows come soon."""
LONGEST_RECORD = 256 << 20
_MARKS = {
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
    "utf-8": codecs.BOM_UTF8,
}


@dataclass(frozen=True)
class Encoding:
    codec: str
    """One that needs no byte-order mark."""

    @classmethod
    def of(cls, name: str, start: bytes) -> tuple[Encoding, int]:
        """With the length of the mark that the file starts with."""
        family = codecs.lookup(name).name.removesuffix("-sig")
        for codec, mark in _MARKS.items():
            if codec.startswith(family) and start.startswith(mark):
                return cls(codec), len(mark)
        return cls(family + "-le" * (family in ("utf-16", "utf-32"))), 0

    @property
    def unit(self) -> int:
        return len("\n".encode(self.codec))

    def as_utf8(self, data: bytes, errors: str = "strict") -> bytes:
        if self.codec == "utf-8":
            return data
        return data.decode(self.codec, errors).encode(errors="replace")

    def units(self, data: bytes) -> tuple[Array, Array]:
        """Which of the code units are carriage returns, and which line feeds."""
        units = np.frombuffer(data, f"u{self.unit}", len(data) // self.unit)
        back, feed = np.frombuffer("\r\n".encode(self.codec), units.dtype)
        return units == back, units == feed

    def line_ends(self, data: bytes) -> Array:
        """Where each starts, in bytes."""
        is_return, is_feed = self.units(data)
        is_feed[1:] &= ~is_return[:-1]
        return np.flatnonzero(is_return | is_feed) * self.unit


UTF8 = Encoding("utf-8")


@dataclass(frozen=True)
class Piece:
    data: ByteRange | bytes
    is_first: bool
    """The others start with the line break of the record before."""
    is_sound: bool


class Cutter:
    def __init__(
        self,
        file: LargeFile,
        span: range,
        encoding: Encoding,
        piece_bytes: int,
        last_cut: Callable[[bytes, bool], tuple[Cut, bytes]],
    ) -> None:
        """`last_cut` takes UTF-8. It also gives the text of its cut, which has the same lines."""
        self.file, self.encoding, self._last_cut = file, encoding, last_cut
        self.remarks: list[str] = []
        self._goals, size = [span.start], min(FIRST_PIECE_BYTES, piece_bytes)
        while self._goals[-1] < span.stop or len(self._goals) == 1:
            self._goals.append(min(self._goals[-1] + size, span.stop))
            size = min(2 * size, piece_bytes)
        self._cuts = [span.start]
        self._is_sound: list[bool] = []
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._goals) - 1

    def piece(self, index: int) -> Piece:
        """It is empty if a record is longer than its share of the file."""
        with self._lock:
            while len(self._is_sound) <= index:
                self._cut()
        start, stop = self._cuts[index : index + 2]
        is_first = start == self._cuts[0] < stop
        return Piece(ByteRange(self.file, start, stop), is_first, self._is_sound[index])

    def share(self, pieces: int) -> float:
        """Of the file, in so many first pieces."""
        return (self._cuts[pieces] - self._cuts[0]) / (self._goals[-1] - self._cuts[0])

    def line_at(self, index: int) -> int:
        """The one on which a piece starts. Only messages need it, so it is not kept."""
        spans = zip([0, *self._cuts[:index]], self._cuts, strict=False)
        return 1 + sum(len(self.encoding.line_ends(self.file.read(*span))) for span in spans)

    def _cut(self) -> None:
        index, start = len(self._is_sound), self._cuts[-1]
        is_end = index + 1 == len(self)
        data = self.file.read(start, self._goals[index + 1])
        if len(data) > LONGEST_RECORD:
            raise PortwireError(
                f"Line {self.line_at(index):,} is followed by over {LONGEST_RECORD >> 20} MB "
                "without the end of a row. Check the file's line ends and its encoding."
            )
        cut, text = self._last_cut(self.encoding.as_utf8(data, "replace"), is_end)
        end = len(data) if is_end else cut.end
        if text is not data and end and not is_end:
            end = int(self.encoding.line_ends(data)[len(UTF8.line_ends(text[:end]))])
        if cut.unclosed is not None and not self.remarks:
            line = self.line_at(index) + len(UTF8.line_ends(text[: cut.unclosed]))
            self.remarks.append(unclosed_warning(line))
        self._cuts.append(start + end)
        self._is_sound.append(cut.is_sound)

    def __reduce__(self) -> NoReturn:
        raise StaysHere

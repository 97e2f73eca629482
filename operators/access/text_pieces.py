"""Large text files, piece by piece as cells: delimited text, plain lines and JSON Lines."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from portwire.operators.access import delimited
from portwire.operators.access.cutting import Cutter, Encoding, Piece
from portwire.operators.access.files import decode
from portwire.operators.access.json_rows import read_json
from portwire.operators.access.layout import Layout, records
from portwire.operators.access.names import column_names
from portwire.operators.access.quoting import Cut, last_cut
from portwire.operators.access.said import Said
from portwire.ports.errors import Fix, PortwireError

if TYPE_CHECKING:
    from portwire.ports.table import Array

_LINE_END = re.compile(r"\r\n|\r|\n")


@dataclass(frozen=True)
class TextFormat(ABC):
    encoding: Encoding
    dialect: delimited.Dialect

    def __call__(self, piece: Piece, names: Collection[str] | None) -> pa.Table:
        """Raises `ValueError` for what it cannot read; `complain` then says why."""
        return self.cells(self.plain(piece), piece, names)

    def plain(self, piece: Piece) -> memoryview:
        data = memoryview(self.encoding.as_utf8(bytes(piece.data)))
        return self.dialect.plain(data, lambda part: str(part, "utf-8"))

    @abstractmethod
    def cells(self, data: memoryview, piece: Piece, names: Collection[str] | None) -> pa.Table: ...

    def last_cut(self, data: bytes, is_end: bool) -> tuple[Cut, bytes]:
        return last_cut(data, "", False, is_end), data

    def row_lines(self, piece: Piece) -> Iterator[int]:
        """The line of each row, from 0."""
        lines = _LINE_END.split(str(self.plain(piece), "utf-8"))
        return (number for number, line in enumerate(lines) if line.strip())

    def complain(self, piece: Piece, line: int) -> None:
        """Raise the error for a piece that starts on that line."""
        self.plain(piece)


@dataclass(frozen=True)
class Lines(TextFormat):
    def cells(self, data: memoryview, piece: Piece, names: Collection[str] | None) -> pa.Table:
        return delimited.lines_of(str(data, "utf-8"))


@dataclass(frozen=True)
class JsonLines(TextFormat):
    def cells(self, data: memoryview, piece: Piece, names: Collection[str] | None) -> pa.Table:
        try:
            return read_json(str(data, "utf-8"), "", Said(), True, as_lines=True)
        except PortwireError as error:
            raise ValueError from error

    def complain(self, piece: Piece, line: int) -> None:
        text = "\n" * (line - 1) + str(self.plain(piece), "utf-8")
        read_json(text, "", Said(), True, as_lines=True)


@dataclass(frozen=True)
class Delimited(TextFormat):
    layout: Layout
    has_names: bool
    header: list[str] = field(default_factory=list)
    places: dict[str, int] = field(default_factory=dict)
    """By name. Until the head is read there are none, and columns are named by their places."""

    def cells(self, data: memoryview, piece: Piece, names: Collection[str] | None) -> pa.Table:
        data = self._tidied(data, piece)
        if not self.places:
            return self._split(data, piece, [])
        places = {name: self.places[name] for name in (self.places if names is None else names)}
        nameless = range(len(self.header), self.layout.width)
        cells = self._split(data, piece, sorted({0, *places.values(), *nameless}))
        if len(table := delimited.named(cells, self.header)) < len(cells):  # blank in the rest too?
            table = delimited.named(self._split(data, piece, []), self.header)
        written = column_names(self.header)
        return table.select([written[place] for place in places.values()]).rename_columns([*places])

    def last_cut(self, data: bytes, is_end: bool) -> tuple[Cut, bytes]:
        if self.dialect.pattern:  # each line is a row
            return super().last_cut(data, is_end)
        if self.dialect.comment_characters.strip():
            data = bytes(self.dialect.plain(memoryview(data), lambda d: str(d, "utf-8", "replace")))
        return last_cut(data, self.layout.separator, self.layout.use_quotes, is_end), data

    def row_lines(self, piece: Piece) -> Iterator[int]:
        text = str(self._tidied(self.plain(piece), piece), "utf-8")
        found = records(text, self.layout.separator, self.layout.use_quotes)
        return (
            record.line - 1 for record in islice(found, piece.is_first and self.has_names, None)
        )

    def complain(self, piece: Piece, line: int) -> None:
        layout = replace(self.layout, line=line, header=self.header or self.layout.header)
        raise delimited.malformed(self._tidied(self.plain(piece), piece), layout, Said())

    def last_rows(self, tail: bytes, count: int) -> list[list[str]]:
        """From UTF-8 that starts anywhere. So each line is taken for a row, if it is as wide."""
        plain = self.dialect.plain(memoryview(tail), lambda part: str(part, "utf-8", "replace"))
        lines = filter(str.strip, _LINE_END.split(str(plain, "utf-8", "replace"))[1:])
        return [
            record.cells
            for line in list(lines)[-count:]
            for record in records(line, self.layout.separator, self.layout.use_quotes)
            if len(record.cells) == self.layout.width
        ]

    def _tidied(self, data: memoryview, piece: Piece) -> memoryview:
        if not piece.is_sound:
            data = delimited.mended(data, self.layout, Said())
        return delimited.padded(data, self.layout) if piece.is_first else data or memoryview(b"\n")

    def _split(self, data: memoryview, piece: Piece, places: list[int]) -> pa.Table:
        cells = delimited.split_piece(data, self.layout, places)
        return cells.slice(int(piece.is_first and self.has_names))


class TextPieces:
    def __init__(self, cutter: Cutter, read: TextFormat) -> None:
        self._cutter, self.read = cutter, read
        self.sizes: Array = np.full(len(cutter), -1)
        self.remarks, self.chunk, self.share = cutter.remarks, cutter.piece, cutter.share

    def place(self, index: int, row: int) -> str:
        line = next(islice(self.read.row_lines(self.chunk(index)), row, None), 0)
        return f"line {self._cutter.line_at(index) + line:,}"

    def complaint(self, index: int) -> PortwireError:
        piece, line = self.chunk(index), self._cutter.line_at(index)
        data, encoding = bytes(piece.data), self.read.encoding
        try:
            data.decode(encoding.codec)
            self.read.complain(piece, line)
        except UnicodeDecodeError as error:
            line += len(encoding.line_ends(data[: error.start]))
            return _misread(
                data[max(error.start - 100_000, 0) : error.start + 100_000], line, encoding
            )
        except PortwireError as error:
            return error
        return PortwireError(f"The file cannot be read after line {line:,}. Check it.", "file")


def _misread(data: bytes, line: int, encoding: Encoding) -> PortwireError:
    said = Said()
    try:
        decode(data, "", said, complete=False)
    except PortwireError:
        said.guesses.clear()
    likely = str(said.guesses.get("encoding", ""))
    return PortwireError(
        f"Line {line:,} is not {encoding.codec.upper()} text. Set the encoding that the file was "
        f"saved in{f', perhaps {likely}' if likely else ''}.",
        "encoding",
        [Fix(f"Read as {likely}", {"encoding": likely})] * bool(likely),
    )

"""Opening a large file as an on-demand table. Only its head is read."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from portwire.operators.access import delimited
from portwire.operators.access.cutting import Cutter, Encoding
from portwire.operators.access.file_table import FileTable, Pieces
from portwire.operators.access.files import as_utf8
from portwire.operators.access.guessing import SAMPLE_ROWS, GuessOptions
from portwire.operators.access.large_file import LargeFile, Mapped, UsersFile
from portwire.operators.access.overruling import placed
from portwire.operators.access.provisional import Types, below_each_other
from portwire.operators.access.said import Said
from portwire.operators.access.sources import Source
from portwire.operators.access.text_pieces import (
    Delimited,
    JsonLines,
    Lines,
    TextFormat,
    TextPieces,
)
from portwire.operators.access.totals import MOST_FOOTNOTES, total_label
from portwire.operators.contract import Notes
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.runner import Runner

if TYPE_CHECKING:
    from portwire.operators.access.retrieve import Retrieve

STREAMED_BYTES = 256 << 20
"""Read whole, a file takes some three times its size, and each later step adds to that."""
PIECE_BYTES = 16 << 20
BYTES_AT_WORK = 48 << 20
"""In the pieces of all threads together, so that more cores take no more memory."""
SMALLEST_PIECE_BYTES = 1 << 20
TAIL_BYTES = 64 << 10
BYTES_A_COLUMN = 8 << 10
"""Each column of a piece costs some time, however few rows it has."""


def streamed(
    source: Source,
    kind: str,
    settings: Retrieve,
    options: GuessOptions,
    notes: Notes,
    threads: int,
    read_whole: Callable[[Notes, Runner], Any],
) -> FileTable | None:
    """None if the file is small, or can only be read whole."""
    if not isinstance(source.data, Mapped):
        return None
    file = source.data.file
    piece_bytes = min(PIECE_BYTES, max(BYTES_AT_WORK // threads, SMALLEST_PIECE_BYTES))
    pieces: Pieces | None
    if kind == "parquet" and not settings.columns_by_place:
        if not (pieces := _parquet_pieces(file, piece_bytes)):
            return None
        parts = _head_parts(pieces)
        head, rows = pa.concat_tables(parts), int(pieces.sizes.sum())
        head, options = head[:SAMPLE_ROWS], replace(options, numbers=False, dates=False)
    else:
        is_json = kind == "json" and source.is_json_lines
        is_json &= not (settings.row_path or settings.columns_by_place)
        if file.size < STREAMED_BYTES or not (is_json or kind in ("delimited", "text", "lines")):
            return None
        pieces = text = _text_pieces(source.name, file, kind, settings, notes, piece_bytes)
        parts = _head_parts(text)
        if not settings.starting_row and _ends_in_total(source.name, file, text.read, parts):
            return None
        head = _text_head(text, parts, settings, notes)
        rows = int(sum(map(len, parts)) / text.share(len(parts)))
        if not is_json:
            separator = text.read.layout.separator if isinstance(text.read, Delimited) else ""
            options = replace(
                options, separator=separator, numbers=bool(separator), dates=bool(separator)
            )
    types = Types(head, settings, options, notes)
    return FileTable(source.name, pieces, types, rows, read_whole)


def _parquet_pieces(file: LargeFile, piece_bytes: int) -> Pieces | None:
    import pyarrow.parquet as pq

    from portwire.operators.access.parquet_pieces import ParquetPieces

    with suppress(pa.ArrowException, OSError):  # a whole read says what is wrong
        if isinstance(file, UsersFile) and (metadata := pq.read_metadata(file.path)).num_rows:
            groups = map(metadata.row_group, range(metadata.num_row_groups))
            if max(sum(group.total_byte_size for group in groups), file.size) >= STREAMED_BYTES:
                return ParquetPieces(file, metadata, piece_bytes)
    return None


def _text_pieces(
    name: str, file: LargeFile, kind: str, settings: Retrieve, notes: Notes, piece_bytes: int
) -> TextPieces:
    start, said = file.read(0, min(delimited.LAYOUT_BYTES, file.size)), Said(notes)
    head = Source(name, as_utf8(start, settings.encoding, said, False), complete=False)
    encoding, offset = Encoding.of(settings.encoding or str(said.guesses["encoding"]), start)
    read: TextFormat = JsonLines(encoding, delimited.Dialect(""))
    if kind == "json":
        piece_bytes = max(piece_bytes // 4, 1)  # it passes through Python objects
    else:
        dialect, _ = delimited.find_dialect(head, kind, settings, notes)
        read = Lines(encoding, dialect)
        if layout := dialect.layout:
            read = Delimited(encoding, dialect, layout, layout.has_names)
            offset += _line_start(start[offset:], layout.line, encoding)
            piece_bytes = max(
                piece_bytes,
                min(layout.width * BYTES_A_COLUMN, 4 * PIECE_BYTES) if layout.width > 100 else 0,
            )
    ends_in_mark = file.read(file.size - encoding.unit, file.size) == "\x1a".encode(encoding.codec)
    span = range(offset, file.size - encoding.unit * ends_in_mark)
    return TextPieces(Cutter(file, span, encoding, piece_bytes, read.last_cut), read)


def _ends_in_total(name: str, file: LargeFile, read: TextFormat, head: list[pa.Table]) -> bool:
    """Whether its last row is called one. Only all the rows can tell whether it is their sum."""
    if not isinstance(read, Delimited) or read.layout.width < 2:
        return False
    start = max(file.size - TAIL_BYTES, 0) // read.encoding.unit * read.encoding.unit
    tail = read.encoding.as_utf8(file.read(start, file.size), "replace")
    if not (found := total_label(read.last_rows(tail, MOST_FOOTNOTES + 1))):
        return False
    place, label = found
    if any(part[place].index(label).as_py() >= 0 for part in head):  # a value like any other
        return False
    try:
        what = f"'{name}' ends in a row '{label}'. To see whether that is the sum of the rest takes"
        require_memory(3 * file.size, what, "Remove the row, or set the starting row to keep it.")
    except PortwireError as error:
        fix = Fix("Keep all rows", {"starting_row": read.dialect.first_line})
        raise PortwireError(str(error), "starting_row", [fix]) from None
    return True


def _line_start(data: bytes, line: int, encoding: Encoding) -> int:
    if line == 1:
        return 0
    end, both = int(encoding.line_ends(data)[line - 2]), "\r\n".encode(encoding.codec)
    return end + (len(both) if data.startswith(both, end) else encoding.unit)


def _head_parts(pieces: Pieces) -> list[pa.Table]:
    """The first pieces, with as many rows as a guess looks at."""
    parts: list[pa.Table] = []
    while len(parts) < len(pieces.sizes) and sum(map(len, parts)) < SAMPLE_ROWS:
        try:
            parts.append(pieces.read(pieces.chunk(len(parts)), None))
        except ValueError:
            raise pieces.complaint(len(parts)) from None
    return parts


def _text_head(
    pieces: TextPieces, parts: list[pa.Table], settings: Retrieve, notes: Notes
) -> pa.Table:
    """The same rows, whatever the size of the later pieces. It names the columns of those."""
    names = list(dict.fromkeys(name for part in parts for name in part.column_names))
    cells = below_each_other(parts, names)[: max(len(parts[0]), SAMPLE_ROWS)]
    if not isinstance(pieces.read, Delimited):
        return cells
    header = delimited.header_of(cells, pieces.read.layout, settings, notes)
    table = delimited.named(cells.select(range(len(header))), header)
    places = [row.place - 1 for row in settings.columns_by_place] or range(len(header))
    table = placed(table, settings)
    assert isinstance(table, pa.Table)
    pieces.read = replace(
        pieces.read, header=header, places=dict(zip(table.column_names, places, strict=True))
    )
    return table

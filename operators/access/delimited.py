"""Splitting UTF-8 text into a table of cells, all still strings."""

from __future__ import annotations

import re
from functools import reduce
from itertools import pairwise
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from portwire.operators.access.dialects import as_plain_csv
from portwire.operators.access.files import decode
from portwire.operators.access.formats import data_suffix
from portwire.operators.access.layout import (
    NO_SEPARATOR,
    Layout,
    find_layout,
    records,
    separator_for,
    warn_of_numbers,
    warn_of_title,
)
from portwire.operators.access.names import column_names
from portwire.operators.access.quoting import mend_quotes, record_ends, without_comments
from portwire.operators.access.sources import Source
from portwire.operators.contract import Notes
from portwire.ports.errors import PortwireError, counted
from portwire.ports.runner import Runner

if TYPE_CHECKING:
    from portwire.operators.access.retrieve import Retrieve

MOST_COLUMNS = 200_000
LARGEST_BLOCK = 2**31 - 1
LAYOUT_BYTES = 4 << 20


def read_cells(
    source: Source, kind: str, settings: Retrieve, notes: Notes, runner: Runner
) -> tuple[pa.Table, str | None]:
    """The cells and their separator; None for a text that is read line by line.

    A sound file goes to Arrow as it is. Only one that needs mending is first made a string.
    """
    data = memoryview(source.data)[3 * (source.data[:3] == b"\xef\xbb\xbf") :]
    data = data[: len(data) - (source.data[-1:] == b"\x1a")]
    separator = separator_for(settings.column_separators)
    if hint := re.match(rb'"?sep=(.)"?[,;\t]*(?=[\r\n])', data):  # Excel's way to name it
        separator, data = separator or hint[1].decode("latin-1"), data[hint.end() :]

    def text_of(part: memoryview, is_end: bool = True) -> str:
        return decode(part, "utf-8", notes, source.complete and is_end, keep_mark=True)

    if settings.comment_characters.strip():
        data = memoryview(without_comments(text_of(data), settings.comment_characters).encode())
    if kind == "lines":
        return _lines(text_of(data)), None
    use_quotes, pattern = settings.use_quotes, settings.separator_pattern
    if pattern or settings.quotes_character != '"':
        pattern = pattern or re.escape(separator or ",")
        plain = as_plain_csv(text_of(data), pattern, settings.quotes_character * use_quotes)
        data, separator, use_quotes = memoryview(plain.encode()), ",", True
    head = text_of(data[:LAYOUT_BYTES], len(data) <= LAYOUT_BYTES)
    layout = find_layout(
        head, separator, data_suffix(source.name), settings.starting_row, use_quotes
    )
    if layout.separator == NO_SEPARATOR and kind == "text":
        notes.guessed("format", "lines")
        return _lines(text_of(data)), None
    _report(layout, notes)
    start = len(head[: layout.offset].encode())
    data = (
        data[start:]
        if source.complete
        else memoryview(_whole_records(text_of(data[start:]), layout).encode())
    )
    ends = record_ends(data, layout.separator, use_quotes, runner)
    if ends is None:
        data = memoryview(mend_quotes(text_of(data), layout, notes).encode())
    try:
        cells = pa.concat_tables(runner.map(_split, _pieces(data, ends or [], layout), layout))
        return _named(cells, layout, settings, notes), layout.separator
    except pa.ArrowInvalid:
        raise _malformed(text_of(data), layout) from None


def _report(layout: Layout, notes: Notes) -> None:
    if layout.width > MOST_COLUMNS:
        message = f"The file has over {MOST_COLUMNS:,} columns. Check its separator and line ends."
        raise PortwireError(message, "column_separators")
    notes.guessed("format", "delimited")
    notes.guessed("starting_row", layout.line)
    notes.guessed(
        "column_separators",
        {"\t": "tab", " ": "space", NO_SEPARATOR: ""}.get(layout.separator, layout.separator),
    )
    if layout.passed_over:
        notes.warn(
            f"Read as one column, although most lines hold {layout.passed_over!r}. If that "
            "separates columns, set it as the separator.",
            "column_separators",
        )
    if layout.title:
        warn_of_title(layout.line, layout.title, notes)


def _lines(text: str) -> pa.Table:
    lines = [line for line in re.split(r"\r\n|\r|\n", text) if line and not line.isspace()]
    return pa.table({"text": pa.array(lines, pa.large_string())})


def _whole_records(head: str, layout: Layout) -> str:
    """Without the last record of a file's head, which is cut short."""
    starts = [record.offset for record in records(head, layout.separator, layout.use_quotes)]
    return head[: starts[-1]] if len(starts) > 1 else head


def _pieces(data: memoryview, ends: list[int], layout: Layout) -> list[memoryview]:
    """Whole records. Cutting here spares Arrow its own search for quoted line breaks."""
    # Both sides keep the line break, or Arrow would drop a byte-order mark that starts a row.
    first, *rest = (data[start : end + 1] for start, end in pairwise([0, *ends, len(data)]))
    padding = layout.separator.encode() * (layout.width - len(layout.header))
    end = layout.header_bytes
    return [memoryview(b"".join([first[:end], padding, first[end:], b"\n"])), *rest]


def _split(piece: memoryview, layout: Layout) -> pa.Table:
    """The header too is a row here. Lines of another width are an error, unless they are blank."""
    blank = layout.separator + " \t"
    names = [str(position) for position in range(layout.width)]
    buffer, edges = pa.py_buffer(piece), pa.array([0, len(piece)]).buffers()[1]
    # As one string, which is faster than cell by cell.
    pa.LargeStringArray.from_buffers(1, edges, buffer).validate(full=True)
    return pa.csv.read_csv(
        buffer,
        pa.csv.ReadOptions(
            column_names=names, block_size=min(len(piece) + 1, LARGEST_BLOCK), use_threads=False
        ),
        pa.csv.ParseOptions(
            delimiter=layout.separator,
            quote_char=layout.use_quotes and '"',
            newlines_in_values=len(piece) >= LARGEST_BLOCK,
            invalid_row_handler=lambda row: "error" if row.text.strip(blank) else "skip",
        ),
        pa.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.large_string()),
            strings_can_be_null=True,
            null_values=[""],
            check_utf8=False,
        ),
    )


def _named(cells: pa.Table, layout: Layout, settings: Retrieve, notes: Notes) -> pa.Table:
    header = list(layout.header) if settings.first_row_as_names else [""] * layout.width
    columns = cells.slice(int(settings.first_row_as_names)).columns
    if any(column.null_count < len(column) for column in columns[len(header) :]):
        raise pa.ArrowInvalid("a value has no column")
    # A separator at the end of each line makes a last column with no name and no values.
    del columns[len(header) :]
    least = max((row.place for row in settings.columns_by_place), default=1)
    while (
        len(header) > least
        and not header[-1].strip()
        and columns[-1].null_count == len(columns[-1])
    ):
        del header[-1], columns[-1]
    if len(header) > 1 and all(name.startswith(" ") for name in header[1:]):  # typed as "a, b"
        columns = [_trimmed(column) for column in columns]
    warn_of_numbers(header, notes)
    table = pa.table(columns, column_names(header))
    if len(columns) > 1 and all(column.null_count for column in columns):
        table = table.filter(reduce(pc.or_, map(pc.is_valid, columns)))
    return table


def _trimmed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    trimmed = pc.utf8_trim(column, " ")
    return pc.if_else(pc.equal(trimmed, ""), None, trimmed)


def _malformed(text: str, layout: Layout) -> PortwireError:
    expected = len(layout.header)
    for record in records(text, layout.separator, layout.use_quotes):
        found = len(record.cells)
        if record.offset and (found != layout.width or any(record.cells[expected:])):
            expected = layout.width if found == expected else expected
            return PortwireError(
                f"Line {layout.line + record.line - 1:,} has {counted(found, 'field')} where "
                f"{expected} are expected. Correct the line, or set the separator, the comment "
                "character or the starting row.",
                "file",
            )
    return PortwireError("The file cannot be split into columns. Set its separator.", "file")

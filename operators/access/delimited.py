"""Splitting UTF-8 text into a table of cells, all still strings."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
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
from portwire.operators.access.second_header import with_found_header
from portwire.operators.access.sources import Source
from portwire.operators.access.totals import without_totals
from portwire.operators.contract import Notes
from portwire.ports.errors import PortwireError, counted
from portwire.ports.runner import Runner, stays_here

if TYPE_CHECKING:
    from portwire.operators.access.retrieve import Retrieve

MOST_COLUMNS = 200_000
LARGEST_BLOCK = 2**31 - 1
LAYOUT_BYTES = 4 << 20
SEPARATOR_HINT = re.compile(rb'"?sep=(.)"?[,;\t]*(?=[\r\n])')
"""Excel's way to name it."""


@dataclass(frozen=True)
class Dialect:
    """How a text becomes plain CSV, and then cells."""

    comment_characters: str
    pattern: str = ""
    """Between the fields of a line, if it takes rewriting."""
    quote: str = ""
    layout: Layout | None = None
    """None for a text that is read line by line."""
    first_line: int = 0
    """Of the header. The layout has its last one."""

    def plain(self, data: memoryview, text_of: Callable[[memoryview], str]) -> memoryview:
        """Each line stays where it is."""
        if self.comment_characters.strip():
            data = memoryview(without_comments(text_of(data), self.comment_characters).encode())
        if self.pattern:
            data = memoryview(as_plain_csv(text_of(data), self.pattern, self.quote).encode())
        return data


def read_cells(
    source: Source, kind: str, settings: Retrieve, notes: Notes, runner: Runner
) -> tuple[pa.Table, str | None]:
    """The cells and their separator; None for a text that is read line by line."""
    dialect, data = find_dialect(source, kind, settings, notes)
    if (layout := dialect.layout) is None:
        return lines_of(decode(data, "utf-8", notes, source.complete, keep_mark=True)), None
    if not source.complete:
        head = decode(data, "utf-8", notes, complete=False, keep_mark=True)
        data = memoryview(_whole_records(head, layout).encode())
    ends = record_ends(data, layout.separator, layout.use_quotes, runner)
    if ends is None:  # only a file that needs mending is first made a string
        data = mended(data, layout, notes)
    # Cutting here spares Arrow its own search for quoted line breaks.
    first, *rest = (data[a : b + 1] for a, b in pairwise([0, *(ends or []), len(data)]))
    try:
        cells = pa.concat_tables(runner.map(split_piece, [padded(first, layout), *rest], layout))
        cells = cells.slice(int(layout.has_names))
        cells = named(cells, header_of(cells, layout, settings, notes))
    except pa.ArrowInvalid:
        raise malformed(data, layout, notes) from None
    if source.complete and not settings.starting_row:
        cells = without_totals(cells, dialect.first_line, notes)
    return cells, layout.separator


def find_dialect(
    source: Source, kind: str, settings: Retrieve, notes: Notes
) -> tuple[Dialect, memoryview]:
    """With the data as plain CSV, from its header on."""
    data = memoryview(source.data)[3 * (source.data[:3] == b"\xef\xbb\xbf") :]
    data = data[: len(data) - (source.data[-1:] == b"\x1a")]
    separator = separator_for(settings.column_separators)
    if hint := SEPARATOR_HINT.match(data):
        separator, data = separator or hint[1].decode("latin-1"), data[hint.end() :]

    def text_of(part: memoryview, is_end: bool = True) -> str:
        return decode(part, "utf-8", notes, source.complete and is_end, keep_mark=True)

    dialect, use_quotes = Dialect(settings.comment_characters), settings.use_quotes
    if kind != "lines" and (settings.separator_pattern or settings.quotes_character != '"'):
        pattern = settings.separator_pattern or re.escape(separator or ",")
        dialect = replace(dialect, pattern=pattern, quote=settings.quotes_character * use_quotes)
        separator, use_quotes = ",", True
    data = dialect.plain(data, text_of)
    if kind == "lines":
        return dialect, data
    head = text_of(data[:LAYOUT_BYTES], len(data) <= LAYOUT_BYTES)
    layout = find_layout(
        head, separator, data_suffix(source.name), settings.starting_row, use_quotes
    )
    if layout.separator == NO_SEPARATOR and kind == "text":
        notes.guessed("format", "lines")
        return dialect, data
    _report(layout, notes)
    dialect = replace(dialect, first_line=layout.line)
    layout = replace(layout, has_names=settings.first_row_as_names)
    if layout.has_names and not settings.starting_row:
        layout = with_found_header(layout, head, notes)
    return replace(dialect, layout=layout), data[len(head[: layout.offset].encode()) :]


def mended(data: memoryview, layout: Layout, notes: Notes) -> memoryview:
    text = decode(data, "utf-8", notes, keep_mark=True)
    return memoryview(mend_quotes(text, layout, notes).encode())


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


def lines_of(text: str) -> pa.Table:
    lines = [line for line in re.split(r"\r\n|\r|\n", text) if line and not line.isspace()]
    return pa.table({"text": pa.array(lines, pa.large_string())})


def _whole_records(head: str, layout: Layout) -> str:
    """Without the last record of a file's head, which is cut short."""
    starts = [record.offset for record in records(head, layout.separator, layout.use_quotes)]
    return head[: starts[-1]] if len(starts) > 1 else head


def padded(first: memoryview, layout: Layout) -> memoryview:
    """With a header as wide as the rows, which may end in separators."""
    padding = layout.separator.encode() * (layout.width - len(layout.header))
    end = layout.header_bytes
    return memoryview(b"".join([first[:end], padding, first[end:], b"\n"]))


@stays_here
def split_piece(piece: memoryview, layout: Layout, places: Sequence[int] = ()) -> pa.Table:
    """The columns at these places, or all. The header too is a row here.

    Lines of another width are an error, unless they are blank. A later piece starts with a line
    break, or Arrow would drop a byte-order mark that starts a row.
    """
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
            include_columns=list(map(str, places)),
        ),
    )


def header_of(cells: pa.Table, layout: Layout, settings: Retrieve, notes: Notes) -> list[str]:
    header = list(layout.header) if layout.has_names else [""] * layout.width
    # A separator at the end of each line makes a last column with no name and no values.
    least = max((row.place for row in settings.columns_by_place), default=1)
    while (
        len(header) > least
        and not header[-1].strip()
        and cells[len(header) - 1].null_count == len(cells)
    ):
        del header[-1]
    warn_of_numbers(header, notes)
    return header


def named(cells: pa.Table, header: list[str]) -> pa.Table:
    """All the cells or some columns of them, under their names and without blank rows."""
    places = list(map(int, cells.column_names))
    columns = {place: cells[str(place)] for place in places if place < len(header)}
    if any(cells[str(place)].null_count < len(cells) for place in places if place not in columns):
        raise pa.ArrowInvalid("a value has no column")
    if len(header) > 1 and all(name.startswith(" ") for name in header[1:]):  # typed as "a, b"
        columns = {place: _trimmed(column) for place, column in columns.items()}
    names = column_names(header)
    table = pa.table({names[place]: column for place, column in columns.items()})
    if len(header) > 1 and all(column.null_count for column in table.columns):
        table = table.filter(reduce(pc.or_, map(pc.is_valid, table.columns)))
    return table


def _trimmed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    trimmed = pc.utf8_trim(column, " ")
    return pc.if_else(pc.equal(trimmed, ""), None, trimmed)


def malformed(data: memoryview, layout: Layout, notes: Notes) -> PortwireError:
    text = decode(data, "utf-8", notes, keep_mark=True)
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

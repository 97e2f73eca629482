"""Splitting text into a table of cells, all still strings."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from portwire.operators.access.layout import NO_SEPARATOR, Layout, find_layout, records
from portwire.operators.access.names import column_names
from portwire.operators.access.quoting import mend_quotes, without_comments
from portwire.operators.contract import Notes
from portwire.ports.errors import PortwireError, counted, quoted

if TYPE_CHECKING:
    from portwire.operators.access.retrieve import Retrieve

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
MOST_COLUMNS = 200_000
BLOCK_BYTES = 8 << 20


def read_cells(
    text: str, settings: Retrieve, notes: Notes, complete: bool
) -> tuple[pa.Table, str | None]:
    """The cells and their separator; None for a text that is read line by line."""
    separator = _separator(settings.column_separators)
    if hint := re.match(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', text):  # Excel's way to name it
        separator, text = separator or hint[1], text[hint.end() :]
    text = without_comments(text, settings.comment_characters).removesuffix("\x1a")
    if settings.format == "lines":
        return _lines(text), None
    suffix = Path(settings.file).suffix.lower()
    layout = find_layout(text, separator, suffix, settings.starting_row, settings.use_quotes)
    is_table = suffix in (".csv", ".tsv", ".tab") or settings.format == "delimited"
    if layout.separator == NO_SEPARATOR and not is_table:
        return _lines(text), None
    if layout.width > MOST_COLUMNS:
        message = f"The file has over {MOST_COLUMNS:,} columns. Check its separator and line ends."
        raise PortwireError(message, "column_separators")
    if layout.passed_over:
        notes.warn(
            f"Read as one column, although most lines hold {layout.passed_over!r}. If that "
            "separates columns, set it as the separator.",
            "column_separators",
        )
    if layout.title:
        notes.warn(
            f"The table is taken to start on line {layout.line}, below {quoted([layout.title])}. "
            "If that is wrong, set the starting row.",
            "starting_row",
        )
    text = text[layout.offset :]
    if not complete:
        text = _whole_records(text, layout)
    if settings.use_quotes:
        text = mend_quotes(text, layout, notes)
    return _named(_split(text, layout), text, layout, settings, notes), layout.separator


def _separator(typed: str) -> str:
    separator = SEPARATOR_NAMES.get(typed.lower(), typed)
    if len(separator.encode()) > 1 or separator in ('"', "\r", "\n"):
        message = f"'{typed}' cannot be the separator. Type one plain character, 'tab' or 'space'."
        raise PortwireError(message, "column_separators")
    return separator


def _lines(text: str) -> pa.Table:
    lines = [line for line in re.split(r"\r\n|\r|\n", text) if line and not line.isspace()]
    return pa.table({"text": pa.array(lines, pa.large_string())})


def _whole_records(head: str, layout: Layout) -> str:
    """Without the last record of a file's head, which is cut short."""
    starts = [record.offset for record in records(head, layout.separator, layout.use_quotes)]
    return head[: starts[-1]] if len(starts) > 1 else head


def _split(text: str, layout: Layout) -> pa.Table:
    """The header too is a row here. Lines of another width are an error, unless they are blank."""
    blank = layout.separator + " \t"
    names = [str(position) for position in range(layout.width)]
    header_end = layout.header_length
    padded_header = text[:header_end] + layout.separator * (layout.width - len(layout.header))
    data = (padded_header + text[header_end:] + "\n").encode()
    for block_size in (BLOCK_BYTES, min(len(data) + 1, 2**31 - 1)):  # a row must fit in a block
        try:
            return pa.csv.read_csv(
                pa.py_buffer(data),
                pa.csv.ReadOptions(column_names=names, block_size=block_size),
                pa.csv.ParseOptions(
                    delimiter=layout.separator,
                    quote_char='"' if layout.use_quotes else False,
                    newlines_in_values=layout.use_quotes,
                    invalid_row_handler=lambda row: "error" if row.text.strip(blank) else "skip",
                ),
                pa.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.large_string()),
                    strings_can_be_null=True,
                    null_values=[""],
                    check_utf8=False,
                ),
            )
        except pa.ArrowInvalid as error:
            if "straddl" not in str(error):
                break
    raise _malformed(text, layout)


def _named(
    cells: pa.Table, text: str, layout: Layout, settings: Retrieve, notes: Notes
) -> pa.Table:
    header = list(layout.header) if settings.first_row_as_names else [""] * layout.width
    columns = cells.slice(int(settings.first_row_as_names)).columns
    if any(column.null_count < len(column) for column in columns[len(header) :]):
        raise _malformed(text, layout)
    # A separator at the end of each line makes a last column with no name and no values.
    del columns[len(header) :]
    while len(header) > 1 and not header[-1].strip() and columns[-1].null_count == len(columns[-1]):
        del header[-1], columns[-1]
    if len(header) > 1 and all(name.startswith(" ") for name in header[1:]):  # typed as "a, b"
        columns = [_trimmed(column) for column in columns]
    if _are_numbers(header):
        notes.warn(
            "The first row holds only numbers, yet is taken for the column names. If it is data, "
            "turn off 'First row as names'.",
            "first_row_as_names",
        )
    table = pa.table(columns, column_names(header))
    if len(columns) > 1 and all(column.null_count for column in columns):
        table = table.filter(reduce(pc.or_, map(pc.is_valid, columns)))
    return table


def _trimmed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    trimmed = pc.utf8_trim(column, " ")
    return pc.if_else(pc.equal(trimmed, ""), None, trimmed)


def _are_numbers(cells: Iterable[str]) -> bool:
    return all(re.fullmatch(r"\s*-?\d+([.,]\d+)?\s*", cell) for cell in cells)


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

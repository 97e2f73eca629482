"""Finding a delimited file's separator, and the line on which its table starts."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from portwire.operators.contract import Notes
from portwire.ports.errors import PortwireError, quoted

NO_SEPARATOR = "\x1f"
"""Stands in for the separator of a file with one column."""
SAMPLE_RECORDS = 200
MOST_TITLE_LINES = 30
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")

csv.field_size_limit(2**31 - 1)


class Record(NamedTuple):
    cells: list[str]
    line: int
    offset: int
    end: int


@dataclass(frozen=True)
class Layout:
    separator: str
    use_quotes: bool
    header: list[str]
    width: int
    line: int
    offset: int
    header_bytes: int
    title: str
    """The first words of what was skipped above the header."""
    regularity: float
    """The share of the first records that have the usual width."""
    passed_over: str = ""
    """For one column: a separator that most lines hold, but the header does not."""
    has_names: bool = True
    """Else the header is the first row of data."""


def records(text: str, separator: str, use_quotes: bool) -> Iterator[Record]:
    """Those that are not blank, with where each starts."""
    position = end = 0

    def lines() -> Iterator[str]:
        nonlocal position, end
        for match in _LINE.finditer(text):
            position, end = match.end(), match.start() + len(match[0].rstrip("\r\n"))
            yield match[0]

    quoting = csv.QUOTE_MINIMAL if use_quotes else csv.QUOTE_NONE
    reader = csv.reader(lines(), delimiter=separator, quoting=quoting)  # type: ignore[arg-type]
    line, offset = 1, 0
    for cells in reader:
        if any(cell.strip() for cell in cells):
            yield Record(cells, line, offset, end)
        line, offset = reader.line_num + 1, position


def find_layout(
    text: str, separator: str, suffix: str, start_line: int, use_quotes: bool
) -> Layout:
    if separator:
        return _layout(text, separator, start_line, use_quotes)
    # Commas come last: they are the likeliest to stand inside values, as in 1,5.
    layouts = [_layout(text, mark, start_line, use_quotes) for mark in "\t;|," if mark in text]
    if suffix not in (".csv", ".tsv", ".tab"):
        layouts = [found for found in layouts if found.separator == "\t" or not _is_prose(found)]
    plausible = [found for found in layouts if len(found.header) > 1 and not _is_cut(found)]
    best = max(
        plausible,
        key=lambda found: (found.regularity >= 0.8, -found.line, found.regularity),
        default=None,
    )
    common = (found.separator for found in layouts if found.width > 1 and found.regularity > 0.5)
    return best or replace(
        _layout(text, NO_SEPARATOR, start_line, use_quotes), passed_over=next(common, "")
    )


def _is_prose(layout: Layout) -> bool:
    return layout.regularity < 0.9 or any(len(name.split()) > 4 for name in layout.header)


def _is_cut(layout: Layout) -> bool:
    """One column whose values hold the separator: its header would be skipped as a title."""
    is_data = all(re.fullmatch(r"[-\d. ]+", name) for name in layout.header)
    return bool(layout.title) and (layout.regularity < 0.8 or is_data or _is_prose(layout))


def _layout(text: str, separator: str, start_line: int, use_quotes: bool) -> Layout:
    found = (record for record in records(text, separator, use_quotes) if record.line >= start_line)
    sample = list(islice(found, SAMPLE_RECORDS))
    if not sample:
        raise PortwireError("The file has no rows to read. Check it and the starting row.", "file")
    widths = Counter(len(record.cells) for record in sample)
    usual = max(widths, key=lambda width: (widths[width], width > 1, width == len(sample[0].cells)))
    first = 0
    if not start_line:
        candidates = enumerate(sample[:MOST_TITLE_LINES])
        first = next((i for i, record in candidates if not is_title(record.cells, usual)), 0)
    header, body = sample[first], sample[first:]
    ends_in_separators = all(not any(record.cells[len(header.cells) :]) for record in body)
    width = usual if usual > len(header.cells) and ends_in_separators else len(header.cells)
    regular = sum(len(record.cells) in (width, len(header.cells)) for record in body)
    return Layout(
        separator=separator,
        use_quotes=use_quotes,
        header=header.cells,
        width=width,
        line=header.line,
        offset=header.offset,
        header_bytes=len(text[header.offset : header.end].encode()),
        title=sample[0].cells[0] if first else "",
        regularity=regular / len(body),
    )


def is_title(cells: list[str], usual_width: int) -> bool:
    filled = [position for position, cell in enumerate(cells) if cell.strip()]
    if len(cells) < usual_width:
        return filled == [0] or cells[0].startswith("#") or 2 * len(filled) <= usual_width
    return filled == [0] and usual_width > 2


def warn_of_title(line: int, title: str, notes: Notes) -> None:
    notes.warn(
        f"The table is taken to start on line {line}, below {quoted([title])}. "
        "If that is wrong, set "
        "the starting row.",
        "starting_row",
    )


def warn_of_numbers(header: list[str], notes: Notes) -> None:
    if all(re.fullmatch(r"\s*-?\d+([.,]\d+)?\s*", name) for name in header):
        notes.warn(
            "The first row holds only numbers, yet is taken for the column names. If it is data, "
            "turn off 'First row as names'.",
            "first_row_as_names",
        )


def separator_for(typed: str) -> str:
    separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(typed.lower(), typed)
    if len(separator.encode()) > 1 or separator in ('"', "\r", "\n", "\0"):
        message = f"'{typed}' cannot be the separator. Type one plain character, 'tab' or 'space'."
        raise PortwireError(message, "column_separators")
    return separator

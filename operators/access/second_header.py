"""A second row of a header: units, or names below merged ones."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise

from portwire.operators.access.headerless import starts_with_data
from portwire.operators.access.layout import Layout, records
from portwire.operators.contract import Notes
from portwire.operators.tables.spelling import BLANKS
from portwire.ports.errors import Fix, quoted

SAMPLE_ROWS = 30
_VALUE = re.compile(r"[-+(<>]?[^\w\s]?\s?[.,]?\d(?:[\d\s.,:/'+%)TZeE-]|[^\w\s])*+")
"""A number, an amount or a date."""
_YEAR = re.compile(r"(19|20)\d\d")
_UNIT_SIGNS = set("$€£¥%‰")
_BRACKETED = re.compile(r"[(\[].*[)\]]")

Row = Sequence[str]


def with_found_header(layout: Layout, text: str, notes: Notes) -> Layout:
    """It may have no row, or two. Then the layout starts on the second, with the joined names."""
    found = records(text, layout.separator, layout.use_quotes)
    sample = list(islice((r for r in found if r.line >= layout.line), SAMPLE_ROWS))
    rows = [record.cells for record in sample]
    if starts_with_data(rows, layout.line, notes):
        return replace(layout, has_names=False)
    if not (header := joined_header(rows, layout.line, notes)):
        return layout
    _, line, offset, end = sample[1]
    size = len(text[offset:end].encode())
    return replace(layout, header=header, line=line, offset=offset, header_bytes=size)


def joined_header(rows: Sequence[Row], line: int, notes: Notes) -> list[str] | None:
    """The names, if the second of a table's first rows cannot be data. `line` is the first's."""
    if len(rows) < 4 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in rows[1:4]):
        return None
    upper, lower = rows[0], [_filled(cell) for cell in rows[1]]
    is_merged = any(left.strip() and not own.strip() for left, own in pairwise(upper))
    has_years = is_merged and all(lower) and not upper[0].strip()
    if any(_VALUE.fullmatch(c) and not (has_years and _YEAR.fullmatch(c)) for c in lower):
        return None
    columns = list(zip(*(row for row in rows[2:] if len(row) == len(upper)), strict=True))
    misfits = []
    for above, cell, below in zip(upper, lower, columns, strict=True):
        values = list(filter(None, map(_filled, below)))
        if cell and len(values) > 1 and all(map(_VALUE.fullmatch, values)):
            if _YEAR.fullmatch(cell) and any(map(_YEAR.fullmatch, values)):
                return None
            misfits.append(cell)
        elif cell and above.strip() not in ("", cell) and not _BRACKETED.fullmatch(cell):
            return None  # a word in a named column of words, as any row has
    if len(misfits) < 2 and not any(c in _UNIT_SIGNS or _BRACKETED.fullmatch(c) for c in misfits):
        return None
    notes.warn(
        f"The second row, with {quoted(misfits, 3)}, is taken as part of the column names.",
        "starting_row",
        [Fix("Read it as data", {"starting_row": line})],
    )
    names, heading = [], ""
    for above, cell in zip(upper, lower, strict=True):
        heading = above if above.strip() or not cell else heading
        part = cell if is_merged or _BRACKETED.fullmatch(cell) else f"({cell})"
        is_joined = cell and heading.strip() not in ("", cell)
        names.append(f"{heading.rstrip()} {part}" if is_joined else heading or cell)
    return names


def _filled(cell: str) -> str:
    return "" if cell.strip() in BLANKS else cell.strip()

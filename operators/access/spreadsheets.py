"""Excel and OpenDocument sheets."""

from __future__ import annotations

import io
import re
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from portwire.operators.access.archives import checked_zip
from portwire.operators.access.headerless import starts_with_data
from portwire.operators.access.layout import (
    MOST_TITLE_LINES,
    is_title,
    warn_of_numbers,
    warn_of_title,
)
from portwire.operators.access.names import column_names
from portwire.operators.access.padded_numbers import (
    padded_cells_of_xls,
    with_padded_numbers_as_text,
)
from portwire.operators.access.python_cells import arrow_column, spelled
from portwire.operators.access.second_header import SAMPLE_ROWS, joined_header
from portwire.operators.access.sheet_inspection import column_number, inspect
from portwire.operators.access.sources import Source
from portwire.operators.access.totals import without_totals
from portwire.operators.contract import Notes
from portwire.ports.errors import Fix, PortwireError, quoted, suggestion

if TYPE_CHECKING:
    from portwire.operators.access.retrieve import Retrieve

_RANGE = re.compile(r"([A-Z]{1,3})(\d{0,7})(?::([A-Z]{1,3})(\d{0,7}))?")


def read_sheet(source: Source, settings: Retrieve, notes: Notes) -> pa.Table:
    rows = _rows(source, settings, notes)
    first_row, last_row, first_column, last_column = _bounds(settings.imported_cell_range)
    numbered = list(enumerate((row[first_column:last_column] for row in rows), 1))[
        max(first_row, settings.starting_row - 1, 0) : last_row
    ]
    filled = [(line, row) for line, row in numbered if row.count(None) < len(row)]
    if not filled:
        raise PortwireError("The sheet or its range is empty. Choose another.", "sheet_name")
    columns = [
        c
        for c in zip(*(row for _, row in filled), strict=True)
        if settings.columns_by_place or any(cell is not None for cell in c)
    ]
    start = 0
    if guesses_rows := not (settings.starting_row or settings.imported_cell_range):
        top = (
            [spelled(c[place]) or "" for c in columns]
            for place in range(min(len(filled), MOST_TITLE_LINES))
        )
        start = next(
            (place for place, cells in enumerate(top) if not is_title(cells, len(cells))), 0
        )
        if start:
            warn_of_title(filled[start][0], str(columns[0][0]), notes)
    notes.guessed("starting_row", filled[start][0])
    tops = ([spelled(_whole(x)) or "" for x in c[start : start + SAMPLE_ROWS]] for c in columns)
    sample, line = list(zip(*tops, strict=True)), filled[start][0]
    header = [""] * len(columns)
    if settings.first_row_as_names and not (guesses_rows and starts_with_data(sample, line, notes)):
        joined = joined_header(sample, line, notes) if guesses_rows else None
        header, start = joined or list(sample[0]), start + (2 if joined else 1)
    warn_of_numbers(header, notes)
    body = (c[start:] for c in columns)
    cells = pa.table([arrow_column(list(map(_whole, own))) for own in body], column_names(header))
    return without_totals(cells, line, notes) if guesses_rows else cells


def _whole(cell: Any) -> Any:
    """A sheet has only real numbers, and errors such as #DIV/0! are objects."""
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    return cell if type(cell).__name__ != "CellError" else str(cell)


def _rows(source: Source, settings: Retrieve, notes: Notes) -> list[list[Any]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    padded = None
    if source.data[:2] == b"PK":
        inspect(archive := checked_zip(source.name, source.data), source.name, notes)
        padded = with_padded_numbers_as_text(archive)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(padded or source.data))
        sheet_of = lru_cache(1)(partial(book.get_sheet_by_name, load_merged_cells=False))
        names, wanted = book.sheet_names, settings.sheet_name
        if wanted not in names and wanted.isdecimal() and 0 < int(wanted[:9]) <= len(names):
            wanted = names[int(wanted) - 1]
        if wanted and wanted not in names:
            raise PortwireError(
                f"There is no sheet '{wanted}'. {suggestion(wanted, names)}", "sheet_name"
            )
        visible = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ] or names
        filled = (
            [wanted] if wanted else [name for name in visible if sheet_of(name).height] or visible
        )
        if len(filled) > 1:
            fixes = [Fix(f"Read '{name}'", {"sheet_name": name}) for name in filled[:4]]
            notes.warn(
                f"Several sheets: '{filled[0]}' is read, not {quoted(filled[1:])}. "
                "Name the one you mean.",
                "sheet_name",
                fixes,
            )
        notes.guessed("sheet_name", filled[0])
        sheet = sheet_of(filled[0])
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    except (CalamineError, IndexError) as error:
        raise PortwireError(
            f"'{source.name}' is damaged, encrypted or no spreadsheet ({error}). Save it again, "
            "or set its format.",
            "file",
        ) from None
    if source.data[:2] != b"PK":
        _pad(rows, source, filled[0], notes)
    return rows


def _pad(rows: list[list[Any]], source: Source, sheet_name: str, notes: Notes) -> None:
    try:
        for row, column, code in padded_cells_of_xls(source.data[:], sheet_name):
            rows[row][column] = code
    except Exception:  # xlrd has no one error for a damaged file
        notes.warn(
            f"The number formats of '{source.name}' cannot be read, so codes may lack their "
            "leading zeros. Save it as .xlsx.",
            "file",
        )


def _bounds(cell_range: str) -> tuple[int, int | None, int, int | None]:
    """First and last row, first and last column, as for slices."""
    if not cell_range:
        return 0, None, 0, None
    if not (match := _RANGE.fullmatch(cell_range.upper().replace("$", "").strip())):
        raise PortwireError(
            f"'{cell_range}' is no range. Write one like B2:F100, B:F or B2.", "imported_cell_range"
        )
    left, top, right, bottom = match.groups("")
    return (
        int(top or 1) - 1,
        int(bottom) if bottom else None,
        column_number(left) - 1,
        column_number(right) or None,
    )

"""The rows of a report that only add up the others."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.contract import Notes
from portwire.operators.tables.numbers import parse_numbers, spells_number
from portwire.operators.tables.spelling import Cells, without_blanks
from portwire.ports.errors import Fix, counted, quoted
from portwire.ports.table import Array

LABEL_COLUMNS = 3
MOST_FOOTNOTES = 5
_WORDS = "totals?|totale|totaal|totalt|sum|summe|gesamt|gesamtsumme|insgesamt|итого|всего|合计|合計"
_TOTAL = re.compile(rf"(?i)\s*(grand |overall )?({_WORDS})\s*:?\s*")
_SUBTOTAL = rf"(?i)(^|\s)(sub-?)?({_WORDS})(\s|:|$)"


def without_totals(cells: pa.Table, line: int, notes: Notes) -> pa.Table:
    """A last row goes if it is called a total and is one. So do its subtotals, and notes below it.

    `line` is the header's.
    """
    if not (found := _labelled_total(cells)):
        return cells
    last, labels = found[0], cells[found[1]]
    columns = [numbers for own in cells.columns for numbers in _readings(own[: last + 1])]
    is_subtotal = pc.match_substring_regex(labels[:last], _SUBTOTAL).fill_null(False).to_numpy()
    label = quoted([labels[last].as_py()])
    for rows in (np.arange(last), np.flatnonzero(~is_subtotal)):
        if len(rows) > 1 and any(_adds_up(numbers[rows], numbers[last]) for numbers in columns):
            others = len(cells) - len(rows) - 1
            more = f", and {counted(others, 'row')} of subtotals or notes" * bool(others)
            notes.warn(
                f"Left out: the row {label}, which is the sum of those above it{more}.",
                "starting_row",
                [Fix("Keep all rows", {"starting_row": line})],
            )
            return cells.take(rows)
    return cells


def total_label(last_rows: Iterable[Sequence[str]]) -> tuple[int, str] | None:
    """The column and the word by which one of a table's last rows calls itself a total."""
    cells = pa.Table.from_pylist(
        [{str(place): cell or None for place, cell in enumerate(row)} for row in last_rows]
    )
    found = _labelled_total(cells)
    return found and (found[1], cells[found[1]][found[0]].as_py())


def _labelled_total(cells: pa.Table) -> tuple[int, int] | None:
    """Its row, and the column with its label."""
    for row in reversed(range(len(cells))[-MOST_FOOTNOTES - 1 :]):
        for place, labels in enumerate(cells.columns[:LABEL_COLUMNS]):
            if isinstance(label := labels[row].as_py(), str) and _TOTAL.fullmatch(label):
                return row, place
        if any(column[row].is_valid for column in cells.columns[1:]):
            break
    return None


def _readings(cells: Cells) -> list[Array]:
    """As numbers, under each decimal character that reads them all."""
    if pa.types.is_large_string(cells.type):
        cells = without_blanks(cells)
        marks = (mark for mark in ".," if pc.all(spells_number(cells, mark)).as_py())
        return [found for mark in marks for found in _readings(parse_numbers(cells, mark))]
    is_number = pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type)
    return [np.asarray(pc.cast(cells, pa.float64(), safe=False))] if is_number else []


def _adds_up(parts: Array, total: float) -> bool:
    """The parts may have been rounded. One part alone, or none, proves nothing."""
    are_whole = not np.nansum(parts % 1)
    is_equal = np.isclose(np.nansum(parts), total, rtol=1e-12 if are_whole else 1e-3, atol=0)
    return bool(is_equal and np.count_nonzero(np.nan_to_num(parts)) > 1)

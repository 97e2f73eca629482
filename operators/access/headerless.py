"""Noticing that a table's first row is data, and no header."""

import re
from collections.abc import Sequence
from itertools import pairwise

from portwire.operators.contract import Notes
from portwire.operators.tables.spelling import BLANKS
from portwire.ports.errors import Fix

FEWEST_ROWS = 5
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")


def starts_with_data(rows: Sequence[Sequence[str]], line: int, notes: Notes) -> bool:
    """Each column of numbers starts with one of their size, and those are no series of names."""
    if len(rows) < FEWEST_ROWS or not any(_NUMBER.fullmatch(cell.strip()) for cell in rows[0]):
        return False
    firsts = []
    for column in zip(*(row for row in rows if len(row) == len(rows[0])), strict=True):
        first, *below = (cell.strip() for cell in column)
        below = [cell for cell in below if cell not in BLANKS]
        if below and all(map(_NUMBER.fullmatch, below)):
            if not _NUMBER.fullmatch(first):
                return False
            own, *numbers = (float(cell.replace(",", ".")) for cell in (first, *below))
            low, high = min(numbers), max(numbers)
            if not 2 * low - high <= own <= 2 * high - low:
                return False
            firsts.append(own)
    steps = {round(after - before, 9) for before, after in pairwise(firsts)}
    is_series = len(steps) == 1 and 0 not in steps and (len(firsts) > 2 or steps <= {1, -1})
    if len(firsts) < 2 or is_series or all(1900 < own < 2100 for own in firsts):
        return False
    notes.warn(
        "No column names: the first row has numbers like those below it, so it is read as data.",
        "first_row_as_names",
        [
            Fix("That is right", {"first_row_as_names": False}),
            Fix("Take it as the names", {"starting_row": line}),
        ],
    )
    return True

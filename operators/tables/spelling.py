"""What reading numbers and reading dates from text have in common."""

from collections.abc import Iterable
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from portwire.ports.errors import Fix

Cells: TypeAlias = pa.Array | pa.ChunkedArray

# These mean "no value" among numbers and dates. Among words they stay words.
BLANKS = ("", "?", "-", "–", "—", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None")
_BLANKS = pa.array(BLANKS, pa.large_string())


class Unreadable(ValueError):
    """A cell that does not spell what was asked for. The message says what to do."""

    def __init__(self, row: int, remedy: str, fixes: Iterable[Fix] = ()) -> None:
        super().__init__(remedy)
        self.row, self.fixes = row, tuple(fixes)


def without_blanks(cells: Cells) -> Cells:
    trimmed = pc.utf8_trim_whitespace(cells)
    return pc.if_else(pc.is_in(trimmed, _BLANKS), None, trimmed)


def first_row(mask: Cells) -> int:
    """The first position that is true, or -1."""
    return int(pc.index(mask, True).as_py())

"""Reading numbers as people write them."""

from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.tables.spelling import Cells, Unreadable, first_row

_SPACES = " '’\u00a0\u202f\u2009"


def thousands_marks(decimal: str) -> str:
    return f"[{',' if decimal == '.' else '.'}{_SPACES}]"


def spells_number(cells: Cells, decimal: str) -> Cells:
    mark = thousands_marks(decimal)
    # Groups of three, or India's groups of two before the last three.
    whole = rf"\d+|[1-9]\d{{0,2}}({mark}\d{{3}})+|[1-9]\d?({mark}\d\d)+{mark}\d{{3}}"
    number = rf"(({whole})([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?"
    signed = rf"[-+−]?({number}|(?i:inf|infinity))|\({number}\)|{number}-"
    return pc.match_substring_regex(cells, f"^({signed})$")


def parse_numbers(cells: Cells, decimal: str) -> Cells:
    """As int64 if all are whole and written so, else as float64."""
    if decimal == ".":
        with suppress(pa.ArrowInvalid):
            return _plain_numbers(cells)
    if (row := first_row(pc.invert(spells_number(cells, decimal)))) >= 0:
        raise Unreadable(row, "Correct it, or choose another type or decimal character.")
    # Accountants write a negative number as (5) or 5-.
    cells = pc.replace_substring_regex(cells, r"^\((.*)\)$|^(.*)-$", r"-\1\2")
    plain = pc.replace_substring_regex(cells, rf"^\+|{thousands_marks(decimal)}", "")
    return _plain_numbers(pc.replace_substring(pc.replace_substring(plain, "−", "-"), ",", "."))


def _plain_numbers(cells: Cells) -> Cells:
    # Arrow would read 0x1F as 31.
    if not any(pc.any(pc.starts_with(cells, prefix)).as_py() for prefix in ("0x", "0X")):
        with suppress(pa.ArrowInvalid):
            pc.cast(cells[:100], pa.int64())  # a failing cast is slow, so try a few first
            return pc.cast(cells, pa.int64())
    return pc.cast(cells, pa.float64())

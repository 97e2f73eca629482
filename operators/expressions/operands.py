"""The values inside an expression: whole columns, or constants that stand for one."""

from contextlib import suppress
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from portwire.operators.tables.conversion import as_text
from portwire.ports.memory import require_memory
from portwire.ports.table import Series

Operand: TypeAlias = Any
"""A Series; or a number, text, truth value or date; or None, the missing value of any kind."""
STORAGE = {"number": "float64", "text": "str", "date": "datetime64[us]", "truth value": "boolean"}
FREE_TEXT = 1 << 25
"""So much text may be made from any table. Without a limit, nested replacements multiply."""
TOO_LONG = "would make the text far too long"


class Misfit(Exception):
    """An operand of the wrong kind. The evaluation adds where it stands."""


class MacroText(str):
    """A macro's value: text, which also counts as the number that it spells."""


def kind_of(value: Operand) -> str | None:
    if value is None:
        return None
    if isinstance(value, pd.Series):
        return {"b": "truth value", "i": "number", "f": "number", "M": "date"}.get(
            value.dtype.kind, "text"
        )
    kinds = ((bool | np.bool_, "truth value"), (str, "text"), (pd.Timestamp, "date"))
    return next((kind for cls, kind in kinds if isinstance(value, cls)), "number")


def spelled_number(value: Operand) -> Operand:
    if isinstance(value, MacroText):
        for number_type in (int, float):
            with suppress(ValueError):
                return number_type(value)
    return value


def as_kind(value: Operand, kind: str) -> Operand:
    """The value, if it is of that kind or can stand for it."""
    if kind == "number":
        value = spelled_number(value)
    elif kind == "truth value" and kind_of(value) == "text":  # a column that an expression made
        is_known = isinstance(value, pd.Series) and isinstance(value.dtype, pd.CategoricalDtype)
        if is_known and set(value.cat.categories) <= {"true", "false"}:
            return (value == "true").astype("boolean").mask(value.isna())
    if kind_of(value) not in (kind, None):
        raise Misfit(f"needs a {kind}, but gets a {kind_of(value)}")
    return value


def column(value: Operand, kind: str, rows: int) -> Series:
    """As a whole column of that kind; text is not nominal."""
    value = as_kind(value, kind)
    if isinstance(value, pd.Series):
        return as_text(value) if kind == "text" else value
    if isinstance(value, str) and len(value) * rows > FREE_TEXT:
        require_memory(len(value) * rows, "That text in every row takes", "Make it shorter.")
    storage = "Int64" if kind == "number" and isinstance(value, int | np.integer) else STORAGE[kind]
    return pd.Series(str(value) if isinstance(value, str) else value, pd.RangeIndex(rows), storage)


def reals(value: Operand) -> Operand:
    value = as_kind(value, "number")
    return (
        value.astype("float64")
        if isinstance(value, pd.Series)
        else np.float64(np.nan if value is None else value)
    )


def is_whole(value: Operand) -> bool:
    return (
        value.dtype.kind == "i"
        if isinstance(value, pd.Series)
        else isinstance(value, int | np.integer)
    )


def constant(value: Operand, kind: str) -> Any:
    if isinstance(value, pd.Series):
        raise Misfit(f"needs a constant {kind} there, not a column")
    if pd.isna(value := as_kind(value, kind)):
        raise Misfit(f"needs a {kind} there, but it is missing")
    return value


def as_constant(value: Operand) -> Operand:
    """From a column of one row, unless that is missing."""
    if not isinstance(value, pd.Series):
        return value
    if pd.isna(cell := value.iloc[0]):
        return value  # None would forget its kind
    return cell.item() if isinstance(cell, np.generic) else cell


def spelled(value: Operand, rows: int) -> Series:
    """Any value as a column of text."""
    values = column(value, kind_of(value) or "text", rows)
    return (
        values.map({True: "true", False: "false"}).astype("str")
        if values.dtype.kind == "b"
        else as_text(values)
    )


def truth(result: Operand, *operands: Operand) -> Operand:
    """A test's result, missing wherever an operand is."""
    if not isinstance(result, pd.Series):
        return None if any(map(pd.isna, operands)) else bool(result)
    met = result if result.dtype == bool else result.fillna(False).astype(bool)
    gaps = [gap for gap in map(np.asarray, map(pd.isna, operands)) if gap.any()]
    if not gaps:  # plain truth values are several times faster to combine
        return met
    unknown = reduce(np.logical_or, gaps, np.zeros(len(result), bool))
    return pd.Series(pd.arrays.BooleanArray(met.to_numpy(), unknown), copy=False)

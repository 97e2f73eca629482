"""What + - * / % ^, the comparisons, && || and ! do."""

import operator
from collections.abc import Callable

import numpy as np
import pandas as pd

from portwire.operators.expressions.operands import (
    MacroText,
    Misfit,
    Operand,
    as_kind,
    column,
    is_whole,
    kind_of,
    reals,
    spelled,
    spelled_number,
    truth,
)

_WHOLE = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_REAL: dict[str, Callable[..., Operand]] = {**_WHOLE, "/": np.divide, "^": np.power, "%": np.fmod}
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def prefix(sign: str, value: Operand, rows: int) -> Operand:
    return ~column(value, "truth value", rows) if sign == "!" else infix(sign, 0, value, rows)


def infix(sign: str, left: Operand, right: Operand, rows: int) -> Operand:
    if sign in ("&&", "||"):
        sides = (column(side, "truth value", rows) for side in (left, right))
        return (operator.and_ if sign == "&&" else operator.or_)(*sides)
    are_macros = isinstance(left, MacroText) and isinstance(right, MacroText)
    if are_macros and sign not in ("==", "!="):
        numbers = spelled_number(left), spelled_number(right)
        left, right = (left, right) if "text" in map(kind_of, numbers) else numbers
    if "number" in (kind_of(left), kind_of(right)):
        left, right = spelled_number(left), spelled_number(right)
    if sign in ("==", "!="):
        equal = _equal(left, right, rows)
        return equal if sign == "==" else prefix("!", equal, rows)
    if sign in _ORDER:
        left, right = _alike(left, right, rows)
        return (
            None if left is None or right is None else truth(_ORDER[sign](left, right), left, right)
        )
    if sign == "+" and "text" in (kind_of(left), kind_of(right)):
        if isinstance(left, str) and isinstance(right, str):
            return str(left) + str(right)
        return spelled(left, rows) + spelled(right, rows)
    return _arithmetic(sign, as_kind(left, "number"), as_kind(right, "number"))


def _arithmetic(sign: str, left: Operand, right: Operand) -> Operand:
    if not (is_whole(left) and is_whole(right) and sign in "+-*%"):
        return _REAL[sign](reals(left), reals(right))
    if sign == "%":
        remainder = np.fmod(left, right)
        if not isinstance(remainder, pd.Series):
            return int(remainder) if right else None
        return remainder.mask(np.broadcast_to(pd.Series(right).fillna(0) == 0, len(remainder)))
    if _WHOLE["*" if sign == "*" else "+"](_size(left), _size(right)) >= 2**63:
        raise Misfit("may give an integer too large for 64 bits. Multiply one side by 1.0 first")
    return _WHOLE[sign](left, right)


def _size(whole: Operand) -> int:
    if not isinstance(whole, pd.Series):
        return abs(int(whole))
    numbers = whole.to_numpy(np.int64, na_value=0)
    return max(-int(numbers.min(initial=0)), int(numbers.max(initial=0)))


def _alike(left: Operand, right: Operand, rows: int) -> tuple[Operand, Operand]:
    kinds = {kind_of(left), kind_of(right)} - {None}
    if kinds == {"text", "truth value"}:
        return as_kind(left, "truth value"), as_kind(right, "truth value")
    if len(kinds) > 1:
        raise Misfit(f"cannot compare a {kind_of(left)} with a {kind_of(right)}")
    if kinds == {"text"}:
        left, right = (
            column(side, "text", rows) if isinstance(side, pd.Series) else side
            for side in (left, right)
        )
    return left, right


def _equal(left: Operand, right: Operand, rows: int) -> Operand:
    """A missing value equals only another."""
    if not (isinstance(right, str) and kind_of(left) == "text"):  # else the dictionary is enough
        left, right = _alike(left, right, rows)
    if left is None or right is None:
        return truth(pd.isna(left) & pd.isna(right))
    equal = left == right
    if isinstance(left, pd.Series) and isinstance(right, pd.Series):
        equal = equal.fillna(False) | (left.isna() & right.isna())
    return truth(equal)

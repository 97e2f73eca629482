"""The functions. Each takes the number of rows and its operands, and works on whole columns."""

import html
import re
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from portwire.operators.expressions.operands import (
    FREE_TEXT,
    TOO_LONG,
    Misfit,
    Operand,
    as_kind,
    column,
    constant,
    is_whole,
    kind_of,
    reals,
    spelled,
    truth,
)
from portwire.operators.expressions.operators import infix
from portwire.operators.expressions.vocabulary import DATE_UNITS
from portwire.operators.patterns import compiled, replaced
from portwire.operators.tables.conversion import as_strings, convert, from_arrow
from portwire.operators.tables.date_patterns import from_letters
from portwire.operators.tables.dates import written_dates
from portwire.operators.tables.numbers import parse_numbers, spells_number
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Series

Function = Callable[..., Operand]
_SPANS = {
    "week": "7D",
    "day": "1D",
    "hour": "1h",
    "minute": "1min",
    "second": "1s",
    "millisecond": "1ms",
}


def _if(rows: int, condition: Operand, then: Operand, otherwise: Operand) -> Operand:
    condition = column(condition, "truth value", rows)
    chosen, unknown = condition.to_numpy(bool, na_value=False), condition.isna()
    if isinstance(then, str) and isinstance(otherwise, str):
        return pd.Series(pd.array([then, otherwise], "str").take((~chosen).astype(np.intp))).mask(
            unknown
        )
    kinds = {kind_of(then), kind_of(otherwise)} - {None}
    if kinds == {"number"} and not (is_whole(then) and is_whole(otherwise)):
        numbers = np.asarray(np.where(chosen, reals(then), reals(otherwise)))
        numbers[unknown] = np.nan
        return pd.Series(numbers, copy=False)
    if len(kinds) > 1:
        sides = [spelled(side, rows) for side in (then, otherwise)]
    else:
        sides = [
            column(side, min(filter(None, kinds), default="number"), rows)
            for side in (then, otherwise)
        ]
    if kinds == {"truth value"}:
        sides = [side.astype("boolean") for side in sides]
    result = sides[0].where(chosen, sides[1])
    return result.mask(unknown) if unknown.any() else result


def _of_reals(function: Callable[..., Any]) -> Function:
    return lambda rows, *numbers: function(*map(reals, numbers))


def _half_up(x: Operand) -> Operand:
    """Adding 0.5 would itself round."""
    return np.floor(x) + (x - np.floor(x) >= 0.5)


def _rounding(function: Callable[[Any], Any]) -> Function:
    def rounded(rows: int, x: Operand, digits: Operand = None) -> Operand:
        numbers = column(x, "number", rows)
        if digits is not None:
            numbers, digits = reals(numbers), reals(digits)
            # 0.00001 is no exact number, so negative digits divide by 100000.
            up, down = 10.0 ** np.maximum(digits, 0), 10.0 ** np.clip(-digits, 0, 308)
            scaled = numbers * up / down
            return (function(scaled) * down / up).mask(np.isinf(scaled) | np.isinf(up), numbers)
        if is_whole(numbers):
            return numbers
        if (numbers.abs() >= 2.0**63).any():
            raise Misfit("gives a number too large for an integer. Use round(x, 0) for a real one")
        return function(numbers).astype("Int64")

    return rounded


def _extreme(sign: str) -> Function:
    return lambda rows, *xs: reduce(
        lambda a, b: _if(rows, infix(sign, as_kind(a, "number"), as_kind(b, "number"), rows), a, b),
        xs,
    )


def _sum(rows: int, *numbers: Operand) -> Operand:
    return reduce(lambda total, x: infix("+", total, as_kind(x, "number"), rows), numbers, 0)


def _binomial(n: Operand, k: Operand) -> Operand:
    from scipy.special import binom

    return binom(n, k)


def _of_text(function: Callable[..., Operand]) -> Function:
    return lambda rows, text, *others: function(column(text, "text", rows), *others)


def _with_part(
    on_column: Callable[[Series, str], Series],
    on_cells: Callable[[str, str], Any],
    is_test: bool = True,
) -> Function:
    """For a function of a text and a part, which may be a constant or a column too."""

    def function(rows: int, text: Operand, part: Operand) -> Operand:
        texts = column(text, "text", rows)
        if isinstance(part, str):
            result = on_column(texts, part)
        else:
            pairs = zip(texts.fillna(""), column(part, "text", rows).fillna(""), strict=True)
            result = pd.Series([on_cells(*pair) for pair in pairs], dtype=bool if is_test else int)
        return (
            truth(result, texts, part)
            if is_test
            else result.astype("Int64").mask(texts.isna() | np.asarray(pd.isna(part)))
        )

    return function


def _cut(rows: int, text: Operand, start: Operand, length: Operand) -> Operand:
    texts, start, length = (
        column(text, "text", rows),
        as_kind(start, "number"),
        as_kind(length, "number"),
    )
    if isinstance(start, int) and isinstance(length, int):
        return texts.str.slice(max(start, 0), max(start + length, 0))
    places = zip(
        texts, *(column(n, "number", rows).astype("float64") for n in (start, length)), strict=True
    )
    parts = (
        t[max(int(s), 0) : max(int(s + n), 0)]
        if isinstance(t, str) and np.isfinite(s + n)
        else None
        for t, s, n in places
    )
    return pd.Series(list(parts), dtype="str")


def _matching(how: str) -> Function:
    def function(texts: Series, pattern: Operand) -> Operand:
        test = getattr(compiled(constant(pattern, "text"), ""), how)
        codes, distinct = texts.factorize()
        return truth(
            pd.Series(np.array([*(bool(test(text)) for text in distinct.tolist()), False])[codes]),
            texts,
        )

    return _of_text(function)


def _replace(texts: Series, part: Operand, by: Operand, is_pattern: bool) -> Operand:
    part, by = constant(part, "text"), constant(by, "text")
    if not part:
        raise Misfit("needs something to look for")
    size = int(texts.str.len().sum())
    allowed = max(FREE_TEXT, 4 * size)
    if (size + len(texts)) * len(by) > allowed:  # else it fits, however much matches
        if is_pattern:
            pattern = compiled(part, "")
            matches = sum(pattern.subn("", text)[1] for text in texts.dropna())
        else:
            matches = pc.sum(pc.count_substring(as_strings(texts), part)).as_py() or 0
        groups = len(re.findall(r"\$\d", by)) * is_pattern  # each may be as long as the text
        if matches * len(by) + groups * size > allowed:
            raise Misfit(TOO_LONG)
    return replaced(texts, part, by, "") if is_pattern else texts.str.replace(part, by, regex=False)


def _parse(texts: Series) -> Operand:
    cells = pc.utf8_trim_whitespace(as_strings(texts))
    return from_arrow(
        parse_numbers(pc.if_else(spells_number(cells, "."), cells, None), ".")
    ).astype("float64")


def _date_format(pattern: Operand) -> str:
    try:
        return from_letters(constant(pattern, "text"))
    except KeyError as letters:
        raise Misfit(f"does not know the date letters {letters}") from None


def _date_parse(rows: int, value: Operand) -> Operand:
    if kind_of(value) == "number":
        millis: Series = reals(column(value, "number", rows))
        return pd.to_datetime(millis, unit="ms", errors="coerce").dt.as_unit("us")
    return convert(column(value, "text", rows), Column("date_parse", ColumnType.DATE_TIME))


def _date_parse_custom(texts: Series, pattern: Operand) -> Operand:
    try:
        dates = pd.to_datetime(texts, format=_date_format(pattern), errors="coerce", utc=True)
    except (re.error, ValueError):
        raise Misfit("cannot read that pattern. Name each part of the date once") from None
    return dates.dt.tz_localize(None).dt.as_unit("us")


def _date_str_custom(dates: Series, pattern: Operand) -> Operand:
    try:
        return written_dates(dates, constant(pattern, "text"))
    except KeyError as letters:
        raise Misfit(f"does not know the date letters {letters}") from None


def _of_dates(function: Callable[..., Operand]) -> Function:
    return lambda rows, date, *others: function(column(date, "date", rows), *others)


def _millis(rows: int, first: Operand, second: Operand) -> Operand:
    span = column(second, "date", rows) - column(first, "date", rows)
    return (span // pd.Timedelta(milliseconds=1)).astype("Int64")


def _unit(unit: Operand) -> str:
    if isinstance(unit, pd.Series) or unit not in DATE_UNITS:
        raise Misfit("needs a unit such as DATE_UNIT_DAY")
    return str(unit)


def _date_get(dates: Series, unit: Operand) -> Operand:
    special: dict[str, Callable[[], Operand]] = {
        "month": lambda: dates.dt.month - 1,
        "week": lambda: dates.dt.isocalendar()["week"],
        "millisecond": lambda: dates.dt.microsecond // 1000,
    }
    return special.get(_unit(unit), lambda: getattr(dates.dt, unit))().astype("Int64")


def _date_add(dates: Series, count: Operand, unit: Operand) -> Operand:
    if _unit(unit) in ("year", "month"):
        return dates + pd.DateOffset(
            months=int(constant(count, "number")) * (12 if unit == "year" else 1)
        )
    return (dates + reals(count) * pd.Timedelta(_SPANS[unit])).dt.as_unit("us")


def _date_set(dates: Series, value: Operand, unit: Operand) -> Operand:
    steps = int(constant(value, "number")) - _date_get(dates, unit)
    if unit not in ("year", "month"):
        return _date_add(dates, steps, unit)
    moved = dates.copy()
    for count in steps.dropna().unique():
        moved = moved.mask(steps.eq(count).fillna(False), _date_add(dates, int(count), unit))
    return moved


def _bitwise(function: Callable[..., Any]) -> Function:
    def of_whole_numbers(rows: int, *numbers: Operand) -> Operand:
        columns = [column(x, "number", rows) for x in numbers]
        if not all(map(is_whole, columns)):
            raise Misfit("needs whole numbers")
        return function(*columns)

    return of_whole_numbers


_NUMPY = {
    "sqrt": "sqrt",
    "exp": "exp",
    "ln": "log",
    "log": "log10",
    "ld": "log2",
    "sgn": "sign",
    "pow": "power",
    "atan2": "arctan2",
}
_NUMPY |= {name: name for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
_NUMPY |= {f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}

IMPLEMENTATIONS: dict[str, Function] = {
    **{name: _of_reals(getattr(np, theirs)) for name, theirs in _NUMPY.items()},
    "cot": _of_reals(lambda x: 1 / np.tan(x)),
    "sec": _of_reals(lambda x: 1 / np.cos(x)),
    "cosec": _of_reals(lambda x: 1 / np.sin(x)),
    "binom": _of_reals(_binomial),
    **{
        f"bit_{name}": _bitwise(getattr(np, f"bitwise_{name}"))
        for name in ("and", "or", "xor", "not")
    },
    "if": _if,
    "missing": lambda rows, x: truth(pd.isna(x)),
    "abs": lambda rows, x: column(x, "number", rows).abs(),
    "mod": lambda rows, x, y: infix("%", x, y, rows),
    "round": _rounding(_half_up),
    "rint": _rounding(np.rint),
    "floor": _rounding(np.floor),
    "ceil": _rounding(np.ceil),
    "min": _extreme("<="),
    "max": _extreme(">="),
    "sum": _sum,
    "avg": lambda rows, *numbers: reals(_sum(rows, *numbers)) / len(numbers),
    "str": lambda rows, x: spelled(x, rows),
    "parse": _of_text(_parse),
    "concat": lambda rows, *texts: reduce(
        pd.Series.add, (spelled(text, rows).fillna("") for text in texts)
    ),
    "length": _of_text(lambda texts: texts.str.len().astype("Int64")),
    "lower": _of_text(lambda texts: texts.str.lower()),
    "upper": _of_text(lambda texts: texts.str.upper()),
    "trim": _of_text(lambda texts: texts.str.strip()),
    "cut": _cut,
    "char": lambda rows, text, place: _cut(rows, text, place, 1),
    "prefix": lambda rows, text, length: _cut(rows, text, 0, length),
    "suffix": lambda rows, text, n: _cut(
        rows, text, infix("-", IMPLEMENTATIONS["length"](rows, text), n, rows), n
    ),
    "index": _with_part(lambda texts, part: texts.str.find(part), str.find, is_test=False),
    "contains": _with_part(
        lambda texts, part: texts.str.contains(part, regex=False), str.__contains__
    ),
    "starts": _with_part(lambda texts, part: texts.str.startswith(part), str.startswith),
    "ends": _with_part(lambda texts, part: texts.str.endswith(part), str.endswith),
    "equals": _with_part(lambda texts, other: texts == other, str.__eq__),
    "compare": _with_part(
        lambda texts, other: (texts > other).astype(int) - (texts < other),
        lambda a, b: (a > b) - (a < b),
        is_test=False,
    ),
    "matches": _matching("fullmatch"),
    "finds": _matching("search"),
    "replace": _of_text(partial(_replace, is_pattern=False)),
    "replaceAll": _of_text(partial(_replace, is_pattern=True)),
    "escape_html": _of_text(lambda texts: texts.map(html.escape, na_action="ignore").astype("str")),
    "date_parse": _date_parse,
    "date_parse_custom": _of_text(_date_parse_custom),
    "date_str": _of_dates(lambda dates: dates.dt.strftime("%Y-%m-%d %H:%M:%S").astype("str")),
    "date_str_custom": _of_dates(_date_str_custom),
    "date_millis": lambda rows, date: _millis(rows, pd.Timestamp(0, unit="s"), date),
    "date_diff": _millis,
    "date_before": lambda rows, a, b: infix("<", as_kind(a, "date"), as_kind(b, "date"), rows),
    "date_after": lambda rows, a, b: infix(">", as_kind(a, "date"), as_kind(b, "date"), rows),
    "date_add": _of_dates(_date_add),
    "date_set": _of_dates(_date_set),
    "date_get": _of_dates(_date_get),
}

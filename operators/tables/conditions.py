"""Tests on the values of one column."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from portwire.operators.patterns import compiled
from portwire.operators.tables.conversion import convert
from portwire.ports.block import Block
from portwire.ports.errors import PortwireError
from portwire.ports.label_sets import label_matrix
from portwire.ports.pairs import Bound
from portwire.ports.schema import Column, ColumnType, Schema
from portwire.ports.table import Array, Series

TOLERANCE = 1e-6
MISSING = "?"
_OPPOSITES = {
    "ne": "eq",
    "does_not_contain": "contains",
    "is_not_in": "is_in",
    "is_not_missing": "is_missing",
}
_ORDERINGS = ("lt", "le", "gt", "ge")
_SIGNS = {"<=": "le", ">=": "ge", "!=": "ne", "<>": "ne", "=": "eq", "<": "lt", ">": "gt"}
_TERM = re.compile(r"\s*(.*?)\s*(<=|>=|!=|<>|=|<|>)\s*(.*?)\s*", re.DOTALL)
_STRING_TESTS: dict[str, Callable[[Series, Any], Any]] = {
    "eq": operator.eq,
    "is_in": pd.Series.isin,
    "contains": lambda values, text: values.str.contains(text, regex=False),
    "starts_with": lambda values, text: values.str.startswith(text),
    "ends_with": lambda values, text: values.str.endswith(text),
    "matches": lambda values, pattern: [bool(pattern.fullmatch(text)) for text in values.tolist()],
}


@dataclass(frozen=True)
class Test:
    column: str
    test: Callable[[Series], Any]
    negated: bool = False
    bound: Bound | None = None
    """The same test as a bound, if it is one."""

    def passes(self, values: Series) -> Array:
        passed = pd.Series(self.test(values), copy=False).to_numpy(dtype=bool, na_value=False)
        return ~passed if self.negated else passed


def custom_test(
    column: Column, comparator: str, text: str, parameter: str = "filters_list"
) -> Test:
    negated = comparator in _OPPOSITES
    comparator = _OPPOSITES.get(comparator, comparator)
    if comparator == "is_missing":
        return Test(column.name, pd.isna, negated)
    if column.type is ColumnType.LABEL_SET and comparator in ("eq", "contains", "is_in"):
        labels = [label.strip() for item in _items(text) for label in item.split(column.separator)]
        wanted = frozenset(filter(None, labels))
        return Test(column.name, partial(_on_labels, comparator, wanted, column.separator), negated)
    if column.type.is_string:
        if comparator in _ORDERINGS:
            raise PortwireError(
                f"Column '{column.name}' is {column.type}, so it has no greater or less. "
                "Make it a number with Change Type, or choose another comparison.",
                parameter,
            )
        operand: Any = _items(text) if comparator == "is_in" else text
        if comparator == "matches":
            operand = compiled(text, parameter)
        return Test(column.name, partial(_on_strings, comparator, operand), negated)
    if comparator == "is_in":
        items = [typed_value(column, item, parameter) for item in _items(text)]
        return Test(column.name, partial(pd.Series.isin, values=items), negated)
    if comparator != "eq" and comparator not in _ORDERINGS:
        raise PortwireError(
            f"Column '{column.name}' is {column.type}, and '{comparator.replace('_', ' ')}' "
            "needs text. Make it text with Change Type, or choose another comparison.",
            parameter,
        )
    return _comparison(column, comparator, typed_value(column, text, parameter), negated)


def written_tests(condition: str, schema: Schema) -> tuple[tuple[Test, ...], bool]:
    """From `a > 1 && b = x`: the tests, and whether all must hold."""
    terms, need_all = _terms(condition, "parameter_string")
    tests = (
        _written_test(schema.require(name, "parameter_string"), *rest) for name, *rest in terms
    )
    return tuple(tests), need_all


def numbers_meet(values: Series, condition: str) -> Array:
    """Which values meet a condition without a column name, such as `> 0 && < 10`."""
    terms, need_all = _terms(condition, "numeric_condition")
    column = Column("", ColumnType.REAL)
    masks = [_written_test(column, sign, text).passes(values) for _, sign, text in terms]
    passed: Array = np.all(masks, axis=0) if need_all else np.any(masks, axis=0)
    return passed


def block_meets(block: Block, condition: str) -> Array:
    """The columns of a block in which every value meets the condition."""
    matrix = block.matrix
    rows, width = matrix.shape
    failed = np.bincount(matrix.indices, ~numbers_meet(pd.Series(matrix.data), condition), width)
    if not numbers_meet(pd.Series([0.0]), condition)[0]:
        failed += rows - np.bincount(matrix.indices, minlength=width)
    return np.equal(failed, 0)


def _terms(condition: str, parameter: str) -> tuple[list[tuple[str, ...]], bool]:
    if "&&" in condition and "||" in condition:
        raise PortwireError("The condition mixes && and ||. Use two filters instead.", parameter)
    terms = []
    for term in re.split(r"&&|\|\|", condition):
        if not (parts := _TERM.fullmatch(term)):
            message = f"'{term.strip()}' is no comparison. Write it with =, !=, <, <=, > or >=."
            raise PortwireError(message, parameter)
        terms.append(parts.groups())
    return terms, "||" not in condition


def _written_test(column: Column, sign: str, text: str) -> Test:
    comparator = _SIGNS[sign]
    is_equality, negated = comparator in ("eq", "ne"), comparator == "ne"
    if is_equality and text == ("\\?" if column.type.is_string else MISSING):
        return Test(column.name, pd.isna, negated)
    if is_equality and column.type.is_string:
        spellings = [re.escape(text)]
        with suppress(PortwireError):
            spellings.insert(0, compiled(text, "").pattern)
        either = compiled("|".join(spellings), "parameter_string")
        return Test(column.name, partial(_on_strings, "matches", either), negated)
    if not column.type.is_number:
        return custom_test(column, comparator, text, "parameter_string")
    value = typed_value(column, text, "parameter_string")
    if is_equality:
        near = partial(pd.Series.between, left=value - TOLERANCE, right=value + TOLERANCE)
        return Test(column.name, near, negated)
    return _comparison(
        column, comparator, value + {"le": TOLERANCE, "ge": -TOLERANCE}.get(comparator, 0)
    )


def _comparison(column: Column, comparator: str, value: Any, negated: bool = False) -> Test:
    bound = None
    if comparator in _ORDERINGS and column.type.is_number:
        bound = Bound(float(value), lower=comparator[0] == "g", strict=comparator[1] == "t")
    return Test(column.name, partial(getattr(pd.Series, comparator), other=value), negated, bound)


def _on_strings(comparator: str, operand: Any, values: Series) -> Array:
    if isinstance(values.dtype, pd.CategoricalDtype):
        # Test the dictionary. The code of a missing value is -1, which reads the last entry.
        dictionary = pd.Series(values.cat.categories.append(pd.Index([MISSING], dtype="str")))
        return _on_strings(comparator, operand, dictionary)[values.cat.codes.to_numpy()]
    return np.asarray(_STRING_TESTS[comparator](values.fillna(MISSING), operand), dtype=bool)


def _on_labels(comparator: str, wanted: frozenset[str], separator: str, values: Series) -> Array:
    """Whether a row has exactly these labels (eq), all of them (contains), or any (is_in)."""
    labels, marks = label_matrix(values, separator)
    found = marks @ np.asarray(labels.isin(wanted), float)
    sizes = np.diff(marks.indptr) if comparator == "eq" else found
    passed: Array = (
        found > 0 if comparator == "is_in" else (found == len(wanted)) & (sizes == found)
    )
    return passed


def _items(text: str) -> list[str]:
    items = re.findall(r"((?:\\.|[^;\\])*);", text + ";")
    return [re.sub(r"\\(.)", r"\1", item) for item in items]


def typed_value(column: Column, text: str, parameter: str) -> Any:
    """What the user typed, as a number or a date."""
    if column.type.is_number:
        for number_type in (int, float):
            with suppress(ValueError):
                if (number := number_type(text)) == number:
                    return number
        wanted = "a number, such as 0.5"
    else:
        with suppress(PortwireError):
            # Month first is how RapidMiner writes the dates of a filter.
            date = convert(pd.Series([text], dtype="str"), column, date_format="%m/%d/%Y")[0]
            if pd.notna(date):
                return date
        wanted = "a date, such as 2024-12-31"
    raise PortwireError(f"Column '{column.name}' cannot take '{text}'. Type {wanted}.", parameter)

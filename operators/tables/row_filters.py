"""The row filters that Filter Examples' parameters stand for."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from portwire.operators.expressions.vocabulary import columns_in
from portwire.operators.tables.conditions import Test, custom_test, written_tests
from portwire.operators.tables.conversion import as_text
from portwire.ports.any_table import RowFilter
from portwire.ports.block import Block
from portwire.ports.errors import PortwireError
from portwire.ports.label_sets import label_matrix
from portwire.ports.pairs import Bound
from portwire.ports.schema import ColumnType, Schema, require_role
from portwire.ports.table import Array, Table

if TYPE_CHECKING:
    from portwire.operators.tables.filter_examples import FilterExamples


def row_filter(settings: FilterExamples, schema: Schema) -> RowFilter:
    match settings.condition_class:
        case "custom_filters":
            tests = [
                custom_test(schema.require(row.column, "filters_list"), row.comparator, row.value)
                for row in settings.filters_list
            ]
            return Tests(tuple(tests), settings.filters_logic_and)
        case "attribute_value_filter":
            if not settings.parameter_string.strip():
                raise PortwireError("The condition is empty. Write one.", "parameter_string")
            return Tests(*written_tests(settings.parameter_string, schema))
        case "correct_predictions" | "wrong_predictions":
            label, prediction = (
                require_role(schema, role).name for role in ("label", "prediction")
            )
            correct = SameValue(label, prediction)
            return correct if settings.condition_class == "correct_predictions" else Not(correct)
        case "expression":
            text = settings.parameter_expression
            meets = Meets(
                text, settings.macros, None if schema.blocks else columns_in(text, schema.names)
            )
            meets.mask(Table.outline(schema))
            return meets
        case "all":
            return Tests((), True)
    of_labels = settings.condition_class.endswith("labels")
    columns = [require_role(schema, "label")] if of_labels else schema.regular
    complete = Tests(tuple(custom_test(column, "is_not_missing", "") for column in columns), True)
    return complete if settings.condition_class.startswith("no_") else Not(complete)


class Unbounded:
    def split_bound(self, column: str, lower: bool) -> tuple[Bound | None, RowFilter | None]:
        return None, None


@dataclass(frozen=True)
class Tests:
    tests: tuple[Test, ...]
    need_all: bool

    def columns(self) -> Collection[str]:
        return {test.column for test in self.tests}

    def mask(self, table: Table) -> Array:
        passed = np.full(len(table), self.need_all)
        combine = np.logical_and if self.need_all else np.logical_or
        for test in self.tests:
            combine(passed, test.passes(table.series(test.column)), out=passed)
        return passed

    def split_bound(self, column: str, lower: bool) -> tuple[Bound | None, RowFilter | None]:
        tightest, rest = None, []
        for test in self.tests:
            if test.column == column and test.bound and test.bound.lower == lower:
                tightest = test.bound.tightened(tightest)
            else:
                rest.append(test)
        if not self.need_all and len(self.tests) > 1:
            return None, self
        return tightest, Tests(tuple(rest), True) if rest else None


@dataclass(frozen=True)
class SameValue(Unbounded):
    left: str
    right: str

    def columns(self) -> Collection[str]:
        return (self.left, self.right)

    def mask(self, table: Table) -> Array:
        left, right = table.series(self.left), table.series(self.right)
        sides = [table.schema.require(name) for name in (self.left, self.right)]
        if all(column.type is ColumnType.LABEL_SET for column in sides):
            sets = [label_matrix(table.frame[column.name], column.separator) for column in sides]
            labels = sets[0].labels.union(sets[1].labels)
            true, predicted = (Block("", *side).widened(labels).matrix for side in sets)
            return np.asarray(np.diff((true - predicted).indptr) == 0)
        comparable = left.dtype == right.dtype or all(
            map(pd.api.types.is_numeric_dtype, (left, right))
        )
        if not comparable:
            left, right = as_text(left), as_text(right)
        return (left == right).to_numpy(dtype=bool, na_value=False)


@dataclass(frozen=True)
class Meets:
    expression: str
    macros: Mapping[str, str]
    reads: Collection[str] | None = None

    def columns(self) -> Collection[str] | None:
        return self.reads

    def mask(self, table: Table) -> Array:
        from portwire.operators.expressions.evaluation import as_mask

        try:
            return as_mask(self.expression, table, self.macros)
        except PortwireError as error:
            raise PortwireError(str(error), "parameter_expression") from None

    def split_bound(self, column: str, lower: bool) -> tuple[Bound | None, RowFilter | None]:
        from portwire.operators.expressions.evaluation import bound_of

        return bound_of(self.expression, column, lower, self.macros), self


@dataclass(frozen=True)
class Not(Unbounded):
    other: RowFilter

    def columns(self) -> Collection[str] | None:
        return self.other.columns()

    def mask(self, table: Table) -> Array:
        return ~self.other.mask(table)

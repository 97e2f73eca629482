from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from portwire.operators.parameters import (
    Parameters,
    parameter,
)
from portwire.operators.patterns import compiled
from portwire.operators.table_step import (
    ChoosesFittingColumns,
    RowWiseStep,
)
from portwire.ports.runner import Runner
from portwire.ports.schema import (
    Column,
    ColumnType,
)

if TYPE_CHECKING:
    from portwire.ports.table import Table


class Mapped(Parameters):
    old_value: str = parameter("")
    new_value: str = parameter("")


class MapValues(RowWiseStep, ChoosesFittingColumns):
    """Replaces whole values by others, from a list. Write a missing value as ?."""

    key = "map"
    title = "Map"
    example = "Y to yes and YES to yes make three spellings one."
    keywords = ("recode", "lookup", "translate", "merge values", "dictionary")

    value_mappings: list[Mapped] = parameter([], "Old value, then new value.", label="Values")
    consider_regular_expressions: bool = parameter(
        False, "The first that matches the whole value counts.", label="Old values are patterns"
    )
    add_default_mapping: bool = parameter(False, label="Replace all other values too", rare=True)
    default_value: str = parameter("?", label="By", when={"add_default_mapping": True}, rare=True)

    def apply(self, table: Table, runner: Runner) -> Table:

        from portwire.operators.tables.conversion import convert
        from portwire.ports.table import nominal

        table = table.lifted(self.named[0])
        lookup = self._lookup()
        for column in self.fitting(table, "any"):
            values = convert(table.frame[column.name], Column(column.name, ColumnType.NOMINAL))
            new = nominal([lookup(old) for old in (*values.cat.categories, None)])
            # A missing value has the code -1, which reads the last entry.
            mapped = new.take(values.cat.codes.to_numpy()).reset_index(drop=True)
            column = replace(column, two_valued=False)
            table = table.with_column(column, convert(mapped, column))
        return table

    def _lookup(self) -> Callable[[str | None], str | None]:
        exact = {row.old_value: row.new_value for row in reversed(self.value_mappings)}
        patterns = [
            (compiled(row.old_value, "value_mappings"), row.new_value)
            for row in self.value_mappings
            if self.consider_regular_expressions and row.old_value != "?"
        ]

        def lookup(old: str | None) -> str | None:
            if old is None:
                new = exact.get("?")
            else:
                new = exact.get(
                    old,
                    next((value for pattern, value in patterns if pattern.fullmatch(old)), None),
                )
                new = self.default_value if new is None and self.add_default_mapping else new
            return old if new is None else None if new in ("?", "") else new

        return lookup

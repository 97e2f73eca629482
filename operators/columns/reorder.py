from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import Context, Values
from portwire.operators.parameters import ColumnNames, parameter
from portwire.operators.patterns import compiled
from portwire.operators.table_step import RowWiseStep
from portwire.ports.runner import Runner
from portwire.ports.schema import REGULAR, Column, Schema

if TYPE_CHECKING:
    from portwire.ports.table import Table


class Reorder(RowWiseStep):
    """Changes the order of the columns. Word columns stay last."""

    key = "reorder"
    title = "Reorder Attributes"
    example = "Tick Title and then ID, and the table starts with those two."
    keywords = ("order", "move", "arrange", "columns", "alphabetical")

    attribute_ordering: ColumnNames = parameter(
        [], "In the order in which you tick them.", label="First"
    )
    sort_others: bool = parameter(
        False, "Off: they keep their order.", label="Sort the others by name"
    )

    descending: bool = parameter(False, when={"sort_others": True})
    others: Literal["after", "before", "drop"] = parameter(
        "after", "Columns with a role are never dropped.", label="The others", rare=True
    )
    use_regular_expressions: bool = parameter(
        False,
        "Each stands for the names that it matches whole.",
        label="First holds patterns",
        rare=True,
    )
    skip_absent: bool = parameter(False, label="Skip names that the table lacks", rare=True)

    def apply(self, table: Table, runner: Runner) -> Table:
        return table.with_schema(self._ordered(table.schema))

    def run(self, inputs: Values, context: Context) -> Values:
        return {
            "exa": inputs["exa"].with_schema(self._ordered(inputs["exa"].schema)),
            "ori": inputs["exa"],
        }

    def _ordered(self, schema: Schema) -> Schema:
        columns = sorted(
            schema.columns, key=lambda c: c.name.lower() * self.sort_others, reverse=self.descending
        )
        known = Schema(tuple(columns))
        first = dict.fromkeys(
            c for name in self.attribute_ordering for c in self._named(name, known)
        )
        rest = [
            c for c in columns if c not in first and (self.others != "drop" or c.role != REGULAR)
        ]
        return replace(
            schema, columns=(*rest, *first) if self.others == "before" else (*first, *rest)
        )

    def _named(self, name: str, known: Schema) -> list[Column]:
        if self.use_regular_expressions:
            matches = compiled(name, "attribute_ordering").fullmatch
            return [column for column in known.columns if matches(column.name)]
        return (
            []
            if self.skip_absent and not known.find(name)
            else [known.require(name, "attribute_ordering")]
        )

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from portwire.operators.contract import Context, Values
from portwire.operators.parameters import ColumnNames, parameter
from portwire.operators.table_step import RowWiseStep
from portwire.ports.runner import Runner
from portwire.ports.schema import Schema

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

    def apply(self, table: Table, runner: Runner) -> Table:
        return table.with_schema(self._ordered(table.schema))

    def run(self, inputs: Values, context: Context) -> Values:
        return {
            "exa": inputs["exa"].with_schema(self._ordered(inputs["exa"].schema)),
            "ori": inputs["exa"],
        }

    def _ordered(self, schema: Schema) -> Schema:
        first = [
            Schema(schema.columns).require(name, "attribute_ordering")
            for name in self.attribute_ordering
        ]
        others = sorted(schema.columns, key=lambda column: column.name.lower() * self.sort_others)
        return replace(schema, columns=tuple(dict.fromkeys([*first, *others])))

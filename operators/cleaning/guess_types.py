from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.contract import Notes, Schemas
from portwire.operators.parameters import parameter
from portwire.operators.table_step import FittedStep
from portwire.operators.tables.change_type import retyped
from portwire.operators.tables.selection import FilterType, choose_by
from portwire.ports.errors import PortwireError
from portwire.ports.schema import Column

if TYPE_CHECKING:
    from portwire.ports.table import Table


class GuessTypes(FittedStep):
    """Makes a nominal or text column integer or real, if all its values spell numbers.

    The other columns stay as they are. The model at mod gives new rows the same types.
    """

    key = "guess_types"
    title = "Guess Types"
    example = "After Split or Transpose, the columns that hold only numbers become numeric."
    keywords = ("detect", "infer", "parse numbers", "convert")
    takes = "nominal"

    attribute_filter_type: FilterType = choose_by("all")
    decimal_character: Literal[".", ","] = parameter(".", "How the text writes its numbers.")

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        from portwire.ports.table import Table

        schema = inputs["exa"]
        unsure = set(self.fitting(Table.outline(schema), self.takes))
        sure = tuple(column for column in schema.columns if column not in unsure)
        return {"exa": replace(schema, columns=sure, partial=True), "ori": schema}

    def fit(self, column: Column, table: Table) -> dict[str, Any]:
        from portwire.operators.tables.conversion import convert

        values = table.series(column.name)
        for name in ("integer", "real"):
            with suppress(PortwireError):
                new = retyped(column, name)
                convert(values[:100], new, self.decimal_character)  # many rows fail slowly
                if convert(values, new, self.decimal_character).count():
                    return {"type": name}
        return {"type": None}

    def transformed(
        self, column: Column, table: Table, fitted: dict[str, Any]
    ) -> dict[Column, Any]:
        from portwire.operators.tables.conversion import convert

        if not fitted["type"]:
            return {column: table.array(column.name)}
        column = retyped(column, fitted["type"])
        return {column: convert(table.series(column.name), column, self.decimal_character)}

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import (
    ORIGINAL,
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.parameters import ColumnName, parameter
from portwire.ports.schema import Column, ColumnType, Schema

if TYPE_CHECKING:
    from portwire.ports.table import Table

TEXT = Column("text", ColumnType.TEXT)
WRITING, READING = {"direction": "rows to JSON"}, {"direction": "JSON to columns"}


class ConvertJson(Operator):
    """Writes each row as a JSON text, or reads a column of JSON texts into columns.

    Nested values get names such as author.name and tags[0]. To read or write a JSON file, use
    Retrieve or Write Table.
    """

    key = "convert_json"
    title = "Convert JSON"
    example = 'The text {"user": {"id": 7}} gives a column user.id with the value 7.'
    keywords = ("parse", "flatten", "serialize", "nested", "api")
    presets = {"Data to JSON": WRITING, "JSON to Data": READING}
    inputs = (WHOLE_TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL)

    direction: Literal["JSON to columns", "rows to JSON"] = parameter("JSON to columns")
    attribute_name: ColumnName = parameter("", label="Column", when=READING)
    keep_all: bool = parameter(True, label="Keep the other columns", when=READING)
    ignore_arrays: bool = parameter(False, label="Leave out lists", when=READING, rare=True)
    generate_array: bool = parameter(False, label="All rows in one list", when=WRITING)
    include_missing_values: bool = parameter(False, "As null.", when=WRITING)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schema = inputs["exa"]
        if self.direction == "rows to JSON":
            return {"exa": Schema((TEXT,)), "ori": schema}
        schema.require(self.attribute_name, "attribute_name")
        kept = (
            Schema(schema.columns, schema.blocks, True) if self.keep_all else Schema(partial=True)
        )
        return {"exa": kept, "ori": schema}

    def run(self, inputs: Values, context: Context) -> Values:
        return {"exa": self._converted(inputs["exa"], context), "ori": inputs["exa"]}

    def _converted(self, table: Table, context: Context) -> Table:
        from portwire.operators.columns.json_cells import json_columns, json_texts
        from portwire.ports.table import Table

        if self.direction == "rows to JSON":
            return Table.of({TEXT: json_texts(table, self, context)})
        return json_columns(table, self, context)

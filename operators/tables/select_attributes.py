from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from portwire.operators.contract import (
    ORIGINAL,
    TABLE_IN,
    TABLE_OUT,
    Context,
    Notes,
    Schemas,
    Values,
)
from portwire.operators.tables.selection import SelectsColumns
from portwire.ports.errors import PortwireError
from portwire.ports.schema import Column, ColumnType, Schema

if TYPE_CHECKING:
    from portwire.ports.table import Table


class SelectAttributes(SelectsColumns):
    """Keeps some columns and drops the rest.

    Columns with a role, such as the id and the label, stay unless you include them in the choice.
    """

    key = "select_attributes"
    title = "Select Attributes"
    example = "To compare tickets by their wording alone, tick Title and Description."
    keywords = ("columns", "drop", "remove", "keep", "choose", "features")
    in_model = "replayed"
    inputs = (TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        self.require_choice()
        names, parameter_name = self.named
        for name in filter(None, names):
            try:
                inputs["exa"].require(name)
            except PortwireError as error:
                notes.warn(f"{error} It is ignored.", parameter_name)
        return {"exa": self._selected(inputs["exa"]), "ori": inputs["exa"]}

    def run(self, inputs: Values, context: Context) -> Values:
        table = inputs["exa"]
        if not (self.depends_on_values or table.schema.blocks):
            return {"exa": table.with_schema(self._selected(table.schema)), "ori": table}
        rows = table.whole(context) if self.depends_on_values else table
        return {"exa": rows.mapped(self._of_rows), "ori": table}

    def _of_rows(self, table: Table) -> Table:
        blocks = [block.select(self.chosen_in_block(table, block)) for block in table.blocks]
        selected = table.with_schema(self._selected(table.schema, table))
        return selected.with_blocks(block for block in blocks if len(block.columns))

    def _selected(self, schema: Schema, table: Table | None = None) -> Schema:
        chosen = set(self.chosen(schema, table))
        columns = tuple(c for c in schema.columns if c in chosen or not self.is_tested(c))
        return replace(schema, columns=columns, blocks=schema.blocks * self._may_keep_words(schema))

    def _may_keep_words(self, schema: Schema) -> bool:
        if self.attribute_filter_type in ("single", "subset"):
            return self.invert_selection or not all(map(schema.find, self.named[0]))
        if self.attribute_filter_type == "regular_expression":
            return True
        return bool(self.chosen(Schema((Column("", ColumnType.REAL),))))

"""Operators that read a column of text as it was written, so that no stop list can take 'not'."""

from portwire.operators.contract import Operator
from portwire.operators.parameters import ColumnName, parameter
from portwire.operators.text.reading import chosen_text
from portwire.ports.errors import PortwireError
from portwire.ports.schema import Column, Schema


class ReadsRawText(Operator):
    attribute: ColumnName = parameter("", "Left empty, the one text column.", label="Column")

    def text_column(self, schema: Schema) -> Column:
        column = chosen_text(schema, self.attribute, "attribute")
        if not column.type.is_string:
            raise PortwireError(
                f"Wrong type: '{column.name}' is {column.type}. Choose a column of text.",
                "attribute",
            )
        return column

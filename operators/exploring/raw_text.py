"""Operators that read a column of text as it was written, so that no stop list can take 'not'."""

from portwire.operators.contract import Operator
from portwire.operators.parameters import ColumnName, parameter
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.schema import METADATA, REGULAR, Column, ColumnType, Schema


class ReadsRawText(Operator):
    attribute: ColumnName = parameter("", "Left empty, the only column of text.", label="Column")

    def text_column(self, schema: Schema) -> Column:
        if self.attribute:
            column = Schema(schema.columns).require(self.attribute, "attribute")
            if column.type.is_string:
                return column
            raise PortwireError(
                f"Wrong type: '{column.name}' is {column.type}. Choose a column of text.",
                "attribute",
            )
        strings = [c for c in schema.columns if c.type.is_string and c.role in (REGULAR, METADATA)]
        texts = [column for column in strings if column.type is ColumnType.TEXT]
        likely = [column for column in texts if column.role == REGULAR] or texts or strings
        if len(likely) == 1:
            return likely[0]
        raise PortwireError(
            "No column is chosen. Choose the one with the text.",
            "attribute",
            [Fix(f"Read '{column.name}'", {"attribute": column.name}) for column in likely[:3]],
        )

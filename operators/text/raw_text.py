"""Operators that read a column of text as it was written, so that no stop list can take 'not'."""

from portwire.operators.contract import Operator
from portwire.operators.parameters import ColumnName, parameter
from portwire.ports.errors import Fix, PortwireError, quoted
from portwire.ports.schema import Column, Schema


class ReadsRawText(Operator):
    attribute: ColumnName = parameter("", "Left empty, the one text column.", label="Column")

    def text_column(self, schema: Schema) -> Column:
        # Operators of the text package subclass this, so it cannot be imported at the top.
        from portwire.operators.text.reading import chosen_texts

        names = chosen_texts(schema, [self.attribute] if self.attribute else [], "attribute")
        if len(names) > 1:
            fixes = [Fix(f"Read '{name}'", {"attribute": name}) for name in names[:3]]
            raise PortwireError(f"{quoted(names)} are all text. Choose one.", "attribute", fixes)
        column = schema.require(names[0])
        if not column.type.is_string:
            raise PortwireError(
                f"Wrong type: '{column.name}' is {column.type}. Choose a column of text.",
                "attribute",
            )
        return column

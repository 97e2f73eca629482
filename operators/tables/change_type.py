from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Literal, TypeAlias

from portwire.operators.contract import (
    ORIGINAL,
    TABLE_IN,
    TABLE_OUT,
    Context,
    Notes,
    Schemas,
    Values,
)
from portwire.operators.parameters import parameter
from portwire.operators.tables.selection import (
    ChoosesFittingColumns,
    ValueType,
    has_type,
)
from portwire.ports.schema import Column, ColumnType, Schema

if TYPE_CHECKING:
    from portwire.ports.table import Table

TypeName: TypeAlias = Literal["text", "nominal", "binominal", "integer", "real", "date_time"]
DATE_FORMAT_HELP = "Such as %d/%m/%Y or MM/dd/yyyy HH:mm. Left empty, it is found from the values."


def retyped(column: Column, type_name: str) -> Column:
    two_valued = type_name == "binominal"
    column_type = ColumnType.NOMINAL if two_valued else ColumnType(type_name)
    return Column(column.name, column_type, column.role, two_valued)


class ChangeType(ChoosesFittingColumns):
    """Turns columns into text, nominal values, numbers or dates.

    A value that does not fit the new type is an error, never a silent gap. Process Documents
    reads only columns of type text.
    """

    key = "change_type"
    title = "Change Type"
    example = "Tick Title and choose text, so that Process Documents reads the titles."
    keywords = ("convert", "cast", "parse", "string", "number", "date", "categorical")
    in_model = "replayed"
    presets = {
        "Nominal to Text": {"target_type": "text", "source_type": "nominal"},
        "Text to Nominal": {"target_type": "nominal", "source_type": "text"},
        "Numerical to Polynominal": {"target_type": "nominal", "source_type": "numeric"},
        "Parse Numbers": {"target_type": "real", "source_type": "nominal"},
    }
    inputs = (TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL)

    target_type: TypeName = parameter("text", "Binominal allows two values.", label="New type")
    decimal_character: Literal[".", ","] = parameter(
        ".", "How text writes its numbers.", when={"target_type": ("integer", "real")}
    )
    date_format: str = parameter("", DATE_FORMAT_HELP, when={"target_type": "date_time"})
    source_type: ValueType = parameter(
        "any", "Chosen columns of other types stay as they are.", label="Only from", rare=True
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        self.require_choice()
        schema = inputs["exa"].lifted(*self.named)
        changed = self._changed(schema)
        if not changed:
            notes.warn("None of the columns is changed. Check the choice of columns.")
        for column in changed:
            schema = schema.replacing(column)
        return {"exa": schema, "ori": inputs["exa"]}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.tables.conversion import convert

        table = inputs["exa"].lifted(self.named[0])
        whole = table.whole(context) if self.depends_on_values else None
        for column in self._changed(table.schema, whole):
            conversion = partial(
                convert, column=column, decimal=self.decimal_character, date_format=self.date_format
            )
            table = table.converted(column, conversion)
        return {"exa": table, "ori": inputs["exa"]}

    def _changed(self, schema: Schema, table: Table | None = None) -> list[Column]:
        chosen = self.chosen(schema, table)
        return [retyped(c, self.target_type) for c in chosen if has_type(c, self.source_type)]

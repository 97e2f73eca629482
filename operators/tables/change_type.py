from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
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
from portwire.ports.errors import PortwireError
from portwire.ports.row_error import RowError
from portwire.ports.schema import Column, ColumnType, Schema

if TYPE_CHECKING:
    from portwire.ports.any_table import AnyTable, Conversion
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Series, Table

TypeName: TypeAlias = Literal[
    "text", "nominal", "binominal", "integer", "real", "date_time", "label_set"
]
DATE_FORMAT_HELP = "Such as %d/%m/%Y or MM/dd/yyyy HH:mm. Left empty, it is found from the values."
UNREADABLE_HELP = "Off: a value that does not fit its type is an error."
SAMPLE_ROWS = 100_000
HEAD_ROWS = 1000
_SPELLED = {" ": "space", "\t": "tab", "\n": "line"}


def separator_named(delimiter: str) -> str:
    """Labels are trimmed, so `, ` means the comma."""
    marks = {word: mark for mark, word in _SPELLED.items()} | {"\\t": "\t", "\\n": "\n"}
    return marks.get(delimiter.lower(), delimiter.strip() or delimiter[:1])


def retyped(column: Column, type_name: str) -> Column:
    two_valued = type_name == "binominal"
    column_type = ColumnType.NOMINAL if two_valued else ColumnType(type_name)
    return Column(column.name, column_type, column.role, two_valued)


class ChangeType(ChoosesFittingColumns):
    """Turns columns into text, nominal values, numbers, dates or label sets.

    A value that does not fit the new type is an error, unless you ask for a gap. Process Documents
    reads only columns of type text.

    A label set holds several labels in a cell, such as the tags of a question. It is read from
    `a b`, `a; b`, `<a><b>`, `|a|b|` or `["a", "b"]`. Labels are trimmed, and a repeated one counts
    once. A model keeps the delimiter that was found, and reads new rows with it.
    """

    key = "change_type"
    title = "Change Type"
    version = 2
    example = "Tick Title and choose text, so that Process Documents reads the titles."
    keywords = ("convert", "cast", "parse", "string", "number", "date", "categorical", "tags")
    in_model = "replayed"
    presets = {
        "Nominal to Text": {"target_type": "text", "source_type": "nominal"},
        "Text to Nominal": {"target_type": "nominal", "source_type": "text"},
        "Numerical to Polynominal": {"target_type": "nominal", "source_type": "numeric"},
        "Parse Numbers": {"target_type": "real", "source_type": "nominal"},
        "Real to Integer": {"target_type": "integer", "source_type": "real", "fractions": "round"},
        "Nominal to Date": {"target_type": "date_time", "source_type": "nominal"},
        "Text to Label Set": {"target_type": "label_set"},
    }
    inputs = (TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL)

    target_type: TypeName = parameter("text", "Binominal allows two values.", label="New type")
    decimal_character: Literal[".", ","] = parameter(
        ".", "How text writes its numbers.", when={"target_type": ("integer", "real")}
    )
    date_format: str = parameter("", DATE_FORMAT_HELP, when={"target_type": "date_time"})
    delimiter: str = parameter(
        "",
        "What parts the labels. Left empty, it is found from the values.",
        suggestions=("space", ";", ",", "|", "tab"),
        when={"target_type": "label_set"},
    )
    fractions: Literal["refuse", "round", "cut off"] = parameter(
        "refuse", "Of real numbers. Halves round upwards.", when={"target_type": "integer"}
    )
    number_format: str = parameter(
        "",
        "Such as 0.00, #,##0 or 0.#%. Left empty, numbers are written in full.",
        when={"target_type": ("text", "nominal")},
        rare=True,
    )
    unreadable_as_missing: bool = parameter(False, UNREADABLE_HELP, rare=True)
    source_type: ValueType = parameter(
        "any", "Chosen columns of other types stay as they are.", label="Only from", rare=True
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        self.require_choice()
        schema = inputs["exa"].lifted(*self.named)
        changed = self._changed(schema)
        if not changed:
            notes.warn("None of the columns is changed. Check the choice of columns.")
        return {"exa": schema.replacing(*changed), "ori": inputs["exa"]}

    def run(self, inputs: Values, context: Context) -> Values:
        table, separators = self._converted(inputs["exa"], {}, context)
        model = self.as_model({"separators": separators} if separators else {})
        return {"exa": table, "ori": inputs["exa"], "mod": model}

    def replay(self, value: Table, step: FittedStep, context: Context) -> AnyTable:
        return self._converted(value, step.fitted.get("separators", {}), context)[0]

    def _converted(
        self, table: AnyTable, known: Mapping[str, str], context: Context
    ) -> tuple[AnyTable, dict[str, str]]:
        """With the separators of the label sets. Those that are not `known` are found."""
        from portwire.operators.tables.conversion import separator_of

        table, separators = table.lifted(self.named[0]), dict(known)
        whole = table.whole(context) if self.depends_on_values else None
        conversions: dict[Column, Conversion] = {}
        for column in self._changed(table.schema, whole):
            if column.type is ColumnType.LABEL_SET:
                old = table.schema.require(column.name)
                if not self.delimiter and column.name not in known:
                    found = separator_of(old, _telling_values(table, old, context))
                    context.guessed("delimiter", _SPELLED.get(found, found))
                    separators[column.name] = found
                column = replace(column, separator=separators.get(column.name, column.separator))
                conversion = partial(_label_cells, old, column.separator)
                if table.is_from_file and not self.delimiter and column.name not in known:
                    head = _telling_values(table, old, context)
                    conversion = partial(_parted_as_before, head, old, column.separator)
            else:
                conversion = partial(self._cells, column)
                if table.is_from_file and (
                    column.two_valued or column.type is ColumnType.DATE_TIME
                ):
                    head = _telling_values(table, column, context)
                    conversion(head)  # a fault there has its own row numbers
                    conversion = partial(_below, head, conversion)
            conversions[column] = conversion
        return table.all_converted(conversions), separators

    def _cells(self, column: Column, values: Series) -> Series:
        from portwire.operators.tables.conversion import convert
        from portwire.operators.tables.leniency import convert_or_miss, without_fractions
        from portwire.operators.tables.number_patterns import written_numbers

        if self.fractions != "refuse" and values.dtype.kind == "f":
            values = without_fractions(values, rounds=self.fractions == "round")
        if self.number_format and values.dtype.kind in "if":
            values = written_numbers(values, self.number_format)
        conversion = convert_or_miss if self.unreadable_as_missing else convert
        return conversion(values, column, self.decimal_character, self.date_format)

    def _changed(self, schema: Schema, table: Table | None = None) -> list[Column]:
        chosen = self.chosen(schema, table)
        changed = [retyped(c, self.target_type) for c in chosen if has_type(c, self.source_type)]
        if self.target_type != "label_set":
            return changed
        named = separator_named(self.delimiter)
        return [replace(c, separator=named or schema.require(c.name).separator) for c in changed]


def _telling_values(table: AnyTable, column: Column, context: Context) -> Series:
    """Those from which a delimiter or a date format is found. Of a large file, its first."""
    if not table.is_from_file:
        return table.sample(SAMPLE_ROWS, context).frame[column.name]
    narrow = table.with_schema(table.schema.only([column.name]))
    return narrow.page(0, HEAD_ROWS, context).frame[column.name]


def _below(head: Series, conversion: Conversion, values: Series) -> Series:
    """Converted together with the first rows, so that no batch finds a format of its own."""
    from portwire.ports.stacking import united

    try:
        return conversion(united([head, values])).iloc[len(head) :]
    except RowError as error:
        raise error.shifted(-len(head)) from None


def _parted_as_before(head: Series, column: Column, separator: str, values: Series) -> Series:
    from portwire.operators.tables.conversion import separator_of
    from portwire.ports.stacking import united

    if (found := separator_of(column, united([head, values]))) != separator:
        raise PortwireError(
            f"The labels of '{column.name}' are parted by {separator!r} in the first rows, but "
            "later "
            f"by {found!r}. Name the delimiter in Change Type."
        )
    return _label_cells(column, separator, values)


def _label_cells(column: Column, separator: str, values: Series) -> Series:
    from portwire.operators.tables.conversion import as_label_set

    return as_label_set(column, values, separator)[1]

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, get_args

from portwire.operators.contract import (
    TABLE_IN,
    TABLE_OUT,
    Context,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.parameters import ColumnName, parameter
from portwire.ports.errors import PortwireError, counted
from portwire.ports.runner import Runner

if TYPE_CHECKING:
    from portwire.ports.any_table import AnyTable
    from portwire.ports.table import Series


ColumnFigure = Literal[
    "cell",
    "mean",
    "median",
    "sum",
    "least",
    "greatest",
    "deviation",
    "known values",
    "missing values",
    "distinct values",
]
OF_COLUMN = {"macro_type": get_args(ColumnFigure)}
_METHODS = {
    "least": "min",
    "greatest": "max",
    "deviation": "std",
    "known values": "count",
    "distinct values": "nunique",
}


class ExtractMacro(Operator):
    """Puts a figure from a table into a macro: its size, a cell, or a statistic of a column.

    A performance reads as a table whose column 'value' starts with the main criterion.
    """

    key = "extract_macro"
    title = "Extract Macro"
    example = "Put the number of rows into the macro n, and divide by %{n} later on."
    keywords = ("variable", "count rows", "cell", "statistic")
    in_model = "skipped"
    inputs = (TABLE_IN,)
    outputs = (TABLE_OUT,)
    macro_parameter = "macro"

    macro: str = parameter("name", "The macro's name.", min_length=1)
    macro_type: Literal["rows", "regular columns", ColumnFigure] = parameter("rows", label="Figure")
    attribute: ColumnName = parameter("", label="Column", when=OF_COLUMN)
    row: int = parameter(1, "1 is the first, −1 the last.", when={"macro_type": "cell"})

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if self.macro_type in OF_COLUMN["macro_type"]:
            column = inputs["exa"].require(self.attribute, "attribute")
            if (
                self.macro_type in ("mean", "median", "sum", "deviation")
                and not column.type.is_number
            ):
                raise PortwireError(
                    f"'{column.name}' holds no numbers. Choose another column.", "attribute"
                )
        return inputs

    def run(self, inputs: Values, context: Context) -> Values:
        import pandas as pd

        figure = self._figure(inputs["exa"], context)
        context.set_macro(
            self.macro, macro_text(figure if isinstance(figure, pd.Series) else pd.Series([figure]))
        )
        return inputs

    def _figure(self, table: AnyTable, runner: Runner) -> object:
        if self.macro_type == "regular columns":
            return len(table.schema.regular) + sum(len(b.columns) for b in table.page(0, 0).blocks)
        rows = table.count(runner)
        if self.macro_type == "rows":
            return rows
        if self.macro_type == "cell":
            if not 0 < abs(self.row) <= rows:
                has = counted(rows, "row") if rows else "no rows"
                raise PortwireError(
                    f"No row {self.row:,}: the table has {has}. Choose another.", "row"
                )
            place = self.row - 1 if self.row > 0 else rows + self.row
            return table.page(place, place + 1, runner).series(self.attribute)
        table = table.lifted([self.attribute])
        values = (
            table.with_schema(table.schema.only([self.attribute]))
            .whole(runner)
            .frame[self.attribute]
        )
        if self.macro_type == "missing values":
            return values.isna().sum()
        values = values.astype("str") if values.dtype == "category" else values
        return getattr(values, _METHODS.get(self.macro_type, self.macro_type))()


def macro_text(values: Series) -> str:
    """The first value, or ? if it is missing."""
    from portwire.operators.tables.conversion import as_text

    return "?" if values.isna().iloc[0] else str(as_text(values).iloc[0])

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import (
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.parameters import ColumnName, parameter
from portwire.ports.errors import PortwireError, counted
from portwire.ports.port import Port, PortType
from portwire.ports.table_forms import PERFORMANCE_SCHEMA

if TYPE_CHECKING:
    from portwire.ports.table import Table

OF_A_COLUMN = ("mean", "sum", "min", "max", "variance", "missing values", "cell")


class ExtractPerformance(Operator):
    """Makes a performance of a figure in a table, so that a validation or a search can go by it.

    The criterion is called score, or loss if less is better. Statistics skip missing and infinite
    values.
    """

    key = "extract_performance"
    title = "Extract Performance"
    example = "With the sum of a generated column Profit, a search finds the most profitable model."
    keywords = ("custom criterion", "own metric", "cost", "profit", "fitness", "objective")
    inputs = (WHOLE_TABLE_IN,)
    outputs = (Port("per", PortType.PERFORMANCE, "performance"), TABLE_OUT)
    handed_on = ("exa",)

    figure: Literal[
        "mean", "sum", "min", "max", "variance", "missing values", "cell", "rows", "regular columns"
    ] = parameter("mean")
    attribute: ColumnName = parameter("", label="Column", when={"figure": OF_A_COLUMN})
    row: int = parameter(1, "The first is 1, the last −1.", when={"figure": "cell"})
    less_is_better: bool = parameter(False)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if self.figure in OF_A_COLUMN:
            column = inputs["exa"].require(self.attribute, "attribute")
            if not column.type.is_number and self.figure != "missing values":
                raise PortwireError(
                    f"Wrong type: '{column.name}' is {column.type}. Choose a column of numbers.",
                    "attribute",
                )
        return {"per": PERFORMANCE_SCHEMA, "exa": inputs["exa"]}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.ports.performance import Performance, or_unknown

        table = inputs["exa"]
        criteria = {"loss" if self.less_is_better else "score": or_unknown(self._value(table))}
        return {"per": Performance(criteria, None, len(table)), "exa": table}

    def _value(self, table: Table) -> float:
        if self.figure == "rows":
            return len(table)
        if self.figure == "regular columns":
            return len(table.schema.regular) + sum(len(block.columns) for block in table.blocks)
        values = table.series(self.attribute)
        if self.figure == "missing values":
            return float(values.isna().sum())
        if self.figure != "cell":
            finite = values.astype(float).where(lambda own: own.abs() < float("inf"))
            return float(finite.agg("var" if self.figure == "variance" else self.figure))
        if not 0 < abs(self.row) <= len(table):
            raise PortwireError(
                f"No row {self.row}: the table has {counted(len(table), 'row')}. Choose another.",
                "row",
            )
        return float(values.astype(float).iloc[self.row - (self.row > 0)])

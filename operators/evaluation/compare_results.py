from dataclasses import replace
from typing import Literal

from portwire.operators.contract import (
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.evaluation.comparison import FIGURES, GRID_COLUMN, GRID_ROW
from portwire.operators.parameters import ColumnName, parameter
from portwire.ports.errors import PortwireError
from portwire.ports.schema import Column, Schema, unused_name


class CompareResults(Operator):
    """Sums up repeated measurements as a grid of mean ± deviation.

    The best of each row is bold. Underlined are those that a two-sided, one-sample t-test on the
    paired differences cannot tell from it. The grid copies as Markdown, LaTeX and CSV; as a table
    it has a row for each cell.
    """

    key = "compare_results"
    title = "Compare Results"
    example = (
        "From a Loop's accuracies for 4 sizes, 3 kernels and 20 repetitions comes a grid of 4 × 3."
    )
    keywords = ("t-test", "significance", "paired", "benchmark", "latex", "experiment", "grid")
    inputs = (WHOLE_TABLE_IN,)
    outputs = (TABLE_OUT,)

    columns: ColumnName = parameter("", "What is compared, such as the learner.")
    rows: ColumnName = parameter("", "The settings, each with its own best. Empty: one row.")
    value: ColumnName = parameter("", "What was measured. Empty: the first regular number.")
    repetition: ColumnName = parameter(
        "", "Pairs the measurements. Empty: they are paired in their order."
    )
    significance_level: float = parameter(
        0.05, "A p below it tells a cell from the best.", gt=0, lt=1
    )
    better: Literal["automatic", "higher", "lower"] = parameter(
        "automatic", "Automatic is lower if the value is named as an error or a loss."
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schema = inputs["exa"]
        sides = self._sides(schema)
        if self.repetition:
            schema.require(self.repetition, "repetition")
        named = [name for name in (self.columns, self.rows, self.repetition, self.value) if name]
        if twice := [name for name in named if named.count(name) > 1]:
            raise PortwireError(
                f"'{twice[0]}' is chosen twice. Choose a different column for each."
            )
        if not schema.partial:
            self._measured(schema)
        return {"exa": Schema((*sides.values(), *FIGURES))}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.evaluation.paired_tests import compared, measurements_of
        from portwire.ports.performance import is_loss
        from portwire.ports.table import Table

        table = inputs["exa"]
        value = self._measured(table.schema)
        found = measurements_of(table, self.rows, self.columns, self.repetition, value, context)
        is_lower = is_loss(value) if self.better == "automatic" else self.better == "lower"
        first_rows, figures = compared(found, is_lower, self.significance_level, context)
        sides = {
            column: table.series(name).array.take(first_rows)
            for name, column in self._sides(table.schema).items()
        }
        return {"exa": Table.of(sides | dict(zip(FIGURES, figures, strict=True)))}

    def _sides(self, schema: Schema) -> dict[str, Column]:
        """By their names in the input. The figures keep their names, so `p` becomes `p (2)`."""
        sides: dict[str, Column] = {}
        for side, role in (("rows", GRID_ROW), ("columns", GRID_COLUMN)):
            if (name := getattr(self, side)) or role == GRID_COLUMN:
                taken = [column.name for column in (*FIGURES, *sides.values())]
                column = schema.require(name, side)
                sides[name] = replace(column, name=unused_name(name, taken), role=role)
        return sides

    def _measured(self, schema: Schema) -> str:
        others = (self.rows, self.columns, self.repetition)
        numbers = (c.name for c in schema.regular if c.type.is_number and c.name not in others)
        column = schema.require(self.value or next(numbers, ""), "value")
        if not column.type.is_number:
            raise PortwireError(
                f"'{column.name}' is no number, so it has no mean. Choose another column.", "value"
            )
        return column.name

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import TABLE_IN, Context, Values
from portwire.operators.parameters import ColumnName, ColumnNames, Parameters, parameter
from portwire.operators.table_step import TableStep
from portwire.ports.runner import Runner
from portwire.ports.schema import unused_name

if TYPE_CHECKING:
    from portwire.ports.table import Table


Function = Literal[
    "average", "sum", "count", "minimum", "maximum", "median", "mode", "standard_deviation",
    "variance", "product", "count_distinct", "count_including_missing", "first", "last",
    "concatenation",
]  # fmt: skip


class Summary(Parameters):
    column: ColumnName = parameter("")
    function: Function = parameter("average")


class Aggregate(TableStep):
    """Gives a row for each group of rows, with counts, sums, averages and the like.

    Groups are in order, and rows with a missing key make a group of their own. Missing values are
    left out of each figure. Without any figure, the rows of each group are counted.
    """

    key = "aggregate"
    title = "Aggregate"
    example = "Grouped by Project, the average of Hours gives a column 'average(Hours)'."
    keywords = ("group by", "summarize", "count", "sum", "mean", "totals")
    inputs = (TABLE_IN,)

    group_by_attributes: ColumnNames = parameter(
        [], "With none, all rows are one group.", label="Group by"
    )
    aggregation_attributes: list[Summary] = parameter([], label="Figures")
    word_vectors: Literal["sum", "average", "drop"] = parameter(
        "sum", "What becomes of them in each group.", rare=True
    )

    def apply(self, table: Table, runner: Runner) -> Table:
        import pandas as pd

        from portwire.operators.combining.grouping import Groups, of_groups
        from portwire.ports.table import Table, column_for

        keys = [
            table.schema.require(name, "group_by_attributes").name
            for name in dict.fromkeys(self.group_by_attributes)
        ]
        groups = Groups(table, keys, runner)
        wanted = {
            f"{row.function}({row.column})": (
                table.schema.require(row.column, "aggregation_attributes"),
                row.function,
            )
            for row in self.aggregation_attributes
        }
        jobs = [(table.series(column.name), column, how) for column, how in wanted.values()]
        figures = dict(zip(wanted, runner.map(of_groups, jobs, groups), strict=True))
        figures = figures or {"count": pd.Series(groups.sizes(), dtype="Int64")}
        values = groups.keys.cells()
        values |= {
            column_for(unused_name(name, keys), cells): cells for name, cells in figures.items()
        }
        weights = (
            1 / groups.sizes()[groups.codes]
            if self.word_vectors == "average" and table.blocks
            else None
        )
        blocks = [
            b.summed(groups.codes, groups.size, weights)
            for b in table.blocks
            if self.word_vectors != "drop"
        ]
        return Table.of(values, groups.size, blocks)

    def run(self, inputs: Values, context: Context) -> Values:
        table = inputs["exa"]
        if table.schema.blocks:  # a word's name depends on the columns beside it
            return {"exa": self.apply(table.whole(context), context), "ori": table}
        needed = [*self.group_by_attributes, *(row.column for row in self.aggregation_attributes)]
        narrow = table.with_schema(table.schema.only(needed))
        return {"exa": self.apply(narrow.whole(context), context), "ori": table}

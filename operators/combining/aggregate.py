from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from portwire.operators.combining.summaries import (
    EVERY,
    FIGURES_HELP,
    Summarises,
    Summary,
    group_keys,
)
from portwire.operators.contract import TABLE_IN, Context, Notes, Schemas, Values
from portwire.operators.parameters import ColumnNames, parameter
from portwire.ports.runner import Runner
from portwire.ports.schema import REGULAR, Schema, unused_name

if TYPE_CHECKING:
    from portwire.ports.table import Table


class Aggregate(Summarises):
    """Gives a row for each group of rows, with counts, sums, averages and the like.

    Groups are in order, and rows with a missing key make a group of their own. Missing values are
    left out of each figure. Without any figure, the rows of each group are counted.

    Fractions and percentages are of the total over all groups. The least is the rarest value that
    occurs. The p-th percentile of n numbers stands at the place p (n + 1) / 100.
    """

    key = "aggregate"
    title = "Aggregate"
    example = "Grouped by Project, the average of Hours gives a column 'average(Hours)'."
    keywords = ("group by", "summarize", "count", "sum", "mean", "totals")
    inputs = (TABLE_IN,)

    group_by_attributes: ColumnNames = parameter(
        [], "With none, all rows are one group.", label="Group by"
    )
    aggregation_attributes: list[Summary] = parameter([], FIGURES_HELP, label="Figures")
    word_vectors: Literal["sum", "average", "drop", "as columns"] = parameter(
        "sum", "What becomes of them in each group. As columns, * stands for them too.", rare=True
    )
    only_distinct: bool = parameter(False, "A value counts once in its group.", rare=True)
    ignore_missings: bool = parameter(
        True,
        "Off: a missing value is counted, and makes a figure of numbers missing.",
        label="Skip missing values",
        rare=True,
    )
    count_all_combinations: bool = parameter(
        False,
        "Also those of the keys' values that no row has.",
        label="All combinations",
        rare=True,
    )
    keep_roles: bool = parameter(True, "Off: the keys become regular columns.", rare=True)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schemas = super().predict(inputs, notes)
        if self.has_star and inputs["exa"].blocks and self.word_vectors == "as columns":
            schemas["exa"] = replace(schemas["exa"], partial=True)
        return schemas

    def apply(self, table: Table, runner: Runner) -> Table:
        import pandas as pd

        from portwire.operators.combining.grouping import Figure, Groups, of_groups
        from portwire.ports.table import Table, column_for, for_columns

        if self.has_star and self.word_vectors == "as columns":
            table = self.with_words_lifted(table)
        keys = group_keys(table, self.group_by_attributes)
        groups = Groups(table, keys, runner)
        if self.count_all_combinations and keys:
            groups.add_empty_ones(runner)
        wanted = self.figures(table, self.aggregation_attributes, keys)
        jobs = [
            Figure(
                table.series(c.name),
                c,
                row.function,
                row.percent,
                self.only_distinct,
                self.ignore_missings,
            )
            for c, row in wanted.values()
        ]
        found = for_columns(runner, len(table)).map(of_groups, jobs, groups)
        figures = dict(zip(wanted, found, strict=True))
        if not self.aggregation_attributes:
            figures = {"count": pd.Series(groups.sizes(), dtype="Int64")}
        values = {
            column if self.keep_roles else replace(column, role=REGULAR): cells
            for column, cells in groups.keys.cells().items()
        }
        values |= {
            column_for(unused_name(name, keys), cells): cells for name, cells in figures.items()
        }
        blocks = table.blocks * (self.word_vectors in ("sum", "average"))
        is_average = self.word_vectors == "average" and blocks
        weights = 1 / groups.sizes()[groups.codes] if is_average else None
        return Table.of(
            values, groups.size, [b.summed(groups.codes, groups.size, weights) for b in blocks]
        )

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.combining.thinning import thinned

        table = needed = inputs["exa"]
        keeps_words = table.schema.blocks and not (
            table.is_from_file and self._ignores_words(table.schema)
        )
        if not (keeps_words or self.has_star):  # a word's name depends on the columns beside it
            needed = table.with_schema(table.schema.only(self._named))
        if table.is_from_file and not (self.only_distinct or self.depends_on_values):
            needed = thinned(needed, self.group_by_attributes, self.aggregation_attributes)
        return {"exa": self.apply(needed.whole(context), context), "ori": table}

    @property
    def _named(self) -> list[str]:
        return [*self.group_by_attributes, *(row.column for row in self.aggregation_attributes)]

    def _ignores_words(self, schema: Schema) -> bool:
        return self.word_vectors == "drop" and all(map(schema.find, self._named))

    @property
    def has_star(self) -> bool:
        return any(row.column == EVERY for row in self.aggregation_attributes)

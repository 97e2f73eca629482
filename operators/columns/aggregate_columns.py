from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.parameters import parameter
from portwire.operators.table_step import RowWiseStep
from portwire.operators.tables.selection import ChoosesFittingColumns, FilterType, choose_by
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType, Schema

if TYPE_CHECKING:
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Table


class AggregateColumns(RowWiseStep, ChoosesFittingColumns):
    """Adds a column with the sum, the average or another figure of each row's numbers.

    Word columns count too. A row without any value has the sum and the count 0, and no other
    figure.
    """

    key = "aggregate_columns"
    title = "Generate Aggregation"
    example = "After Process Documents with term occurrences, the sum is each text's length."
    keywords = ("row sum", "row total", "across columns", "row mean", "score")

    attribute_filter_type: FilterType = choose_by("all")
    attribute_name: str = parameter("total", label="New column", min_length=1)
    aggregation_function: Literal[
        "sum", "average", "count", "minimum", "maximum", "median", "mode", "standard_deviation",
        "variance", "product",
    ] = parameter("sum", label="Figure")  # fmt: skip
    ignore_missings: bool = parameter(
        True, "Off: one missing value makes the figure missing.", label="Skip missing values"
    )
    keep_all: bool = parameter(True, "Off: they are dropped.", label="Keep the chosen columns")

    def apply(self, table: Table, runner: Runner) -> Table:
        import numpy as np

        from portwire.operators.columns.across import across

        table = table.lifted(self.named[0])
        chosen = [column.name for column in self.fitting(table, "numeric")]
        masks = [(block, self.chosen_in_block(table, block)) for block in table.blocks]
        figures = across(
            np.reshape([table.numbers(name) for name in chosen], (len(chosen), len(table))).T,
            [block.select(mask).matrix for block, mask in masks],
            self.aggregation_function,
            self.ignore_missings,
        )
        if not self.keep_all:
            table = table.with_schema(table.schema.without(chosen))
            table = table.with_blocks(block.select(~mask) for block, mask in masks)
        return table.with_column(Column(self.attribute_name, ColumnType.REAL), figures)

    def origins(self, name: str, step: FittedStep, before: Schema) -> set[str]:
        if name != self.attribute_name:
            return {name}
        return {*before.blocks, *(column.name for column in self.chosen(before))}

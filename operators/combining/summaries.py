"""The figures that Aggregate and Pivot give for each group."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Literal

from portwire.operators.parameters import ColumnName, Parameters, parameter
from portwire.operators.table_step import TableStep
from portwire.operators.tables.selection import FilterType, SelectsColumns
from portwire.ports.schema import Column

if TYPE_CHECKING:
    from portwire.ports.table import Table

Function = Literal[
    "average", "sum", "count", "minimum", "maximum", "median", "mode", "standard_deviation",
    "variance", "product", "count_distinct", "count_including_missing", "first", "last",
    "concatenation", "least", "percentile", "log_product", "fractional_sum", "fractional_count",
    "percentage_count",
]  # fmt: skip
OF_NUMBERS = (
    *("sum", "average", "median", "standard_deviation", "variance", "product", "percentile"),
    *("log_product", "fractional_sum"),
)
EVERY = "*"
FIGURES_HELP = f"The column {EVERY} stands for all others that have such a figure."


class Summary(Parameters):
    column: ColumnName = parameter("")
    function: Function = parameter("average")
    percent: float = parameter(75.0, when={"function": "percentile"}, rare=True, ge=0, le=100)
    title: str = parameter("", "In the new name, in place of the function's.", rare=True)


def has_figure(column: Column, function: str) -> bool:
    if function in OF_NUMBERS:
        return column.type.is_number
    return not (function in ("minimum", "maximum") and column.type.is_string)


def group_keys(table: Table, names: Sequence[str]) -> list[str]:
    return [table.schema.require(name, "group_by_attributes").name for name in dict.fromkeys(names)]


class Summarises(TableStep, SelectsColumns):
    attribute_filter_type: FilterType = parameter(
        "all", label=f"Choose the columns of {EVERY} by", rare=True
    )
    invert_selection: bool = parameter(False, "Take the other columns instead.", rare=True)

    def figures(
        self, table: Table, rows: Sequence[Summary], keys: Collection[str]
    ) -> dict[str, tuple[Column, Summary]]:
        """By the name of each."""
        taken = {*keys, *(row.column for row in rows)}
        found: dict[str, tuple[Column, Summary]] = {}
        for row in rows:
            if row.column == EVERY and not table.schema.find(EVERY):
                chosen = self.chosen(table.schema, table)
                columns = [c for c in chosen if c.name not in taken and has_figure(c, row.function)]
            else:
                columns = [table.schema.require(row.column, "aggregation_attributes")]
            title = row.title or row.function + f" {row.percent:g}" * (row.function == "percentile")
            found |= {f"{title}({column.name})": (column, row) for column in columns}
        return found

from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.combining.summaries import FIGURES_HELP, Summarises, Summary, group_keys
from portwire.operators.parameters import ColumnName, ColumnNames, parameter
from portwire.ports.errors import PortwireError
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, unused_name

if TYPE_CHECKING:
    from portwire.ports.table import Table


MOST_COLUMNS = 10_000


class Pivot(Summarises):
    """Makes a wide table: a row for each group, and a column for each value of another column.

    A cell with no rows behind it is missing, or 0 where rows are counted.
    """

    key = "pivot"
    title = "Pivot"
    version = 2
    example = (
        "With rows by Project and columns by Category, it counts each project's bugs and features."
    )
    keywords = ("crosstab", "cross table", "wide", "spread", "contingency")
    columns_follow_values = True

    group_by_attributes: ColumnNames = parameter([], label="Rows by")
    column_grouping_attribute: ColumnName = parameter("", label="Columns by")
    aggregation_attributes: list[Summary] = parameter(
        [], "With none, rows are counted. " + FIGURES_HELP, label="Figures"
    )
    count_empty_cells: bool = parameter(
        True, "Off: the count of a cell without rows is missing, not 0.", rare=True
    )

    def apply(self, table: Table, runner: Runner) -> Table:
        import numpy as np

        from portwire.operators.combining.grouping import Figure, Groups, aggregated
        from portwire.operators.tables.conversion import as_text
        from portwire.ports.memory import require_memory
        from portwire.ports.table import Table, column_for

        keys = group_keys(table, self.group_by_attributes)
        spread = table.schema.require(
            self.column_grouping_attribute, "column_grouping_attribute"
        ).name
        rows, columns = Groups(table, keys, runner), Groups(table, [spread], runner)
        if columns.size > MOST_COLUMNS:
            raise PortwireError(
                f"'{spread}' has {columns.size:,} values, too many for a column each. "
                "Choose another.",
                "column_grouping_attribute",
            )
        size = rows.size * columns.size
        require_memory(32 * size, f"The {size:,} cells take", "Choose columns with fewer values.")
        cells = columns.codes * rows.size + rows.codes
        is_empty = np.bincount(cells, minlength=size) == 0
        values, taken = rows.keys.cells(), set(keys)
        heads = as_text(columns.keys.series(spread)).fillna("?").tolist()
        counting = [Summary(column=spread, function="count_including_missing")]
        wanted = self.figures(table, self.aggregation_attributes or counting, [*keys, spread])
        for title, (column, row) in wanted.items():
            figure = Figure(table.series(column.name), column, row.function, row.percent)
            figures = aggregated(figure, cells, size)
            is_count = row.function.startswith("count") and self.count_empty_cells
            figures = figures if is_count else figures.mask(is_empty)
            prefix = f"{title}_" if self.aggregation_attributes else ""
            kind, array = column_for(title, figures).type, figures.array
            for place, value in enumerate(heads):
                taken.add(name := unused_name(prefix + value, taken))
                values[Column(name, kind)] = array[place * rows.size : (place + 1) * rows.size]
        return Table.of(values, rows.size)

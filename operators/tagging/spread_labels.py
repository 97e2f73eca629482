from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.parameters import (
    ColumnName,
    parameter,
)
from portwire.operators.table_step import TableStep
from portwire.operators.tagging.choice import chosen_label_set, label_set_parameter
from portwire.ports.runner import Runner
from portwire.ports.schema import (
    METADATA,
    REGULAR,
    Column,
    ColumnType,
    unused_name,
)

if TYPE_CHECKING:
    from portwire.ports.table import Table


class SpreadLabels(TableStep):
    """Gives each label of a label set a row or a column of its own, or counts each row's labels.

    With a row for each, Aggregate can group by label; a row without labels stays, with a missing
    value. Columns hold 0 or 1 and stay sparse, so learners and measures can use thousands.
    """

    key = "spread_labels"
    title = "Spread Labels"
    example = "Into rows, a question with 'c linux' becomes one row for c and one for linux."
    keywords = ("explode", "unnest", "one-hot", "binarize", "tags", "number of tags")

    attribute: ColumnName = label_set_parameter()
    into: Literal["rows", "columns", "their number"] = parameter("rows")

    def apply(self, table: Table, runner: Runner) -> Table:
        import numpy as np
        import pandas as pd

        from portwire.operators.tagging.label_rows import row_per_label
        from portwire.ports.block import Block
        from portwire.ports.label_sets import label_matrix

        column = chosen_label_set(table.schema, self.attribute)
        if self.into == "rows":
            return row_per_label(table, column, runner)
        labels, marks = label_matrix(table.frame[column.name], column.separator)
        if self.into == "their number":
            name = unused_name(f"number of {column.name}", table.schema.names)
            return table.with_column(
                Column(name, ColumnType.INTEGER), pd.array(np.diff(marks.indptr), dtype="Int64")
            )
        block = Block(unused_name(column.name, table.schema.blocks), labels, marks)
        role = METADATA if column.role == REGULAR else column.role
        return table.with_schema(table.schema.assigning(column.name, role)).with_blocks(
            (*table.blocks, block)
        )

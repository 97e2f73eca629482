from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from portwire.operators.parameters import parameter
from portwire.operators.table_step import TableStep
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType, unused_name

if TYPE_CHECKING:
    from portwire.ports.table import Table


class GenerateId(TableStep):
    """Numbers the rows in a new column with the role id. The former id column becomes regular."""

    key = "generate_id"
    title = "Generate ID"
    example = "With the offset 100, three rows get 101, 102 and 103."
    keywords = ("row number", "index", "key", "counter")
    in_model = "replayed"

    offset: int = parameter(0, "Added to each row's number.", ge=-(10**18), le=10**18)
    create_nominal_ids: bool = parameter(False, "Gives id_1, id_2, ...", label="As names")

    replace_id: bool = parameter(
        False,
        "Drops the former id column, and any that is called id.",
        label="Replace the id",
        rare=True,
    )

    def apply(self, table: Table, runner: Runner) -> Table:
        import numpy as np
        import pandas as pd

        from portwire.operators.tables.conversion import as_text
        from portwire.ports.table import coded

        ids = pd.Series(
            pd.arrays.IntegerArray(
                np.arange(self.offset + 1, self.offset + 1 + len(table)), np.zeros(len(table), bool)
            ),
            copy=False,
        )
        if self.replace_id:
            cells = table.arrays().items()
            table = table.with_cells({c: own for c, own in cells if "id" not in (c.name, c.role)})
        column = Column(unused_name("id", table.schema.names), ColumnType.INTEGER)
        if self.create_nominal_ids:
            column = replace(column, type=ColumnType.NOMINAL)
            ids = pd.Series(coded(np.arange(len(table)), pd.Index("id_" + as_text(ids))))
        table = table.with_column(column, ids)
        return table.with_schema(table.schema.assigning(column.name, "id"))

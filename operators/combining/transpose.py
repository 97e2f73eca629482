from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from portwire.operators.table_step import TableStep
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType

if TYPE_CHECKING:
    from portwire.ports.table import Table


MOST_COLUMNS = 200_000


class Transpose(TableStep):
    """Makes the regular columns rows, and the rows columns, named by their ids.

    Numbers stay numbers only if all columns are numeric. Word vectors stay sparse.
    """

    key = "transpose"
    title = "Transpose"
    version = 2
    example = (
        "After Process Documents, it gives a row for each word, so that words can be compared."
    )
    keywords = ("flip", "swap", "rotate", "rows to columns")
    columns_follow_values = True

    def apply(self, table: Table, runner: Runner) -> Table:
        import numpy as np
        import pandas as pd
        from scipy.sparse import csr_array, hstack

        from portwire.operators.access.names import column_names
        from portwire.operators.tables.conversion import as_text, end_to_end
        from portwire.ports.block import Block
        from portwire.ports.table import Table, nominal

        if len(table) > MOST_COLUMNS and not table.blocks:
            raise PortwireError(
                f"{len(table):,} rows are too many to become columns. "
                "Aggregate or sample them first."
            )
        regular, ids = table.schema.regular, table.schema.with_role("id")
        written = (
            as_text(table.series(ids.name)).fillna("").tolist()
            if ids
            else [f"att_{n + 1}" for n in range(len(table))]
        )
        _, *names = column_names(["id", *written])
        labels = [c.name for c in regular] + [
            word for block in table.blocks for word in table.block_names(block).tolist()
        ]
        values: dict[Column, Any] = {Column("id", ColumnType.NOMINAL, "id"): nominal(labels)}
        if table.blocks:
            if misfits := [
                c.name for c in regular if not c.type.is_number or table.frame[c.name].hasnans
            ]:
                raise PortwireError(
                    f"Beside words, only complete numbers can be transposed, "
                    f"not {quoted(misfits)}. Leave those out."
                )
            dense = csr_array(table.frame[[c.name for c in regular]].to_numpy(float))
            matrix = hstack([dense, *(block.matrix for block in table.blocks)]).T.tocsr()
            return Table.of(
                values, len(labels), [Block("row", pd.Index(names, dtype="str"), matrix)]
            )
        if not regular:
            raise PortwireError("The table has no regular column to transpose. Clear a role.")
        common, cells = end_to_end(table, regular)
        if common.type is ColumnType.REAL:  # as one array
            numbers = np.asarray(cells).reshape(len(regular), len(table))
            frame = pd.DataFrame(numbers, columns=names, copy=False)
            frame.insert(0, "id", nominal(labels))
            return Table(frame, [*values, *(Column(name, common.type) for name in names)])
        values |= {
            replace(common, name=name): cells[row :: len(table)] for row, name in enumerate(names)
        }
        return Table.of(values, len(labels))

"""A table with a row for each part of its texts."""

from typing import Any

import numpy as np
import pandas as pd

from portwire.ports.memory import require_memory
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Table


def row_per_part(table: Table, column: Column, rows: Array, parts: Any, runner: Runner) -> Table:
    """The parts take the column's place, each beside the other cells of the row it came from."""
    # Emptied first, or each text would be copied once for each of its parts.
    emptied = table.with_column(Column(column.name, ColumnType.REAL), np.zeros(len(table)))
    require_memory(
        emptied.nbytes * len(rows) / max(len(table), 1),
        "Too many parts, each with all the other columns",
        "Remove some with Select Attributes first.",
    )
    text = Column(column.name, ColumnType.TEXT, column.role)
    return emptied.take(rows, runner).with_column(text, pd.array(parts, dtype="str"))

"""Rows of strings as a table whose columns are known beforehand."""

from collections.abc import Mapping, Sequence

import pandas as pd

from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Table, nominal


def table_of_strings(columns: Sequence[Column], rows: Sequence[Mapping[str, str | None]]) -> Table:
    values = {
        column: pd.Series([row[column.name] for row in rows], dtype="str") for column in columns
    }
    return Table.of(
        {
            c: nominal(cells) if c.type is ColumnType.NOMINAL else cells
            for c, cells in values.items()
        }
    )

"""A table with a row for each label of a label set."""

import numpy as np
import pandas as pd

from portwire.ports.label_sets import label_lists
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Table


def row_per_label(table: Table, column: Column, runner: Runner) -> Table:
    """The column becomes nominal. A row without labels stays, with a missing value."""
    labels, starts, places = label_lists(table.frame[column.name], column.separator)
    sizes = np.diff(starts)
    codes = np.insert(places, starts[:-1][sizes == 0], -1)
    rows = table.take(np.arange(len(table)).repeat(np.maximum(sizes, 1)), runner)
    single = Column(column.name, ColumnType.NOMINAL, column.role)
    return rows.with_column(single, pd.Categorical.from_codes(codes, labels))

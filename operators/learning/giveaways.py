"""Columns that came along with the words, and that tell the label by themselves."""

import numpy as np

from portwire.operators.learning.training import Training
from portwire.ports.schema import ColumnType

FEWEST_ROWS = 100
ROWS_FOR_EACH_VALUE = 10
"""With fewer, as in an id, a column agrees with any label."""


def giveaways(training: Training) -> list[str]:
    """Each of their values goes with one class only, as a star rating does with a sentiment."""
    table, found = training.table, []
    if not table.blocks or training.classes < 2 or len(table) < FEWEST_ROWS:
        return []
    for column in table.schema.regular:
        if column.type in (ColumnType.TEXT, ColumnType.LABEL_SET):
            continue
        codes, values = table.series(column.name).factorize(use_na_sentinel=False)
        if len(values) * ROWS_FOR_EACH_VALUE <= len(table):
            classes = np.empty(len(values), training.target.dtype)
            classes[codes] = training.target
            if (classes[codes] == training.target).all():
                found.append(column.name)
    return found

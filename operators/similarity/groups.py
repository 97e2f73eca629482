"""Groups of rows whose pairs do not count, such as the tools of one suite."""

import numpy as np
import pandas as pd

from portwire.operators.tables.conversion import as_text
from portwire.ports.errors import PortwireError
from portwire.ports.pair_table import Comparison
from portwire.ports.schema import Schema
from portwire.ports.table import Array


def group_numbers(comparison: Comparison, column: str) -> tuple[Array, Array]:
    """For the first and the second rows. A row without a value is a group of its own."""
    tables = comparison.sides[: 1 if comparison.second is None else 2]
    numbers = np.full(sum(map(len, tables)), -1)
    if column:
        for table in tables:
            Schema(table.schema.columns).require(column, "group_column")
        numbers = pd.concat([as_text(table.frame[column]) for table in tables]).factorize()[0]
    alone = numbers < 0
    numbers[alone] = numbers.max() + 1 + np.arange(np.count_nonzero(alone))
    return numbers[: len(tables[0])], numbers[-len(tables[-1]) :]


def left_out(comparison: Comparison, self_pairs: bool, column: str) -> Array | None:
    """The groups that a search for the nearest takes."""
    if comparison.second is not None and column:
        raise PortwireError(
            "Groups are left out within one table only, and these pairs are of two. Clear the "
            "group column.",
            "group_column",
        )
    if comparison.second is not None or (self_pairs and not column):
        return None
    return group_numbers(comparison, column)[0]

"""Leaving out of a large file's batches the text that no figure of Aggregate depends on."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from portwire.operators.combining.grouping import Groups
from portwire.operators.combining.summaries import EVERY, Summary, has_figure
from portwire.ports.any_table import AnyTable
from portwire.ports.runner import INLINE
from portwire.ports.schema import ColumnType
from portwire.ports.table import Table

_COUNTS = {"count", "count_including_missing", "fractional_count", "percentage_count"}


def thinned(table: AnyTable, keys: Sequence[str], figures: Sequence[Summary]) -> AnyTable:
    """A text that is only counted becomes empty, unless it may be a group's first or last."""
    ends: dict[str, set[str]] = {}
    for column in table.schema.columns:
        asked = (row.function for row in figures if row.column in (column.name, EVERY))
        others = {function for function in asked if has_figure(column, function)} - _COUNTS
        if (
            column.type is ColumnType.TEXT
            and column.name not in keys
            and others <= {"first", "last"}
        ):
            ends[column.name] = {*others}
    return table.mapped(partial(_thinned, list(dict.fromkeys(keys)), ends)) if ends else table


def _thinned(keys: list[str], ends: dict[str, set[str]], batch: Table) -> Table:
    groups = Groups(batch, keys, INLINE).codes if any(ends.values()) else np.zeros(len(batch))
    for name, own in ends.items():
        values = batch.frame[name]
        rows = np.flatnonzero(values.notna())
        is_idle = values.notna().to_numpy(copy=True)
        for end in own:
            is_idle[rows] &= pd.Index(groups[rows]).duplicated(
                "first" if end == "first" else "last"
            )
        batch = batch.with_column(batch.schema.require(name), values.mask(is_idle, ""))
    return batch

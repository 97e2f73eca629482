"""Making one value of what the rounds of a loop gave."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from portwire.operators.combining.append import appended
from portwire.ports.errors import PortwireError
from portwire.ports.performance import Performance
from portwire.ports.runner import Runner
from portwire.ports.schema import METADATA, Column, ColumnType, unused_name
from portwire.ports.table import Series, Table, column_for, nominal
from portwire.ports.values import as_table

Settings = Sequence[Mapping[str, str]]
"""For each round, the values that tell it from the others."""


def criteria_table(performances: Sequence[Performance]) -> Table:
    """A row for each, and a column for each criterion."""
    keys = dict.fromkeys(key for one in performances for key in one.criteria)
    values = {
        Column(key, ColumnType.REAL): np.array(
            [one.criteria.get(key) for one in performances], float
        )
        for key in keys
    }
    return Table.of(values, len(performances))


def one_table(results: Sequence[Any], settings: Settings, runner: Runner) -> Table:
    """The rounds' rows, each after the settings of its round."""
    if all(isinstance(result, Performance) for result in results):
        return with_settings(criteria_table(results), settings, [1] * len(results))
    tables = [as_table(result).whole(runner) for result in results]
    return with_settings(appended(tables, runner), settings, list(map(len, tables)))


def with_settings(table: Table, settings: Settings, rows: Sequence[int]) -> Table:
    """They are metadata, so that no learner takes them for features."""
    values = {}
    for name in settings[0]:
        cells = _typed([own[name] for own in settings])
        column = Column(
            unused_name(name, table.schema.names), column_for(name, cells).type, METADATA
        )
        values[column] = cells.array.repeat(np.array(rows))
    return table.with_cells(values | table.arrays())


def _typed(texts: list[str]) -> Series:
    """Numbers, unless that would lose leading zeros or digits."""
    is_long = any(len(text) > 15 and "." not in text for text in texts)
    if not is_long and not any(text[:1] == "0" and text[1:2].isdigit() for text in texts):
        for kind, storage in ((int, "Int64"), (float, "float64")):
            with suppress(ValueError):
                return pd.Series(list(map(kind, texts)), dtype=storage)
    return nominal(texts)


def logged(log: object, row: Mapping[str, Any], name: str) -> Table:
    """The log with one more row. Its texts become numbers where they spell some; ? is missing."""
    if log is not None and not isinstance(log, Table):
        raise PortwireError(f"What is kept as '{name}' is no table. Choose another name.", "name")
    values = {}
    for column, cell in row.items():
        is_text = isinstance(cell, str) and cell != "?"
        cells = (
            _typed([cell])
            if is_text
            else pd.Series([None if cell == "?" else cell], dtype="float64")
        )
        values[column_for(column, cells)] = cells
    added = Table.of(values, 1)
    return added if log is None else appended([log, added])

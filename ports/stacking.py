"""Putting the parts of a table, or of a column, one below the other."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from portwire.ports.block import Block
from portwire.ports.runner import INLINE, Runner
from portwire.ports.table import Series, Table, coded, for_columns


def stacked(batches: Sequence[Table], runner: Runner = INLINE) -> Table:
    """Batches of one table, one below the other."""
    first = batches[0]
    if len(batches) == 1:
        return first
    columns, rows = first.schema.columns, sum(map(len, batches))
    parts = [[batch.array(column.name) for batch in batches] for column in columns]
    values = dict(zip(columns, for_columns(runner, rows).map(_united, parts, None), strict=True))
    blocks = map(Block.stacked, zip(*(batch.blocks for batch in batches), strict=True))
    return Table.of(values, rows, blocks)


def united(parts: Sequence[Any]) -> Series:
    """Parts of one column, as Series or their arrays, one below the other."""
    return pd.Series(_united([getattr(part, "array", part) for part in parts], None), copy=False)


def _united(parts: list[Any], _: None) -> Any:
    first = parts[0]
    if isinstance(first, pd.Categorical):
        if not all(part.categories.equals(first.categories) for part in parts):
            return _with_one_dictionary(parts)
        codes = np.concatenate([part.codes for part in parts])
        return pd.Categorical.from_codes(codes, dtype=first.dtype, validate=False)
    if all(isinstance(part, pd.arrays.NumpyExtensionArray) for part in parts):
        return np.concatenate([np.asarray(part) for part in parts])  # pandas' checks take longer
    if all(part.dtype == first.dtype for part in parts):
        return type(first)._concat_same_type(parts)  # of pandas' interface for arrays
    return pd.concat(map(pd.Series, parts), ignore_index=True)


def _with_one_dictionary(parts: list[Any]) -> Any:
    """pandas' own union would make a Python object of each entry."""
    own = [part.categories.astype("str") for part in parts]
    entries, dictionary = own[0].append(own[1:]).factorize()
    places = np.split(entries.astype(np.int32), np.cumsum(list(map(len, own)))[:-1])
    codes = [
        np.append(at, np.int32(-1))[part.codes] for at, part in zip(places, parts, strict=True)
    ]
    return coded(np.concatenate(codes), dictionary)

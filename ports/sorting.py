"""The order of a column's values."""

from __future__ import annotations

import numpy as np
import pandas as pd

from portwire.ports.table import FEW_ROWS, Array, Series


def sort_keys(values: Series, descending: bool, fold_case: bool = True) -> Array:
    """Numbers that sort as the values should, with missing ones last."""
    if values.dtype == "str":  # each distinct string is ranked once
        codes, distinct = values.factorize()
        return _ranks(pd.Index(distinct), descending, fold_case).take(codes)
    if isinstance(values.dtype, pd.CategoricalDtype):
        return _ranks(values.cat.categories, descending, fold_case).take(
            values.cat.codes.to_numpy()
        )
    if values.dtype.kind != "f":
        whole: Array = (
            values.to_numpy().view(np.int64)
            if values.dtype.kind == "M"
            else values.to_numpy(np.int64, na_value=0)
        )
        keys, last = ~whole if descending else whole, np.iinfo(np.int64).max
        if not values.hasnans:
            return keys
        if (keys[values.notna()] == last).any():  # make room after it
            keys = np.unique(keys, return_inverse=True)[1]
        return np.where(values.isna(), last, keys)
    reals: Array = values.to_numpy(np.float64, na_value=np.nan)
    return np.nan_to_num(-reals if descending else reals, nan=np.inf)


def _ranks(words: pd.Index[str], descending: bool, fold_case: bool) -> Array:
    """One for each word, and a last one for the code -1 of a missing value."""
    texts = pd.Series(words.str.lower() if fold_case else words)
    ranks = texts.rank(method="dense", ascending=not descending).to_numpy(np.int64)
    keys = np.append(ranks, len(ranks) + 1)
    return keys.astype(np.int16) if len(keys) < 2**15 else keys  # radix sort


def stable_order(keys: Array) -> Array:
    """A stable argsort. With each row's position in its key, the vectorised sort can do it."""
    if len(keys) < FEW_ROWS or keys.itemsize <= 2:
        return np.argsort(keys, kind="stable")
    bits = len(keys).bit_length()
    if keys.dtype.kind == "i" and int(keys.max()) - int(keys.min()) < 2 ** (63 - bits):
        rows = np.arange(len(keys))
        packed: Array = keys.astype(np.int64) - keys.min()
    else:
        rows = np.argsort(keys)
        ordered = keys[rows]
        packed = np.cumsum(np.append(False, ordered[1:] != ordered[:-1]))
    packed <<= bits
    packed |= rows
    packed.sort()
    packed &= 2**bits - 1
    return packed

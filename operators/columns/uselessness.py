"""Finding the columns that hardly vary, or that repeat another."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array, diags_array, vstack

from portwire.ports.memory import require_memory
from portwire.ports.schema import Column
from portwire.ports.table import Array, Series, Table

if TYPE_CHECKING:
    from portwire.operators.columns.remove_useless import RemoveUseless

CELLS_AT_A_TIME = 1_000_000


def useless(table: Table, settings: RemoveUseless) -> pd.Index[str]:
    """The names of columns and words."""
    if not len(table):
        return pd.Index([], dtype="str")
    regular = table.schema.regular
    if settings.method == "correlate":
        regular = [column for column in regular if column.type.is_number]
        marks = _repeats(table, [column.name for column in regular], settings)
    else:
        of_columns = [_is_uniform(c, table.frame[c.name], settings) for c in regular]
        limit = settings.numerical_min_deviation
        of_words = (_deviations(block.matrix.tocsc()) <= limit for block in table.blocks)
        marks = np.concatenate([np.array(of_columns, bool), *of_words])
    names = pd.Index([column.name for column in regular], dtype="str")
    return names.append([table.block_names(block) for block in table.blocks])[marks]


def _is_uniform(column: Column, values: Series, settings: RemoveUseless) -> bool:
    if not (column.type.is_number or column.type.is_string):
        return False
    if values.isna().mean() >= settings.nominal_useless_above:
        return True
    if column.type.is_number:
        with np.errstate(invalid="ignore"):
            return bool(
                values.min() == values.max() or values.std() <= settings.numerical_min_deviation
            )
    most = values.value_counts(sort=False).max()
    is_between = (
        settings.nominal_useless_below < most / len(values) < settings.nominal_useless_above
    )
    return not is_between or (settings.nominal_remove_id_like and most == 1)


def _centred(numbers: Array) -> Array:
    known = np.isfinite(numbers)
    return np.where(known, numbers - numbers[known].mean(), 0) if known.any() else known * 0.0


def _deviations(matrix: csc_array) -> Array:
    """Exactly 0 for a constant column, whatever the rounding."""
    if not matrix.shape[1]:
        return np.zeros(0)
    rows = matrix.shape[0]
    squares = (matrix * matrix).sum(axis=0) - matrix.sum(axis=0) ** 2 / rows
    varies = matrix.min(axis=0).toarray() != matrix.max(axis=0).toarray()
    deviations: Array = np.sqrt(squares.clip(0) / max(rows - 1, 1)) * varies
    return deviations


def _repeats(table: Table, names: list[str], settings: RemoveUseless) -> Array:
    """A column that is dropped drops no other."""
    rows, limit = len(table), settings.correlation
    columns, means, order = _standardised(table, names, settings)
    others = columns.T.tocsr() if isinstance(columns, csr_array) else columns.T
    width = len(order)
    dropped, step = np.zeros(width, bool), max(CELLS_AT_A_TIME // max(width, 1), 1)
    for start in range(0, width, step):
        products: Any = columns[start : start + step] @ others
        if isinstance(products, csr_array):
            own, other = (products := products.tocoo()).coords
            products = products.data
        else:
            own, other = np.ogrid[: len(products), :width]
        correlations = (products / rows - means[start + own] * means[other]).clip(-1, 1)
        if settings.use_absolute_correlation:
            correlations = np.abs(correlations)
        is_close = (correlations > limit) & (other > start + own)
        own, other = (np.broadcast_to(side, is_close.shape)[is_close] for side in (own, other))
        firsts = np.flatnonzero(np.diff(own, prepend=-1))
        for place, close in zip(start + own[firsts], np.split(other, firsts[1:]), strict=False):
            if not dropped[place]:
                dropped[close] = True
    marks = np.zeros(len(names) + sum(len(block.columns) for block in table.blocks), bool)
    marks[order] = dropped
    return marks


def _standardised(
    table: Table, names: list[str], settings: RemoveUseless
) -> tuple[Array | csr_array, Array, Array]:
    """A row for each column that varies, with the deviation 1; their means; and their places.

    Two words that share no row correlate by minus the product of their means. The few common words
    for which that can pass the limit are centred, so only pairs that share a row need a look.
    """
    rows = len(table)
    centred = np.reshape([_centred(table.numbers(name)) for name in names], (len(names), rows))
    matrix = vstack([csr_array(centred), *(b.matrix.T for b in table.blocks)], format="csr")
    deviations = _deviations(matrix.T) * np.sqrt((rows - 1) / rows)
    order = np.flatnonzero(deviations > 0)[:: -1 if settings.keep_later else 1]
    matrix = diags_array(1 / deviations[order]) @ matrix[order]
    means = matrix.sum(axis=1) / rows
    is_common = means**2 >= settings.correlation
    if is_common.all() or 4 * matrix.nnz > rows * len(order):
        require_memory(8 * rows * len(order), "These correlations take", "Raise the limit.")
        return matrix.toarray(), means, order
    shifts = csr_array((means * is_common)[:, None]) @ csr_array(np.ones((1, rows)))
    return matrix - shifts, means * ~is_common, order

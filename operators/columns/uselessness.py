"""Finding the columns that hardly vary, or that repeat another."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, hstack

from portwire.ports.schema import Column
from portwire.ports.table import Array, Series, Table

if TYPE_CHECKING:
    from portwire.operators.columns.remove_useless import RemoveUseless

CELLS_AT_A_TIME = 4_000_000


def useless(table: Table, settings: RemoveUseless) -> pd.Index[str]:
    """The names of columns and words."""
    if not len(table):
        return pd.Index([], dtype="str")
    regular = table.schema.regular
    if settings.method == "correlate":
        regular = [column for column in regular if column.type.is_number]
        centred = [_centred(table.frame[column.name]) for column in regular]
        dense = csc_array(np.reshape(centred, (len(regular), len(table))).T)
        matrix = hstack([dense, *(block.matrix for block in table.blocks)], format="csc")
        marks = _repeats(matrix, settings)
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


def _centred(values: Series) -> Array:
    numbers = values.to_numpy(np.float64, na_value=np.nan)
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


def _repeats(matrix: csc_array, settings: RemoveUseless) -> Array:
    """A column that is dropped drops no other."""
    rows, width = matrix.shape
    order = np.arange(width)[:: -1 if settings.keep_later else 1]
    matrix = matrix[:, order]
    sums, deviations = matrix.sum(axis=0), _deviations(matrix)
    deviations[deviations == 0] = np.nan
    data = matrix.toarray() if 4 * matrix.nnz > rows * width else matrix
    dropped, step = np.zeros(width, bool), max(CELLS_AT_A_TIME // max(width, 1), 1)
    for start in range(0, width, step):
        part = slice(start, start + step)
        products = data[:, part].T @ data - np.outer(sums[part], sums) / rows
        scales = np.outer(deviations[part], deviations) * max(rows - 1, 1)
        correlations = (products / scales).clip(-1, 1)
        if settings.use_absolute_correlation:
            correlations = np.abs(correlations)
        for place, is_close in enumerate(correlations > settings.correlation, start):
            if not dropped[place]:
                dropped[place + 1 :] |= is_close[place + 1 :]
    return dropped[order]

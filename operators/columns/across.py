"""Figures of each row's numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from portwire.operators.combining.grouping import PANDAS_NAMES
from portwire.ports.table import Array

CELLS_AT_A_TIME = 4_000_000


def across(
    frame: pd.DataFrame, matrices: Sequence[csr_array], function: str, skips_missing: bool
) -> Array:
    numbers = frame.to_numpy(np.float64, na_value=np.nan)
    gaps = np.isnan(numbers).sum(axis=1)
    width = numbers.shape[1] + sum(matrix.shape[1] for matrix in matrices)
    if function == "count":
        return np.asarray(width - gaps * skips_missing, float)
    with np.errstate(all="ignore"):
        if function in ("sum", "average"):  # these need no zeros written out
            figures = np.nansum(numbers, axis=1) + sum(matrix.sum(axis=1) for matrix in matrices)
            figures = figures if function == "sum" else figures / (width - gaps)
        else:
            figures = np.full(len(frame), np.nan)
            step = max(CELLS_AT_A_TIME // max(width, 1), 1)
            for start in range(0, len(frame) if width else 0, step):
                rows = slice(start, start + step)
                dense = np.hstack([numbers[rows], *(m[rows].toarray() for m in matrices)])
                figures[rows] = _of_rows(dense, function)
            figures[gaps == width] = np.nan
    return figures if skips_missing else np.where(gaps, np.nan, figures)


def _of_rows(numbers: Array, function: str) -> Array:
    if function != "mode":
        return np.asarray(getattr(pd.DataFrame(numbers), PANDAS_NAMES[function])(axis=1))
    ordered, places = np.sort(numbers, axis=1), np.arange(numbers.shape[1])
    is_new = np.diff(ordered, axis=1, prepend=np.nan) != 0
    run_lengths = places - np.maximum.accumulate(places * is_new, axis=1)
    modes: Array = ordered[np.arange(len(ordered)), run_lengths.argmax(axis=1)]
    return modes

"""Small steps on arrays and sparse matrices that numpy and SciPy lack."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.sparse import csr_array, safely_cast_index_arrays

from portwire.ports.table import Array

Matrix = Any
"""A dense array or a sparse one."""


def is_sparse(matrix: Matrix) -> bool:
    return not isinstance(matrix, np.ndarray)


def dense(matrix: Matrix) -> Array:
    return np.asarray(matrix.toarray() if is_sparse(matrix) else matrix)


def with_narrow_indices(matrix: Matrix) -> Matrix:
    """scikit-learn takes sparse matrices only with 32-bit indices."""
    if not is_sparse(matrix) or matrix.indices.dtype == np.int32 or matrix.nnz >= 2**31:
        return matrix
    return type(matrix)((matrix.data, *safely_cast_index_arrays(matrix)), matrix.shape)


def rows_of(matrix: csr_array[Any]) -> Array:
    """The row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def with_values(matrix: csr_array[Any], values: Array) -> csr_array[Any]:
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def one_hot(codes: Array, width: int) -> csr_array[Any]:
    """A row for each code, with a 1 in that column. The code -1 marks none."""
    starts = np.concatenate([[0], np.cumsum(codes >= 0)]).astype(np.int32)
    return csr_array(
        (np.ones(starts[-1]), codes[codes >= 0].astype(np.int32), starts), (len(codes), width)
    )


def largest_first(values: Array, most: int) -> Array:
    """The positions of the largest, without sorting the rest. A tie goes to the earlier one."""
    least = np.partition(values, -most)[-most] if len(values) > most else -np.inf
    places = np.flatnonzero(values >= least)
    return np.asarray(places[np.argsort(-values[places], kind="stable")[:most]])


def largest_in_rows(matrix: csr_array[Any], most: int) -> csr_array[Any]:
    """Each row's largest values above 0 and its rounding errors, stored in falling order."""
    rows = rows_of(matrix)
    order = np.lexsort((matrix.indices, -matrix.data, rows))
    kept = order[(np.arange(len(rows)) - matrix.indptr[rows] < most) & (matrix.data[order] > 1e-12)]
    starts = np.searchsorted(rows[kept], np.arange(matrix.shape[0] + 1))
    return csr_array((matrix.data[kept], matrix.indices[kept], starts), matrix.shape)

"""Applying a neural net that is plain arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from portwire.operators.chunks import slices
from portwire.operators.learning.deciding import leads
from portwire.operators.learning.features import encoded
from portwire.operators.matrices import Matrix, rows_of, with_values
from portwire.ports.table import Array, Table

BATCH = 8192


def scores(table: Table, fitted: Mapping[str, Any]) -> Array:
    matrix = encoded(table, fitted["encoding"])
    found = np.vstack([_sums(matrix[rows], fitted)[-1] for rows in slices(len(table), BATCH)])
    return found if len(fitted["seen"]) else found[:, 0]


def contributions(table: Table, fitted: Mapping[str, Any], chosen: Array) -> Matrix:
    """Around a row, the net is linear: each value times its weight there."""
    matrix, (first, *later) = csr_array(encoded(table, fitted["encoding"])), fitted["weights"]
    *hidden, _ = _sums(matrix, fitted)
    slopes = leads(np.eye(later[-1].shape[1]))[chosen]
    for weights, sums in zip(later[::-1], hidden[::-1], strict=True):
        slopes = (slopes @ weights.T) * (sums > 0)
    rows, values = rows_of(matrix), matrix.data.copy()
    for some in slices(len(values), BATCH):
        values[some] *= (slopes[rows[some]] * first[matrix.indices[some]]).sum(axis=1)
    return with_values(matrix, values)


def _sums(matrix: Matrix, fitted: Mapping[str, Any]) -> list[Array]:
    """Of each layer, before they are rectified."""
    sums: list[Array] = []
    for weights, biases in zip(fitted["weights"], fitted["biases"], strict=True):
        sums.append((np.maximum(sums[-1], 0) if sums else matrix) @ weights + biases)
    return sums

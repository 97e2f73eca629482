"""Least squares on the powers of the numeric columns."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from scipy.linalg import lstsq
from scipy.linalg.lapack import dtpqrt
from scipy.sparse import hstack

from portwire.operators.chunks import slices
from portwire.operators.learning.features import SLAB_CELLS, Encoding, encoded, features_of
from portwire.operators.learning.training import Training
from portwire.operators.matrices import Matrix, is_sparse
from portwire.operators.threads import one_blas_thread
from portwire.ports.memory import require_memory
from portwire.ports.table import Array, Table

FEWEST_ROWS_AT_ONCE = 1024
ROUNDING = 1e-13
"""A direction with less than this share of the largest one's length is no more than noise."""


def fit(training: Training, degree: int) -> dict[str, Any]:
    encoding, matrix = features_of(training.table, True)
    with one_blas_thread:
        if is_sparse(matrix):
            from sklearn.linear_model import LinearRegression

            terms = _powers(matrix, encoding, degree)
            found = LinearRegression(tol=1e-12).fit(terms, training.target, training.weights)
            intercept, coefficients = found.intercept_, found.coef_
        else:
            intercept, coefficients = _solved(matrix, encoding, degree, training)
    return {"encoding": encoding, "coefficients": coefficients, "intercept": float(intercept)}


def scores(table: Table, fitted: Mapping[str, Any], degree: int) -> Array:
    encoding = fitted["encoding"]
    pieces = _pieces(encoded(table, encoding), encoding, degree)
    sums = [(terms * fitted["coefficients"]).sum(axis=1) for _, terms in pieces]
    return np.asarray(np.concatenate(sums) + fitted["intercept"])


def _solved(
    matrix: Array, encoding: Encoding, degree: int, training: Training
) -> tuple[float, Array]:
    """By a QR factor that takes in some rows at a time. Products would lose half the digits."""
    width = matrix.shape[1] + (degree - 1) * len(encoding["numeric"])
    require_memory(40 * width**2, f"Fitting {width:,} terms takes", "Use fewer columns.")
    target, mean, spread = training.standard_target()
    roots, factor = np.sqrt(training.all_weights()), np.zeros((width + 2, width + 2), order="F")
    for rows, terms in _pieces(matrix, encoding, degree):
        sides = np.vstack([np.ones(len(terms)), terms.T, target[rows]])
        sides *= roots[rows]
        factor = dtpqrt(0, min(width, 16), factor, sides.T, overwrite_a=True, overwrite_b=True)[0]
    lengths = np.linalg.norm(factor[:, :-1], axis=0)
    lengths[lengths == 0] = 1
    found = lstsq(factor[:, :-1] / lengths, factor[:, -1], ROUNDING)[0] / lengths * spread
    return found[0] + mean, found[1:]


def _pieces(matrix: Matrix, encoding: Encoding, degree: int) -> Iterator[tuple[slice, Matrix]]:
    size = max(SLAB_CELLS // (degree * matrix.shape[1]), FEWEST_ROWS_AT_ONCE)
    for rows in slices(matrix.shape[0], size):
        yield rows, _powers(matrix[rows], encoding, degree)


def _powers(matrix: Matrix, encoding: Encoding, degree: int) -> Matrix:
    parts, numbers = [matrix], matrix[:, : len(encoding["numeric"])]
    power = numbers
    for _ in range(degree - 1):
        parts.append(power := power * numbers)
    return hstack(parts, format="csr") if is_sparse(matrix) else np.hstack(parts)

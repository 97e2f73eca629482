"""ReliefF: a column tells much if it differs among near rows just where their classes do."""

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from portwire.operators.chunks import chunked
from portwire.operators.contract import Context
from portwire.operators.learning.features import by_column, features_of
from portwire.operators.learning.training import Training
from portwire.operators.matrices import Matrix, dense, is_sparse, with_narrow_indices
from portwire.operators.threads import openmp_threads
from portwire.ports.table import Array

ROWS_AT_ONCE = 250


def relief(training: Training, k: int, sampled: Array, context: Context) -> "pd.Series[float]":
    """By column or word. Rows are near by the sum of differences, each over its column's range."""
    encoding, points = features_of(training.table, False)
    numeric, marks = len(encoding["numeric"]), sum(map(len, encoding["nominal"].values()))
    ranges = (dense(points.max(axis=0)) - dense(points.min(axis=0))).ravel()
    ranges[numeric : numeric + marks] = 2  # two of a column's marks differ at a time
    points = points / np.where(ranges > 0, ranges, 1)
    if is_sparse(points):
        points = with_narrow_indices(points.tocsr())
    parts = chunked(sampled, ROWS_AT_ONCE)
    sums = sum(context.map(_of_rows, parts, (points, training.target, k)), np.zeros(len(ranges)))
    of_columns, of_words = np.split(sums / len(sampled), [numeric + marks])
    # Two blocks may hold the same word, so words go by their position.
    return pd.concat([by_column(of_columns, {**encoding, "words": {}}), pd.Series(of_words)])


def _of_rows(rows: Array, job: tuple[Matrix, Array, int]) -> Array:
    points, target, k = job
    priors, sums = np.bincount(target) / len(target), np.zeros(points.shape[1])
    for own in range(len(priors)):
        members = np.flatnonzero(target == own)
        search = NearestNeighbors(metric="manhattan", algorithm="brute").fit(points[members])
        with openmp_threads(1):
            near = members[search.kneighbors(points[rows], min(k + 1, len(members)), False)]
        counted = near != rows[:, None]
        counted &= counted.cumsum(axis=1) <= k
        others = np.maximum(1 - priors[target[rows]], 1e-12)
        shares = np.where(target[rows] == own, -1, priors[own] / others)
        shares /= np.maximum(counted.sum(axis=1), 1)
        for rank in range(near.shape[1]):
            sums += (shares * counted[:, rank]) @ abs(points[rows] - points[near[:, rank]])
    return sums

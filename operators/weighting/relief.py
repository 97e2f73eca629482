"""ReliefF: a column tells much if it differs among near rows just where their classes do."""

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from portwire.operators.clustering.space import dense, is_sparse, one_thread
from portwire.operators.contract import Context
from portwire.operators.learning.features import Matrix, by_column, features_of
from portwire.operators.learning.training import Training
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
        points = points.tocsr()
        points.indices, points.indptr = points.indices.astype("i4"), points.indptr.astype("i4")
    parts = [sampled[at : at + ROWS_AT_ONCE] for at in range(0, len(sampled), ROWS_AT_ONCE)]
    sums = sum(context.map(_of_rows, parts, (points, training.target, k)), np.zeros(len(ranges)))
    return by_column(sums / len(sampled), encoding)


def _of_rows(rows: Array, job: tuple[Matrix, Array, int]) -> Array:
    points, target, k = job
    priors, sums = np.bincount(target) / len(target), np.zeros(points.shape[1])
    for own in range(len(priors)):
        members = np.flatnonzero(target == own)
        search = NearestNeighbors(metric="manhattan", algorithm="brute").fit(points[members])
        with one_thread("openmp"):
            near = members[search.kneighbors(points[rows], min(k + 1, len(members)), False)]
        counted = near != rows[:, None]
        counted &= counted.cumsum(axis=1) <= k
        others = np.maximum(1 - priors[target[rows]], 1e-12)
        shares = np.where(target[rows] == own, -1, priors[own] / others)
        shares /= np.maximum(counted.sum(axis=1), 1)
        for rank in range(near.shape[1]):
            sums += (shares * counted[:, rank]) @ abs(points[rows] - points[near[:, rank]])
    return sums

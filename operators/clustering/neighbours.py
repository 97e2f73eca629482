"""The rows that lie near other rows, by the Euclidean distance."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.spatial import KDTree
from sklearn.neighbors import NearestNeighbors

from portwire.operators.chunks import slices
from portwire.operators.matrices import Matrix, is_sparse
from portwire.operators.threads import one_blas_thread, openmp_threads
from portwire.ports.memory import require_memory
from portwire.ports.runner import Runner
from portwire.ports.table import Array

CELLS_AT_ONCE = 1 << 22
SLACK = 1e-9
"""A distance that is over a limit by less than this share of it is so only by rounding."""
MOST_TREE_COLUMNS = 15
"""With more, a tree skips too few rows to be worth its steps."""
LEAF_ROWS = 64


def nearest(
    points: Matrix, among: Matrix, ranks: Sequence[int], runner: Runner
) -> tuple[Array, Array]:
    """The distances and positions of each row's neighbours of these ranks. The nearest has 1."""
    if is_sparse(among) or among.shape[1] > MOST_TREE_COLUMNS:
        index = NearestNeighbors().fit(among)
    else:  # it takes half the time of scikit-learn's
        index = KDTree(among, LEAF_ROWS, balanced_tree=False)
    found = runner.map(_nearest, pieces(points, among.shape[0]), (index, np.array(ranks)))
    distances, places = map(np.concatenate, zip(*found, strict=True))
    return distances, places


def nearest_others(points: Matrix, k: int, runner: Runner) -> tuple[Array, Array]:
    """The distances and positions of each row's nearest other rows, the nearest first."""
    rows = points.shape[0]
    require_memory(64 * rows * k, f"{k:,} neighbours of each row", "Ask for fewer.")
    with one_blas_thread:
        distances, places = nearest(points, points, range(1, k + 2), runner)
    is_other = places != np.arange(rows)[:, None]
    is_other[is_other.all(axis=1), -1] = False  # its copies have crowded the row itself out
    return distances[is_other].reshape(rows, k), places[is_other].reshape(rows, k)


def within(
    points: Matrix, among: Matrix, reach: float, runner: Runner
) -> Iterator[tuple[Array, Array, Array]]:
    """The pairs that are no further apart, some at a time: both positions, and the distance."""
    search, start = (NearestNeighbors().fit(among), reach), 0
    for graph in runner.map(_within, pieces(points, among.shape[0]), search):
        yield graph.row + start, graph.col, graph.data
        start += graph.shape[0]


def pieces(points: Matrix, others: int) -> list[Matrix]:
    """Few enough rows each for a dense table of their distances to so many others."""
    step = max(CELLS_AT_ONCE // others, 128)
    return [points[rows] for rows in slices(points.shape[0], step)]


def _nearest(points: Matrix, search: tuple[Any, Array]) -> Any:
    index, ranks = search
    if isinstance(index, KDTree):
        return index.query(points, ranks)
    with openmp_threads(1):
        return [side[:, ranks - 1] for side in index.kneighbors(points, ranks.max())]


def _within(points: Matrix, search: tuple[Any, float]) -> Any:
    with openmp_threads(1):
        return search[0].radius_neighbors_graph(points, search[1], mode="distance").tocoo()

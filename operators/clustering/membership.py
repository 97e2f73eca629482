"""Which cluster a row belongs to, and what that is called."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from portwire.operators.chunks import slices
from portwire.operators.clustering.distance import NOISE
from portwire.operators.clustering.space import has_place, points_of
from portwire.operators.matrices import Matrix, dense, is_sparse
from portwire.operators.threads import one_blas_thread, openmp_threads
from portwire.ports.memory import require_memory
from portwire.ports.runner import Runner
from portwire.ports.table import Array, Table

CELLS_AT_ONCE = 1 << 22
SLACK = 1e-9
"""A distance that is over a limit by less than this share of it is so only by rounding."""


def assigned(table: Table, fitted: Mapping[str, Any], runner: Runner) -> Any:
    points = points_of(table, fitted["space"])
    placed = has_place(points, fitted["space"])
    with one_blas_thread:
        clusters = nearest_clusters(points[placed], fitted, runner)
    return named(clusters, placed, fitted)


def nearest_clusters(points: Matrix, fitted: Mapping[str, Any], runner: Runner) -> Array:
    anchors = fitted["anchors"]
    if not points.shape[0] or not anchors.shape[0]:
        return np.full(points.shape[0], -1)
    if is_sparse(points) and not is_sparse(anchors):  # centres, which scikit-learn would not take
        anchors = anchors.T, (anchors**2).sum(axis=1) / 2
        found = runner.map(_nearest_centres, pieces(points, len(anchors[1])), anchors)
        return np.asarray(fitted["clusters"][np.concatenate(list(found))])
    found = runner.map(_nearest, pieces(points, anchors.shape[0]), (index_of(anchors), 1))
    distances, places = np.concatenate(list(found), axis=1)
    is_near = distances <= fitted.get("reach", np.inf) * (1 + SLACK)
    return np.where(is_near, fitted["clusters"][places.astype(np.int64)], -1)


def distances_to_neighbour(points: Matrix, among: Matrix, rank: int, runner: Runner) -> Array:
    found = runner.map(_nearest, pieces(points, among.shape[0]), (index_of(among), rank))
    return np.concatenate([distances for distances, _ in found])


def nearest_others(points: Matrix, k: int, runner: Runner) -> tuple[Array, Array]:
    """The distances and positions of each row's nearest other rows, the nearest first."""
    rows = points.shape[0]
    require_memory(64 * rows * k, f"{k:,} neighbours of each row", "Ask for fewer.")
    with one_blas_thread:
        found = list(runner.map(_neighbours, pieces(points, rows), (index_of(points), k + 1)))
    distances, places = map(np.concatenate, zip(*found, strict=True))
    is_other = places != np.arange(rows)[:, None]
    is_other[is_other.all(axis=1), -1] = False  # its copies have crowded the row itself out
    return distances[is_other].reshape(rows, k), places[is_other].reshape(rows, k)


def index_of(points: Matrix) -> Any:
    return NearestNeighbors().fit(points)


def pieces(points: Matrix, others: int) -> list[Matrix]:
    """Few enough rows each for a dense table of their distances to so many others."""
    step = max(CELLS_AT_ONCE // others, 128)
    return [points[rows] for rows in slices(points.shape[0], step)]


def ranks_by_size(clusters: Array) -> Array:
    """Each cluster's new number, and a last one for noise. A tie goes to the earlier row."""
    found, first, sizes = np.unique(clusters[clusters >= 0], return_index=True, return_counts=True)
    ranks = np.full(clusters.max() + 2, -1)
    ranks[found[np.lexsort((first, -sizes))]] = np.arange(len(found))
    return ranks


def names_of(fitted: Mapping[str, Any]) -> pd.Index[str]:
    names = [f"cluster_{place}" for place in range(len(fitted["sizes"]))]
    return pd.Index(names + [NOISE] * ("reach" in fitted), dtype="str")


def named(clusters: Array, placed: Array, fitted: Mapping[str, Any]) -> Any:
    codes = np.full(len(placed), -1)
    codes[placed] = np.where(clusters < 0, len(fitted["sizes"]), clusters)
    return pd.Categorical.from_codes(codes, names_of(fitted))


def _neighbours(points: Matrix, search: tuple[Any, int]) -> Any:
    with openmp_threads(1):
        return search[0].kneighbors(points, search[1])


def _nearest(points: Matrix, search: tuple[Any, int]) -> Array:
    """The distances and the positions of the neighbours of that rank."""
    return np.array(_neighbours(points, search))[:, :, -1]


def _nearest_centres(points: Matrix, centres: tuple[Array, Array]) -> Array:
    return np.asarray((dense(points @ centres[0]) - centres[1]).round(12).argmax(axis=1))

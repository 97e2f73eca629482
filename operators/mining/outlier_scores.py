"""How unusual each row is."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.ensemble import IsolationForest

from portwire.operators.clustering.membership import index_of, pieces
from portwire.operators.clustering.space import has_place, one_thread, points_of, space_of
from portwire.operators.contract import Context
from portwire.operators.learning.features import Matrix
from portwire.ports.errors import PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.table import Array, Table

if TYPE_CHECKING:
    from portwire.operators.mining.detect_outliers import DetectOutliers


def scores_of(table: Table, settings: DetectOutliers, context: Context) -> Array:
    space = space_of(table, settings.measure, settings.standardise, settings.words_alone)
    points = points_of(table, space)
    placed, scores = has_place(points, space), np.full(len(table), np.nan)
    points, others = points[placed], int(placed.sum()) - 1
    if others < 1:
        raise PortwireError("Fewer than two rows can be compared. Check the operators before it.")
    if settings.method == "isolation forest":
        forest = IsolationForest(
            n_estimators=settings.number_of_trees, random_state=settings.seed(context) % 2**32
        )
        scores[placed] = -forest.fit(points).score_samples(points)
        return scores
    if settings.number_of_neighbors > others:
        context.warn(
            f"Each row has only {others:,} others, so all are its neighbours.",
            "number_of_neighbors",
        )
    fewest = most = min(settings.number_of_neighbors, others)
    if settings.method != "distance":
        most = min(max(fewest, settings.up_to_neighbors), others)
    distances, places = _neighbours(points, most, context)
    if space["cosine"]:  # between rows of length 1, the squared distance is twice 1 − cosine
        distances = distances**2 / 2
    if settings.method == "distance":
        scores[placed] = distances[:, -1]
    else:
        factors = [_factors(distances[:, :k], places[:, :k]) for k in range(fewest, most + 1)]
        scores[placed] = np.max(factors, axis=0)
    return scores


def _neighbours(points: Matrix, k: int, context: Context) -> tuple[Array, Array]:
    """Among the other rows, the nearest first."""
    rows = points.shape[0]
    require_memory(64 * rows * k, f"{k:,} neighbours of each row", "Ask for fewer.")
    with one_thread("blas"):
        found = list(context.map(_nearest, pieces(points, rows), (index_of(points), k + 1)))
    distances, places = map(np.concatenate, zip(*found, strict=True))
    is_other = places != np.arange(rows)[:, None]
    is_other[is_other.all(axis=1), -1] = False  # its copies have crowded the row itself out
    return distances[is_other].reshape(rows, k), places[is_other].reshape(rows, k)


def _nearest(points: Matrix, search: tuple[Any, int]) -> Any:
    with one_thread("openmp"):
        return search[0].kneighbors(points, search[1])


def _factors(distances: Array, places: Array) -> Array:
    reaches = np.maximum(distances, distances[places, -1]).mean(axis=1)
    # Among many copies of a row the reach is 0, which would make any row near them extreme.
    reaches = np.maximum(reaches, reaches[reaches > 1e-7].min(initial=reaches.max()) or 1)
    return np.asarray((1 / reaches)[places].mean(axis=1) * reaches)

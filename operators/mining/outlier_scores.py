"""How unusual each row is."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from sklearn.ensemble import IsolationForest

from portwire.operators.clustering.neighbours import nearest_others
from portwire.operators.clustering.space import has_place, points_of, space_of
from portwire.operators.contract import Context
from portwire.ports.errors import PortwireError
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
    distances, places = nearest_others(points, most, context)
    if space["cosine"]:  # between rows of length 1, the squared distance is twice 1 − cosine
        distances = distances**2 / 2
    if settings.method == "distance":
        scores[placed] = distances[:, -1]
    else:
        factors = [_factors(distances[:, :k], places[:, :k]) for k in range(fewest, most + 1)]
        scores[placed] = np.max(factors, axis=0)
    return scores


def _factors(distances: Array, places: Array) -> Array:
    reaches = np.maximum(distances, distances[places, -1]).mean(axis=1)
    # Among many copies of a row the reach is 0, which would make any row near them extreme.
    reaches = np.maximum(reaches, reaches[reaches > 1e-7].min(initial=reaches.max()) or 1)
    return np.asarray((1 / reaches)[places].mean(axis=1) * reaches)

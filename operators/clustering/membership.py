"""Which cluster a row belongs to, and what that is called."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from portwire.operators.clustering.distance import NOISE
from portwire.operators.clustering.neighbours import SLACK, nearest, pieces
from portwire.operators.clustering.space import has_place, points_of
from portwire.operators.matrices import Matrix, dense, is_sparse
from portwire.operators.threads import one_blas_thread
from portwire.ports.runner import Runner
from portwire.ports.table import Array, Table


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
    distances, places = nearest(points, anchors, [1], runner)
    is_near = distances <= fitted.get("reach", np.inf) * (1 + SLACK)
    return np.where(is_near, fitted["clusters"][places], -1)[:, 0]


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


def _nearest_centres(points: Matrix, centres: tuple[Array, Array]) -> Array:
    return np.asarray((dense(points @ centres[0]) - centres[1]).round(12).argmax(axis=1))

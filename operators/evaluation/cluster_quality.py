"""The performance of clusters: how tight they are, and how well they match a label."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from sklearn import metrics

from portwire.operators.clustering.distance import NOISE
from portwire.operators.clustering.space import (
    centres_of,
    has_place,
    points_of,
    space_of,
    squared_distances,
)
from portwire.operators.contract import Context
from portwire.operators.evaluation.tally import nothing_to_measure
from portwire.operators.matrices import Matrix
from portwire.ports.any_table import AnyTable
from portwire.ports.memory import require_memory
from portwire.ports.performance import Performance, or_unknown
from portwire.ports.schema import ColumnType, require_role
from portwire.ports.table import Array, Table

if TYPE_CHECKING:
    from portwire.operators.evaluation.performance import MeasurePerformance

OF_DISTANCES = ("silhouette", "davies_bouldin", "within_centroid_distance")


def of_clusters(
    rows: AnyTable, keys: list[str], settings: MeasurePerformance, context: Context
) -> Performance:
    table = rows.whole(context)
    column = require_role(table.schema, "cluster")
    values = table.frame[column.name]
    clusters = (values.mask(values == NOISE) if column.type.is_string else values).factorize()[0]
    if not (count := int((clusters >= 0).sum())):
        raise nothing_to_measure(len(table) > 0, "a cluster")
    found: dict[str, float] = {}
    has_columns = table.blocks or any(c.type is not ColumnType.TEXT for c in table.schema.regular)
    if has_columns and not set(OF_DISTANCES).isdisjoint(keys):
        found |= _of_distances(table, clusters, keys, settings)
    if label := table.schema.with_role("label"):
        found |= _of_labels(table.frame[label.name].factorize()[0], clusters)
    criteria = {key: or_unknown(found.get(key, np.nan)) for key in keys}
    return Performance(criteria, None, count, abstained=len(table) - count, finding="cluster")


def _of_labels(labels: Array, clusters: Array) -> dict[str, float]:
    known = (labels >= 0) & (clusters >= 0)
    labels, clusters = labels[known], clusters[known]
    if not known.any():
        return {}
    counts = metrics.cluster.contingency_matrix(labels, clusters, sparse=True)
    return {
        "normalized_mutual_information": metrics.normalized_mutual_info_score(labels, clusters),
        "adjusted_rand_index": metrics.adjusted_rand_score(labels, clusters),
        "purity": counts.max(axis=0).sum() / len(labels),
    }


def _of_distances(
    table: Table, clusters: Array, keys: list[str], settings: MeasurePerformance
) -> dict[str, float]:
    space = space_of(table, settings.measure, settings.standardise, settings.words_alone)
    points = points_of(table, space)
    rows = np.flatnonzero((clusters >= 0) & has_place(points, space))
    if not len(rows):
        return {}
    points, clusters = points[rows], np.unique(clusters[rows], return_inverse=True)[1]
    centres = centres_of(points, clusters)
    squares = squared_distances(points, clusters, centres)
    found = {"within_centroid_distance": float(squares.mean())}
    if "davies_bouldin" in keys and centres.shape[0] > 1:
        found["davies_bouldin"] = _davies_bouldin(np.sqrt(squares), clusters, centres)
    # The same rows each time, so that the trials of a search differ only by their clusters.
    sample = np.sort(np.random.default_rng(0).permutation(len(rows))[: settings.sample_size])
    if "silhouette" in keys and 1 < len(np.unique(clusters[sample])) < len(sample):
        metric = "cosine" if space["cosine"] else "euclidean"
        found["silhouette"] = metrics.silhouette_score(
            points[sample], clusters[sample], metric=metric
        )
    return found


def _davies_bouldin(distances: Array, clusters: Array, centres: Matrix) -> float:
    """scikit-learn's takes no sparse rows."""
    count = centres.shape[0]
    require_memory(32 * count**2, f"Comparing {count:,} clusters", "Switch off Davies-Bouldin.")
    spreads = np.bincount(clusters, distances) / np.bincount(clusters)
    apart = metrics.euclidean_distances(centres)
    apart[apart == 0] = np.inf
    return float(((spreads + spreads[:, None]) / apart).max(axis=1).mean())

"""Agglomerative clustering by SciPy's linkage, which scikit-learn's uses too, on sparse rows."""

from __future__ import annotations

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import euclidean_distances
from sklearn.preprocessing import normalize

from portwire.operators.clustering.components import decomposed
from portwire.operators.clustering.density import LEAST_REACH
from portwire.operators.clustering.neighbours import CELLS_AT_ONCE, SLACK
from portwire.operators.matrices import Matrix
from portwire.ports.memory import require_memory
from portwire.ports.runner import Runner
from portwire.ports.table import Array

FEWEST_CONCEPTS, MOST_CONCEPTS = 5, 100


def concepts_of(words: Matrix, clusters: int) -> Array:
    """Most pairs of texts share no word, so merging by words leaves nearly all in one cluster."""
    count = min(max(clusters, FEWEST_CONCEPTS), MOST_CONCEPTS)
    return np.asarray(normalize(words @ decomposed(words, False, count, None)["axes"]))


def merged(
    points: Matrix, method: str, is_cosine: bool, wanted: int | None, limit: float, runner: Runner
) -> Array:
    """Each row's cluster, from 0. Without a wanted number, the limit of the distance decides."""
    count = points.shape[0]
    if count == 1:
        return np.zeros(1, np.int64)
    require_memory(
        8.5 * count**2,
        f"The distances among {count:,} rows",
        "Cluster a Sample and apply its model to the rest, or use k-Means.",
    )
    distances = _distances(points, runner)
    if is_cosine and method != "ward":
        distances **= 2
        distances /= 2
    tree = linkage(distances, method)  # type: ignore[arg-type]
    merges = np.searchsorted(tree[:, 2], limit * (1 + SLACK) if wanted is None else 0, "right")
    tree[:, 2] = np.arange(1, count)  # so that merges at one height can be cut apart
    return np.asarray(fcluster(tree, max(merges, count - (wanted or count)), "distance") - 1)


def _distances(points: Matrix, runner: Runner) -> Array:
    """Of each row to the later ones."""
    count = points.shape[0]
    step = max(CELLS_AT_ONCE // count, 1)
    distances, filled = np.empty(count * (count - 1) // 2), 0
    for part in runner.map(_to_later_rows, range(0, count, step), (points, step)):
        distances[filled : (filled := filled + len(part))] = part
    return distances


def _to_later_rows(start: int, job: tuple[Matrix, int]) -> Array:
    points, step = job
    found = euclidean_distances(points[start : start + step], points[start:])
    found = found[np.arange(found.shape[1]) > np.arange(len(found))[:, None]]
    found[found < LEAST_REACH] = 0
    return np.asarray(found)

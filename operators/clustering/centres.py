"""Finding the centres of k-Means."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms

from portwire.operators.clustering.membership import nearest_clusters
from portwire.operators.clustering.space import centres_of, squared_distances
from portwire.operators.contract import Context
from portwire.operators.matrices import Matrix, dense, is_sparse, one_hot
from portwire.operators.threads import openmp_threads
from portwire.ports.memory import require_memory
from portwire.ports.table import Array

SETTLED = 1e-5
"""A step that adds less than this share to the sum of cosines is the last."""
PATIENCE = 4
"""The search for k ends after so many numbers that are no better."""


@dataclass(frozen=True)
class _Job:
    points: Matrix
    rough: Matrix
    """For the cosine, in 32 bits: enough to tell the nearest centre, and faster."""
    k: int
    steps: int


def best_centres(
    points: Matrix, k: int, is_cosine: bool, steps: int, seeds: list[int], context: Context
) -> Array:
    k = min(k, _distinct_rows(points))
    needed = 8 * k * (4 * points.shape[1] + 2 * points.shape[0] * is_cosine) * (context.cores + 1)
    require_memory(needed, f"Finding {k:,} centres", "Ask for fewer, or prune the words.")
    job = _Job(points, points.astype(np.float32) if is_cosine else None, k, steps)
    runs = context.map(_by_cosine if is_cosine else _by_distance, seeds, job)
    return min(runs, key=lambda run: run[0])[1]


def best_of_any_number(
    points: Matrix, numbers: range, search: Callable[[int], Array], context: Context
) -> Array:
    tried: list[tuple[float, int, Array]] = []
    for k in numbers:
        centres = search(k)
        tried.append((_information(points, _clusters(points, centres, context)), k, centres))
        if k - min(tried)[1] >= PATIENCE:
            break
    return min(tried)[2]


def medoids(points: Matrix, centres: Array, steps: int, context: Context) -> Array:
    for _ in range(steps):
        clusters = _clusters(points, centres, context)
        squares = squared_distances(points, clusters, centres_of(points, clusters))
        order = np.lexsort((squares.round(12), clusters))
        nearest = order[np.unique(clusters[order], return_index=True)[1]]
        before, centres = centres, dense(points[nearest])
        if np.array_equal(before, centres):
            break
    return centres


def _clusters(points: Matrix, centres: Array, context: Context) -> Array:
    """Numbered without gaps."""
    fitted = {"anchors": centres, "clusters": np.arange(len(centres))}
    return np.unique(nearest_clusters(points, fitted, context), return_inverse=True)[1]


def _information(points: Matrix, clusters: Array) -> float:
    """The BIC of round normal clusters with one variance. Less is better."""
    (rows, width), sizes = points.shape, np.bincount(clusters)
    if len(sizes) == rows:
        return np.inf
    squares = squared_distances(points, clusters, centres_of(points, clusters)).sum()
    freedom = width * (rows - len(sizes))
    misfit = rows * width * np.log(max(squares / freedom, 1e-300)) + freedom
    return float(
        misfit - 2 * sizes @ np.log(sizes / rows) + len(sizes) * (width + 1) * np.log(rows)
    )


def _by_distance(seed: int, job: _Job) -> tuple[float, Array]:
    with openmp_threads(1):
        found = KMeans(job.k, n_init=1, max_iter=job.steps, random_state=seed).fit(job.points)
    return found.inertia_, found.cluster_centers_


def _by_cosine(seed: int, job: _Job) -> tuple[float, Array]:
    """Spherical k-means. Centres that are not of length 1 gather most texts in one cluster."""
    points, k = job.points, job.k
    cosines = _to_first_centres(job.rough, k, random := np.random.default_rng(seed))
    # Most short texts share no word with any first centre. They should not all go to one.
    cosines += 1e-9 * random.random(cosines.shape)
    clusters, total = _nearest(cosines), -np.inf
    sums = dense(one_hot(clusters, k).T.tocsr() @ points)
    for _ in range(job.steps):
        lengths = np.maximum(row_norms(sums), 1e-9)
        if lengths.sum() - total <= SETTLED * lengths.sum():
            break
        centres = np.ascontiguousarray(sums.T / lengths, np.float32)
        total, nearest = lengths.sum(), _nearest(job.rough @ centres)
        moves = one_hot(nearest, k) - one_hot(clusters, k)  # empty for the rows that stay
        sums += dense(moves.T.tocsr() @ points)
        clusters = nearest
    return -float(row_norms(sums).sum()), normalize(sums)


def _to_first_centres(points: Matrix, k: int, random: np.random.Generator) -> Array:
    """The cosines to those of greedy k-means++. scikit-learn's transposes all words for each."""
    rows = points.shape[0]
    cosines, gaps = np.empty((rows, k)), np.full(rows, 2.0)
    for place in range(k):
        marks = random.random(2 + int(np.log(k)) if place else 1) * gaps.sum()
        tried = points @ dense(points[gaps.cumsum().searchsorted(marks).clip(max=rows - 1)]).T
        best = np.argmin([np.minimum(1 - own, gaps).sum() for own in tried.T])
        cosines[:, place], gaps = tried[:, best], (1 - tried[:, best]).clip(0, gaps)
    return cosines


def _nearest(cosines: Array) -> Array:
    """A cluster that would be empty gets one of the rows that fit worst."""
    clusters: Array = cosines.argmax(axis=1)
    if len(empty := np.flatnonzero(np.bincount(clusters, minlength=cosines.shape[1]) == 0)):
        clusters[np.argsort(cosines.max(axis=1), kind="stable")[: len(empty)]] = empty
    return clusters


def _distinct_rows(points: Matrix) -> int:
    """Rows that differ also differ along a random direction."""
    direction = np.random.default_rng(0).normal(size=points.shape[1])
    along = points @ direction if is_sparse(points) else np.einsum("ij,j->i", points, direction)
    return len(np.unique(along.astype(np.float32)))

"""DBSCAN over scikit-learn's neighbour search, without holding all pairs of neighbours."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from portwire.operators.clustering.membership import (
    SLACK,
    distances_to_neighbour,
    index_of,
    nearest_clusters,
    pieces,
)
from portwire.operators.matrices import Matrix
from portwire.operators.threads import openmp_threads
from portwire.ports.runner import Runner
from portwire.ports.table import Array

CORE_SHARES = (0.95, 0.75, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02)
JOINING = CORE_SHARES.index(0.75)
DOMINANT = 4
"""A cluster of texts that is so many times the next one is a chain rather than a subject."""
LEAST_REACH = 1e-6
"""Equal rows are this far apart, at most, by rounding."""


def dense_clusters(
    points: Matrix, reach: float, least: int, is_cosine: bool, runner: Runner
) -> tuple[Array, dict[str, Any]]:
    """A reach of 0 is found from the rows."""
    count = points.shape[0]
    if count < least:
        return np.full(count, -1), {
            "anchors": points[:0],
            "clusters": np.arange(0),
            "epsilon": reach,
            "reach": reach,
        }
    needs = distances_to_neighbour(points, points, least, runner)
    reaches = [reach] if reach else _for_texts(needs) if is_cosine else [_knee(needs)]
    cores = np.flatnonzero(needs <= reaches[0] * (1 + SLACK))
    linked = _linked(points[cores], needs[cores], reaches, runner)
    chosen = next((at for at, own in enumerate(linked) if _is_spread(own)), 0)
    cores, of_cores = cores[linked[chosen] >= 0], linked[chosen][linked[chosen] >= 0]
    fitted = {"anchors": points[cores], "clusters": of_cores, "epsilon": float(reaches[chosen])}
    # Short texts chain up unless the reach is so small that most would be noise. Rows that are no
    # core link nothing, so they may join from as far as a usual row's neighbours are.
    fitted["reach"] = float(reaches[min(chosen, JOINING)])
    clusters = np.full(count, -1)
    clusters[cores] = of_cores
    others = np.flatnonzero(clusters < 0)
    clusters[others] = nearest_clusters(points[others], fitted, runner)
    return clusters, fitted


def _knee(needs: Array) -> float:
    """Where the sorted distances turn upwards: beyond it lie the outliers.

    At least twice the usual distance, or chance gaps would break a thin cluster apart.
    """
    ordered = np.sort(needs)
    ordered = ordered[len(ordered) // 2 : len(ordered) - len(ordered) // 100]
    below_chord = np.linspace(ordered[0], ordered[-1], len(ordered)) - ordered
    return max(float(ordered[below_chord.argmax()]), 2 * float(ordered[0]), LEAST_REACH)


def _for_texts(needs: Array) -> list[float]:
    """Falling. Texts that have nothing in common are √2 apart, and never neighbours."""
    reaches = np.quantile(needs, CORE_SHARES).clip(LEAST_REACH, 1.4)
    return list(dict.fromkeys(reaches.tolist()))


def _is_spread(clusters: Array) -> bool:
    sizes = np.bincount(clusters[clusters >= 0])
    return len(sizes) > 1 and bool(sizes.max() < DOMINANT * np.sort(sizes)[-2])


def _linked(cores: Matrix, needs: Array, reaches: list[float], runner: Runner) -> list[Array]:
    """For each reach, the rows' clusters; -1 for those that are no core rows at that reach."""
    count, start = len(needs), 0
    limits = [reach * (1 + SLACK) for reach in reaches]
    groups = [np.arange(count) for _ in limits]
    search = (index_of(cores), limits[0]) if count else (None, 0.0)
    for graph in runner.map(_neighbours, pieces(cores, count) if count else [], search):
        first, second = graph.row + start, graph.col
        spans = np.maximum(graph.data, np.maximum(needs[first], needs[second]))
        for place, limit in enumerate(limits):
            groups[place] = _joined(groups[place], first[spans <= limit], second[spans <= limit])
        start += graph.shape[0]
    return [np.where(needs <= limit, own, -1) for limit, own in zip(limits, groups, strict=True)]


def _joined(groups: Array, first: Array, second: Array) -> Array:
    apart = groups[first] != groups[second]
    if not apart.any():
        return groups
    links = np.ones(apart.sum(), bool), (groups[first[apart]], groups[second[apart]])
    graph = csr_array(links, (len(groups), len(groups)))
    return np.asarray(connected_components(graph, directed=False)[1][groups])


def _neighbours(points: Matrix, search: tuple[Any, float]) -> Any:
    with openmp_threads(1):
        return search[0].radius_neighbors_graph(points, search[1], mode="distance").tocoo()

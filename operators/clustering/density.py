"""DBSCAN without holding all pairs of neighbours."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from portwire.operators.clustering.membership import nearest_clusters
from portwire.operators.clustering.neighbours import SLACK, nearest, within
from portwire.operators.matrices import Matrix
from portwire.ports.runner import Runner
from portwire.ports.table import Array

CORE_SHARES = (0.95, 0.75, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02)
JOINING = CORE_SHARES.index(0.75)
DOMINANT = 4
"""A cluster of texts that is so many times the next one is a chain rather than a subject."""
LEAST_REACH = 1e-6
"""Equal rows are this far apart, at most, by rounding."""
FIRST_LINKS = 5
"""Links to so many nearest rows already join most of a cluster."""
LARGE_SHARE = 1 / 32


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
    ranks = [*range(1, min(FIRST_LINKS, count) + 1), least]
    distances, places = nearest(points, points, ranks, runner)
    needs = distances[:, -1]
    reaches = [reach] if reach else _for_texts(needs) if is_cosine else [_knee(needs)]
    linked = _linked(points, distances, places, reaches, runner)
    chosen = next((at for at, own in enumerate(linked) if _is_spread(own)), 0)
    clusters = linked[chosen]
    cores, others = np.flatnonzero(clusters >= 0), np.flatnonzero(clusters < 0)
    fitted = {
        "anchors": points[cores],
        "clusters": clusters[cores],
        "epsilon": float(reaches[chosen]),
    }
    # Short texts chain up unless the reach is so small that most would be noise. Rows that are no
    # core link nothing, so they may join from as far as a usual row's neighbours are.
    fitted["reach"] = float(reaches[min(chosen, JOINING)])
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


def _linked(
    points: Matrix, distances: Array, places: Array, reaches: list[float], runner: Runner
) -> list[Array]:
    """For each reach, the rows' clusters; -1 for those that are no core rows at that reach."""
    needs, rows = distances[:, -1], np.arange(len(distances))
    limits = [reach * (1 + SLACK) for reach in reaches]
    groups = [rows for _ in limits]

    def link(first: Array, second: Array, lengths: Array) -> None:
        spans = np.maximum(lengths, np.maximum(needs[first], needs[second]))
        for place, limit in enumerate(limits):
            groups[place] = _joined(groups[place], first[spans <= limit], second[spans <= limit])

    link(rows.repeat(places.shape[1]), places.ravel(), distances.ravel())
    for some, others in _open_pairs(rows[needs <= limits[0]], groups[-1]):
        for first, second, lengths in within(points[some], points[others], limits[0], runner):
            link(some[first], others[second], lengths)
    return [np.where(needs <= limit, own, -1) for limit, own in zip(limits, groups, strict=True)]


def _open_pairs(cores: Array, groups: Array) -> Iterator[tuple[Array, Array]]:
    """Rows to search, and among which. Most pairs lie in one large group, and add nothing."""
    sizes = np.bincount(groups[cores])
    for large in np.flatnonzero(sizes > LARGE_SHARE * len(cores)):
        is_member = groups[cores] == large
        members, cores = cores[is_member], cores[~is_member]
        if len(cores):
            yield cores, members
    if len(cores):
        yield cores, cores


def _joined(groups: Array, first: Array, second: Array) -> Array:
    apart = groups[first] != groups[second]
    if not apart.any():
        return groups
    links = np.ones(apart.sum(), bool), (groups[first[apart]], groups[second[apart]])
    graph = csr_array(links, (len(groups), len(groups)))
    return np.asarray(connected_components(graph, directed=False)[1][groups])

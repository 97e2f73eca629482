"""Each row's best tags by sparse linear weights, and how their margins come about."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from portwire.operators.kernel import kernel
from portwire.ports.table import Array

Parts = tuple[Array, Array, Array]


class Margins(NamedTuple):
    """All are rows by places, the best first."""

    tags: Array
    margins: Array
    support: Array
    """The sum over the words that speak for the tag."""
    strongest: Array
    """What the strongest of them adds."""


def best_margins(
    matrix: csr_array[Any],
    weights: csr_array[Any],
    intercepts: Array,
    count: int,
    head_starts: csr_array[Any] | None = None,
) -> Margins:
    """`head_starts`, rows by tags, count for the order but not in the margins."""
    none: Any = csr_array((matrix.shape[0], len(intercepts)), dtype=np.float32)
    favours = _parts(none if head_starts is None else head_starts)
    return Margins(*_best(_parts(matrix), _parts(weights), favours, intercepts, count))


def _parts(matrix: csr_array[Any]) -> Parts:
    return matrix.indptr, matrix.indices, matrix.data


@kernel
def _best(
    rows: Parts, weights: Parts, head_starts: Parts, intercepts: Array, count: int
) -> tuple[Array, ...]:
    (starts, features, values), (weight_starts, weight_tags, weight_values) = rows, weights
    best = np.zeros((len(starts) - 1, count), np.int32)
    found = np.zeros((3, len(best), count), np.float32)
    sums = np.zeros((len(intercepts), 3), np.float32)
    scores = np.zeros(len(intercepts), np.float32)
    favoured_starts, favoured_tags, favours = head_starts
    for row in range(len(best)):
        sums.fill(0)
        for at in range(starts[row], starts[row + 1]):
            feature, value = features[at], values[at]
            for place in range(weight_starts[feature], weight_starts[feature + 1]):
                own = np.uint32(weight_tags[np.uint64(place)])
                added = value * weight_values[np.uint64(place)]
                sums[own, 0] += added
                sums[own, 1] += max(added, np.float32(0))
                sums[own, 2] = max(sums[own, 2], added)
        for tag in range(len(intercepts)):
            scores[tag] = sums[tag, 0] = sums[tag, 0] + intercepts[tag]
        for at in range(favoured_starts[row], favoured_starts[row + 1]):
            scores[favoured_tags[at]] += favours[at]
        for tag in range(len(intercepts)):  # an insertion sort; a tie goes to the earlier tag
            place = min(tag, count)
            while place and scores[best[row, place - 1]] < scores[tag]:
                if place < count:
                    best[row, place] = best[row, place - 1]
                place -= 1
            if place < count:
                best[row, place] = tag
        for place in range(count):
            for kind in range(3):
                found[kind, row, place] = sums[best[row, place], kind]
    return best, found[0], found[1], found[2]

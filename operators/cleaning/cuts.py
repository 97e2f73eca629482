"""Where Discretize cuts a column's numbers. All take them finite, and give the cuts in order."""

import numpy as np
from scipy.special import xlogy

from portwire.ports.table import Array


def after_counts(numbers: Array, counts: Array) -> Array:
    """After so many of the least numbers and their equals, halfway to the next."""
    ordered = np.sort(numbers)
    ends = np.unique(ordered.searchsorted(ordered[counts[counts > 0] - 1], "right"))
    ends = ends[ends < len(ordered)]
    cuts: Array = (ordered[ends - 1] + ordered[ends]) / 2
    return cuts


def by_entropy(numbers: Array, classes: Array) -> Array:
    """Fayyad and Irani's: the purest cut, again and again, while it pays for its description."""
    distinct, places = np.unique(numbers, return_inverse=True)
    counts = np.zeros((len(distinct), classes.max(initial=0) + 1))
    np.add.at(counts, (places, classes), 1)
    cuts, waiting = [], [(0, len(distinct))]
    while waiting:
        start, stop = waiting.pop()
        if stop - start > 1 and (size := _worthwhile_cut(counts[start:stop])):
            cuts.append((distinct[start + size - 1] + distinct[start + size]) / 2)
            waiting += [(start, start + size), (start + size, stop)]
    return np.sort(cuts)


def _worthwhile_cut(counts: Array) -> int:
    """How many of the distinct numbers lie before it, or 0."""
    whole, left = counts.sum(axis=0), counts.cumsum(axis=0)[:-1]
    best = int((_bits(left) + _bits(whole - left)).argmin())
    parts = np.array([whole, left[best], whole - left[best]])
    bits, classes, signs = _bits(parts), (parts > 0).sum(axis=1), np.array([1, -1, -1])
    tables = np.log2(float(3 ** min(int(classes[0]), 600) - 2))
    cost = np.log2(whole.sum() - 1) + tables - signs @ (classes * bits / parts.sum(axis=1))
    return best + 1 if signs @ bits > cost else 0


def _bits(counts: Array) -> Array:
    """Each row's entropy, times its sum."""
    sums = counts.sum(axis=1)
    bits: Array = (xlogy(sums, sums) - xlogy(counts, counts).sum(axis=1)) / np.log(2)
    return bits

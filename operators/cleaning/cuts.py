"""Where Discretize cuts a column's numbers. All take them finite, and give the cuts in order."""

import numpy as np
from scipy.special import xlogy

from portwire.ports.sorting import stable_order
from portwire.ports.table import Array

TIE = 1e-11
"""Bits a row. Cuts that differ by less do so by rounding, and the first of them is taken."""


def after_counts(numbers: Array, counts: Array) -> Array:
    """After so many of the least numbers and their equals, halfway to the next."""
    ordered = np.sort(numbers)
    ends = np.unique(ordered.searchsorted(ordered[counts[counts > 0] - 1], "right"))
    ends = ends[ends < len(ordered)]
    cuts: Array = (ordered[ends - 1] + ordered[ends]) / 2
    return cuts


def by_entropy(numbers: Array, classes: Array) -> Array:
    """Fayyad and Irani's: the purest cut, again and again, while it pays for its description."""
    order = np.argsort(numbers)
    numbers, classes = numbers[order], classes[order]
    cuts, waiting = [], [(0, len(numbers))]
    while waiting:
        start, stop = waiting.pop()
        if size := _worthwhile_cut(numbers[start:stop], classes[start:stop]):
            cuts.append((numbers[start + size - 1] + numbers[start + size]) / 2)
            waiting += [(start, start + size), (start + size, stop)]
    return np.sort(cuts)


def _worthwhile_cut(numbers: Array, classes: Array) -> int:
    """How many of the rows, which are in order, lie before it, or 0."""
    sizes, rows = np.flatnonzero(numbers[1:] != numbers[:-1]) + 1, len(numbers)
    if not len(sizes):
        return 0
    forwards, backwards = _leading_bits(classes), _leading_bits(classes[::-1])
    remaining = forwards[sizes - 1] + backwards[rows - sizes - 1]
    size = int(sizes[np.argmax(remaining <= remaining.min() + TIE * rows)])
    bits = np.array([forwards[-1], forwards[size - 1], backwards[rows - size - 1]])
    kinds = np.array([len(np.unique(part)) for part in (classes, classes[:size], classes[size:])])
    signs, tables = np.array([1, -1, -1]), np.log2(float(3 ** min(int(kinds[0]), 600) - 2))
    cost = np.log2(rows - 1) + tables - signs @ (kinds * bits / [rows, size, rows - size])
    return size if signs @ bits > cost + TIE * rows else 0


def _leading_bits(classes: Array) -> Array:
    """The entropy of the first row, the first two, and so on, times their number."""
    counts = np.arange(len(classes) + 1)
    steps = np.diff(xlogy(counts, counts)) / np.log(2)
    order = stable_order(classes)
    earlier = np.empty_like(order)  # rows of the same class
    earlier[order] = counts[:-1] - classes[order].searchsorted(classes[order])
    return np.cumsum(steps - steps[earlier])

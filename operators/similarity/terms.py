"""Kernels that fold a term of two numbers over the columns, for blocks of pairs.

Each pair's columns are taken in order, so its result never depends on the block.
"""

from collections.abc import Callable
from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

import numpy as np

from portwire.operators.kernel import kernel
from portwire.ports.table import Array

TILE = 512


class Term(IntEnum):
    PRODUCT = auto()
    SQUARED_DIFFERENCE = auto()
    DIFFERENCE = auto()
    MINIMUM = auto()
    FIRST = auto()
    SECOND = auto()
    FIRST_SQUARED = auto()
    SECOND_SQUARED = auto()
    ONE = auto()
    CANBERRA = auto()
    KULLBACK_LEIBLER = auto()
    I_DIVERGENCE = auto()
    ITAKURA_SAITO = auto()
    LOGISTIC = auto()
    # These two take the largest term, not the sum.
    LARGEST_DIFFERENCE = auto()
    LARGEST_PRODUCT = auto()


@kernel
def _term(kind: int, x: float, y: float) -> float:
    if kind in (Term.PRODUCT.value, Term.LARGEST_PRODUCT.value):
        return x * y
    if kind == Term.SQUARED_DIFFERENCE.value:
        return (x - y) * (x - y)
    if kind in (Term.DIFFERENCE.value, Term.LARGEST_DIFFERENCE.value):
        return abs(x - y)
    if kind == Term.MINIMUM.value:
        return min(x, y)
    if kind == Term.FIRST.value:
        return x
    if kind == Term.SECOND.value:
        return y
    if kind == Term.FIRST_SQUARED.value:
        return x * x
    if kind == Term.SECOND_SQUARED.value:
        return y * y
    if kind == Term.CANBERRA.value:
        return abs(x - y) / abs(x + y)
    if kind == Term.KULLBACK_LEIBLER.value:
        return float(x * np.log2(x / y))
    if kind == Term.I_DIVERGENCE.value:
        return float(x * np.log(x / y) - (x - y))
    if kind == Term.ITAKURA_SAITO.value:
        return float(x / y - np.log(x / y) - 1)
    if kind == Term.LOGISTIC.value:
        return float(x * np.log(x / y) + (1 - x) * np.log((1 - x) / (1 - y)))
    return 1.0


@kernel
def _folded(kind: int, total: float, x: float, y: float) -> float:
    term = _term(kind, x, y)
    return max(total, term) if kind >= Term.LARGEST_DIFFERENCE.value else total + term


class Folds(NamedTuple):
    dense: Callable[[Array, int, int, Array], None]
    merged: Callable[[Array, Array, Array, int, int, int, Array], None]
    alone: Callable[[Array, Array], Array]
    shared: Callable[[Array, Array, Array, Array, Array, Array, int, int, Array], None]


@cache
def folds(term: Term) -> Folds:
    """Kernels for one term. With the term a constant, their loops use vector instructions."""
    kind = term.value

    @kernel
    def dense(numbers: Array, first_row: int, start: int, out: Array) -> None:
        """Over an array of columns by rows, skipping what is missing on either side."""
        for tile in range(0, out.shape[1], TILE):
            for row in range(len(out)):
                part = out[row, tile : tile + TILE]
                for column in range(len(numbers)):
                    x = numbers[column, first_row + row]
                    if not np.isnan(x):
                        others = numbers[column, start + tile : start + tile + len(part)]
                        for other in range(len(part)):
                            total, y = part[other], others[other]
                            part[other] = total if np.isnan(y) else _folded(kind, total, x, y)

    @kernel
    def merged(
        starts: Array,
        columns: Array,
        values: Array,
        width: int,
        first_row: int,
        start: int,
        out: Array,
    ) -> None:
        """Over sparse rows, walking both in step."""
        for row in range(len(out)):
            for other in range(out.shape[1]):
                a, a_end = starts[first_row + row], starts[first_row + row + 1]
                b, b_end = starts[start + other], starts[start + other + 1]
                total, visited = out[row, other], 0
                while a < a_end or b < b_end:
                    left = columns[a] if a < a_end else width
                    right = columns[b] if b < b_end else width
                    x = values[a] if left <= right else 0.0
                    y = values[b] if right <= left else 0.0
                    total = _folded(kind, total, x, y)
                    a, b, visited = a + (left <= right), b + (right <= left), visited + 1
                out[row, other] = _folded(kind, total, 0.0, 0.0) if visited < width else total

    @kernel
    def alone(starts: Array, values: Array) -> Array:
        """Each sparse row's sum against an empty row."""
        sums = np.zeros(len(starts) - 1)
        for row in range(len(sums)):
            for entry in range(starts[row], starts[row + 1]):
                sums[row] += _term(kind, values[entry], 0.0)
        return sums

    @kernel
    def shared(
        starts: Array,
        columns: Array,
        values: Array,
        index_starts: Array,
        index_rows: Array,
        index_values: Array,
        first_row: int,
        start: int,
        out: Array,
    ) -> None:
        """What the columns that both sparse rows fill add to their two sums `alone`."""
        for row in range(len(out)):
            sums = out[row]
            for entry in range(starts[first_row + row], starts[first_row + row + 1]):
                x, column = values[entry], columns[entry]
                for posting in range(
                    np.uint64(index_starts[column]), np.uint64(index_starts[column + 1])
                ):
                    other, y = np.uint64(index_rows[posting] - start), index_values[posting]
                    if other < np.uint64(len(sums)):
                        sums[other] += _term(kind, x, y) - (
                            _term(kind, x, 0.0) + _term(kind, 0.0, y)
                        )

    return Folds(dense, merged, alone, shared)

"""Pairs of row positions with their scores, and the sources that yield them in batches."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from portwire.ports.table import Array

DECIMALS = 12
# Larger numbers have no digits beyond the twelfth decimal, and scaling them would add error.
LARGEST_ROUNDED = 2.0**52 / 10**DECIMALS
LISTED_BATCH = 1 << 20


def rounded(scores: Array) -> Array:
    """Scores as users see them, so that a page, a filter and the k nearest all agree."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.where(np.abs(scores) < LARGEST_ROUNDED, np.round(scores, DECIMALS) + 0.0, scores)


class Pairs(NamedTuple):
    first: Array
    second: Array
    scores: Array

    def take(self, rows: Array | slice) -> Pairs:
        return Pairs(self.first[rows], self.second[rows], self.scores[rows])

    def keys(self) -> Array:
        """One number for each pair, which sorts by the first row and then by the second."""
        return np.asarray(self.first.astype(np.int64) << 32 | self.second)

    def unordered(self) -> Pairs:
        """With the earlier row first."""
        sides = self.first, self.second
        return Pairs(np.minimum(*sides), np.maximum(*sides), self.scores)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self)

    @staticmethod
    def joined(parts: Sequence[Pairs]) -> Pairs:
        if not parts:
            return Pairs(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))
        return (
            parts[0] if len(parts) == 1 else Pairs(*map(np.concatenate, zip(*parts, strict=True)))
        )


@dataclass(frozen=True)
class Bound:
    """Scores from `limit` upwards (a lower bound) or downwards. Missing scores never pass."""

    limit: float
    lower: bool
    strict: bool = False

    def admits(self, scores: Array) -> Array:
        if self.lower:
            return scores > self.limit if self.strict else scores >= self.limit
        return scores < self.limit if self.strict else scores <= self.limit

    def tightened(self, other: Bound | None) -> Bound:
        if other is None:
            return self
        return max(self, other, key=lambda b: (b.limit if b.lower else -b.limit, b.strict))


class PairSource(ABC):
    sizes: Array
    """The pairs in each batch, or -1 where only computing the batch can tell."""
    nbytes: int

    @abstractmethod
    def batch(self, index: int) -> Pairs: ...

    @abstractmethod
    def of_row(self, row: int, either_side: bool) -> Pairs:
        """The pairs in which a row is the first, or also the second, without scoring the rest."""

    def batch_rows(self, index: int, start: int, stop: int) -> Pairs:
        return self.batch(index).take(slice(start, stop))

    def bounded(self, bound: Bound) -> PairSource | None:
        """The pairs within the bound, if the source can find them faster than a scan."""
        return None


class ListedPairs(PairSource):
    """Pairs that are all in memory."""

    def __init__(self, pairs: Pairs) -> None:
        self.pairs = pairs
        self.nbytes = pairs.nbytes
        count = len(pairs.scores)
        self.sizes = np.diff([*range(0, max(count, 1), LISTED_BATCH), count])

    def batch(self, index: int) -> Pairs:
        return self.pairs.take(slice(index * LISTED_BATCH, (index + 1) * LISTED_BATCH))

    def of_row(self, row: int, either_side: bool) -> Pairs:
        first, second, _ = self.pairs
        return self.pairs.take(np.flatnonzero((first == row) | (either_side & (second == row))))

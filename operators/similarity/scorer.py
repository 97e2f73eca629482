"""A measure bound to a table. Its primitive is a block of scores; searches follow from that."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from portwire.operators.similarity.picking import best_of_rows
from portwire.ports.pairs import Bound, Pairs, rounded
from portwire.ports.table import Array

BLOCK_SCORES = 1 << 17
"""Scores computed at a time, so that the arrays of a formula stay in the processor's cache."""
ROUNDING_SLACK = 1e-9


class Scorer(ABC):
    size: int
    is_similarity: bool
    nbytes: int

    @abstractmethod
    def scores(self, rows: range, columns: range) -> Array:
        """Not yet rounded. A score is the same in whichever block it is computed."""

    def within(self, rows: range, bound: Bound) -> Pairs:
        """The rows' pairs whose rounded score is within the bound, in order."""
        loose = Bound(
            bound.limit + (-ROUNDING_SLACK if bound.lower else ROUNDING_SLACK), bound.lower
        )
        parts = []
        for block in self._blocks(rows):
            scores = self.scores(block, range(self.size))
            parts.append(pairs_at(np.flatnonzero(loose.admits(scores)), scores, block))
        return admitted(Pairs.joined(parts), bound)

    def near(self, rows: range, k: int) -> Pairs:
        """Pairs with rounded scores, among which are each row's k nearest."""
        parts = []
        for block in self._blocks(rows):
            scores = rounded(self.scores(block, range(self.size)))
            best = best_of_rows(scores if self.is_similarity else -scores, k)
            parts.append(pairs_at(best, scores, block))
        return Pairs.joined(parts)

    def _blocks(self, rows: range) -> Iterator[range]:
        step = max(1, BLOCK_SCORES // self.size)
        return (rows[start : start + step] for start in range(0, len(rows), step))


def pairs_at(cells: Array, scores: Array, rows: range) -> Pairs:
    """The pairs at flat positions in a block of whole score rows."""
    first, second = np.divmod(cells, scores.shape[1])
    return Pairs((first + rows.start).astype(np.int32), second.astype(np.int32), scores.take(cells))


def admitted(candidates: Pairs, bound: Bound) -> Pairs:
    """Of pairs with raw scores, those that pass once rounded."""
    pairs = candidates._replace(scores=rounded(candidates.scores))
    return pairs.take(np.flatnonzero(bound.admits(pairs.scores)))

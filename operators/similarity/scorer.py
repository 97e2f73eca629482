"""A measure bound to its rows. Its primitive is a block of scores; searches follow from that."""

from abc import ABC, abstractmethod
from itertools import pairwise

import numpy as np

from portwire.operators.chunks import chunked
from portwire.operators.similarity.picking import near_best
from portwire.ports.pairs import Bound, Pairs, rounded
from portwire.ports.runner import Runner
from portwire.ports.table import Array

ROUNDING_SLACK = 1e-9


class Scorer(ABC):
    height: int
    """How many rows can be a pair's first."""
    size: int
    """How many can be its second."""
    is_similarity: bool
    nbytes: int
    block_scores = 1 << 17
    """Scores computed at a time, so that the arrays of a formula stay in the processor's cache."""
    is_symmetric = True
    rows_together = 1
    """`near` takes about as long for so many rows as for one."""

    @abstractmethod
    def scores(self, rows: range, columns: range) -> Array:
        """Not yet rounded. A score is the same in whichever block it is computed."""

    def at(self, first: Array, second: Array) -> Array:
        """The scores of listed pairs, to the last bit as in a block."""
        found = np.empty(len(first))
        order = np.argsort(first, kind="stable")
        rows, starts = np.unique(first[order], return_index=True)
        for row, span in zip(rows.tolist(), pairwise([*starts, len(order)]), strict=True):
            places = order[slice(*span)]
            columns = range(int(second[places].min()), int(second[places].max()) + 1)
            scores = self.scores(range(row, row + 1), columns)[0]
            found[places] = scores[second[places] - columns.start]
        return found

    def rough(self, rows: range, fine: bool = False) -> tuple[Array, Array]:
        """Whole rows of scores by the fastest way, and how far off each row's may be.

        With `fine`, they are off in their last bits at most.
        """
        return self.scores(rows, range(self.size)), np.zeros(len(rows))

    def within(self, rows: range, bound: Bound) -> Pairs:
        """The rows' pairs whose rounded score is within the bound, in order."""
        parts = []
        for block in self.blocks(rows):
            scores, errors = self.rough(block)
            slack = ROUNDING_SLACK + float(errors.max())
            loose = Bound(bound.limit + (-slack if bound.lower else slack), bound.lower)
            parts.append(self._exact(np.flatnonzero(loose.admits(scores)), scores, errors, block))
        return admitted(Pairs.joined(parts), bound)

    def prepare_search(self, runner: Runner) -> None:  # noqa: B027
        """Build what makes `near` quicker, and is of no use to anything else."""

    def near(self, rows: range, k: int) -> Pairs:
        """Pairs with rounded scores, among which are each row's k nearest."""
        return self.near_outside(rows, k, None)

    def near_outside(self, rows: range, k: int, groups: Array | None) -> Pairs:
        """As `near`, among the rows of other groups."""
        parts = []
        for block in self.blocks(rows):
            scores, errors = self.rough(block)
            if groups is not None:
                scores[groups[block.start : block.stop, None] == groups] = np.nan
            best = near_best(scores if self.is_similarity else -scores, k, errors)
            parts.append(self._exact(best, scores, errors, block))
        pairs = Pairs.joined(parts)
        return pairs._replace(scores=rounded(pairs.scores))

    def blocks(self, rows: range) -> list[range]:
        return chunked(rows, self.block_scores // self.size)

    def _exact(self, cells: Array, scores: Array, errors: Array, rows: range) -> Pairs:
        """The pairs at flat positions in a block of rough score rows."""
        first, second = (places.astype(np.int32) for places in np.divmod(cells, self.size))
        first += rows.start
        exact = self.at(first, second) if errors.any() else scores.take(cells).astype(float)
        return Pairs(first, second, exact)


class Across(Scorer):
    """Two tables, from a scorer of both in one: the second rows on top, the first ones below."""

    def __init__(self, stacked: Scorer) -> None:
        self.stacked = stacked
        self.height, self.size = stacked.height - stacked.size, stacked.size
        self.is_similarity, self.nbytes = stacked.is_similarity, stacked.nbytes
        self.rows_together = stacked.rows_together

    def scores(self, rows: range, columns: range) -> Array:
        return self.stacked.scores(self._below(rows), columns)

    def at(self, first: Array, second: Array) -> Array:
        return self.stacked.at(first + self.size, second)

    def within(self, rows: range, bound: Bound) -> Pairs:
        return self._lifted(self.stacked.within(self._below(rows), bound))

    def prepare_search(self, runner: Runner) -> None:
        self.stacked.prepare_search(runner)

    def near(self, rows: range, k: int) -> Pairs:
        return self._lifted(self.stacked.near(self._below(rows), k))

    def _below(self, rows: range) -> range:
        return range(rows.start + self.size, rows.stop + self.size)

    def _lifted(self, pairs: Pairs) -> Pairs:
        return pairs._replace(first=pairs.first - self.size)


def admitted(candidates: Pairs, bound: Bound) -> Pairs:
    """Of pairs with raw scores, those that pass once rounded."""
    pairs = candidates._replace(scores=rounded(candidates.scores))
    return pairs.take(np.flatnonzero(bound.admits(pairs.scores)))

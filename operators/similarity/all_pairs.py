"""All pairs of a table's rows, or all within a bound, the first row changing slowest."""

import numpy as np

from portwire.operators.similarity.scorer import Scorer
from portwire.ports.pairs import Bound, Pairs, PairSource, rounded

BATCH_PAIRS = 1 << 20
SEARCH_PAIRS = 1 << 23
"""A search takes more rows at a time, since few pairs pass. If all do, they still fit."""


class AllPairs(PairSource):
    def __init__(
        self, scorer: Scorer, self_pairs: bool, once: bool, bound: Bound | None = None
    ) -> None:
        self.scorer, self.self_pairs, self.once, self.bound = scorer, self_pairs, once, bound
        self.nbytes = scorer.nbytes
        height, size = scorer.height, scorer.size
        self.batch_height = max(1, (SEARCH_PAIRS if bound else BATCH_PAIRS) // size)
        self.row_sizes = size - np.arange(height) * once - (not self_pairs)
        self.sizes = np.add.reduceat(self.row_sizes, np.arange(0, height, self.batch_height))
        if bound:
            self.sizes[:] = -1

    def bounded(self, bound: Bound) -> "AllPairs":
        return AllPairs(self.scorer, self.self_pairs, self.once, bound.tightened(self.bound))

    def batch(self, index: int) -> Pairs:
        rows = self._rows(index)
        if self.bound:
            return self._wanted(self.scorer.within(rows, self.bound))
        return self._block(rows, range(rows.start * self.once, self.scorer.size))

    def batch_rows(self, index: int, start: int, stop: int) -> Pairs:
        """Scores only the pairs asked for, so that any page of a huge table is quick."""
        rows = self._rows(index)
        ends = np.cumsum(self.row_sizes[rows.start : rows.stop])
        parts = []
        for offset in range(int(ends.searchsorted(start, "right")), len(rows)):
            row = rows[offset]
            before = int(ends[offset] - self.row_sizes[row])
            if before >= stop:
                break
            places = range(self.row_sizes[row])[max(start - before, 0) : stop - before]
            if places:
                columns = range(self._second(row, places[0]), self._second(row, places[-1]) + 1)
                parts.append(self._block(range(row, row + 1), columns))
        return Pairs.joined(parts)

    def of_row(self, row: int, either_side: bool) -> Pairs:
        own = range(row, row + 1)
        pairs = self._block(own, range(self.scorer.size))
        if either_side and row:
            first, second = np.arange(row, dtype=np.int32), np.full(row, row, np.int32)
            if self.scorer.is_symmetric:  # a row of scores is much quicker than a column
                scores = self.scorer.scores(own, range(row))
            else:
                scores = self.scorer.scores(range(row), own)
            pairs = Pairs.joined([Pairs(first, second, rounded(scores).ravel()), pairs])
        return pairs.take(self.bound.admits(pairs.scores)) if self.bound else pairs

    def _rows(self, index: int) -> range:
        return range(self.scorer.height)[index * self.batch_height :][: self.batch_height]

    def _second(self, row: int, place: int) -> int:
        """The second row of a row's pair number `place`."""
        column = place + row * self.once
        return column + (not self.self_pairs and column >= row)

    def _block(self, rows: range, columns: range) -> Pairs:
        first = np.repeat(np.arange(rows.start, rows.stop, dtype=np.int32), len(columns))
        second = np.tile(np.arange(columns.start, columns.stop, dtype=np.int32), len(rows))
        return self._wanted(
            Pairs(first, second, rounded(self.scorer.scores(rows, columns)).ravel())
        )

    def _wanted(self, pairs: Pairs) -> Pairs:
        if self.once:
            return pairs.take(np.flatnonzero(pairs.second >= pairs.first + (not self.self_pairs)))
        return pairs if self.self_pairs else pairs.take(pairs.second != pairs.first)

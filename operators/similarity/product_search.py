"""The rows with the largest inner product, as a search by BM25 needs them.

A request's products with all rows are summed in 32 bits: through the inverted index for its rare
words, and with vector instructions for the common ones, which are kept as a byte for each row.
Only the rows that this leaves in doubt are scored exactly.
"""

from functools import cached_property
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from portwire.operators.kernel import inner_kernel, kernel
from portwire.operators.similarity.picking import TIE, replace_least
from portwire.operators.similarity.products import SparseRows, product_with, products_at, spread
from portwire.operators.similarity.scorer import Scorer
from portwire.operators.similarity.terms import Term, folds
from portwire.ports.pairs import Pairs, rounded
from portwire.ports.table import Array

COMMON = 16
"""A word is common if more than one row in so many holds it."""
LARGEST = 1e15
"""Up to this, sums in 32 bits neither overflow nor lose a product that counts."""
TILE = 4096
RUN = 128


class Index(NamedTuple):
    """Of the words that some request holds."""

    starts: Array
    rows: Array
    values: Array
    slots: Array
    """A common word's place in `steps` and `levels`, or -1."""
    steps: Array
    levels: Array
    """[slot, row]: the value in steps, rounded up."""


class ProductScorer(Scorer):
    is_similarity = True

    def __init__(self, first: csr_array[Any], second: csr_array[Any]) -> None:
        self.first, self.second = ((m.indptr, m.indices, m.data) for m in (first, second))
        self.matrix = second
        self.height, (self.size, self.width) = first.shape[0], second.shape
        self.nbytes = 20 * second.nnz
        self._lock = Lock()

    def scores(self, rows: range, columns: range) -> Array:
        out = np.zeros((len(rows), len(columns)))
        folds(Term.PRODUCT).shared(*self.first, *self._postings, rows.start, columns.start, out)
        return out

    def at(self, first: Array, second: Array) -> Array:
        return products_at(self.first, self.second, self.width, first, second)

    def near(self, rows: range, k: int) -> Pairs:
        with self._lock:  # the threads that start together share one index
            index = self._index
        if index is None or 8 * k > self.size:
            return super().near(rows, k)
        second = np.empty(len(rows) * self.size, np.int32)
        products = np.empty(len(second))
        found = _search(self.first, self.second, index, rows.start, rows.stop, k, second, products)
        first = np.repeat(np.arange(rows.start, rows.stop, dtype=np.int32), found)
        return Pairs(first, second[: len(first)].copy(), rounded(products[: len(first)]))

    @cached_property
    def _postings(self) -> SparseRows:
        by_word = self.matrix.tocsc()
        return by_word.indptr, by_word.indices, by_word.data

    @cached_property
    def _index(self) -> Index | None:
        """None if the values are not ones that the search can bound."""
        counts, peaks, least = _survey(self.second, self.width)
        asked = self.first[2]
        if min(least, asked.min(initial=0)) < 0:
            return None
        if max(peaks.max(initial=0), asked.max(initial=0)) > LARGEST:
            return None
        counts *= np.bincount(self.first[1], minlength=self.width) > 0
        is_common = COMMON * counts > self.size
        starts = np.append(0, np.cumsum(counts * ~is_common))
        index = Index(
            starts,
            np.empty(starts[-1], np.uint32),
            np.empty(starts[-1], np.float32),
            np.where(is_common, np.cumsum(is_common) - 1, -1).astype(np.int32),
            peaks[is_common] / 254,
            np.zeros((np.count_nonzero(is_common), self.size), np.uint8),
        )
        _fill(self.second, index)
        return index


@kernel
def _survey(rows: SparseRows, width: int) -> tuple[Array, Array, float]:
    """Each word's rows and largest value, and the least value of all."""
    _, columns, values = rows
    counts, peaks, least = np.zeros(width, np.int64), np.zeros(width), 0.0
    for entry in range(len(columns)):
        word = np.uint32(columns[entry])
        counts[word] += 1
        peaks[word] = max(peaks[word], values[entry])
        least = min(least, values[entry])
    return counts, peaks, least


@kernel
def _fill(rows: SparseRows, index: Index) -> None:
    starts, columns, values = rows
    filled = index.starts[:-1].copy()
    for row in range(len(starts) - 1):
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            word = np.uint32(columns[entry])
            slot, place = index.slots[word], np.uint64(filled[word])
            if slot >= 0:
                index.levels[slot, row] = np.uint8(values[entry] / index.steps[slot] + 1)
            elif filled[word] < index.starts[word + 1]:
                index.rows[place], index.values[place] = row, values[entry]
                filled[word] += 1


@kernel
def _search(
    requests: SparseRows,
    references: SparseRows,
    index: Index,
    first_row: int,
    stop_row: int,
    k: int,
    second: Array,
    products: Array,
) -> Array:
    """List pairs that include each row's k best. Returns their counts."""
    size = len(references[0]) - 1
    found = np.zeros(stop_row - first_row, np.int64)
    sums = np.zeros(size, np.float32)
    query = np.zeros(len(index.slots))
    listed, listed_sums = np.empty(size, np.int32), np.empty(size, np.float32)
    best = np.empty(k)
    filled = 0
    for row in range(first_row, stop_row):
        excess = _add_rare(requests, row, index, sums)
        share = 1 - 4e-7 * (requests[0][row + 1] - requests[0][row] + 4)  # for sums in 32 bits
        best.fill(0.0)
        count, needed = 0, np.float32(0)
        for tile in range(0, size, TILE):
            part = sums[tile : tile + TILE]
            _add_common(requests, row, index, tile, part)
            for start in range(0, len(part), RUN):
                run = part[start : start + RUN]
                if _any_above(run, needed):
                    for place in range(len(run)):
                        if run[place] > needed:
                            listed[count], listed_sums[count] = tile + start + place, run[place]
                            count += 1
                            if run[place] > best[0]:
                                replace_least(best, np.float64(run[place]))
                                needed = np.float32(max(best[0] * share - excess - TIE, 0))
            part[:] = 0
        before = filled
        earliest = 0 if needed else k  # too few rows share a word: these win the tie at 0
        for other in range(earliest):
            second[filled] = other
            filled += 1
        for place in range(count):
            if listed_sums[place] > needed and listed[place] >= earliest:
                second[filled] = listed[place]
                filled += 1
        spread(requests, row, True, query)
        for place in range(before, filled):
            products[place] = product_with(query, references, second[place])
        spread(requests, row, False, query)
        found[row - first_row] = filled - before
    return found


@inner_kernel
def _add_rare(requests: SparseRows, row: int, index: Index, sums: Array) -> float:
    """Returns how much too large the common words will make a sum, at most."""
    starts, columns, values = requests
    excess = 0.0
    for entry in range(starts[row], starts[row + 1]):
        word, x = columns[entry], np.float32(values[entry])
        if index.slots[word] >= 0:
            excess += values[entry] * index.steps[index.slots[word]]
        for posting in range(np.uint64(index.starts[word]), np.uint64(index.starts[word + 1])):
            sums[index.rows[posting]] += x * index.values[posting]
    return excess


@inner_kernel
def _add_common(requests: SparseRows, row: int, index: Index, start: int, sums: Array) -> None:
    starts, columns, values = requests
    for entry in range(starts[row], starts[row + 1]):
        slot = index.slots[columns[entry]]
        if slot >= 0:
            x = np.float32(values[entry] * index.steps[slot])
            levels = index.levels[slot, start : start + len(sums)]
            for other in range(len(sums)):
                sums[other] += x * np.float32(levels[other])


@inner_kernel
def _any_above(sums: Array, limit: np.float32) -> bool:
    found = False
    for place in range(len(sums)):
        found |= sums[place] > limit
    return found

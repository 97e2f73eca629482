"""The rows with the largest inner product, as a search by BM25 needs them.

A request's products with all rows are summed roughly, in 32 bits. Only the rows that this leaves
in doubt are scored exactly.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from portwire.operators.kernel import inner_kernel
from portwire.operators.lanes import LANES, zero_rows
from portwire.operators.similarity.picking import TIE, replace_least
from portwire.operators.similarity.product_index import Index, index_of
from portwire.operators.similarity.products import SparseRows, products_at
from portwire.operators.similarity.scorer import Scorer
from portwire.operators.similarity.terms import Term, folds
from portwire.ports.pairs import Pairs, rounded
from portwire.ports.runner import Runner
from portwire.ports.table import Array

TILE = 8192
"""Rows whose sums stay in the processor's first cache."""
BLOCK = 128
"""Rows that are passed over together if none has a high enough sum."""


class Room(NamedTuple):
    """The arrays in which a search works on one request."""

    slots: Array
    """Its common words, with their `slot_factors`."""
    slot_factors: Array
    cursors: Array
    """Its rare words' next postings, with their `ends` and `factors`."""
    ends: Array
    factors: Array
    sums: Array
    best: Array
    """A heap of the k best sums so far."""
    listed: Array
    """The rows that were ever in doubt, with their `listed_sums`."""
    listed_sums: Array


class ProductScorer(Scorer):
    is_similarity = True

    def __init__(self, first: csr_array[Any], second: csr_array[Any]) -> None:
        self.first, self.second = ((m.indptr, m.indices, m.data) for m in (first, second))
        self.matrix = second
        self.height, (self.size, self.width) = first.shape[0], second.shape
        self.nbytes = 20 * second.nnz
        self.index: Index | None = None

    def scores(self, rows: range, columns: range) -> Array:
        out = np.zeros((len(rows), len(columns)))
        folds(Term.PRODUCT).shared(*self.first, *self._postings, rows.start, columns.start, out)
        return out

    def at(self, first: Array, second: Array) -> Array:
        return products_at(self.first, self.second, self.width, first, second)

    def near(self, rows: range, k: int) -> Pairs:
        if self.index is None or 8 * k > self.size:
            return super().near(rows, k)
        words = int(np.diff(self.first[0][rows.start : rows.stop + 1]).max()) + 3
        room = Room(
            slots=np.zeros(words, np.int32),
            slot_factors=np.zeros(words, np.float32),
            cursors=np.empty(words, np.uint64),
            ends=np.empty(words, np.uint64),
            factors=np.empty(words, np.float32),
            sums=zero_rows(TILE // LANES).ravel(),
            best=np.empty(k),
            listed=np.empty(self.size, np.int32),
            listed_sums=np.empty(self.size, np.float32),
        )
        second, counts = np.empty(len(rows) * self.size, np.int32), np.empty(len(rows), np.int64)
        _search(self.first, self.index, room, rows.start, counts, second)
        first = np.repeat(np.arange(rows.start, rows.stop, dtype=np.int32), counts)
        second = second[: len(first)].copy()
        return Pairs(first, second, rounded(self.at(first, second)))

    @cached_property
    def _postings(self) -> SparseRows:
        by_word = self.matrix.tocsc()
        return by_word.indptr, by_word.indices, by_word.data

    def prepare_search(self, runner: Runner) -> None:
        self.index = index_of(self.first, self.second, self.width, runner)


@inner_kernel
def _search(
    requests: SparseRows, index: Index, room: Room, start: int, counts: Array, second: Array
) -> None:
    """List rows that include each request's k best, and how many each request has."""
    filled = 0
    for row in range(start, start + len(counts)):
        count, needed = _doubtful(requests, row, index, room)
        before = filled
        earliest = 0 if needed else len(room.best)  # too few rows share a word: these win the tie
        for other in range(earliest):
            second[filled] = other
            filled += 1
        for place in range(count):
            if room.listed_sums[place] > needed and room.listed[place] >= earliest:
                second[filled] = room.listed[place]
                filled += 1
        counts[row - start] = filled - before


@inner_kernel
def _doubtful(requests: SparseRows, row: int, index: Index, room: Room) -> tuple[int, np.float32]:
    """List the rows that were ever among the best. Returns their count, and the sum to pass."""
    sums, best, size = room.sums, room.best, len(room.listed)
    common, rare = _load(requests, row, index, room)
    excess = room.slot_factors[:common].sum() + TIE  # a level is up to a step too high
    share = 1 - 4e-7 * (common + rare + 4)  # for sums in 32 bits
    best.fill(0.0)
    count, needed = 0, np.float32(0)
    for tile in range(0, size, TILE):
        sums.fill(0)
        _add_common(index.levels, room, common, tile, sums[: size - tile])
        _add_rare(index, room, rare, np.uint64(tile), sums)
        for block in range(0, min(TILE, size - tile), BLOCK):
            if _any_above(sums[block : block + BLOCK], needed):
                for place in range(np.uint64(block), np.uint64(block + BLOCK)):
                    if sums[place] > needed:
                        room.listed[count], room.listed_sums[count] = tile + place, sums[place]
                        count += 1
                        if sums[place] > best[0]:
                            replace_least(best, np.float64(sums[place]))
                            needed = np.float32(max(best[0] * share - excess, 0.0))
    return count, needed


@inner_kernel
def _load(requests: SparseRows, row: int, index: Index, room: Room) -> tuple[int, int]:
    """Returns how many of the row's words are common, and how many rare."""
    starts, columns, values = requests
    common = rare = 0
    for entry in range(starts[row], starts[row + 1]):
        word = columns[entry]
        slot = index.slots[word]
        if slot >= 0:
            room.slots[common] = slot
            room.slot_factors[common] = values[entry] * index.steps[slot]
            common += 1
        else:
            room.cursors[rare], room.ends[rare] = index.starts[word], index.starts[word + 1]
            room.factors[rare] = values[entry]
            rare += 1
    for place in range(common, common + 3):
        room.slot_factors[place] = 0
    return common, rare


@inner_kernel
def _add_common(levels: Array, room: Room, count: int, start: int, sums: Array) -> None:
    """Four words at a time, which spares most reads and writes of the sums."""
    slots, factors = room.slots, room.slot_factors
    for at in range(0, count, 4):
        a, b = levels[slots[at], start:], levels[slots[at + 1], start:]
        c, d = levels[slots[at + 2], start:], levels[slots[at + 3], start:]
        w, x, y, z = factors[at], factors[at + 1], factors[at + 2], factors[at + 3]
        if count - at == 1:
            for row in range(len(sums)):
                sums[row] += w * np.float32(a[row])
        else:
            for row in range(len(sums)):
                sums[row] += (w * np.float32(a[row]) + x * np.float32(b[row])) + (
                    y * np.float32(c[row]) + z * np.float32(d[row])
                )


@inner_kernel
def _add_rare(index: Index, room: Room, count: int, start: np.uint64, sums: Array) -> None:
    rows, values, stop = index.rows, index.values, start + np.uint64(TILE)
    for word in range(count):
        posting, end, x = room.cursors[word], room.ends[word], room.factors[word]
        while posting < end and rows[posting] < stop:
            sums[rows[posting] - start] += x * values[posting]
            posting += np.uint64(1)
        room.cursors[word] = posting


@inner_kernel
def _any_above(sums: Array, limit: np.float32) -> bool:
    found = False
    for place in range(len(sums)):  # without a branch, it takes a few vector instructions
        found |= sums[place] > limit
    return found

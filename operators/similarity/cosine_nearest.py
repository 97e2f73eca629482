"""Narrowing down each sparse row's k nearest by cosine.

One pass over all rows serves 128 requests, each in a lane of its own. Their rare words are added
through the inverted index, and the common ones with vector instructions, for all lanes at once.
The sums have 16 bits and are rounded up. That leaves few pairs in doubt for an exact score.
"""

from typing import NamedTuple

import numpy as np

from portwire.operators.chunks import chunked
from portwire.operators.kernel import inner_kernel, kernel
from portwire.operators.lanes import FRACTION_LANES, add_fractions, zero_fraction_rows
from portwire.operators.similarity.picking import replace_least
from portwire.operators.similarity.products import SparseRows
from portwire.ports.table import Array

ONE = 65535
COMMON = 128
"""A word is common if more than one row in so many holds it."""
TILE = 512
"""Rows whose sums stay in the processor's cache, and can be numbered in 16 bits."""
STRETCH = 16 * TILE
"""Rows that are searched in one call, which bounds the pairs that it can list."""


class Lanes(NamedTuple):
    """The requests, and what is known of their best rows so far."""

    common: Array
    """[slot, lane]: the values of the common words."""
    rare: SparseRows
    """For each tile, the products of rare words: their places in its sums, and their values."""
    errors: Array
    """By how much a sum may be too high."""
    best: Array
    """A heap of the k best sums."""
    needed: Array
    """The sum that a row must pass to be in doubt."""


class NearestSearch:
    """Among the top `size` rows, whose postings are scaled to length 1. No value is negative."""

    def __init__(
        self, rows: SparseRows, inverse_lengths: Array, postings: SparseRows, size: int
    ) -> None:
        starts, columns, values = rows
        scaled = values * np.repeat(inverse_lengths, np.diff(starts))
        fractions = np.ceil(ONE * scaled).clip(1, ONE).astype(np.uint16)
        is_common = COMMON * np.diff(postings[0]).astype(np.int64) > size
        self.slots = np.where(is_common, np.cumsum(is_common) - 1, -1).astype(np.int32)
        kept = np.flatnonzero(is_common[columns])
        self.common_rows = kept.searchsorted(starts), self.slots[columns[kept]], fractions[kept]
        self.rows, self.postings, self.size = (starts, columns, fractions), postings, size
        self.common_words = int(is_common.sum())

    def doubtful_pairs(self, rows: range, k: int) -> tuple[Array, Array]:
        """Pairs, in order, that include the k nearest of each of up to 128 rows."""
        lanes, sums, size = self._lanes(rows, k), zero_fraction_rows(TILE), np.int64(self.size)
        room, parts = np.empty((STRETCH * len(rows), 3), np.int32), []
        for some in chunked(range(size), STRETCH):
            job = self.common_rows, lanes, sums
            parts.append(room[: _search(*job, some.start, some.stop, room)].copy())
        owners, others, totals = np.concatenate(parts).T
        cells = (owners * size + others)[totals > lanes.needed[owners]]
        # Where too few rows share a word with the request, the earliest win the tie at 0.
        earliest = np.flatnonzero(lanes.needed[: len(rows)] == 0)[:, None] * size + np.arange(k)
        first, second = np.divmod(np.union1d(cells, earliest), size)
        return (first + rows.start).astype(np.int32), second.astype(np.int32)

    def _lanes(self, rows: range, k: int) -> Lanes:
        starts = self.rows[0][rows.start : rows.stop + 1]
        words, values = (part[starts[0] : starts[-1]] for part in self.rows[1:])
        counts, slots = np.diff(starts), self.slots[words]
        owners, is_rare = np.repeat(np.arange(len(rows)), counts), slots < 0
        common = zero_fraction_rows(self.common_words)
        common[slots[~is_rare], owners[~is_rare]] = values[~is_rare]
        rare = words[is_rare], owners[is_rare], values[is_rare]
        return Lanes(
            common,
            _rare_products(self.postings, *rare, -(-self.size // TILE)),
            # Each product and each value is up to 1 too high, and a row's values sum to √count.
            errors=counts + 2 * np.sqrt(counts) + counts / ONE + 4,
            best=np.zeros((len(rows), k)),
            needed=np.zeros(FRACTION_LANES, np.uint16),
        )


@kernel
def _rare_products(
    postings: SparseRows, words: Array, lanes: Array, factors: Array, tiles: int
) -> SparseRows:
    """Sorted into tiles, by counting them first."""
    starts, rows, values = postings
    tile_starts = np.zeros(tiles + 2, np.uint64)
    for word in words:
        for posting in range(np.uint64(starts[word]), np.uint64(starts[word + 1])):
            tile_starts[np.uint32(rows[posting]) // TILE + 2] += 1
    for tile in range(tiles):
        tile_starts[tile + 2] += tile_starts[tile + 1]
    places, products = np.empty((2, np.int64(tile_starts[-1])), np.uint16)
    filled = tile_starts[1:]  # it moves on from each tile's start to the next one's
    for entry, word in enumerate(words):
        lane, factor = lanes[entry], np.float32(factors[entry])
        for posting in range(np.uint64(starts[word]), np.uint64(starts[word + 1])):
            row = np.uint32(rows[posting])
            at = filled[row // TILE]
            places[at] = row % TILE * FRACTION_LANES + lane
            products[at] = min(np.int32(factor * values[posting]) + 1, ONE)
            filled[row // TILE] += 1
    return tile_starts, places, products


@inner_kernel
def _search(
    common_rows: SparseRows,
    lanes: Lanes,
    sums: Array,
    start: int,
    stop: int,
    listed: Array,
) -> int:
    """List the lane, the row and the sum of each pair that is in doubt so far. Returns how many."""
    (starts, slots, values), needed, count = common_rows, lanes.needed, 0
    for row in range(start, stop):
        place = row % TILE
        if place == 0:
            _sum_rare(lanes.rare, row // TILE, sums)
        own = slice(starts[row], starts[row + 1])
        add_fractions(sums, place, lanes.common, slots[own], values[own])
        if _any_above(sums[place], needed):
            for lane in range(len(needed)):
                total = sums[place, lane]
                if total > needed[lane]:
                    listed[count, 0], listed[count, 1], listed[count, 2] = lane, row, total
                    count += 1
                    best = lanes.best[lane]
                    if total > best[0]:
                        replace_least(best, np.float64(total))
                        needed[lane] = max(best[0] - lanes.errors[lane], 0.0)
    return count


@inner_kernel
def _sum_rare(rare: SparseRows, tile: int, sums: Array) -> None:
    starts, places, products = rare
    sums.fill(0)
    for at in range(starts[tile], starts[tile + 1]):
        sums.flat[places[at]] = min(sums.flat[places[at]] + products[at], ONE)


@inner_kernel
def _any_above(sums: Array, limits: Array) -> bool:
    found = False
    for lane in range(len(limits)):  # without a branch, it takes a few vector instructions
        found |= sums[lane] > limits[lane]
    return found

"""The rows with the largest inner product, as a search by BM25 needs them.

A request's products with all rows are summed in 32 bits: through the inverted index for its rare
words, and with vector instructions for the common ones, which are kept as a byte for each row.
Only the rows that this leaves in doubt are scored exactly.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from portwire.operators.kernel import inner_kernel, kernel
from portwire.operators.similarity.picking import TIE, replace_least
from portwire.operators.similarity.products import SparseRows, products_at
from portwire.operators.similarity.scorer import Scorer
from portwire.operators.similarity.terms import Term, folds
from portwire.ports.pairs import Pairs, rounded
from portwire.ports.runner import Runner
from portwire.ports.table import Array

COMMON = 16
"""A word is common if more than one row in so many holds it."""
LARGEST = 1e15
"""Up to this, sums in 32 bits neither overflow nor lose a product that counts."""
TILE = 8192
"""Rows whose sums stay in the processor's first cache."""
LANES = 256
STRETCHES = 4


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


class Room(NamedTuple):
    """The arrays that a search works in."""

    slots: Array
    slot_factors: Array
    cursors: Array
    """Each rare word's next posting."""
    ends: Array
    factors: Array
    sums: Array
    peaks: Array
    best: Array
    listed: Array
    listed_sums: Array
    second: Array
    products: Array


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
            sums=np.empty(TILE, np.float32),
            peaks=np.empty(LANES, np.float32),
            best=np.empty(k),
            listed=np.empty(self.size, np.int32),
            listed_sums=np.empty(self.size, np.float32),
            second=np.empty(len(rows) * self.size, np.int32),
            products=np.empty(len(rows) * self.size),
        )
        found = np.empty(len(rows), np.int64)
        _search(self.first, self.second, self.index, room, rows.start, found)
        first = np.repeat(np.arange(rows.start, rows.stop, dtype=np.int32), found)
        return Pairs(first, room.second[: len(first)].copy(), rounded(room.products[: len(first)]))

    @cached_property
    def _postings(self) -> SparseRows:
        by_word = self.matrix.tocsc()
        return by_word.indptr, by_word.indices, by_word.data

    def prepare_search(self, runner: Runner) -> None:
        """Makes no index if the values are not ones that the search can bound."""
        step = max(TILE, -(-self.size // STRETCHES))
        stretches = [(at, min(at + step, self.size)) for at in range(0, self.size, step)]
        surveys = runner.here.map(_survey, stretches, (self.second, self.width))
        counts, peaks, least = map(np.array, zip(*surveys, strict=True))
        asked, peaks = self.first[2], peaks.max(axis=0)
        if min(least.min(), asked.min(initial=0)) < 0:
            return
        if max(peaks.max(initial=0), asked.max(initial=0)) > LARGEST:
            return
        counts *= np.bincount(self.first[1], minlength=self.width) > 0
        is_common = COMMON * counts.sum(axis=0) > self.size
        counts *= ~is_common
        starts = np.append(0, counts.sum(axis=0).cumsum())
        index = Index(
            starts,
            np.empty(starts[-1], np.uint32),
            np.empty(starts[-1], np.float32),
            np.where(is_common, np.cumsum(is_common) - 1, -1).astype(np.int32),
            peaks[is_common] / 254,
            np.zeros((np.count_nonzero(is_common), self.size), np.uint8),
        )
        places = starts[:-1] + counts.cumsum(axis=0) - counts
        list(
            runner.here.map(_fill, list(zip(stretches, places, strict=True)), (self.second, index))
        )
        self.index = index


@kernel
def _survey(stretch: tuple[int, int], job: tuple[SparseRows, int]) -> tuple[Array, Array, float]:
    """Each word's rows and largest value, and the least value of all."""
    (starts, columns, values), width = job
    counts, peaks, least = np.zeros(width, np.int64), np.zeros(width), 0.0
    for entry in range(np.uint64(starts[stretch[0]]), np.uint64(starts[stretch[1]])):
        word = np.uint32(columns[entry])
        counts[word] += 1
        peaks[word] = max(peaks[word], values[entry])
        least = min(least, values[entry])
    return counts, peaks, least


@kernel
def _fill(part: tuple[tuple[int, int], Array], job: tuple[SparseRows, Index]) -> None:
    """A stretch of rows, given the place of its first posting of each word."""
    (first_row, stop_row), filled = part
    (starts, columns, values), index = job
    kinds = np.zeros(len(index.slots), np.uint8)
    for word in range(len(kinds)):
        is_listed = index.starts[word + 1] > index.starts[word]
        kinds[word] = 1 if index.slots[word] >= 0 else 2 * is_listed
    common, rare = np.empty(len(kinds) + 1, np.uint64), np.empty(len(kinds) + 1, np.uint64)
    per_step = 1 / index.steps
    for row in range(first_row, stop_row):
        commons = rares = np.uint64(0)
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            kind = kinds[np.uint32(columns[entry])]  # sorted without a branch, which is slow
            common[commons] = rare[rares] = entry
            commons += np.uint64(kind & 1)
            rares += np.uint64(kind >> 1)
        for entry in common[:commons]:
            slot = np.uint32(index.slots[np.uint32(columns[entry])])
            index.levels[slot, row] = np.uint8(values[entry] * per_step[slot] + 1)
        for entry in rare[:rares]:
            word = np.uint32(columns[entry])
            place = np.uint64(filled[word])
            index.rows[place], index.values[place] = row, values[entry]
            filled[word] += 1


@inner_kernel
def _search(
    requests: SparseRows, references: SparseRows, index: Index, room: Room, start: int, found: Array
) -> None:
    """List pairs that include each row's k best, and put their counts in `found`."""
    size, k = len(references[0]) - 1, len(room.best)
    filled = 0
    for row in range(start, start + len(found)):
        count, needed = _doubtful(requests, row, index, size, room)
        before = filled
        earliest = 0 if needed else k  # too few rows share a word: these win the tie at 0
        for other in range(earliest):
            room.second[filled] = other
            filled += 1
        for place in range(count):
            if room.listed_sums[place] > needed and room.listed[place] >= earliest:
                room.second[filled] = room.listed[place]
                filled += 1
        for place in range(before, filled):
            room.products[place] = _product(requests, row, references, room.second[place])
        found[row - start] = filled - before


@inner_kernel
def _doubtful(
    requests: SparseRows, row: int, index: Index, size: int, room: Room
) -> tuple[int, float]:
    """List the rows that were ever among the best. Returns their count, and the sum to pass."""
    sums, peaks, best = room.sums, room.peaks, room.best
    common, rare = _load(requests, row, index, room)
    excess = room.slot_factors[:common].sum() + TIE  # a level is up to a step too high
    share = 1 - 4e-7 * (common + rare + 4)  # for sums in 32 bits
    best.fill(0.0)
    count, needed = 0, 0.0
    for tile in range(0, size, TILE):
        sums.fill(0)
        _add_common(index.levels, room, common, tile, sums[: size - tile])
        _add_rare(index, room, rare, np.uint64(tile), sums)
        _peaks(sums.view(np.int32), peaks.view(np.int32))  # ordered alike, and quicker
        for lane in range(len(peaks)):
            if peaks[lane] > needed:
                for place in range(np.uint64(lane), np.uint64(TILE), np.uint64(LANES)):
                    if sums[place] > needed:
                        room.listed[count], room.listed_sums[count] = tile + place, sums[place]
                        count += 1
                        if sums[place] > best[0]:
                            replace_least(best, np.float64(sums[place]))
                            needed = max(best[0] * share - excess, 0.0)
    return count, needed


@inner_kernel
def _product(requests: SparseRows, row: int, references: SparseRows, other: int) -> float:
    """Looks the request's few words up, in their order, so that it equals the score in a block."""
    starts, columns, values = references
    at, end, total = starts[other], starts[other + 1], 0.0
    for entry in range(requests[0][row], requests[0][row + 1]):
        word = requests[1][entry]
        while at < end and columns[np.uint64(at)] < word:
            at += 1
        if at < end and columns[at] == word:
            total += requests[2][entry] * values[at]
    return total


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
def _peaks(bits: Array, peaks: Array) -> None:
    """The largest of each lane: of every so many sums. That suits vector instructions."""
    lanes = len(peaks)
    for lane in range(lanes):
        peaks[lane] = 0
    for start in range(0, len(bits), 4 * lanes):
        a, b = bits[start:], bits[start + lanes :]
        c, d = bits[start + 2 * lanes :], bits[start + 3 * lanes :]
        for lane in range(lanes):
            peaks[lane] = max(peaks[lane], a[lane], b[lane], c[lane], d[lane])

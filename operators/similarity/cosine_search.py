"""Finding the pairs of sparse rows with a high cosine, without scoring the rest.

Words are put in levels by how many rows hold them. For each row, the rare words' products are
summed through the inverted index, in 32 bits. The common words, which would be most of that work,
can add at most the product of the two rows' lengths in them. Only the pairs that this leaves in
doubt are scored exactly.
"""

from typing import NamedTuple

import numpy as np

from portwire.operators.kernel import inner_kernel, kernel
from portwire.operators.similarity.formulas import FormulaScorer, cosine, cosine_of
from portwire.operators.similarity.numbers import Numbers, Sums
from portwire.operators.similarity.picking import list_flagged, padded, replace_least
from portwire.operators.similarity.products import product_with, products_at
from portwire.operators.similarity.scorer import admitted
from portwire.operators.similarity.terms import Term
from portwire.ports.pairs import Bound, Pairs, rounded
from portwire.ports.table import Array

LEVELS = 20
"""Level l holds the words in about 2^(-l/2) of the rows. The last level is never skipped."""
SKIPPED_SHARE = 0.85
"""The length of a row's skipped words, at most, as a share of the score to be reached."""
SMALLEST_LIMIT = 1e-4
SEED_POSTINGS = 128
"""For each neighbour wanted, the postings that are read to get a first limit."""


class Index(NamedTuple):
    size: int
    """The rows that are searched, from the top."""
    starts: Array
    columns: Array
    values: Array
    inverse_lengths: Array
    posting_starts: Array
    posting_rows: Array
    posting_values: Array
    levels: Array
    skipped_lengths: Array
    """[c, row]: the length of the scaled row in the levels below c."""


class CosineScorer(FormulaScorer):
    """For numbers that are all sparse."""

    def __init__(self, numbers: Numbers) -> None:
        super().__init__(cosine, numbers, is_similarity=True)
        self.squares = numbers.totals(Term.FIRST_SQUARED)
        self.lengths = np.sqrt(self.squares)
        self.is_positive = bool(numbers.rows[2].min(initial=0) >= 0)
        inverse = 1 / np.sqrt(np.where(self.squares > 0, self.squares, np.inf))
        starts, rows, values = numbers.index
        rarity = 2 * np.log2(self.size / np.maximum(np.diff(starts), 1))
        levels = np.minimum(rarity, LEVELS - 1).astype(np.uint8)
        skipped = _skipped_lengths(*numbers.rows, inverse, levels)
        scaled = _scaled(rows, values, inverse)
        self.index = Index(self.size, *numbers.rows, inverse, starts, rows, scaled, levels, skipped)
        self.nbytes += scaled.nbytes + skipped.nbytes

    def scores(self, rows: range, columns: range) -> Array:
        products = Sums(self.numbers, rows, columns)(Term.PRODUCT)
        _to_cosines(products, self.lengths[rows.start :], self.lengths[columns.start :])
        return products

    def at(self, first: Array, second: Array) -> Array:
        rows = self.numbers.rows
        products = products_at(rows, rows, self.numbers.width, first, second)
        return cosine_of(products, self.squares[first], self.squares[second])

    def within(self, rows: range, bound: Bound) -> Pairs:
        if bound.limit < SMALLEST_LIMIT:
            return super().within(rows, bound)
        return admitted(self._candidates(rows, bound.limit, 0), bound)

    def near(self, rows: range, k: int) -> Pairs:
        if not self.is_positive or 8 * k > self.size:
            return super().near(rows, k)
        pairs = self._candidates(rows, 0.0, k)
        return pairs._replace(scores=rounded(pairs.scores))

    def _candidates(self, rows: range, limit: float, k: int) -> Pairs:
        second = np.empty(len(rows) * (self.size + k), np.int32)
        products = np.empty(len(second))
        flags = np.zeros(padded(self.size), np.uint8)
        found = _search(
            self.index,
            rows.start,
            rows.stop,
            limit,
            k,
            flags,
            flags.view(np.uint64),
            second,
            products,
        )
        first = np.repeat(np.arange(rows.start, rows.stop, dtype=np.int32), found)
        _, in_order = np.unique(
            first.astype(np.int64) * self.size + second[: len(first)], return_index=True
        )
        first, second = first[in_order], second[in_order]
        return Pairs(
            first, second, cosine_of(products[in_order], self.squares[first], self.squares[second])
        )


@kernel
def _to_cosines(products: Array, first_lengths: Array, second_lengths: Array) -> None:
    """What `cosine_of` gives, in one pass and in place."""
    for row in range(len(products)):
        own, length = products[row], first_lengths[row]
        for other in range(len(own)):
            both = length * second_lengths[other]
            score = own[other] / (both if both else 1.0)
            own[other] = 1.0 if score > 1 else -1.0 if score < -1 else score


@kernel
def _scaled(rows: Array, values: Array, inverse_lengths: Array) -> Array:
    scaled = np.empty(len(values), np.float32)
    for posting in range(len(values)):
        scaled[posting] = values[posting] * inverse_lengths[rows[posting]]
    return scaled


@kernel
def _skipped_lengths(
    starts: Array, columns: Array, values: Array, inverse_lengths: Array, levels: Array
) -> Array:
    lengths = np.zeros((LEVELS, len(inverse_lengths)), np.float32)
    squares = np.zeros(LEVELS)
    for row in range(len(inverse_lengths)):
        squares.fill(0)
        for entry in range(starts[row], starts[row + 1]):
            squares[levels[columns[entry]]] += values[entry] ** 2
        total = 0.0
        for level in range(LEVELS):
            lengths[level, row] = np.sqrt(total) * inverse_lengths[row]
            total += squares[level]
    return lengths


@kernel
def _search(
    index: Index,
    first_row: int,
    stop_row: int,
    least: float,
    k: int,
    flags: Array,
    flag_words: Array,
    second: Array,
    products: Array,
) -> Array:
    """List pairs that include all reaching `least`, or each row's k best. Returns their counts."""
    size = index.size
    found = np.zeros(stop_row - first_row, np.int64)
    partial = np.zeros(size, np.float32)
    query = np.zeros(len(index.levels))
    listed = np.empty(size + 1, np.int32)
    best = np.empty(k)
    filled = 0
    for row in range(first_row, stop_row):
        entries = range(index.starts[row], index.starts[row + 1])
        for entry in entries:
            query[index.columns[entry]] = index.values[entry]
        slack = 1e-6 + 2e-7 * len(entries)  # for sums in 32 bits
        limit, summed = least, LEVELS
        if k:
            summed = _level_for_postings(index, row, k * SEED_POSTINGS)
            _add_levels(index, row, summed, LEVELS, partial)
            touched = _list_touched(index, row, summed, partial, flags, listed)
            limit = _first_limit(index, row, query, partial, listed[:touched], best)
            best.fill(0.0)
        cut = min(summed, LEVELS - 1)
        while cut > 0 and index.skipped_lengths[cut, row] > SKIPPED_SHARE * limit:
            cut -= 1
        postings = _add_levels(index, row, cut, summed, partial)
        skipped, others_skipped = index.skipped_lengths[cut, row], index.skipped_lengths[cut]
        needed = np.float32(max(limit - slack, 1e-30))
        few = skipped < needed - slack and 16 * postings < size
        if few:  # a row that shares no summed word cannot pass
            doubtful = _list_touched(index, row, cut, partial, flags, listed)
        else:
            for other in range(size):
                flags[other] = partial[other] + skipped * others_skipped[other] >= needed
            doubtful = list_flagged(flag_words, listed, 0)
            flags.fill(0)
        before = filled
        for place in range(doubtful):
            other = listed[place]
            if partial[other] + skipped * others_skipped[other] >= limit - slack:
                product = _product(index, query, other)
                score = product * index.inverse_lengths[row] * index.inverse_lengths[other]
                if score >= limit - slack:
                    second[filled], products[filled] = other, product
                    filled += 1
                    if k and score > best[0]:
                        replace_least(best, score)
                        limit = max(limit, best[0])
            if few:
                partial[other] = 0
        if k and limit <= slack:  # too few rows share a word: the earliest win the tie at 0
            for other in range(k):
                second[filled], products[filled] = other, _product(index, query, np.int32(other))
                filled += 1
        found[row - first_row] = filled - before
        if not few:
            partial.fill(0)
        for entry in entries:
            query[index.columns[entry]] = 0
    return found


@inner_kernel
def _add_levels(index: Index, row: int, start: int, stop: int, partial: Array) -> int:
    """Add the products in these levels. Returns the postings of all levels from `start` on."""
    postings = 0
    rows, values = index.posting_rows, index.posting_values
    for entry in range(index.starts[row], index.starts[row + 1]):
        word = index.columns[entry]
        if index.levels[word] >= start:
            first, last = index.posting_starts[word], index.posting_starts[word + 1]
            postings += last - first
            if index.levels[word] < stop:
                x = np.float32(index.values[entry] * index.inverse_lengths[row])
                for posting in range(np.uint64(first), np.uint64(last)):
                    partial[np.uint32(rows[posting])] += x * values[posting]
    return postings


@inner_kernel
def _list_touched(
    index: Index, row: int, start: int, partial: Array, flags: Array, listed: Array
) -> int:
    """List once each row that shares a word of the levels from `start` on."""
    count = np.uint64(0)
    for entry in range(index.starts[row], index.starts[row + 1]):
        word = index.columns[entry]
        if index.levels[word] >= start:
            first, last = index.posting_starts[word], index.posting_starts[word + 1]
            for posting in range(np.uint64(first), np.uint64(last)):
                other = np.uint32(index.posting_rows[posting])
                listed[count] = other
                count += np.uint64(1 - flags[other])
                flags[other] = 1
    for place in range(count):
        flags[np.uint32(listed[place])] = 0
    return int(np.int64(count))


@kernel
def _level_for_postings(index: Index, row: int, wanted: int) -> int:
    """The highest level from which on the row's words have so many postings."""
    postings = np.zeros(LEVELS, np.int64)
    for entry in range(index.starts[row], index.starts[row + 1]):
        word = index.columns[entry]
        postings[index.levels[word]] += index.posting_starts[word + 1] - index.posting_starts[word]
    level = LEVELS
    while level > 0 and wanted > 0:
        level -= 1
        wanted -= postings[level]
    return level


@inner_kernel
def _first_limit(
    index: Index, row: int, query: Array, partial: Array, touched: Array, best: Array
) -> float:
    """A score that k rows reach: the least exact one among the best by their rare words."""
    best.fill(0.0)
    for other in touched:
        if partial[np.uint32(other)] > best[0]:
            replace_least(best, np.float64(partial[other]))
    promising = best[0]
    best.fill(0.0)
    for other in touched:
        if partial[np.uint32(other)] >= promising:
            score = (
                _product(index, query, other)
                * index.inverse_lengths[row]
                * index.inverse_lengths[other]
            )
            if score > best[0]:
                replace_least(best, score)
    return float(best[0])


@inner_kernel
def _product(index: Index, query: Array, row: np.int32) -> float:
    return product_with(query, (index.starts, index.columns, index.values), row)

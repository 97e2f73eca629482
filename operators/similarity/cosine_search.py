"""Finding the pairs of sparse rows with a high cosine, without scoring the rest.

Words are put in levels by how many rows hold them. For each row, the rare words' products are
summed through the inverted index, in 32 bits. The common words, which would be most of that work,
can add at most the product of the two rows' lengths in them. Only the pairs that this leaves in
doubt are scored exactly. The nearest rows score too low for that, so they have their own search.
"""

from typing import NamedTuple

import numpy as np

from portwire.operators.chunks import chunked
from portwire.operators.kernel import inner_kernel, kernel
from portwire.operators.lanes import FRACTION_LANES
from portwire.operators.similarity.cosine_nearest import NearestSearch
from portwire.operators.similarity.formulas import FormulaScorer, cosine, cosine_of
from portwire.operators.similarity.numbers import Numbers, Sums
from portwire.operators.similarity.picking import list_flagged, padded
from portwire.operators.similarity.products import product_with, products_at, spread
from portwire.operators.similarity.scorer import admitted
from portwire.operators.similarity.terms import Term
from portwire.ports.pairs import Bound, Pairs, rounded
from portwire.ports.runner import Runner
from portwire.ports.table import Array

LEVELS = 20
"""Level l holds the words in about 2^(-l/2) of the rows. The last level is never skipped."""
SKIPPED_SHARE = 0.85
"""The length of a row's skipped words, at most, as a share of the score to be reached."""
SMALLEST_LIMIT = 1e-4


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

    rows_together = FRACTION_LANES

    def __init__(self, numbers: Numbers) -> None:
        super().__init__(cosine, numbers, is_similarity=True)
        self.squares = numbers.totals(Term.FIRST_SQUARED)
        self.lengths = np.sqrt(self.squares)
        self.search: NearestSearch | None = None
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
        second, counts = np.empty(len(rows) * self.size, np.int32), np.empty(len(rows), np.int64)
        products, flags = np.empty(len(second)), np.zeros(padded(self.size) // 8, np.uint64)
        room = flags.view(np.uint8), flags
        _search(self.index, rows.start, bound.limit, *room, counts, second, products)
        first = np.repeat(np.arange(rows.start, rows.stop, dtype=np.int32), counts)
        order = np.argsort(first * np.int64(self.size) + second[: len(first)], kind="stable")
        scores = cosine_of(products[order], self.squares[first], self.squares[second[order]])
        return admitted(Pairs(first, second[order], scores), bound)

    def prepare_search(self, runner: Runner) -> None:
        index = self.index
        if index.values.min(initial=0) >= 0 and np.isfinite(self.squares).all():
            postings = index.posting_starts, index.posting_rows, index.posting_values
            self.search = NearestSearch(
                self.numbers.rows, index.inverse_lengths, postings, self.size
            )

    def near(self, rows: range, k: int) -> Pairs:
        if self.search is None or 8 * k > self.size:
            return super().near(rows, k)
        parts = []
        for together in chunked(rows, FRACTION_LANES):
            pairs = self.search.doubtful_pairs(together, k)
            parts.append(Pairs(*pairs, rounded(self.at(*pairs))))
        return Pairs.joined(parts)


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
    limit: float,
    flags: Array,
    flag_words: Array,
    counts: Array,
    second: Array,
    products: Array,
) -> None:
    """List pairs that include all that reach the limit, and how many each row has."""
    size, rows, filled = index.size, (index.starts, index.columns, index.values), 0
    partial, query = np.zeros(size, np.float32), np.zeros(len(index.levels))
    listed = np.empty(size + 1, np.int32)
    for row in range(first_row, first_row + len(counts)):
        slack = 1e-6 + 2e-7 * (index.starts[row + 1] - index.starts[row])  # for sums in 32 bits
        needed, cut = np.float32(max(limit - slack, 1e-30)), LEVELS - 1
        while cut > 0 and index.skipped_lengths[cut, row] > SKIPPED_SHARE * limit:
            cut -= 1
        postings = _add_levels(index, row, cut, partial)
        skipped, others_skipped = index.skipped_lengths[cut, row], index.skipped_lengths[cut]
        few = skipped < needed - slack and 16 * postings < size
        if few:  # a row that shares no summed word cannot pass
            doubtful = _list_touched(index, row, cut, flags, listed)
        else:
            for other in range(size):
                flags[other] = partial[other] + skipped * others_skipped[other] >= needed
            doubtful = list_flagged(flag_words, listed, 0)
            flags.fill(0)
        before = filled
        spread(rows, row, True, query)
        for other in listed[:doubtful]:
            if partial[other] + skipped * others_skipped[other] >= limit - slack:
                product = product_with(query, rows, other)
                score = product * index.inverse_lengths[row] * index.inverse_lengths[other]
                if score >= limit - slack:
                    second[filled], products[filled] = other, product
                    filled += 1
            partial[other] = 0
        spread(rows, row, False, query)
        counts[row - first_row] = filled - before
        if not few:
            partial.fill(0)


@inner_kernel
def _add_levels(index: Index, row: int, start: int, partial: Array) -> int:
    """Add the products in the levels from `start` on. Returns how many there were."""
    postings = 0
    rows, values = index.posting_rows, index.posting_values
    for entry in range(index.starts[row], index.starts[row + 1]):
        word = index.columns[entry]
        if index.levels[word] >= start:
            first, last = index.posting_starts[word], index.posting_starts[word + 1]
            postings += last - first
            x = np.float32(index.values[entry] * index.inverse_lengths[row])
            for posting in range(np.uint64(first), np.uint64(last)):
                partial[np.uint32(rows[posting])] += x * values[posting]
    return postings


@inner_kernel
def _list_touched(index: Index, row: int, start: int, flags: Array, listed: Array) -> int:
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

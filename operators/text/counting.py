"""Counting the words of a batch of documents, and weighing the counts."""

from dataclasses import dataclass

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from portwire.operators.kernel import kernel
from portwire.ports.documents import Documents, Strings
from portwire.ports.table import Array

ONE = np.uint64(1)


@dataclass(frozen=True)
class Counts:
    """A sparse matrix of documents by the batch's own words, which are in order."""

    words: Strings
    row_starts: Array
    columns: Array
    counts: Array
    lengths: Array
    """Each row's tokens, by the weights of their fields."""
    in_documents: Array
    totals: Array
    """Words by classes. The last class holds the rows that have none."""


def count_words(documents: Documents, classes: Array, class_count: int) -> Counts:
    words, positions = documents.distinct_words()
    weights = np.array([field.weight for field in documents.fields], np.float64)
    row_starts = np.zeros(documents.count + 1, np.int64)
    columns, counts = np.empty(len(documents.ids), np.int32), np.empty(len(documents.ids))
    in_documents = np.zeros(len(words), np.int64)
    totals = np.zeros((len(words), class_count + 1))
    tokens = (read_only(documents.ids), read_only(documents.offsets), positions, weights)
    lengths = np.zeros(documents.count)
    sums = lengths, in_documents, totals
    _count(*tokens, classes.astype(np.int64), row_starts, columns, counts, *sums)
    used = row_starts[-1]
    return Counts(words, row_starts, columns[:used], counts[:used], *sums)


def read_only(array: Array) -> Array:
    """Numba would compile once for Arrow's arrays and once more for writeable ones."""
    view = array.view()
    view.flags.writeable = False
    return view


@kernel
def _count(
    ids: Array,
    offsets: Array,
    positions: Array,
    weights: Array,
    classes: Array,
    row_starts: Array,
    columns: Array,
    counts: Array,
    lengths: Array,
    in_documents: Array,
    totals: Array,
) -> None:
    rows, width = len(classes), len(in_documents)
    # Removed tokens (-1) are tallied in a spare first place, which saves a branch.
    tally = np.zeros(width + 1)
    # Two levels of bits list a row's words in order, without sorting.
    seen = np.zeros(width // 64 + 1, np.uint64)
    seen_groups = np.zeros(width // 4096 + 1, np.uint64)
    filled = 0
    for row in range(rows):
        length = 0.0
        for field in range(len(weights)):
            weight, segment = weights[field], field * rows + row
            for token in range(np.uint64(offsets[segment]), np.uint64(offsets[segment + 1])):
                place = np.uint32(positions[np.uint32(ids[token])] + 1)
                tally[place] += weight
                seen[np.uint32(place >> 6)] |= ONE << np.uint64(place & 63)
                seen_groups[np.uint32(place >> 12)] |= ONE << np.uint64(place >> 6 & 63)
        for top in range(len(seen_groups)):
            groups, seen_groups[top] = seen_groups[top], 0
            while groups:
                group = top * 64 + np.int64(trailing_zeros(groups))
                groups &= groups - ONE
                bits, seen[group] = seen[group], 0
                while bits:
                    word = group * 64 + np.int64(trailing_zeros(bits)) - 1
                    bits &= bits - ONE
                    count, tally[word + 1] = tally[word + 1], 0.0
                    if word >= 0 and count > 0:
                        columns[filled], counts[filled] = word, count
                        in_documents[word] += 1
                        totals[word, classes[row]] += count
                        length += count
                        filled += 1
        row_starts[row + 1], lengths[row] = filled, length


@kernel
def add_counts(
    own_documents: Array,
    own_totals: Array,
    places: Array,
    classes: Array,
    in_documents: Array,
    totals: Array,
) -> None:
    for word, place in enumerate(places):
        in_documents[place] += own_documents[word]
        for own, label in enumerate(classes):
            totals[place, label] += own_totals[word, own]


@kernel
def weigh(
    row_starts: Array,
    columns: Array,
    counts: Array,
    targets: Array,
    factors: Array,
    unit_length: bool,
    unit_sum: bool,
    out_starts: Array,
    out_columns: Array,
    out_values: Array,
) -> None:
    """Append a batch's rows from `out_starts[0]` on. Words with the factor 0 are left out."""
    filled = np.int64(out_starts[0])
    for row in range(len(row_starts) - 1):
        first, squares = filled, 0.0
        for entry in range(np.uint64(row_starts[row]), np.uint64(row_starts[row + 1])):
            word = np.uint32(columns[entry])
            if factors[word]:
                value = factors[word] * counts[entry]
                out_columns[np.uint64(filled)], out_values[np.uint64(filled)] = targets[word], value
                squares += value * value
                filled += 1
        if unit_length or unit_sum:
            length = np.sqrt(squares) if unit_length else np.abs(out_values[first:filled]).sum()
            for entry in range(np.uint64(first), np.uint64(filled)):
                out_values[entry] /= length
        out_starts[row + 1] = filled

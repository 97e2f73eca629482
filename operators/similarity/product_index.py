"""An index for finding the rows with the largest inner product.

Rare words have postings. Common words, which would be most of those, are kept as a byte for each
row, which vector instructions read far faster.
"""

from typing import NamedTuple

import numpy as np

from portwire.operators.kernel import kernel
from portwire.operators.similarity.products import SparseRows
from portwire.ports.runner import Runner
from portwire.ports.table import Array

COMMON = 16
"""A word is common if more than one row in so many holds it."""
LARGEST = 1e15
"""Up to this, sums in 32 bits neither overflow nor lose a product that counts."""
STRETCHES = 4
"""The index is built in so many parts at once."""
SHORTEST_STRETCH = 8192


class Index(NamedTuple):
    """Of the words that some request holds."""

    starts: Array
    """Of each word's postings, which are `rows` and `values`."""
    rows: Array
    values: Array
    slots: Array
    """A common word's place in `steps` and `levels`, or -1."""
    steps: Array
    levels: Array
    """[slot, row]: the value in steps, rounded up."""


def index_of(
    requests: SparseRows, references: SparseRows, width: int, runner: Runner
) -> Index | None:
    """None if a value is negative or huge, since a search could not bound its sums."""
    size, (_, asked_words, asked) = len(references[0]) - 1, requests
    step = max(SHORTEST_STRETCH, -(-size // STRETCHES))
    stretches = [(at, min(at + step, size)) for at in range(0, size, step)]
    surveys = runner.here.map(_survey, stretches, (references, width))
    counts, peaks, least = map(np.array, zip(*surveys, strict=True))
    if min(least.min(), asked.min(initial=0)) < 0:
        return None
    if max(peaks.max(initial=0), asked.max(initial=0)) > LARGEST:
        return None
    counts *= np.bincount(asked_words, minlength=width) > 0
    is_common = COMMON * counts.sum(axis=0) > size
    counts *= ~is_common
    starts = np.append(0, counts.sum(axis=0).cumsum())
    index = Index(
        starts,
        np.empty(starts[-1], np.uint32),
        np.empty(starts[-1], np.float32),
        np.where(is_common, np.cumsum(is_common) - 1, -1).astype(np.int32),
        peaks.max(axis=0)[is_common] / 254,
        np.zeros((np.count_nonzero(is_common), size), np.uint8),
    )
    kinds = (is_common + 2 * counts.any(axis=0)).astype(np.uint8)
    parts = list(zip(stretches, starts[:-1] + counts.cumsum(axis=0) - counts, strict=True))
    list(runner.here.map(_fill, parts, (references, kinds, 1 / index.steps, index)))
    return index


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
def _fill(part: tuple[tuple[int, int], Array], job: tuple[SparseRows, Array, Array, Index]) -> None:
    """A stretch of rows, given the place of its first posting of each word.

    A word's kind is 1 if it is common, 2 if it is rare, and 0 if no request holds it.
    """
    (first_row, stop_row), filled = part
    (starts, columns, values), kinds, per_step, index = job
    common, rare = np.empty(len(kinds) + 1, np.uint64), np.empty(len(kinds) + 1, np.uint64)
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

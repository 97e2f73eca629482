"""Runs of terms, found on token ids so that each distinct one is spelled once.

A run is a word before a shorter run. With the shorter runs in order, one pass of a counting sort
by that word puts the longer ones in order too, so millions of them need no hashing or sorting.
"""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.kernel import inner_kernel, kernel
from portwire.operators.text.merging import merged
from portwire.ports.documents import Documents, Strings, sorted_distinct
from portwire.ports.memory import require_memory
from portwire.ports.table import Array

JOINT = "_"
BYTES_PER_RUN = 30


def term_grams(documents: Documents, longest: int) -> Documents:
    """At each position the token, then the runs that start there, shortest first."""
    documents = documents.compacted()
    words, ids, offsets = documents.vocabulary, documents.ids, documents.offsets
    require_memory(BYTES_PER_RUN * longest * len(ids), "Too many n-grams", "Choose shorter runs.")
    heads, head_of_word = sorted_distinct(_joined(words, pa.scalar(JOINT, words.type)))
    followed = head_of_word[ids]
    followed[offsets[offsets > 0] - 1] = -1  # nothing follows the last token of a text
    spellings, runs = [words], [ids]
    in_order = _by_word(ids, len(words))
    for _ in range(longest - 1):
        runs.append(np.full(len(ids), -1, np.int32))
        in_order, head, rest = _lengthen(in_order, followed, len(heads), runs[-1])
        spellings.append(_joined(heads.take(head), spellings[-1].take(rest)))
    vocabulary, places = merged(spellings)
    starts = _first_runs(offsets, longest)
    result = np.empty(starts[-1], np.int32)
    for shift, (own, place) in enumerate(zip(runs, places, strict=True)):
        _interleave(own, place, offsets, starts, shift, longest, result)
    return replace(documents, vocabulary=vocabulary, ids=result, offsets=starts)


def run_members(offsets: Array, longest: int) -> tuple[Array, Array]:
    """The positions of the first and the last token of each run that `term_grams` makes."""
    positions = np.arange(offsets[-1])
    counts = np.minimum(np.repeat(offsets[1:], np.diff(offsets)) - positions, longest)
    first = np.repeat(positions, counts)
    return first, first + np.arange(len(first)) - np.repeat(np.cumsum(counts) - counts, counts)


def _joined(first: Strings, second: Strings | pa.Scalar) -> Strings:
    return pc.binary_join_element_wise(first, second, pa.scalar("", first.type))


def _first_runs(offsets: Array, longest: int) -> Array:
    sizes = np.diff(offsets)
    counts = sum(np.maximum(sizes - shift, 0) for shift in range(longest))
    return np.concatenate([[0], np.cumsum(counts)])


@kernel
def _by_word(ids: Array, words: int) -> Array:
    """Rows of a position and the id there, in order of the ids."""
    free = np.zeros(words + 1, np.int64)
    for word in ids:
        free[word + 1] += 1
    _accumulate(free)
    in_order = np.empty((len(ids), 2), np.int32)
    for position, word in enumerate(ids):
        in_order[free[word], 0], in_order[free[word], 1] = position, word
        free[word] += 1
    return in_order


@kernel
def _lengthen(
    shorter: Array, followed: Array, heads: int, runs: Array
) -> tuple[Array, Array, Array]:
    """Number the longer runs in `runs`. Gives them in order, and the two parts of each number."""
    before = np.empty(len(shorter), np.int32)
    free = np.zeros(heads + 2, np.int64)
    for place in range(len(shorter)):
        before[place] = followed[shorter[place, 0] - 1]  # -1 at the start of a text
    for head in before:
        free[head + 1] += head >= 0
    _accumulate(free)
    longer = np.empty((free[-1], 2), np.int32)
    for place, head in enumerate(before):
        if head >= 0:
            longer[free[head], 0], longer[free[head], 1] = shorter[place, 0] - 1, shorter[place, 1]
            free[head] += 1
    run_heads, run_rests = np.empty(len(longer), np.int32), np.empty(len(longer), np.int32)
    count = start = 0
    for word in range(heads):
        rest = np.int32(-1)
        for place in range(start, free[word]):
            count += longer[place, 1] != rest
            rest = longer[place, 1]
            run_heads[count - 1], run_rests[count - 1] = word, rest
            longer[place, 1] = runs[longer[place, 0]] = count - 1
        start = free[word]
    return longer, run_heads[:count], run_rests[:count]


@kernel
def _interleave(
    runs: Array,
    places: Array,
    offsets: Array,
    starts: Array,
    shift: int,
    longest: int,
    result: Array,
) -> None:
    for text in range(len(offsets) - 1):
        filled, end = starts[text], offsets[text + 1]
        for position in range(offsets[text], end - shift):
            result[filled + shift] = places[runs[position]]
            filled += min(longest, end - position)


@inner_kernel
def _accumulate(counts: Array) -> None:
    for place in range(1, len(counts)):
        counts[place] += counts[place - 1]

"""Uniting lists of words that are in order, in one pass and with no hashing."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from portwire.operators.kernel import inner_kernel, kernel
from portwire.ports.documents import Strings, as_bytes
from portwire.ports.table import Array


def merged(lists: Sequence[Strings]) -> tuple[Strings, list[Array]]:
    """The words of all, and where each list's words stand among them.

    If each list is in order and has no repeats, the same holds for the result.
    """
    if len(lists) == 1:
        return lists[0], [np.arange(len(lists[0]), dtype=np.int32)]
    half = len(lists) // 2
    (left, in_left), (right, in_right) = merged(lists[:half]), merged(lists[half:])
    left_places, right_places = np.empty(len(left), np.int32), np.empty(len(right), np.int32)
    data, edges = _merge(*as_bytes(left), *as_bytes(right), left_places, right_places)
    words = pa.LargeStringArray.from_buffers(
        len(edges) - 1, pa.py_buffer(edges), pa.py_buffer(data)
    )
    return words, [*(left_places[own] for own in in_left), *(right_places[own] for own in in_right)]


def places_among(words: Strings, listed: tuple[Array, Array]) -> Array:
    """Each word's place in a list from `as_bytes`, or -1. Both are in order."""
    places = np.full(len(words), -1, np.int32)
    _find(*as_bytes(words), *listed, places)
    return places


@inner_kernel
def _compared(
    left: Array, left_edges: Array, in_left: int, right: Array, right_edges: Array, in_right: int
) -> int:
    a, b = left_edges[in_left], right_edges[in_right]
    a_size, b_size = left_edges[in_left + 1] - a, right_edges[in_right + 1] - b
    for byte in range(min(a_size, b_size)):
        if left[np.uint64(a + byte)] != right[np.uint64(b + byte)]:
            return 1 if left[a + byte] > right[b + byte] else -1
    return int(a_size - b_size)


@kernel
def _find(data: Array, edges: Array, listed: Array, listed_edges: Array, places: Array) -> None:
    """From the last word's place in doubling steps, so a long list costs little more."""
    low, size = 0, len(listed_edges) - 1
    for word in range(len(places)):
        high, step = low, 1
        while high < size and _compared(data, edges, word, listed, listed_edges, high) > 0:
            low, high, step = high + 1, min(high + step, size), 2 * step
        while low < high:
            middle = (low + high) // 2
            if _compared(data, edges, word, listed, listed_edges, middle) > 0:
                low = middle + 1
            else:
                high = middle
        if low < size and _compared(data, edges, word, listed, listed_edges, low) == 0:
            places[word] = low
            low += 1


@kernel
def _merge(
    left: Array,
    left_edges: Array,
    right: Array,
    right_edges: Array,
    left_places: Array,
    right_places: Array,
) -> tuple[Array, Array]:
    data = np.empty(len(left) + len(right), np.uint8)
    edges = np.zeros(len(left_edges) + len(right_edges), np.int64)
    in_left = in_right = words = filled = 0
    while in_left < len(left_places) or in_right < len(right_places):
        if in_left == len(left_places) or in_right == len(right_places):
            difference = 1 if in_left == len(left_places) else -1
        else:
            difference = _compared(left, left_edges, in_left, right, right_edges, in_right)
        if difference <= 0:
            for byte in range(left_edges[in_left], left_edges[in_left + 1]):
                data[np.uint64(filled)] = left[np.uint64(byte)]
                filled += 1
            left_places[in_left] = words
            in_left += 1
        else:
            for byte in range(right_edges[in_right], right_edges[in_right + 1]):
                data[np.uint64(filled)] = right[np.uint64(byte)]
                filled += 1
        if difference >= 0:
            right_places[in_right] = words
            in_right += 1
        words += 1
        edges[words] = filled
    return data[:filled], edges[: words + 1]

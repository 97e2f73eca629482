"""Kernels that pick positions out of a row: the flagged ones, or the best."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from portwire.operators.kernel import inner_kernel, kernel
from portwire.ports.table import Array

TIE = 2e-12
"""Scores this close may be equal once they are rounded."""
# Multiplying by this gathers the lowest bits of eight bytes in the top byte.
_GATHER = np.uint64(0x0102040810204080)


def padded(size: int) -> int:
    """The length that `list_flagged` needs for so many flags."""
    return -(-size // 64) * 64


@inner_kernel
def list_flagged(flags: Array, out: Array, filled: int) -> int:
    """Append the positions of the set flags, given as 64-bit words of eight bytes each."""
    for group in range(len(flags) // 8):
        bits = np.uint64(0)
        for word in range(8):
            bits |= (
                flags[np.uint64(8 * group + word)] * _GATHER >> np.uint64(56) << np.uint64(8 * word)
            )
        while bits:
            out[np.uint64(filled)] = 64 * group + np.int64(trailing_zeros(bits))
            filled += 1
            bits &= bits - np.uint64(1)
    return filled


@inner_kernel
def replace_least(heap: Array, value: float) -> None:
    """In a heap of the best values so far, whose least is first."""
    parent, child = 0, 1
    while child < len(heap):
        if child + 1 < len(heap) and heap[child + 1] < heap[child]:
            child += 1
        if value <= heap[child]:
            break
        heap[parent] = heap[child]
        parent, child = child, 2 * child + 1
    heap[parent] = value


@kernel
def near_best(scores: Array, k: int, errors: Array) -> Array:
    """Flat positions that include those of each row's k largest scores, once exact and rounded.

    A row's scores may be off by its error. A tie goes to the earlier one.
    """
    rows, width = scores.shape
    heap = np.empty(min(k, width))
    listed = np.empty(rows * width, np.int64)
    filled = 0
    for row in range(rows):
        own, margin = scores[row], 2 * errors[row] + TIE
        heap.fill(-np.inf)
        end, needed = filled, -np.inf
        for column in range(width):
            if own[column] >= needed:
                is_late_tie = own[column] == heap[0] and end - filled >= k and not errors[row]
                if not is_late_tie:
                    listed[end] = column
                    end += 1
                if own[column] > heap[0]:
                    replace_least(heap, np.float64(own[column]))
                    needed = heap[0] - margin
        for place in range(filled, end):
            if own[listed[place]] >= needed:
                listed[filled] = row * width + listed[place]
                filled += 1
    return listed[:filled].copy()

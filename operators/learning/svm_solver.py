"""Sequential minimal optimisation on a kernel matrix that is at hand.

Each step picks its pair by second-order information (Fan, Chen and Lin 2005), as libsvm does, and
stops by the same rule. Its loops have no branches, so that they run as vector instructions.
"""

import numpy as np

from portwire.operators.kernel import inner_kernel, kernel
from portwire.ports.table import Array

TOLERANCE = 1e-3
FLAT = 1e-12
MOST_STEPS = 10_000_000
_SIGNLESS = 0x7FFFFFFFFFFFFFFF


@kernel
def solve(gram: Array, rows: Array, signs: Array, costs: Array) -> tuple[Array, float]:
    """For some rows of the matrix: their signed coefficients, and the intercept."""
    size = len(rows)
    own, is_loaded = np.empty((size, size), np.float32), np.zeros(size, np.bool_)
    diagonal, coefficients, slopes = np.empty(size), np.zeros(size), signs.copy()
    # Added to a slope, these hide the rows whose coefficient cannot rise, or cannot fall.
    rising, falling = np.empty(size), np.empty(size)
    highs, lows = np.empty(size), np.empty(size)
    for row in range(size):
        diagonal[row] = gram[rows[row], rows[row]]
        highs[row], lows[row] = max(signs[row] * costs[row], 0.0), min(signs[row] * costs[row], 0.0)
        _mark(row, coefficients, lows, highs, rising, falling)
    work = slopes + rising
    bits = work.view(np.int64)
    for _ in range(MOST_STEPS):
        i = _last_largest(bits)
        top = work[i]
        _load(gram, rows, i, own, is_loaded)
        if not _gains(top, slopes, falling, diagonal, diagonal[i], own[i], work):
            break
        j = _last_largest(bits)
        _load(gram, rows, j, own, is_loaded)
        curve = max(diagonal[i] + diagonal[j] - 2.0 * own[i, j], FLAT)
        up, down = highs[i] - coefficients[i], coefficients[j] - lows[j]
        step = min((top - slopes[j]) / curve, up, down)
        coefficients[i] = highs[i] if step == up else coefficients[i] + step
        coefficients[j] = lows[j] if step == down else coefficients[j] - step
        _mark(i, coefficients, lows, highs, rising, falling)
        _mark(j, coefficients, lows, highs, rising, falling)
        _move(step, own[i], own[j], slopes, rising, work)
    return coefficients, _intercept(slopes, rising, falling)


@inner_kernel
def _mark(
    row: int, coefficients: Array, lows: Array, highs: Array, rising: Array, falling: Array
) -> None:
    rising[row] = 0.0 if coefficients[row] < highs[row] else -np.inf
    falling[row] = 0.0 if coefficients[row] > lows[row] else np.inf


@inner_kernel
def _load(gram: Array, rows: Array, row: int, own: Array, is_loaded: Array) -> None:
    if not is_loaded[row]:
        is_loaded[row] = True
        source, target = gram[rows[row]], own[row]
        for place in range(len(rows)):
            target[place] = source[np.uint64(rows[place])]


@inner_kernel
def _last_largest(bits: Array) -> int:
    """Of floats, by their bits. The lowest 20 make room for the position."""
    best = np.int64(-_SIGNLESS)
    for place in range(len(bits)):
        ordered = bits[place] ^ ((bits[place] >> 63) & _SIGNLESS)
        best = max(best, (ordered & ~0xFFFFF) | place)
    return int(best & 0xFFFFF)


@inner_kernel
def _gains(
    top: float, slopes: Array, falling: Array, diagonal: Array, own: float, row: Array, gains: Array
) -> int:
    """What a step with each row would gain. Returns how many rows are still out of tolerance."""
    violations = 0
    for place in range(len(slopes)):
        gap = top - (slopes[place] + falling[place])
        violations += gap >= TOLERANCE
        gap = gap if gap > 0.0 else 0.0
        curve = own + diagonal[place] - 2.0 * row[place]
        gains[place] = gap * gap / (curve if curve > FLAT else FLAT)
    return violations


@inner_kernel
def _move(
    step: float, first: Array, second: Array, slopes: Array, rising: Array, work: Array
) -> None:
    for place in range(len(slopes)):
        slope = slopes[place] - step * (np.float64(first[place]) - np.float64(second[place]))
        slopes[place] = slope
        work[place] = slope + rising[place]


@inner_kernel
def _intercept(slopes: Array, rising: Array, falling: Array) -> float:
    """The mean slope of the free rows; with none, the middle of the range that is left."""
    total, free, low, high = 0.0, 0, -np.inf, np.inf
    for row in range(len(slopes)):
        low, high = max(low, slopes[row] + rising[row]), min(high, slopes[row] + falling[row])
        if rising[row] == falling[row]:
            total, free = total + slopes[row], free + 1
    return total / free if free else (low + high) / 2


@kernel
def margins_at(gram: Array, rows: Array, support: Array, coefficients: Array) -> Array:
    """`gram[rows][:, support] @ coefficients`, without copying any of the matrix."""
    margins = np.empty((len(rows), coefficients.shape[1]))
    for row in range(len(rows)):
        values = gram[rows[row]]
        for pair in range(coefficients.shape[1]):
            total = 0.0
            for place in range(len(support)):
                total += values[np.uint64(support[place])] * coefficients[place, pair]
            margins[row, pair] = total
    return margins

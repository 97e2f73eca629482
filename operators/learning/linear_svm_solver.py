"""Coordinate descent on the dual of the linear SVM with squared hinge loss (Hsieh et al. 2008).

It solves liblinear's problem. That library's own solver draws from one generator for all threads,
so its results would not repeat in parallel folds.
"""

import numpy as np

from portwire.operators.kernel import kernel
from portwire.ports.table import Array

TOLERANCE = 1e-4


@kernel
def solve(
    rows: tuple[Array, Array, Array], width: int, signs: Array, costs: Array, most_passes: int
) -> tuple[Array, float, int]:
    """From the values, columns and row starts of a sparse matrix: weights, intercept, passes."""
    values, columns, starts = rows
    size, ridges = len(signs), 0.5 / costs
    curves = ridges + 1.0  # the intercept is the weight of a column of ones
    for row in range(size):
        for place in range(starts[row], starts[row + 1]):
            curves[row] += values[place] ** 2
    weights, intercept, duals = np.zeros(width), 0.0, np.zeros(size)
    order, active, limit, state = np.arange(size), size, np.inf, 1
    for passes in range(1, most_passes + 1):  # noqa: B007
        for turn in range(active):
            state = state * 48271 % 2147483647
            other = turn + state % (active - turn)
            order[turn], order[other] = order[other], order[turn]
        highest, lowest, turn = 0.0, 0.0, 0
        while turn < active:
            row = order[turn]
            span = range(np.uint64(starts[row]), np.uint64(starts[row + 1]))
            margin = intercept
            for place in span:
                margin += weights[np.uint32(columns[place])] * values[place]
            slope = signs[row] * margin - 1.0 + ridges[row] * duals[row]
            if duals[row] == 0.0 and slope > limit:  # far on its own side: it rests for now
                active -= 1
                order[turn], order[active] = order[active], order[turn]
                continue
            turn += 1
            if duals[row] > 0.0 or slope < 0.0:
                highest, lowest = max(highest, slope), min(lowest, slope)
                step = max(-slope / curves[row], -duals[row])
                duals[row] += step
                step *= signs[row]
                intercept += step
                for place in span:
                    weights[np.uint32(columns[place])] += step * values[place]
        limit = highest if highest > 0.0 else np.inf
        if highest - lowest <= TOLERANCE:
            if active == size:
                break
            active, limit = size, np.inf
    return weights, intercept, passes

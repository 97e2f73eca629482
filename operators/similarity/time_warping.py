"""Dynamic time warping between rows, as RapidMiner defines it."""

import numpy as np

from portwire.operators.kernel import kernel
from portwire.operators.similarity.scorer import Scorer
from portwire.ports.memory import require_memory
from portwire.ports.table import Array


class TimeWarpingScorer(Scorer):
    is_similarity = False
    is_symmetric = False

    def __init__(self, columns_by_rows: Array, searched: int) -> None:
        (width, self.height), self.size = columns_by_rows.shape, searched
        needed = f"Time warping over {width:,} columns takes"
        require_memory(32 * width**2, needed, "Select fewer columns, or change the measure.")
        missing = np.isnan(columns_by_rows.T)
        known_first = np.argsort(missing, axis=1, kind="stable")
        self.series = np.ascontiguousarray(np.take_along_axis(columns_by_rows.T, known_first, 1))
        self.lengths = width - missing.sum(axis=1)
        self.nbytes = self.series.nbytes

    def scores(self, rows: range, columns: range) -> Array:
        out = np.empty((len(rows), len(columns)))
        _fill(self.series, self.lengths, rows.start, columns.start, out)
        return out


@kernel
def _fill(series: Array, lengths: Array, first_row: int, start: int, out: Array) -> None:
    # A border of infinite costs spares the edges their own rules.
    costs = np.full((series.shape[1] + 1, series.shape[1] + 1), np.inf)
    costs[0, 0] = 0
    for row in range(first_row, first_row + len(out)):
        for other in range(start, start + out.shape[1]):
            x, y = series[row, : lengths[row]], series[other, : lengths[other]]
            out[row - first_row, other - start] = _distance(x, y, costs)


@kernel
def _distance(x: Array, y: Array, costs: Array) -> float:
    if not len(x) or not len(y):
        return np.nan
    for i in range(1, len(x) + 1):
        for j in range(1, len(y) + 1):
            cheapest = min(costs[i - 1, j - 1], costs[i - 1, j], costs[i, j - 1])
            costs[i, j] = (x[i - 1] - y[j - 1]) ** 2 + cheapest
    i, j = len(x), len(y)
    total, visited = costs[i, j], 1
    while i + j > 4 and total < np.inf:
        diagonal, up, left = costs[i - 1, j - 1], costs[i - 1, j], costs[i, j - 1]
        if diagonal <= min(up, left):
            i, j = i - 1, j - 1
        elif up <= left:
            i -= 1
        else:
            j -= 1
        total, visited = total + costs[i, j], visited + 1
    return float(np.sqrt(total) / visited)

"""A linear SVM for each tag, by dual coordinate descent on 64 tags at once.

Each tag's weights w and intercept b minimise

    |w|² / 2 + (b + 1)² / (2 INTERCEPT_SQUARE) + Σ cost · max(0, 1 − y (w·x + b))²

over the rows x, with y = 1 where a row has the tag and −1 where not. So an intercept starts at
"no", which is right for most rows. The weights lie feature by tag: one read serves 64 tags.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array

from portwire.operators.kernel import inner_kernel, kernel
from portwire.operators.lanes import LANES, add_row, prefetch_row, zero_rows
from portwire.ports.table import Array

INTERCEPT_SQUARE = 0.1
LOOK_AHEAD = 24
LONGEST_RUN = 16
"""Rows are visited in short runs, whose order is drawn: memory is far faster when read in order."""
VALUES_A_CALL = 2_000_000
"""The kernel returns after about so many, so that Stop is heard."""
MOST_PASSES = 1000


class Problem(NamedTuple):
    matrix: csr_array[Any]
    """In single precision, with its rows in random order."""
    marks: csc_array[Any]
    ridges: Array
    """For each row, 1 / (2 cost)."""
    tolerance: float
    least_weight: float
    most_weights: int
    """For 64 tags together. The lightest are dropped."""
    seed: int
    heed_stop: Callable[[], None]


class Solution(NamedTuple):
    weights: csc_array[Any]
    """Features by tags."""
    intercepts: Array


def solved(job: tuple[Sequence[slice], int], problem: Problem) -> list[Solution]:
    """For the 64 tags from a first one on, and without each stretch of held-out rows.

    Each solution starts from the one before, so it must hold out no further row.
    """
    (stages, first), (height, width) = job, problem.matrix.shape
    marks = problem.marks[:, first : first + LANES].tocoo()
    has_tags = np.zeros(height, np.uint64)
    np.add.at(has_tags, marks.row, np.uint64(1) << marks.col.astype(np.uint64))
    weights, duals, intercepts = zero_rows(width), zero_rows(height), zero_rows(1)
    intercepts -= 1
    matrix, count = problem.matrix, marks.shape[1]
    data = matrix.indptr, matrix.indices, matrix.data, has_tags, problem.ridges
    state = weights, intercepts, duals, zero_rows(1), zero_rows(1)
    random, gained, solutions = np.random.default_rng(problem.seed), 0.0, []
    for held_out in stages:
        rows = np.delete(np.arange(height), held_out)
        for _ in range(MOST_PASSES):
            gain = 0.0
            for some in np.array_split(_in_runs(rows, random), 1 + matrix.nnz // VALUES_A_CALL):
                problem.heed_stop()
                gain += _descend(some, *data, *state, np.float32(problem.tolerance))
            gained += gain
            if gain <= problem.tolerance * gained:
                break
        solutions.append(Solution(_pruned(weights, count, problem), intercepts[0, :count].copy()))
    return solutions


def _in_runs(rows: Array, random: np.random.Generator) -> Array:
    run = int(np.clip(len(rows) // 1000, 1, LONGEST_RUN))
    order = (random.permutation(-(-len(rows) // run))[:, None] * run + np.arange(run)).ravel()
    return np.asarray(rows[order[order < len(rows)]])


def _pruned(weights: Array, count: int, problem: Problem) -> csc_array[Any]:
    kept = csr_array(
        _heavy(weights, count, np.float32(problem.least_weight)), (len(weights), count)
    )
    if kept.nnz > problem.most_weights:
        sizes = np.abs(kept.data)
        kept.data[sizes < np.partition(sizes, -problem.most_weights)[-problem.most_weights]] = 0
        kept.eliminate_zeros()
    return kept.tocsc()


@inner_kernel
def _descend(
    rows: Array,
    starts: Array,
    features: Array,
    values: Array,
    has_tags: Array,
    ridges: Array,
    weights: Array,
    intercepts: Array,
    duals: Array,
    margins: Array,
    steps: Array,
    tolerance: np.float32,
) -> float:
    """One step for each row and tag. Returns how far the dual objective rose, roughly."""
    zero, one, intercept_square = np.float32(0), np.float32(1), np.float32(INTERCEPT_SQUARE)
    gain, last = 0.0, len(features) - 1
    for row in rows:
        for lane in range(LANES):
            margins[0, lane] = intercepts[0, lane]
        ridge, bits = ridges[row], has_tags[row]
        curvature = ridge + intercept_square
        for at in range(starts[row], starts[row + 1]):
            # Unsigned positions spare numba's test for negative ones.
            value = values[np.uint64(at)]
            prefetch_row(weights, features[np.uint64(min(at + LOOK_AHEAD, last))])
            add_row(margins, 0, weights, features[np.uint64(at)], value)
            curvature += value * value
        moved, reach = 0, one / curvature
        for lane in range(steps.shape[1]):
            sign = one if (bits >> np.uint64(lane)) & np.uint64(1) else -one
            dual = duals[row, lane]
            step = max((one - sign * margins[0, lane] - ridge * dual) * reach, -dual)
            step = step if abs(step) > tolerance * reach else zero
            duals[row, lane] = dual + step
            steps[0, lane] = step * sign
            moved += step != zero
        if moved:
            add_row(intercepts, 0, steps, 0, intercept_square)
            for at in range(starts[row], starts[row + 1]):
                add_row(weights, features[np.uint64(at)], steps, 0, values[np.uint64(at)])
            squares = zero
            for lane in range(LANES):
                squares += steps[0, lane] * steps[0, lane]
            gain += squares * curvature
    return gain


@kernel
def _heavy(weights: Array, count: int, least: np.float32) -> tuple[Array, Array, Array]:
    """Those above a limit, as the parts of a sparse matrix."""
    starts = np.zeros(len(weights) + 1, np.int32)
    for feature in range(len(weights)):
        found = 0
        for lane in range(count):
            found += abs(weights[feature, lane]) > least
        starts[feature + 1] = starts[feature] + found
    values, tags = np.empty(starts[-1] + 1, np.float32), np.empty(starts[-1] + 1, np.int32)
    for feature in range(len(weights)):
        at = starts[feature]
        if at < starts[feature + 1]:
            for lane in range(count):  # without a branch: a light weight is overwritten
                values[at], tags[at] = weights[feature, lane], lane
                at += abs(weights[feature, lane]) > least
    return values[:-1], tags[:-1], starts

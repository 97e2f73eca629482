"""Each row's weights by gradient descent with a backtracking line search.

A row's loss is the mean of (weight × score − 1)² over the sources and the other rows. That depends
on the scores only through each source's mean and mean square, so no step reads them again. Arrays
have a row for each row of the table, and a column for each source.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from portwire.ports.table import Array

SUFFICIENT = 1e-4
"""A step must gain this share of what the gradient promises."""
MOST_HALVINGS = 60
SETTLED = 1e-10


class State(NamedTuple):
    weights: Array
    loss: Array
    gradient: Array
    """Its length in the directions that keep the weights at 0 or more and their sum at 1."""


@dataclass(frozen=True)
class Loss:
    means: Array
    mean_squares: Array
    usable: Array

    def at(self, weights: Array) -> Array:
        return np.asarray(
            1 + (weights * (weights * self.mean_squares - 2 * self.means)).mean(axis=1)
        )

    def gradient(self, weights: Array) -> Array:
        """Less its mean, which would only change the weights' sum."""
        slopes = 2 * (weights * self.mean_squares - self.means) / weights.shape[1] * self.usable
        mean = slopes.sum(axis=1) / np.maximum(self.usable.sum(axis=1), 1)
        return np.asarray((slopes - mean[:, None]) * self.usable)

    def bend(self, move: Array, rows: Array | slice = slice(None)) -> Array:
        """What a move adds to the loss beyond the gradient's part."""
        return np.asarray((move * move * self.mean_squares[rows]).mean(axis=1))


def descent(loss: Loss, weights: Array, iterations: int) -> Iterator[State]:
    """The state at the start and after each step, until no weight moves any more."""
    steepest = 2 * loss.mean_squares.max(axis=1) / weights.shape[1]
    safe = 1 / np.where(steepest > 0, steepest, 1.0)
    first_try = safe
    for _ in range(iterations + 1):
        gradient = loss.gradient(weights)
        left = np.linalg.norm(_move(weights, safe, gradient, loss.usable), axis=1)
        yield State(weights, loss.at(weights), left / safe)
        if left.max() < SETTLED:
            return
        move = _searched(loss, weights, gradient, first_try, np.flatnonzero(left >= SETTLED))
        weights = np.maximum(weights + move, 0)
        # The next search starts from the step that suits the curvature just seen.
        bend = loss.bend(move)
        suited = (move * move).sum(axis=1) / (2 * np.where(bend > 0, bend, np.inf))
        first_try = np.maximum(suited, safe)


def _searched(loss: Loss, weights: Array, gradient: Array, steps: Array, rows: Array) -> Array:
    """These rows' moves, each with its step halved until it gains enough."""
    moves, step = np.zeros(weights.shape), steps[rows]
    for _ in range(MOST_HALVINGS):
        move = _move(weights[rows], step, gradient[rows], loss.usable[rows])
        promised = (gradient[rows] * move).sum(axis=1)
        too_far = promised + loss.bend(move, rows) > SUFFICIENT * promised
        moves[rows[~too_far]] = move[~too_far]
        rows, step = rows[too_far], step[too_far] / 2
        if not len(rows):
            break
    return moves


def _move(weights: Array, step: Array, gradient: Array, usable: Array) -> Array:
    """Down the gradient, and then to the nearest weights that are 0 or more and sum to 1."""
    moved = np.where(usable, weights - step[:, None] * gradient, -np.inf)
    totals = np.cumsum(-np.sort(-moved, axis=1), axis=1)
    shift = ((totals - 1) / np.arange(1, weights.shape[1] + 1)).max(axis=1, keepdims=True)
    nearest = np.maximum(moved - np.where(np.isfinite(shift), shift, 0), 0)
    return np.asarray(nearest - weights)

"""Making confidences mean what they say, from the scores of rows that the model has not seen."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from portwire.operators.contract import Context
from portwire.operators.learning.predictions import evidence, logarithms_of
from portwire.operators.learning.training import Training
from portwire.ports.table import Array

if TYPE_CHECKING:
    from portwire.operators.learning.learner import Learns

FOLDS = 5
LEAST_SLOPE = 1e-6


def calibration_of(learner: Learns, training: Training, context: Context) -> dict[str, Any]:
    folds = folds_of(training.target, context.seed)
    held_out = [rows for fold in range(FOLDS) if len(rows := np.flatnonzero(folds == fold))]
    if len(np.unique(training.target[folds >= 0])) < 2:
        context.warn(
            "Too few rows to calibrate: two classes need two rows each. The confidences are left "
            "as they are.",
            "calibrate",
        )
        return {}
    job = learner, training, context.detached()
    scores = np.vstack(list(context.map(_held_out_scores, held_out, job)))
    rows = np.concatenate(held_out)
    weights = training.all_weights()[rows]
    return {"calibration": _fitted(scores, training.target[rows], weights)}


def folds_of(target: Array, seed: int) -> Array:
    """Stratified. A class's only row gets -1: it is never held out, so each model knows all."""
    order = np.random.default_rng(seed).permutation(len(target))
    order = order[np.argsort(target[order], kind="stable")]
    folds = np.empty(len(target), int)
    folds[order] = np.arange(len(target)) % FOLDS
    return np.where(np.bincount(target)[target] > 1, folds, -1)


def _held_out_scores(rows: Array, job: tuple[Learns, Training, Context]) -> Array:
    learner, training, context = job
    rest = training.take(np.delete(np.arange(len(training.target)), rows))
    fitted = {"seen": np.arange(training.classes)} | learner.fit(rest, context)
    scores = learner.scores(training.table.take(rows), fitted, context)
    return logarithms_of(scores, learner.gives_shares)


def _fitted(scores: Array, target: Array, weights: Array) -> dict[str, Any]:
    """A logistic fit that keeps the order of the scores. As in Platt's, no target is 0 or 1."""
    classes, best_two = scores.shape[1], np.sort(scores)[:, -2:]
    scale = 2 * float(np.median(np.diff(best_two))) or 1.0
    terms, weights = evidence(scores, scale), weights / weights.sum()
    doubts = 1 / (np.bincount(target)[target] + 2)
    wanted = np.repeat(doubts[:, None] / (classes - 1), classes, axis=1)
    wanted[np.arange(len(target)), target] = 1 - doubts
    wanted *= weights[:, None]

    def loss(point: Array) -> tuple[float, Array]:
        logarithms = log_softmax(terms @ point[:2] + point[2:], axis=1)
        errors = np.exp(logarithms) * weights[:, None] - wanted
        slopes = np.einsum("rc,rct->t", errors, terms)
        return -(wanted * logarithms).sum(), np.append(slopes, errors.sum(axis=0))

    start = np.append(1.0, np.zeros(1 + classes))
    bounds = [(LEAST_SLOPE, np.inf)] * 2 + [(-np.inf, np.inf)] * classes
    found = minimize(loss, start, method="L-BFGS-B", jac=True, bounds=bounds, tol=1e-10).x
    return {"scale": scale, "slopes": found[:2], "offsets": found[2:]}

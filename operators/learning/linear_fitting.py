"""Finding the weights of the linear learners."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn import linear_model, svm

from portwire.operators.contract import Context
from portwire.operators.learning.adapter import SEEDS, trained
from portwire.operators.learning.learner import warn_unsettled
from portwire.operators.learning.linear_svm_solver import solve
from portwire.operators.learning.training import Training
from portwire.operators.matrices import Matrix, is_sparse
from portwire.ports.table import Array

if TYPE_CHECKING:
    from portwire.operators.learning.linear import (
        SGD,
        LinearRegression,
        LinearSVM,
        LogisticRegression,
    )

Solution = tuple[Array, Array]
LEAST_RIDGE = 1e-8
"""It makes the weights unique where columns follow from others, as a nominal one's marks do."""
LEAST_ALPHA = 1e-5
_LOSSES = {"hinge": "hinge", "logistic": "log_loss", "modified huber": "modified_huber"}


def logistic(
    settings: LogisticRegression, matrix: Matrix, training: Training, context: Context
) -> Solution:
    model = linear_model.LogisticRegression(C=settings.C, max_iter=settings.max_iterations)
    trained(model, matrix, training.target, training.weights)
    warn_unsettled(model.n_iter_.max(), settings.max_iterations, "max_iterations", context)
    return _solution(model.coef_, model.intercept_, training)


def least_squares(settings: LinearRegression, matrix: Matrix, training: Training) -> Solution:
    ridge = settings.ridge
    if settings.penalty == "automatic":
        is_wide = matrix.shape[0] < 2 * matrix.shape[1]
        ridge = 1.0 if training.table.blocks or is_wide else 0.0
    tolerance, is_shared = 1e-4 if ridge else 1e-10, is_sparse(matrix)  # with the table's words
    model = linear_model.Ridge(max(ridge, LEAST_RIDGE), tol=tolerance, copy_X=is_shared)
    trained(model, matrix, training.target, training.weights)
    return _solution(model.coef_, model.intercept_, training)


def widest_margin(
    settings: LinearSVM, matrix: Matrix, training: Training, context: Context
) -> Solution:
    sides = [1] if training.classes == 2 else range(max(training.classes, 1))
    found = context.map(_one_margin, sides, (settings, matrix, training))
    weights, intercepts, iterations = map(np.array, zip(*found, strict=True))
    warn_unsettled(iterations.max(), settings.max_iterations, "max_iterations", context)
    return _solution(weights, intercepts, training)


def _one_margin(side: int, job: tuple[LinearSVM, Matrix, Training]) -> tuple[Array, float, int]:
    """Never by liblinear's dual solvers: all threads would share their one random generator."""
    settings, matrix, training = job
    options = {"C": settings.C, "max_iter": settings.max_iterations, "dual": False}
    if not training.classes:
        target, mean, spread = training.standard_target()
        model = svm.LinearSVR(loss="squared_epsilon_insensitive", **options)
        trained(model, matrix, target, training.weights)
        return model.coef_ * spread, model.intercept_[0] * spread + mean, model.n_iter_
    if is_sparse(matrix) and not training.table.schema.regular:
        rows = matrix.data, matrix.indices, matrix.indptr
        signs = np.where(training.target == side, 1.0, -1.0)
        costs = settings.C * (np.ones(len(signs)) if training.weights is None else training.weights)
        return solve(rows, matrix.shape[1], signs, costs, settings.max_iterations)
    model = trained(svm.LinearSVC(**options), matrix, training.target == side, training.weights)
    return model.coef_[0], model.intercept_[0], model.n_iter_


def descended(settings: SGD, matrix: Matrix, training: Training, context: Context) -> Solution:
    values = matrix.data if is_sparse(matrix) else matrix.ravel("K")
    rows = matrix.shape[0]
    mean_square = np.einsum("v,v->", values, values) / rows or 1.0
    options: dict[str, Any] = {
        "penalty": settings.penalty.lower().replace(" ", ""),
        "alpha": settings.alpha or mean_square * max(0.5 / rows, LEAST_ALPHA),
        "max_iter": settings.max_iterations,
        "random_state": settings.seed(context) % SEEDS,
    }
    weights, (target, mean, spread) = training.relative_weights(), training.standard_target()
    if training.classes:
        model = linear_model.SGDClassifier(_LOSSES[settings.loss], n_jobs=context.cores, **options)
    else:
        lengths = ((matrix * matrix).sum(axis=1) + 1) * (1 if weights is None else weights)
        safe_step = 1 / lengths.max()  # no row overshoots with it
        model = linear_model.SGDRegressor(learning_rate="adaptive", eta0=safe_step, **options)
    trained(model, matrix, target, weights)
    warn_unsettled(model.n_iter_, settings.max_iterations, "max_iterations", context)
    return _solution(model.coef_ * spread, model.intercept_ * spread + mean, training)


def _solution(weights: Array, intercepts: Array, training: Training) -> Solution:
    """For two classes, scikit-learn has one score: the second's lead."""
    weights, intercepts = np.atleast_2d(weights).T, np.atleast_1d(intercepts)
    if training.classes == 2:
        return weights * [-0.5, 0.5], intercepts * [-0.5, 0.5]
    return np.ascontiguousarray(weights), intercepts

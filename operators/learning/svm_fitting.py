"""Training and applying the kernel SVM. Several classes are parted pair by pair."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from portwire.operators.chunks import slices
from portwire.operators.contract import Context
from portwire.operators.learning.deciding import by_leaving_out
from portwire.operators.learning.features import encoded, features_of
from portwire.operators.learning.svm_kernels import Kernel, kernel_matrices
from portwire.operators.learning.svm_solver import margins_at, solve
from portwire.operators.learning.training import Training
from portwire.operators.matrices import Matrix, is_sparse
from portwire.ports.errors import PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.table import Array, SetAside, Table

if TYPE_CHECKING:
    from portwire.operators.learning.svm import KernelSVM

MOST_MATRIX_ROWS = 15_000
"""Beyond this, libsvm's cache of kernel rows serves better than the whole matrix."""
SCORED_CELLS = 1 << 21
_LIBSVM_NAMES = {"radial": "rbf", "polynomial": "poly", "sigmoid": "sigmoid"}

Solution = tuple[Array, Array]
"""Coefficients, as training rows by pairs of classes, and each pair's intercept."""


class _Gram(NamedTuple):
    """Kernel values among the rows of a table, and the positions there of some rows."""

    table: weakref.ref[Table]
    values: Array
    rows: Array


def fit(settings: KernelSVM, training: Training, context: Context) -> dict[str, Any]:
    table = training.table
    encoding, matrix = context.memo(
        ("svm features", settings.standardise),
        lambda: features_of(table, settings.standardise),
        owner=table,
    )
    kernel, gram = _kernel(settings, matrix), None
    costs = settings.C * training.all_weights()
    # libsvm is slow on sparse rows, and knows no other power of the distance than 2.
    if (is_sparse(matrix) and len(table) <= MOST_MATRIX_ROWS) or (
        kernel.is_radial and kernel.power != 1
    ):
        gram = _gram(table, matrix, kernel, settings.standardise, context)
    if gram and training.classes:
        coefficients, intercepts = _solved(gram, training, costs, context)
    elif settings.standardise and not training.classes:
        target, mean, spread = training.standard_target()
        found = _by_libsvm(settings, kernel, matrix, gram, replace(training, target=target))
        coefficients, intercepts = found[0] * spread, found[1] * spread + mean
    else:
        coefficients, intercepts = _by_libsvm(settings, kernel, matrix, gram, training)
    support = np.flatnonzero(coefficients.any(axis=1))
    fitted = {
        "encoding": encoding,
        "kernel": tuple(kernel),
        "support vectors": matrix[support],
        "coefficients": (coefficients := coefficients[support]),
        "intercepts": intercepts,
    }
    if gram and isinstance(table, SetAside):
        context.memo("gram", lambda: gram._replace(rows=gram.rows[support]), owner=coefficients)
    return fitted


def _kernel(settings: KernelSVM, matrix: Matrix) -> Kernel:
    if settings.kernel_type == "exponential":
        return Kernel("radial", 0.5 / settings.sigma**settings.power, settings.power / 2, 0.0)
    if settings.kernel_type == "dot":
        return Kernel("polynomial", 1.0, 1, 0.0)
    gamma = settings.gamma
    if not gamma:
        variance = (
            (matrix * matrix).mean() - matrix.mean() ** 2 if is_sparse(matrix) else matrix.var()
        )
        gamma = float(1 / (matrix.shape[1] * variance)) if variance > 0 else 1.0
    power = settings.degree if settings.kernel_type == "polynomial" else 1
    return Kernel(settings.kernel_type, gamma, power, settings.offset)


def _gram(
    table: Table, matrix: Matrix, kernel: Kernel, standardise: bool, context: Context
) -> _Gram:
    """Words need no fitting, so a fold of them can use the matrix of the whole table."""
    rows = np.arange(len(table))
    is_words = len(table.blocks) == 1 and not table.schema.regular
    if (
        is_words
        and isinstance(table, SetAside)
        and len(table.source) <= min(MOST_MATRIX_ROWS, 3 * len(table))
    ):
        rows, table = table.rows, table.source
        matrix = table.blocks[0].matrix

    def measure() -> Callable[[Kernel], Array]:
        what = f"This kernel needs the distances among all {len(table):,} rows"
        require_memory(28 * len(table) ** 2, what, "Use a sample, or Linear SVM.")
        return kernel_matrices(matrix, kernel.is_radial)

    matrices = context.memo(("kernels", kernel.is_radial, standardise), measure, owner=table)
    return _Gram(weakref.ref(table), matrices(kernel), rows)


def _solved(gram: _Gram, training: Training, costs: Array, context: Context) -> Solution:
    members = [np.flatnonzero(training.target == code) for code in range(training.classes)]
    pairs = list(combinations(members, 2))
    coefficients, intercepts = np.zeros((len(costs), len(pairs))), np.empty(len(pairs))
    for place, (rows, own, intercept) in enumerate(context.map(_solve_pair, pairs, (gram, costs))):
        coefficients[rows, place], intercepts[place] = own, intercept
    return coefficients, intercepts


def _solve_pair(pair: tuple[Array, Array], job: tuple[_Gram, Array]) -> tuple[Array, Array, float]:
    gram, costs = job
    rows, signs = np.concatenate(pair), np.repeat([1.0, -1.0], list(map(len, pair)))
    return rows, *solve(gram.values, gram.rows[rows], signs, costs[rows])


def _by_libsvm(
    settings: KernelSVM, kernel: Kernel, matrix: Matrix, gram: _Gram | None, training: Training
) -> Solution:
    from sklearn.svm import SVC, SVR

    options: dict[str, Any] = {"C": settings.C, "kernel": "precomputed", "cache_size": 500}
    if gram:
        matrix = gram.values[np.ix_(gram.rows, gram.rows)]
    else:
        options |= {"kernel": _LIBSVM_NAMES[kernel.shape], "gamma": kernel.gamma}
        options |= {"degree": int(kernel.power), "coef0": kernel.offset}
    machine = (
        SVC(random_state=0, **options)
        if training.classes
        else SVR(epsilon=settings.epsilon, **options)
    )
    try:
        machine.fit(matrix, training.target, sample_weight=training.weights)
    except ValueError:
        raise PortwireError(
            "The kernel's values grew too large. Lower the degree or gamma."
        ) from None
    found = csr_array(machine.dual_coef_).toarray()
    pairs = list(combinations(range(training.classes), 2))
    coefficients = np.zeros((len(training.target), max(len(pairs), 1)))
    if len(pairs) < 2:  # for two classes, scikit-learn's sign speaks for the second
        sign = -1 if pairs else 1
        coefficients[machine.support_, 0] = sign * found[0]
        return coefficients, sign * machine.intercept_
    classes = training.target[machine.support_]
    for place, (first, second) in enumerate(pairs):
        for code, line in ((first, second - 1), (second, first)):
            coefficients[machine.support_[classes == code], place] = found[line, classes == code]
    return coefficients, machine.intercept_


def scores(table: Table, fitted: Mapping[str, Any], context: Context) -> Array:
    margins: Array = _margins(table, fitted, context) + fitted["intercepts"]
    classes = len(fitted["seen"])
    if not classes:
        return margins[:, 0]
    if classes == 2:
        return np.hstack([margins, -margins])
    firsts, seconds = _sides(classes)
    votes, leads = (margins > 0) @ firsts + (margins <= 0) @ seconds, margins @ (firsts - seconds)
    return np.asarray(votes + leads / (3 * (np.abs(leads) + 1)))  # the leads only break ties


def contributions(
    table: Table, fitted: Mapping[str, Any], chosen: Array, context: Context
) -> Matrix:
    coefficients = fitted["coefficients"]
    if classes := len(fitted["seen"]):
        coefficients = coefficients @ np.subtract(*_sides(classes))
    leads = partial(_kernel_sums, fitted=fitted, coefficients=coefficients, context=context)
    return by_leaving_out(encoded(table, fitted["encoding"]), chosen, leads)


def _sides(classes: int) -> tuple[Array, Array]:
    """As pairs by classes, marks for each pair's first class, and for its second."""
    firsts, seconds = np.triu_indices(classes, 1)
    return np.eye(classes)[firsts], np.eye(classes)[seconds]


def _margins(table: Table, fitted: Mapping[str, Any], context: Context) -> Array:
    coefficients = fitted["coefficients"]
    gram: _Gram | None = context.memo("gram", lambda: None, owner=coefficients)
    if gram and isinstance(table, SetAside) and table.source is gram.table():
        return margins_at(gram.values, table.rows, gram.rows, coefficients)
    return _kernel_sums(encoded(table, fitted["encoding"]), fitted, coefficients, context)


def _kernel_sums(
    matrix: Matrix, fitted: Mapping[str, Any], coefficients: Array, context: Context
) -> Array:
    height = SCORED_CELLS // max(len(coefficients), 1)
    blocks = [matrix[rows] for rows in slices(matrix.shape[0], height)]
    job = Kernel(*fitted["kernel"]), fitted["support vectors"], coefficients
    return np.vstack(list(context.map(_block_margins, blocks, job)))


def _block_margins(rows: Matrix, job: tuple[Kernel, Matrix, Array]) -> Array:
    kernel, support, coefficients = job
    return np.asarray(kernel.between(rows, support) @ coefficients)

"""Weights that put known matches ahead of the other near rows.

Each query's candidates are its nearest rows by each source, and its known partners. The weights,
none below 0, make it likeliest that a draw by the softmax of the weighted sums is a right one.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from portwire.operators.matrices import largest_first
from portwire.operators.similarity.combined import counted
from portwire.operators.similarity.scorer import Scorer
from portwire.operators.similarity.truth import Truth
from portwire.ports.errors import PortwireError
from portwire.ports.pairs import Pairs, rounded
from portwire.ports.runner import Runner
from portwire.ports.table import Array

CANDIDATES = 50
MOST_QUERIES = 2000
QUERIES_AT_ONCE = 50
LEAST_WEIGHT = 1e-6
"""So that a source still counts for a row in which all better ones are empty."""
PRIOR = 0.05
"""Keeps the weights finite where a source alone ranks every known match first."""


class Examples(NamedTuple):
    """Candidates, by their first row."""

    first: Array
    second: Array
    scores: Array
    """With a column for each source."""
    is_right: Array

    def take(self, rows: Array) -> "Examples":
        return Examples(*(array[rows] for array in self))


class Learned(NamedTuple):
    overall: Array
    by_row: Array
    """A row with matches has the weights that were learned without its fold."""
    history: list[tuple[float, float]]
    """The loss and the length of its gradient, at the start and after each step."""


def learn(
    sources: Sequence[Scorer], sums: Array | None, truth: Truth, folds: int, runner: Runner
) -> Learned:
    """`sums` are what each row's scores are divided by, if they are scaled."""
    queries = np.flatnonzero(truth.counts)
    asked = queries[np.linspace(0, len(queries) - 1, min(len(queries), MOST_QUERIES)).astype(int)]
    chunks = np.split(asked, range(QUERIES_AT_ONCE, len(asked), QUERIES_AT_ONCE))
    found = runner.map(_examples, chunks, (sources, sums, truth))
    examples = Examples(*map(np.concatenate, zip(*found, strict=True)))
    if not examples.is_right.any():
        raise PortwireError(
            "No row has a right partner outside its own group, so there is nothing to learn from. "
            "Check the known pairs or the categories."
        )
    overall, history = _fitted(examples)
    by_row = np.tile(overall, (len(truth.counts), 1))
    if folds > 1:
        fold_of = np.full(len(by_row), -1)
        fold_of[queries] = np.unique(truth.families()[queries], return_inverse=True)[1] % folds
        for fold in range(fold_of.max() + 1):
            seen = fold_of[examples.first] != fold
            if truth.is_one_table:
                seen &= fold_of[examples.second] != fold
            by_row[fold_of == fold] = _fitted(examples.take(seen))[0]
    return Learned(overall, by_row, history)


def _examples(queries: Array, job: tuple[Sequence[Scorer], Array | None, Truth]) -> Examples:
    sources, sums, truth = job
    known = truth.listed()
    parts = [known.take(np.isin(known.first, queries))]
    for row in queries.tolist():
        may_answer = truth.is_known & (truth.groups[1] != truth.groups[0][row])
        for source in sources:
            scores = rounded(source.scores(range(row, row + 1), range(source.size))[0])
            alike = np.flatnonzero(may_answer & (scores > 0))
            best = alike[largest_first(scores[alike], CANDIDATES)].astype(np.int32)
            parts.append(Pairs(np.full(len(best), row, np.int32), best, scores[best]))
    pairs = Pairs.joined(parts)
    pairs = pairs.take(np.unique(pairs.keys(), return_index=True)[1])
    scores = np.column_stack(
        [counted(source.at(pairs.first, pairs.second), sums is not None) for source in sources]
    )
    if sums is not None:
        scores /= np.where(sums > 0, sums, np.inf)[pairs.first]
    return Examples(pairs.first, pairs.second, scores, truth.is_right(pairs))


def _fitted(examples: Examples) -> tuple[Array, list[tuple[float, float]]]:
    """Weights that sum to 1; equal ones if the examples tell nothing."""
    examples = examples.take(np.isin(examples.first, examples.first[examples.is_right]))
    count = examples.scores.shape[1]
    equal = np.full(count, 1 / count)
    if not len(examples.first):
        return equal, []
    _, starts, query = np.unique(examples.first, return_index=True, return_inverse=True)
    spread = examples.scores.std(axis=0)
    spread[spread < 1e-12] = np.inf
    scores = np.ascontiguousarray((examples.scores / spread).T)

    def softmax(sums: Array) -> tuple[Array, Array]:
        """Each candidate's share in its query, and the logarithm of each query's total."""
        peaks = np.maximum.reduceat(sums, starts)
        powers = np.exp(sums - peaks[query])
        totals = np.add.reduceat(powers, starts)
        return powers / totals[query], peaks + np.log(totals)

    def loss(weights: Array) -> tuple[float, Array]:
        sums = (weights[:, None] * scores).sum(axis=0)
        among_all, of_all = softmax(sums)
        among_right, of_right = softmax(np.where(examples.is_right, sums, -np.inf))
        value = (of_all - of_right).sum() + PRIOR * (weights * weights).sum()
        gradient = (scores * (among_all - among_right)).sum(axis=1) + 2 * PRIOR * weights
        return float(value) / len(starts), gradient / len(starts)

    path = [np.zeros(count)]

    def note(xk: Array) -> None:
        path.append(xk.copy())

    best = minimize(
        loss, path[0], jac=True, method="L-BFGS-B", bounds=[(0.0, np.inf)] * count, callback=note
    )
    history = [
        (value, float(np.linalg.norm(gradient[(at > 0) | (gradient < 0)])))
        for at, (value, gradient) in zip(path, map(loss, path), strict=True)
    ]
    weights = best.x / spread
    if not weights.any():
        return equal, history
    weights = np.maximum(weights / weights.sum(), LEAST_WEIGHT)
    return weights / weights.sum(), history

"""Naive Bayes as RapidMiner defines it. All that is fitted is laid out as features by classes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array, hstack

from portwire.operators.chunks import slices
from portwire.operators.learning.deciding import leads, weighed
from portwire.operators.learning.features import (
    SLAB_CELLS,
    Encoding,
    aligned,
    codes_of,
    numbers_of,
    numeric_columns,
    require_encoded_columns,
)
from portwire.operators.learning.training import Training
from portwire.operators.matrices import Matrix, one_hot, with_values
from portwire.ports.schema import ColumnType
from portwire.ports.table import Array, Table

if TYPE_CHECKING:
    from portwire.operators.learning.naive_bayes import NaiveBayes

MEASURE = "deviations above the mean"
LEAST_DEVIATION = 0.001
LARGEST = 1e140
"""Beyond it, squares would overflow."""
Bells = tuple[Array, Array]
"""Means and deviations."""


def fit(settings: NaiveBayes, training: Training) -> dict[str, Any]:
    table, totals = training.table, training.totals()
    nominal = (column.name for column in table.schema.regular if column.type is ColumnType.NOMINAL)
    encoding: Encoding = {
        "numeric": numeric_columns(table),
        "nominal": {name: table.array(name).categories for name in nominal},
        "words": {block.name: block.columns for block in table.blocks},
    }
    added = 1 / totals.sum() if settings.laplace_correction else np.nextafter(0, 1)
    values = {}
    for name, dictionary in encoding["nominal"].items():
        size = len(dictionary) + 1  # the last is for missing values
        counts = training.sums(one_hot(codes_of(table, name, dictionary) % size, size))
        values[name] = np.log(counts + added) - np.log(totals + added * size)
    return {
        "encoding": encoding,
        "priors": np.log(totals / totals.sum()),
        "numbers": _number_bells(numbers_of(table, encoding["numeric"]), training),
        "values": values,
        "words": {block.name: _word_bells(block.matrix, training) for block in table.blocks},
    }


def _number_bells(numbers: Array, training: Training) -> Bells:
    """A class with no value in a column gets the bell of all rows."""
    weights = training.all_weights()
    members = (np.flatnonzero(training.target == code) for code in range(training.classes))
    counts, means, squares = moments = np.empty((3, numbers.shape[1], training.classes))
    for code, rows in enumerate(members):
        own = weights[rows]
        for some in slices(numbers.shape[1], SLAB_CELLS // max(len(rows), 1)):
            moments[:, some, code] = _moments(numbers.T[some].take(rows, axis=1), own)
    count = counts.sum(axis=1, keepdims=True)
    mean = (counts * means).sum(axis=1, keepdims=True) / np.where(count, count, 1)
    square = (squares + counts * (means - mean) ** 2).sum(axis=1, keepdims=True)
    deviations = np.where(counts, _deviations(squares, counts), _deviations(square, count))
    return np.where(counts, means, mean), deviations


def _moments(columns: Array, weights: Array) -> Array:
    """Of each column's known values: weight, mean, and squares around it. It works in place."""
    gaps, counts = np.isnan(columns), np.full(len(columns), weights.sum())
    if has_gaps := gaps.any():
        columns[gaps], counts = 0, np.einsum("cr,r->c", ~gaps, weights)
    columns.clip(-LARGEST, LARGEST, out=columns)
    means = np.einsum("cr,r->c", columns, weights) / np.where(counts, counts, 1)
    columns -= means[:, None]
    if has_gaps:
        columns[gaps] = 0
    return np.array([counts, means, np.einsum("cr,r->c", np.square(columns, out=columns), weights)])


def _word_bells(matrix: csr_array[Any], training: Training) -> Bells:
    totals = training.totals()
    means = training.sums(matrix) / totals
    squares = training.sums(with_values(matrix, matrix.data**2)) - totals * means**2
    return means, _deviations(np.maximum(squares, 0), totals)


def _deviations(squares: Array, counts: Array) -> Array:
    """A sample's. Weights that add up to 1 or less cannot spare that 1."""
    freedom = np.where(counts > 1 + 1e-9, counts - 1, np.where(counts, counts, 1))
    return np.asarray(np.maximum(np.sqrt(squares / freedom), LEAST_DEVIATION))


def scores(table: Table, fitted: Mapping[str, Any]) -> Array:
    """Logarithms of the posteriors, up to a constant."""
    densities = [own.sum(axis=1) for own in _densities(table, fitted)]
    total: Array = np.column_stack(densities) + fitted["priors"]
    for name, dictionary in fitted["encoding"]["nominal"].items():
        total += fitted["values"][name][codes_of(table, name, dictionary)]
    for name, (means, deviations) in fitted["words"].items():
        total -= (0.5 * (means / deviations) ** 2 + np.log(deviations)).sum(axis=0)  # no word
        total += sum(values @ weights for values, weights in _word_terms(table, name, fitted))
    return total


def _densities(table: Table, fitted: Mapping[str, Any]) -> Iterator[Array]:
    """For each class, the logarithms as rows by numeric columns. A missing number gives 0."""
    encoding = fitted["encoding"]
    require_encoded_columns(table, encoding)
    numbers = numbers_of(table, encoding["numeric"]).clip(-LARGEST, LARGEST)
    gaps = np.isnan(numbers)
    for means, deviations in zip(*(part.T for part in fitted["numbers"]), strict=True):
        own = numbers - means
        own *= own
        own *= -0.5 / deviations**2
        own -= np.log(deviations)
        own[gaps] = 0
        yield own


def _word_terms(table: Table, name: str, fitted: Mapping[str, Any]) -> list[tuple[Matrix, Array]]:
    """What a word adds to the logarithm, over its absence: a x + b x². So rows stay sparse."""
    matrix = aligned(table, name, fitted["encoding"]["words"][name]).matrix
    means, deviations = fitted["words"][name]
    squared = with_values(matrix, matrix.data**2)
    return [(matrix, means / deviations**2), (squared, -0.5 / deviations**2)]


def contributions(table: Table, fitted: Mapping[str, Any], chosen: Array) -> Matrix:
    shares = np.eye(len(fitted["priors"]))[chosen] - 1 / len(fitted["priors"])
    numbers = sum(own * shares[:, [code]] for code, own in enumerate(_densities(table, fitted)))
    parts = [csr_array(np.asarray(numbers))]
    for name, dictionary in fitted["encoding"]["nominal"].items():
        marks = one_hot(codes_of(table, name, dictionary), len(dictionary))
        parts.append(weighed(marks, leads(fitted["values"][name]), chosen))
    for name in fitted["words"]:
        first, second = (weighed(x, leads(w), chosen) for x, w in _word_terms(table, name, fitted))
        parts.append(first + second)
    return hstack(parts, format="csr")


def telling(fitted: Mapping[str, Any]) -> Array:
    """How far each class's mean lies above that of the classes, in deviations of all rows."""
    shares = [np.exp(logarithms[:-1]) for logarithms in fitted["values"].values()]
    marks = [(share, np.sqrt(share * (1 - share)) + LEAST_DEVIATION) for share in shares]
    means, deviations = map(
        np.vstack, zip(fitted["numbers"], *marks, *fitted["words"].values(), strict=True)
    )
    spreads = np.sqrt((deviations**2 + leads(means) ** 2).mean(axis=1, keepdims=True))
    return np.asarray(leads(means) / spreads)

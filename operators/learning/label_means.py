"""For trees, a nominal column with many values becomes the label's mean for each value.

A question about one value parts only its few rows from the rest, so trees would get as deep as the
values are many. A question about the mean parts all high values from all low ones.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack

from portwire.operators.learning.features import (
    MEANS,
    MOST_DENSE_VALUES,
    Encoding,
    codes_of,
    encoded,
    features_of,
    learning_encoding,
    values_in,
)
from portwire.operators.learning.training import Training
from portwire.operators.matrices import Matrix, is_sparse, largest_first, one_hot
from portwire.ports.schema import Column, ColumnType, require_role
from portwire.ports.table import Array, Table, nominal

MOST_CLASSES = 20
"""Each takes a column."""
FEWEST_MARKED, MOST_MARKED = 32, 500
"""The commonest can also be asked about one by one, as they may matter only with other columns."""
MARKED_ROWS = 5
"""Between those limits, a value needs so many rows for that."""
FOLDS = 5
PRIOR_ROWS = 3
"""So many rows of the overall mean join each value's own, since a rare value says little."""
ENOUGH_ROWS = 30
"""More make a mean no more extreme. Else trees would know a common value by its number of rows,
which is another in training than later.
"""


def training_features(
    training: Training, most_marked: int = MOST_MARKED
) -> tuple[Encoding, Matrix]:
    """A row gets the means of the other folds. Its own label among them would give it away."""
    table = training.table
    crowded = {name: own for name, own in values_in(table).items() if len(own) > MOST_DENSE_VALUES}
    if not crowded or training.classes > MOST_CLASSES:
        return features_of(table, standardise=False)
    targets, measures = _targets(training)
    weights = training.all_weights() / training.all_weights().mean()
    folds = np.random.default_rng(0).permutation(len(table)) % FOLDS
    encoding = {**learning_encoding(table, standardise=False), MEANS: {}}
    columns = []
    for name, values in crowded.items():
        codes = codes_of(table, name, values)
        marks, unseen = one_hot(codes, len(values)), np.empty(targets.shape)
        for fold in range(FOLDS):
            is_in = folds == fold
            unseen[is_in] = _means(marks, targets, weights, ~is_in)[codes[is_in]]
        columns.append(unseen)
        means = _means(marks, targets, weights, True)
        encoding[MEANS][name] = {"values": values, "measures": measures, "means": means}
        rows = marks.T @ weights
        marked = np.clip((rows >= MARKED_ROWS).sum(), FEWEST_MARKED, most_marked)
        encoding["nominal"][name] = values[np.sort(largest_first(rows, marked))]
    return encoding, _beside(encoded(table, encoding), columns)


def features(table: Table, encoding: Encoding) -> Matrix:
    matrix = encoded(table, encoding)
    columns = [
        own["means"][codes_of(table, name, own["values"])]
        for name, own in encoding.get(MEANS, {}).items()
    ]
    return _beside(matrix, columns) if columns else matrix


def means_table(own: Mapping[str, Any]) -> Table:
    """Of one column, the highest mean first."""
    order = np.argsort(-own["means"][:-1, 0], kind="stable")
    columns = (Column(measure, ColumnType.REAL) for measure in own["measures"])
    return Table.of(
        {Column("value", ColumnType.NOMINAL): nominal(own["values"][order])}
        | dict(zip(columns, own["means"][order].T, strict=True))
    )


def _targets(training: Training) -> tuple[Array, pd.Index[str]]:
    """Rows by what is averaged, and what those means are called. Of two classes, one will do."""
    label = require_role(training.table.schema, "label").name
    if not training.classes:
        return training.target[:, None], pd.Index([f"mean {label}"], dtype="str")
    codes, rows = (own[training.classes == 2 :] for own in np.unique(training.target, True))
    names = [f"share of {name}" for name in training.table.array(label).take(rows)]
    return (training.target[:, None] == codes).astype(float), pd.Index(names, dtype="str")


def _means(marks: Matrix, targets: Array, weights: Array, counted: Array | bool) -> Array:
    """For each value, from the counted rows. The last is for missing and unknown values."""
    overall, weights = np.average(targets, 0, weights), weights * counted
    sums = marks.T @ ((targets - overall) * weights[:, None])
    rows = marks.T @ weights
    priors = PRIOR_ROWS * np.maximum(rows / ENOUGH_ROWS, 1)
    return np.vstack([overall + sums / (rows + priors)[:, None], overall])


def _beside(matrix: Matrix, columns: list[Array]) -> Matrix:
    if is_sparse(matrix):
        return hstack([matrix, *map(csr_array, columns)], format="csr")
    return np.hstack([matrix, *columns])

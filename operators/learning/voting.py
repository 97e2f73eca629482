"""The votes of each row's nearest training rows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array

from portwire.operators.contract import Context
from portwire.operators.learning import euclidean_search
from portwire.operators.learning.deciding import leads, weighed
from portwire.operators.learning.features import (
    aligned,
    encoded,
    filled,
    learning_encoding,
    numbers_of,
)
from portwire.operators.learning.training import Training
from portwire.operators.matrices import Matrix, one_hot, rows_of, with_values
from portwire.operators.replaying import require_columns
from portwire.operators.similarity.nearest import nearest_pairs, nearest_rows
from portwire.operators.tables.conversion import convert
from portwire.ports.errors import PortwireError
from portwire.ports.model import Fitted
from portwire.ports.pairs import Pairs
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Table

if TYPE_CHECKING:
    from portwire.operators.learning.k_nn import NearestNeighbours


LARGEST = 1e100
"""Stands for an infinite score."""


def fit(settings: NearestNeighbours, training: Training) -> dict[str, Any]:
    weights = training.all_weights()
    usual = training.totals() if training.classes else np.array([weights @ training.target])
    schema, rows = settings.compared(training.table.schema), np.arange(len(weights))
    table = training.table.with_schema(schema)
    encoding = learning_encoding(table, standardise=True)
    if settings.is_scaled and not schema.columns:
        # An empty text would be nearer to a text than most other texts are.
        has_words = sum(np.diff(block.matrix.indptr) for block in table.blocks) > 0
        if 0 < np.count_nonzero(has_words) < len(rows):
            rows = rows[has_words]
            table = table.take(rows)
    return {
        "encoding": encoding,
        "rows": table,
        "answers": training.target[rows],
        "weights": weights[rows],
        "usual": usual / weights.sum(),
    }


def scores(settings: NearestNeighbours, table: Table, fitted: Fitted, context: Context) -> Array:
    """A row without any neighbour gets the shares of the classes, or the mean."""
    votes, answers = _votes(settings, table, fitted, context), fitted["answers"]
    classes = len(fitted["seen"])
    found = (votes @ one_hot(answers, classes)).toarray() if classes else votes @ answers
    found[np.diff(votes.indptr) == 0] = fitted["usual"]
    return np.asarray(found)


def contributions(
    settings: NearestNeighbours, table: Table, fitted: Fitted, chosen: Array, context: Context
) -> Matrix:
    """What a row shares with the neighbours of its class, as far as that marks the class."""
    votes, encoding = _votes(settings, table, fitted, context), fitted["encoding"]
    own, known = csr_array(encoded(table, encoding)), encoded(fitted["rows"], encoding)
    if not (classes := len(fitted["seen"])):
        common = csr_array(own * csr_array(votes @ known))
        return with_values(common, common.data.clip(0))
    training = Training(fitted["rows"], fitted["answers"], fitted["weights"], classes)
    marks = leads(training.sums(known) / np.maximum(training.totals(), 1 / LARGEST))
    votes = with_values(
        votes, votes.data * (training.target[votes.indices] == chosen[rows_of(votes)])
    )
    return weighed(own, marks, chosen) * abs(csr_array(votes @ known))


def _votes(
    settings: NearestNeighbours, table: Table, fitted: Fitted, context: Context
) -> csr_array[Any]:
    """Rows by training rows. Each row's votes add up to 1."""
    _require_sound(fitted)
    rows, neighbours, found = _nearest(settings, table, fitted, context)
    votes = np.ones(len(rows))
    if settings.weighted_vote:
        if settings.measure == "CosineSimilarity":
            votes = 1 - _shares(np.arccos(found.clip(-1, 1)), rows)
        elif settings.is_similarity:  # as a negative distance, the nearest would count least
            votes = _shares(found.clip(0, LARGEST), rows)
        else:
            votes = 1 - _shares(found.clip(0, LARGEST), rows)
        votes[np.bincount(rows, votes)[rows] == 0] = 1
    votes = _shares(votes * fitted["weights"][neighbours], rows)
    starts = np.searchsorted(rows, np.arange(len(table) + 1))
    return csr_array((votes, neighbours, starts), (len(table), len(fitted["rows"])))


def _require_sound(fitted: Fitted) -> None:
    """SciPy trusts the positions, and a model may come from a file."""
    answers, classes = fitted["answers"], len(fitted["seen"])
    is_beyond = classes and not ((answers >= 0) & (answers < classes)).all()
    if is_beyond or not len(answers) == len(fitted["weights"]) == len(fitted["rows"]):
        raise PortwireError("The model's rows are damaged. Train it again.")


def _nearest(settings: NearestNeighbours, table: Table, fitted: Fitted, context: Context) -> Pairs:
    known, encoding = fitted["rows"], fitted["encoding"]
    if (
        settings.is_scaled
        and settings.measure.endswith("EuclideanDistance")
        and len(encoding["numeric"]) == len(known.schema.columns)
        and not (known.blocks or encoding["sparse"])
        and np.abs(numbers := encoded(table, encoding)).max() < euclidean_search.LARGEST
    ):
        scorer = euclidean_search.EuclideanScorer(numbers, encoded(known, encoding))
        return nearest_pairs(scorer, None, False, settings.k, context).pairs
    references = context.memo(
        ("references", settings.is_scaled),
        lambda: comparable(settings, known, fitted),
        owner=fitted["answers"],
    )
    requests = comparable(settings, table, fitted)
    return nearest_rows(settings, requests, references, settings.k, context)


def _shares(values: Array, rows: Array) -> Array:
    sums = np.bincount(rows, values)[rows]
    return np.asarray(values / np.where(sums, sums, 1))


def comparable(settings: NearestNeighbours, table: Table, fitted: Fitted) -> Table:
    """With the training's columns and words alone, in its types and on its scales."""
    encoding, columns = fitted["encoding"], fitted["rows"].schema.columns
    require_columns(table.schema, [column.name for column in columns])
    numeric = encoding["numeric"] if settings.is_scaled else ()
    scaled = {column.name for column in numeric}
    cells: dict[Column, Any] = {
        column: convert(table.frame[column.name], column)
        for column in map(_widened, columns)
        if column.name not in scaled
    }
    if numeric:
        numbers = filled(numbers_of(table, numeric), encoding)
        cells |= {Column(c.name, ColumnType.REAL): numbers[:, at] for at, c in enumerate(numeric)}
    blocks = [aligned(table, name, words) for name, words in encoding["words"].items()]
    return Table.of(cells, len(table), blocks)


def _widened(column: Column) -> Column:
    """New rows may have fractions where the training had whole numbers."""
    return Column(column.name, ColumnType.REAL) if column.type.is_number else column

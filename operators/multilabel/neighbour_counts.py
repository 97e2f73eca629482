"""ML-kNN: from the number of neighbours that have a tag to its probability, by Bayes' rule."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array

from portwire.operators.chunks import slices
from portwire.operators.contract import Context
from portwire.operators.learning import training as classes
from portwire.operators.learning import voting
from portwire.operators.learning.features import encoded, feature_names
from portwire.operators.matrices import rows_of, with_values
from portwire.operators.multilabel.choosing import Candidates, Trial, looked_up
from portwire.operators.multilabel.predictions import heaviest_names
from portwire.operators.multilabel.tagger import Fit
from portwire.operators.multilabel.training import TUNING_ROWS, Training
from portwire.operators.similarity.nearest import nearest_rows
from portwire.ports.model import Fitted
from portwire.ports.table import Array, Table

if TYPE_CHECKING:
    from portwire.operators.multilabel.ml_knn import MlKnn


BATCH_CELLS = 1 << 21


def fit(settings: MlKnn, table: Table, training: Training, context: Context) -> Fit:
    # With each row's position as its answer, k-NN's model tells which rows it keeps.
    positions = classes.Training(training.of(table), np.arange(len(training.rows)), None, 0)
    known = voting.fit(settings.search, positions)
    kept = known["answers"]
    fitted = {name: known[name] for name in ("encoding", "rows")} | {"marks": training.marks[kept]}
    near = _neighbours(settings, None, fitted, context)
    counts = csr_array(near @ fitted["marks"])
    fitted["probabilities"] = _probabilities(settings, counts, fitted["marks"])
    tried, truths = [], []
    for fold in training.folds(TUNING_ROWS * settings.is_tuned):
        is_held_out = np.isin(kept, training.shuffled[fold])
        others = _probabilities(settings, counts[~is_held_out], fitted["marks"][~is_held_out])
        tried += _candidates(counts[is_held_out], others, training.candidates)
        truths.append(np.flatnonzero(is_held_out))
    if not tried:
        return Fit(fitted, None)
    return Fit(fitted, Trial(Candidates.stacked(tried), fitted["marks"][np.concatenate(truths)]))


def candidates(settings: MlKnn, table: Table, fitted: Fitted, context: Context) -> Candidates:
    counts = csr_array(_neighbours(settings, table, fitted, context) @ fitted["marks"])
    return Candidates.stacked(_candidates(counts, fitted["probabilities"], fitted["candidates"]))


def reasons(
    settings: MlKnn,
    table: Table,
    fitted: Fitted,
    pairs: tuple[Array, Array],
    most: int,
    context: Context,
) -> list[str]:
    """What a row has in common with the neighbours that have the tag."""
    (rows, tags), encoding = pairs, fitted["encoding"]
    near = _neighbours(settings, table, fitted, context)[rows]
    agreeing = with_values(near, looked_up(fitted["marks"], near.indices, tags[rows_of(near)]))
    theirs = csr_array(agreeing @ encoded(fitted["rows"], encoding))
    common = csr_array(encoded(table, encoding))[rows] * theirs
    return heaviest_names(common, feature_names(encoding), most)


def _neighbours(
    settings: MlKnn, table: Table | None, fitted: Fitted, context: Context
) -> csr_array[Any]:
    """Rows by training rows. Without a table, each training row's nearest others."""
    search = settings.search
    known = voting.comparable(search, fitted["rows"], fitted)
    asked = known if table is None else voting.comparable(search, table, fitted)
    pairs = nearest_rows(search, asked, None if table is None else known, settings.k, context)
    cells = np.ones(len(pairs.first)), (pairs.first, pairs.second)
    return csr_array(cells, (len(asked), len(known)))


def _probabilities(settings: MlKnn, counts: csr_array[Any], marks: csr_array[Any]) -> Array:
    """Tags by the number of neighbours that have them."""
    rows, smoothing, having = marks.shape[0], settings.smoothing, marks.sum(axis=0)

    def histograms(found: csr_array[Any], totals: Array | int) -> Array:
        cells = np.zeros((marks.shape[1], settings.k + 1))
        np.add.at(cells, (found.indices, found.data.astype(int)), 1)
        cells[:, 0] = totals - cells[:, 1:].sum(axis=1)
        return cells

    def joint(cells: Array) -> Array:
        totals = cells.sum(axis=1, keepdims=True)
        prior = (smoothing + totals) / (2 * smoothing + rows)
        return np.asarray(prior * (smoothing + cells) / (smoothing * (settings.k + 1) + totals))

    with_tag = histograms(csr_array(counts * marks), having)
    yes, no = joint(with_tag), joint(histograms(counts, rows) - with_tag)
    return np.asarray(yes / (yes + no))


def _candidates(counts: csr_array[Any], probabilities: Array, most: int) -> list[Candidates]:
    tags = np.arange(len(probabilities))
    batches = (counts[rows].toarray() for rows in slices(counts.shape[0], BATCH_CELLS // len(tags)))
    return [Candidates.best(tags, probabilities[tags, own.astype(int)], most) for own in batches]

"""One pass over labelled rows, batch by batch, that gathers all that the criteria need."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from portwire.operators.tables.conversion import convert
from portwire.ports.any_table import AnyTable
from portwire.ports.errors import PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.performance import Confusion
from portwire.ports.runner import Runner
from portwire.ports.schema import CONFIDENCE, Column, ColumnType, Schema, require_role
from portwire.ports.table import Array, Table

LOSSES: dict[str, Callable[[Array], Array]] = {
    "absolute": lambda p: 1 - p,
    "strict": lambda p: (1 - p) / p,
    "squared": lambda p: (1 - p) ** 2,
    "entropy": lambda p: -np.log2(p),
    "logistic": lambda p: np.log1p(np.exp(-p)),
}
MOST_DENSE_CELLS = 1 << 22
MOST_CELLS = 50_000_000


@dataclass(frozen=True)
class Tally:
    confusion: Confusion
    averaged_classes: int
    """Means are over the first so many classes: at first, the label's dictionary."""
    rows: int
    skipped: int
    abstained: int
    """Of the skipped rows, those that have a label."""
    mean_losses: dict[str, float]
    least_confidence: float


@dataclass(frozen=True)
class _Names:
    label: str
    prediction: str
    weight: str | None
    confidences: dict[str, str]

    @property
    def all(self) -> set[str]:
        return {self.label, self.prediction, self.weight or "", *self.confidences.values()}


@dataclass(frozen=True)
class _Part:
    labels: pd.Index[str]
    predictions: pd.Index[str]
    cells: Array
    """label * len(predictions) + prediction, each once."""
    counts: Array
    rows: int
    skipped: int
    abstained: int
    losses: Array
    least_confidence: float


def with_classes(table: AnyTable) -> AnyTable:
    """With a nominal label and prediction."""
    for role in ("label", "prediction"):
        old = require_role(table.schema, role)
        if old.type is not ColumnType.NOMINAL:
            column = Column(old.name, ColumnType.NOMINAL, old.role)
            table = table.converted(column, partial(convert, column=column))
    return table


def confidence_columns(schema: Schema) -> dict[str, str]:
    """By class."""
    return {
        column.role.removeprefix(CONFIDENCE): column.name
        for column in schema.columns
        if column.role.startswith(CONFIDENCE) and column.type.is_number
    }


def tally(table: AnyTable, weight: str | None, with_losses: bool, runner: Runner) -> Tally:
    """Of a table from `with_classes`."""
    names = _names(table.schema, weight, confidence_columns(table.schema) if with_losses else {})
    parts, cells = [], 0
    for part in table.map_batches(_part, names, runner, names.all):
        parts.append(part)
        if (cells := cells + len(part.cells)) > MOST_CELLS:
            parts = [_merged(parts)]
            if (cells := len(parts[0].cells)) > MOST_CELLS / 2:
                raise PortwireError(
                    f"Label and prediction have over {cells:,} combinations: they are ids rather "
                    "than classes. Filter the rows first, or give the roles to other columns."
                )
    return _finished(_merged(parts))


def scores(
    table: AnyTable, weight: str | None, classes: Sequence[str], runner: Runner
) -> dict[str, Array]:
    """For each class, the rows' confidences in it, and their weights as positives and negatives."""
    columns = confidence_columns(table.schema)
    names = _names(table.schema, weight, {name: columns[name] for name in classes})
    if not isinstance(table, Table):
        needed = table.count(runner) * (48 * len(classes) + 64)
        require_memory(needed, "Ranking all rows", "Switch off the usual criteria and AUC.")
    parts = list(table.map_batches(_scores, names, runner, names.all))
    return {name: np.hstack([part[name] for part in parts]) for name in classes}


def weights_of(batch: Table, name: str, rows: Array | slice) -> Array:
    weights = batch.numbers(name)[rows]
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise PortwireError(f"The weight '{name}' is missing or negative in a row. Filter it out.")
    return weights


def nothing_to_measure(has_rows: bool, needed: str) -> PortwireError:
    cause = f"No row has {needed}" if has_rows else "Its input has no rows"
    return PortwireError(f"{cause}, so there is nothing to measure. Check the filters before it.")


def _names(schema: Schema, weight: str | None, confidences: dict[str, str]) -> _Names:
    label, prediction = (require_role(schema, role).name for role in ("label", "prediction"))
    return _Names(label, prediction, weight, confidences)


def _scores(batch: Table, names: _Names) -> dict[str, tuple[Array, Array, Array]]:
    labels = batch.array(names.label)
    counts = (labels.codes >= 0) & (batch.array(names.prediction).codes >= 0)
    weights: Array | float = 1.0
    if names.weight:
        weights = weights_of(batch, names.weight, counts)
        counts[counts], weights = weights > 0, weights[weights > 0]
    rows = slice(None) if counts.all() else counts
    found = {}
    for name, column in names.confidences.items():
        code = labels.categories.get_loc(name) if name in labels.categories else -1
        positives = weights * (labels.codes[rows] == code)
        found[name] = batch.numbers(column)[rows], positives, weights - positives
    return found


def _part(batch: Table, names: _Names) -> _Part:
    labels, predictions = (batch.array(name) for name in (names.label, names.prediction))
    assert isinstance(labels, pd.Categorical) and isinstance(predictions, pd.Categorical)
    true, predicted = labels.codes, predictions.codes
    known: Array | slice = slice(None)
    if min(true.min(initial=0), predicted.min(initial=0)) < 0:
        known = (true >= 0) & (predicted >= 0)
    true, predicted = true[known], predicted[known]
    weights = weights_of(batch, names.weight, known) if names.weight else None
    cells = true.astype(np.int64)
    cells *= len(predictions.categories)
    cells += predicted
    losses, least = np.full(len(LOSSES), np.nan), np.nan
    if names.confidences:
        p = np.full(len(true), np.nan)
        for code, name in enumerate(labels.categories.tolist()):
            if name in names.confidences:
                p[true == code] = batch.numbers(names.confidences[name])[known][true == code]
        with np.errstate(divide="ignore", invalid="ignore"):
            scale = 1.0 if weights is None else weights
            losses = np.array([np.sum(loss(p) * scale) for loss in LOSSES.values()])
        least = p.min(initial=np.inf)
    summed = _summed(cells, weights, len(labels.categories) * len(predictions.categories))
    return _Part(
        labels.categories,
        predictions.categories,
        *summed,
        len(true),
        len(batch) - len(true),
        0 if isinstance(known, slice) else int((labels.codes >= 0).sum()) - len(true),
        losses,
        least,
    )


def _summed(cells: Array, weights: Array | None, possible: int) -> tuple[Array, Array]:
    """The distinct cells, with their counts or the sums of their weights."""
    if possible <= min(MOST_DENSE_CELLS, 16 * len(cells)):
        sums = np.bincount(cells, weights)
        filled = np.flatnonzero(sums)
        return filled, sums[filled].astype(float)
    if weights is None:
        filled, counts = np.unique(cells, return_counts=True)
        return filled, counts.astype(float)
    filled, places = np.unique(cells, return_inverse=True)
    sums = np.bincount(places, weights, len(filled))
    return filled[sums > 0], sums[sums > 0]


def _united(dictionaries: list[pd.Index[str]]) -> pd.Index[str]:
    first = dictionaries[0]
    others = [dictionary for dictionary in dictionaries if dictionary is not first]
    return first.append(others).unique() if others else first


def _merged(parts: list[_Part]) -> _Part:
    if len(parts) == 1:
        return parts[0]
    labels = _united([part.labels for part in parts])
    predictions = _united([part.predictions for part in parts])
    cells = []
    for part in parts:
        if part.labels is labels and part.predictions is predictions:
            cells.append(part.cells)
        else:
            true, predicted = np.divmod(part.cells, max(len(part.predictions), 1))
            rows = labels.get_indexer(part.labels)[true]
            cells.append(
                rows * len(predictions) + predictions.get_indexer(part.predictions)[predicted]
            )
    counts = np.concatenate([part.counts for part in parts])
    return _Part(
        labels,
        predictions,
        *_summed(np.concatenate(cells), counts, len(labels) * len(predictions)),
        rows=sum(part.rows for part in parts),
        skipped=sum(part.skipped for part in parts),
        abstained=sum(part.abstained for part in parts),
        losses=np.sum([part.losses for part in parts], axis=0),
        least_confidence=np.min([part.least_confidence for part in parts]),
    )


def _finished(whole: _Part) -> Tally:
    total = whole.counts.sum()
    if not total:
        raise nothing_to_measure(whole.skipped > 0, "both a label and a prediction")
    true, predicted = np.divmod(whole.cells, len(whole.predictions))
    classes, predictions = whole.labels.tolist(), whole.predictions.tolist()
    if predictions != classes:
        used, predicted = np.unique(predicted, return_inverse=True)
        united = whole.labels.append(whole.predictions[used]).unique()
        classes, predicted = united.tolist(), united.get_indexer(whole.predictions[used])[predicted]
    return Tally(
        Confusion(tuple(classes), true, predicted, whole.counts),
        len(whole.labels),
        whole.rows,
        whole.skipped,
        whole.abstained,
        dict(zip(LOSSES, whole.losses / total, strict=True)),
        whole.least_confidence,
    )

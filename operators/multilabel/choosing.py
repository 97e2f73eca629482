"""From each row's best tags to those that it gets, and tuning the thresholds for that."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from portwire.operators.contract import Notes
from portwire.ports.table import Array

if TYPE_CHECKING:
    from portwire.operators.multilabel.tagger import Tagger

FEWEST_CASES = 10
"""A threshold is tuned only on at least so many true tags."""
UNTUNED = 0.5


class Candidates(NamedTuple):
    """Both are rows by places, the best first."""

    tags: Array
    confidences: Array

    @classmethod
    def best(cls, tags: Array, confidences: Array, count: int) -> Candidates:
        """A tie goes to the earlier place."""
        order = np.argsort(-confidences, axis=1, kind="stable")[:, :count]
        tags = np.broadcast_to(tags, confidences.shape)
        return cls(np.take_along_axis(tags, order, 1), np.take_along_axis(confidences, order, 1))

    @classmethod
    def stacked(cls, parts: Iterable[Candidates]) -> Candidates:
        return cls(*map(np.vstack, zip(*parts, strict=True)))


class Trial(NamedTuple):
    """The candidates and the true tags of held-out rows."""

    candidates: Candidates
    marks: csr_array[Any]


def looked_up(matrix: csr_array[Any], rows: Array, columns: Array) -> Array:
    """The values at these positions, which broadcast against each other."""
    rows, columns = np.broadcast_arrays(rows, columns)
    if not rows.size:
        return np.zeros(rows.shape)
    return np.asarray(matrix[rows.ravel(), columns.ravel()]).reshape(rows.shape)


def in_own_row(matrix: csr_array[Any], tags: Array) -> Array:
    """For each candidate, the value in its row and its tag's column."""
    return looked_up(matrix, np.arange(len(tags))[:, None], tags)


def chosen(settings: Tagger, candidates: Candidates, thresholds: Array) -> Array:
    """Which candidates become tags."""
    passes = candidates.confidences > thresholds[candidates.tags]
    lacking = settings.at_least - passes.sum(axis=1, keepdims=True)
    passes |= np.cumsum(~passes, axis=1) <= lacking
    if settings.at_most:
        passes &= np.cumsum(passes, axis=1) <= settings.at_most
    return np.asarray(passes)


def thresholds_of(settings: Tagger, trial: Trial | None, tags: int, notes: Notes) -> Array:
    if not settings.is_tuned:
        return np.full(tags, settings.fixed_threshold)
    if trial is None or trial.marks.nnz < FEWEST_CASES:
        notes.warn(
            f"Too few tagged rows to tune the threshold, so it is {UNTUNED}. Add rows, or fix it.",
            "threshold",
        )
        return np.full(tags, UNTUNED)
    places, confidences = (part[:, : settings.at_most or None] for part in trial.candidates)
    right = in_own_row(trial.marks, places)
    sure, unsure = np.s_[:, : settings.at_least], np.s_[:, settings.at_least :]
    common = _best_cut(
        confidences[unsure].ravel(),
        right[unsure].ravel(),
        right[sure].sum(),
        trial.marks.nnz + right[sure].size,
    )
    thresholds = np.full(tags, common)
    if settings.threshold == "tuned for each tag":
        cases, order = np.bincount(trial.marks.indices), np.argsort(places, axis=None)
        starts = places.ravel()[order].searchsorted(np.arange(tags + 1))
        for tag in np.flatnonzero(cases >= FEWEST_CASES):
            own = order[starts[tag] : starts[tag + 1]]
            if right.flat[own].any():
                thresholds[tag] = _best_cut(confidences.flat[own], right.flat[own], 0, cases[tag])
    return thresholds


def _best_cut(confidences: Array, right: Array, settled_right: float, settled: float) -> float:
    """F1 is twice the right tags over the true and the given ones. Some of each are settled."""
    order = np.argsort(-confidences, kind="stable")
    levels = np.concatenate([[1.0], confidences[order], [0.0]])
    rights = settled_right + np.append(0, np.cumsum(right[order]))
    f1 = 2 * rights / (settled + np.arange(len(rights)))
    f1[1:][levels[1:-1] == levels[2:]] = -1  # no threshold parts equal confidences
    given = int(f1.argmax())
    return float(levels[given] + levels[given + 1]) / 2

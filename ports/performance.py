"""How well predictions match labels."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from portwire.ports.chart import Chart
from portwire.ports.table import Array, Table, nominal
from portwire.ports.table_forms import AVERAGED_SCHEMA

SHARES = frozenset(
    {"accuracy", "classification_error", "weighted_mean_recall", "weighted_mean_precision"}
    | {"relative_error", "relative_error_lenient", "relative_error_strict"}
    | {"precision", "recall", "f_measure", "sensitivity", "specificity", "fallout"}
    | {"positive_predictive_value", "negative_predictive_value", "purity"}
    | {"micro_f1", "macro_f1", "example_f1", "micro_precision", "micro_recall", "subset_accuracy"}
)
LOSSES = frozenset(
    {"cross-entropy", "fallout", "false_positive", "false_negative"}
    | {"davies_bouldin", "within_centroid_distance"}
)


@dataclass(frozen=True, eq=False)
class Confusion:
    """The confusion matrix as its filled cells, since ids as labels give thousands of classes."""

    classes: tuple[str, ...]
    true: Array
    predicted: Array
    counts: Array

    @staticmethod
    def pooled(parts: Sequence[Confusion]) -> Confusion:
        classes = tuple(dict.fromkeys(name for part in parts for name in part.classes))
        places = {name: place for place, name in enumerate(classes)}
        cells = []
        for part in parts:
            own = np.array([places[name] for name in part.classes])
            cells.append(own[part.true] * len(classes) + own[part.predicted])
        filled, which = np.unique(np.concatenate(cells), return_inverse=True)
        counts = np.bincount(which, np.concatenate([part.counts for part in parts]))
        return Confusion(classes, filled // len(classes), filled % len(classes), counts)

    def totals(self, side: Array) -> Array:
        """The counts summed by class; `side` is `true` or `predicted`."""
        return np.bincount(side, self.counts, len(self.classes))

    @property
    def correct(self) -> Array:
        return np.bincount(
            self.true, self.counts * (self.true == self.predicted), len(self.classes)
        )

    def share_correct(self, side: Array) -> Array:
        """Each class's recall (by `true`) or precision (by `predicted`); missing if unseen."""
        with np.errstate(invalid="ignore"):
            shares: Array = self.correct / self.totals(side)
        return shares

    def matrix(self, classes: Array) -> Array:
        """Among some classes: a row for each predicted one, a column for each true one."""
        position = np.full(len(self.classes), len(classes))
        position[classes] = np.arange(len(classes))
        cells = np.zeros((len(classes) + 1, len(classes) + 1))
        cells[position[self.predicted], position[self.true]] = self.counts
        return cells[:-1, :-1]

    def commonest(self, limit: int) -> Array:
        """The classes with the most rows, in dictionary order."""
        rows = self.totals(self.true) + self.totals(self.predicted)
        return np.sort(np.argsort(-rows, kind="stable")[:limit])


@dataclass(frozen=True, eq=False)
class Performance:
    criteria: Mapping[str, float | None]
    """Fractions under RapidMiner's keys, the main criterion first. None means unknown."""
    confusion: Confusion | None
    rows: int
    rounds: Mapping[str, Array] = field(default_factory=dict)
    """If the criteria are means: their values in each round."""
    findings: Mapping[str, Table | Chart] = field(default_factory=dict)
    """By title, such as a row for each cluster."""
    scored: tuple[Array, Array, Array] | None = None
    """For curves: whether each row is positive, its confidence in that, and its weight."""

    @property
    def nbytes(self) -> int:
        parts = (*self.findings.values(), *(self.scored or ()))
        return sum(p.nbytes for p in parts) + 24 * len(
            self.confusion.counts if self.confusion else ()
        )

    @property
    def deviations(self) -> dict[str, float | None]:
        known = {key: values[~np.isnan(values)] for key, values in self.rounds.items()}
        return {key: float(v.std(ddof=1)) if len(v) > 1 else None for key, v in known.items()}

    def text(self, key: str) -> str:
        text, deviation = criterion_text(key, self.criteria[key]), self.deviations.get(key)
        return text if deviation is None else f"{text} ± {criterion_text(key, deviation)}"

    def as_table(self) -> Table:
        cells = [nominal(list(self.criteria)), np.array(list(self.criteria.values()), float)]
        if self.rounds:
            cells.append(np.array(list(map(self.deviations.get, self.criteria)), float))
        return Table.of(dict(zip(AVERAGED_SCHEMA.columns, cells, strict=False)))


def averaged(parts: Sequence[Performance]) -> Performance:
    """The mean of each criterion over the rounds in which it is known. Counts are pooled."""
    if len(parts) == 1:
        return parts[0]
    rounds = {
        key: np.array([part.criteria.get(key) for part in parts], float)
        for key in dict.fromkeys(key for part in parts for key in part.criteria)
    }
    known = {key: values[~np.isnan(values)] for key, values in rounds.items()}
    confusions = [part.confusion for part in parts if part.confusion]
    scored = [part.scored for part in parts if part.scored]
    is_positive, confidences, weights = zip(*scored, strict=True) if scored else ((), (), ())
    return Performance(
        {key: float(values.mean()) if len(values) else None for key, values in known.items()},
        Confusion.pooled(confusions) if confusions else None,
        sum(part.rows for part in parts),
        rounds,
        scored=(np.concatenate(is_positive), np.concatenate(confidences), np.concatenate(weights))
        if scored
        else None,
    )


def is_loss(key: str) -> bool:
    """Whether less is better."""
    return key in LOSSES or not {"error", "loss"}.isdisjoint(re.split(r"[\W_]", key.lower()))


def criterion_text(key: str, value: float | None) -> str:
    if value is None:
        return "unknown"
    if key in SHARES or key.startswith(("precision_at_", "recall_at_")):
        return f"{value:.2%}"
    return f"{value:#.3g}" if 1e-12 < abs(value) < 0.01 else f"{value:z.3f}"

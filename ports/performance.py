"""How well predictions match labels."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from portwire.ports import curves
from portwire.ports.chart import Chart
from portwire.ports.errors import counted
from portwire.ports.table import Array, Table, nominal
from portwire.ports.table_forms import AVERAGED_SCHEMA

SHARES = frozenset(
    {"accuracy", "classification_error", "weighted_mean_recall", "weighted_mean_precision"}
    | {"relative_error", "relative_error_lenient", "relative_error_strict"}
    | {"precision", "recall", "f_measure", "sensitivity", "specificity", "fallout"}
    | {"positive_predictive_value", "negative_predictive_value", "purity", "hit_rate", "best_f1"}
    | {"micro_f1", "macro_f1", "example_f1", "micro_precision", "micro_recall", "subset_accuracy"}
)
LOSSES = frozenset(
    {"cross-entropy", "fallout", "false_positive", "false_negative"}
    | {"davies_bouldin", "within_centroid_distance"}
)
COUNTS = ("true_positive", "false_positive", "false_negative", "true_negative")
OF_COUNTS: dict[str, Callable[[Array, Array, Array, Array], Array]] = {
    **dict.fromkeys(
        ("precision", "positive_predictive_value"), lambda tp, fp, fn, tn: tp / (tp + fp)
    ),
    **dict.fromkeys(("recall", "sensitivity"), lambda tp, fp, fn, tn: tp / (tp + fn)),
    "f_measure": lambda tp, fp, fn, tn: 2 * tp / (2 * tp + fp + fn),
    "specificity": lambda tp, fp, fn, tn: tn / (tn + fp),
    "fallout": lambda tp, fp, fn, tn: fp / (tn + fp),
    "negative_predictive_value": lambda tp, fp, fn, tn: tn / (tn + fn),
    "lift": lambda tp, fp, fn, tn: tp / (tp + fp) * (tp + fp + fn + tn) / (tp + fn),
    "youden": lambda tp, fp, fn, tn: tp / (tp + fn) + tn / (tn + fp) - 1,
    "psep": lambda tp, fp, fn, tn: tp / (tp + fp) + tn / (tn + fn) - 1,
    "true_positive": lambda tp, fp, fn, tn: tp,
    "false_positive": lambda tp, fp, fn, tn: fp,
    "false_negative": lambda tp, fp, fn, tn: fn,
    "true_negative": lambda tp, fp, fn, tn: tn,
}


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

    def against_rest(self, key: str) -> Array:
        """A criterion of `OF_COUNTS` with each class as the positive one; missing if undefined."""
        hits, true, predicted = self.correct, self.totals(self.true), self.totals(self.predicted)
        neither = (true.sum() - true) - (predicted - hits)
        with np.errstate(invalid="ignore", divide="ignore"):
            return OF_COUNTS[key](hits, predicted - hits, true - hits, neither)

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
    scored: Mapping[str, curves.Ranking] | None = None
    """For curves, by class."""
    positive: str | None = None
    """The class that precision, recall and the like are about."""
    abstained: int = 0
    """The rows that were left out because they lack the finding."""
    finding: str = "prediction"

    @property
    def nbytes(self) -> int:
        parts = (*self.findings.values(), *(self.scored or {}).values())
        cells = len(self.confusion.counts) if self.confusion else 0
        return sum(part.nbytes for part in parts) + 24 * cells

    @property
    def summary(self) -> str:
        parts = [f"on {counted(self.rows, 'row')}"]
        if self.positive is not None:
            parts.append(f"positive class: {self.positive}")
        if self.abstained:
            parts.append(f"{counted(self.abstained, 'row')} without a {self.finding} left out")
        return " · ".join(parts)

    @property
    def merit(self) -> float:
        """The main criterion, turned so that more is better. Unknown is the worst."""
        key, value = next(iter(self.criteria.items()))
        return -np.inf if value is None else -value if is_loss(key) else value

    @property
    def deviations(self) -> dict[str, float | None]:
        known = {key: values[~np.isnan(values)] for key, values in self.rounds.items()}
        return {key: float(v.std(ddof=1)) if len(v) > 1 else None for key, v in known.items()}

    def text(self, key: str) -> str:
        value, deviation = self.criteria[key], self.deviations.get(key)
        text = criterion_text(key, value)
        if deviation is None:
            return text
        return f"{text} ± {criterion_text(key, deviation, like=value)}"

    def as_table(self) -> Table:
        cells = [nominal(list(self.criteria)), np.array(list(self.criteria.values()), float)]
        if self.rounds:
            cells.append(np.array(list(map(self.deviations.get, self.criteria)), float))
        return Table.of(dict(zip(AVERAGED_SCHEMA.columns, cells, strict=False)))


def averaged(parts: Sequence[Performance]) -> Performance:
    """The mean of each criterion over the rounds in which it is known. Counts are pooled."""
    if len(parts) == 1:
        return parts[0]
    keys = list(dict.fromkeys(key for part in parts for key in part.criteria))
    positive = parts[0].positive
    if any(part.positive != positive for part in parts):  # a third class is absent from some
        keys, positive = [key for key in keys if all(key in p.criteria for p in parts)], None
    rounds = {key: np.array([part.criteria.get(key) for part in parts], float) for key in keys}
    known = {key: values[~np.isnan(values)] for key, values in rounds.items()}
    confusions = [part.confusion for part in parts if part.confusion]
    scored = [part.scored or {} for part in parts]
    whole = Performance(
        {key: float(values.mean()) if len(values) else None for key, values in known.items()},
        Confusion.pooled(confusions) if confusions else None,
        sum(part.rows for part in parts),
        rounds,
        scored={
            name: curves.pooled([own[name] for own in scored])
            for name in scored[0]
            if all(name in own for own in scored)
        },
        positive=positive,
        abstained=sum(part.abstained for part in parts),
        finding=parts[0].finding,
    )
    if whole.rows == len(parts):
        whole = _over_single_rows(whole)
    if not whole.scored:
        return whole
    return replace(whole, scored={name: curves.thinned(own) for name, own in whole.scored.items()})


def _over_single_rows(whole: Performance) -> Performance:
    """After leaving one out: some criteria mean nothing on one row, so they come from all."""
    found, positive = {}, whole.positive
    for key in whole.criteria:
        if key == "root_mean_squared_error":
            found[key] = np.sqrt(np.mean(whole.rounds[key] ** 2))
        elif key in OF_COUNTS and whole.confusion and positive is not None:
            found[key] = whole.confusion.against_rest(key)[whole.confusion.classes.index(positive)]
        elif key in curves.AREAS and whole.scored and positive and positive in whole.scored:
            found[key] = curves.AREAS[key](whole.scored[positive])
    return replace(
        whole,
        criteria={**whole.criteria, **{key: or_unknown(value) for key, value in found.items()}},
        rounds={key: values for key, values in whole.rounds.items() if key not in found},
    )


def or_unknown(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def is_loss(key: str) -> bool:
    """Whether less is better."""
    return key in LOSSES or not {"error", "loss"}.isdisjoint(re.split(r"[\W_]", key.lower()))


def criterion_text(key: str, value: float | None, like: float | None = None) -> str:
    """With the decimals that `like` needs, if that is given."""
    if value is None:
        return "unknown"
    if key in SHARES or key.startswith(("precision_at_", "recall_at_")):
        return f"{value:.2%}"
    if key in COUNTS and float(value).is_integer():
        return f"{value:,.0f}"
    size = abs(value if like is None else like)
    decimals = 2 - math.floor(math.log10(size)) if 1e-12 < size < 0.01 else 3
    return f"{value:z.{decimals}f}"

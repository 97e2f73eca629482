"""How well predictions match labels."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from portwire.ports.table import Array, Table, nominal
from portwire.ports.table_forms import PERFORMANCE_SCHEMA

SHARES = frozenset(
    {"accuracy", "classification_error", "weighted_mean_recall", "weighted_mean_precision"}
    | {"relative_error", "relative_error_lenient", "relative_error_strict"}
)


@dataclass(frozen=True, eq=False)
class Confusion:
    """The confusion matrix as its filled cells, since ids as labels give thousands of classes."""

    classes: tuple[str, ...]
    true: Array
    predicted: Array
    counts: Array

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
    confusion: Confusion
    rows: int

    @property
    def nbytes(self) -> int:
        return 3 * self.confusion.counts.nbytes

    def as_table(self) -> Table:
        cells = (nominal(list(self.criteria)), np.array(list(self.criteria.values()), float))
        return Table.of(dict(zip(PERFORMANCE_SCHEMA.columns, cells, strict=True)))


def criterion_text(key: str, value: float | None) -> str:
    if value is None:
        return "unknown"
    return f"{value:.2%}" if key in SHARES else f"{value:.3f}"

"""Precision, recall and F1 of the pairs that reach each threshold.

Only a right pair's score can be the best threshold. So one pass over the pairs finds those
scores, and a second counts the pairs that reach them.
"""

import numpy as np
import pandas as pd

from portwire.operators.similarity.combined import is_similarity
from portwire.operators.similarity.truth import Truth
from portwire.ports.chart import Chart, Panel, Trace
from portwire.ports.pair_table import PairTable
from portwire.ports.pairs import ListedPairs, Pairs
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Table

MOST_THRESHOLDS = 100_000
MOST_POINTS = 400


def merits(table: PairTable, truth: Truth, pairs: Pairs) -> Pairs:
    """The pairs that count, with scores of which more is better."""
    pairs = truth.judged(pairs)
    if np.isnan(pairs.scores).any():
        pairs = pairs.take(~np.isnan(pairs.scores))
    return pairs if is_similarity(table.comparison) else pairs._replace(scores=-pairs.scores)


class Thresholds:
    def __init__(self, table: PairTable, truth: Truth) -> None:
        self.table, self.truth = table, truth
        self.limits: Array = np.empty(0)
        self.directions: set[bool] = set()
        # The k nearest name some pairs from both sides and some from one.
        self.merges = truth.is_one_table and isinstance(table.selection.source, ListedPairs)
        self.noted: list[Pairs] = []

    def note(self, pairs: Pairs, is_right: Array) -> None:
        if self.merges:
            self.noted.append(pairs.unordered())
            return
        self.limits = _thinned(np.union1d(self.limits, pairs.scores[is_right]), MOST_THRESHOLDS)
        ascends = pairs.first < pairs.second
        self.directions |= {bool(ascends.any()), bool(ascends.all())} if len(ascends) else set()

    def curve(self, runner: Runner) -> tuple[dict[str, float | None], dict[str, Table | Chart]]:
        """The criteria at the best threshold, and the findings."""
        counts = self._merged_counts() if self.merges else self._streamed_counts(runner)
        kept, right = counts[:, :0:-1].cumsum(axis=1)
        wanted = int(self.truth.counts.sum())
        if self.truth.is_one_table and len(self.directions) < 2:
            wanted //= 2
        limits = self.limits[::-1] * (1 if is_similarity(self.table.comparison) else -1) + 0.0
        shares = {
            "precision": right / kept,
            "recall": right / wanted,
            "F1": 2 * right / (kept + wanted),
        }
        if not len(limits):
            return {"best_f1": 0.0} | dict.fromkeys(_AT_BEST), {}
        best = int(shares["F1"].argmax())
        at_best = (
            float(values[best]) for values in (limits, shares["precision"], shares["recall"])
        )
        criteria: dict[str, float | None] = {"best_f1": float(shares["F1"][best])}
        criteria.update(zip(_AT_BEST, at_best, strict=True))
        cells = {
            Column("threshold", ColumnType.REAL): limits,
            Column("pairs", ColumnType.INTEGER): pd.array(kept, "Int64"),
            Column("right", ColumnType.INTEGER): pd.array(right, "Int64"),
            **{Column(name, ColumnType.REAL): values for name, values in shares.items()},
        }
        drawn = np.union1d(_thinned(np.arange(len(limits)), MOST_POINTS), [best])
        traces = tuple(Trace(name, limits[drawn], values[drawn]) for name, values in shares.items())
        title = f"The best F1 is {shares['F1'][best]:.3f}, at {limits[best]:.4g}"
        chart = Chart("line", title, "threshold", "", (Panel("", traces),))
        return criteria, {"By threshold": chart, "Thresholds": Table.of(cells)}

    def _merged_counts(self) -> Array:
        """Each pair once, with its better score."""
        pairs = Pairs.joined(self.noted)
        pairs = pairs.take(np.argsort(-pairs.scores, kind="stable"))
        pairs = pairs.take(np.unique(pairs.keys(), return_index=True)[1])
        is_right = self.truth.is_right(pairs)
        self.limits = _thinned(np.unique(pairs.scores[is_right]), MOST_THRESHOLDS)
        return self.counts(pairs, is_right)

    def _streamed_counts(self, runner: Runner) -> Array:
        return np.asarray(sum(self.table.selection.map(_counts, self, runner)))

    def counts(self, pairs: Pairs, is_right: Array) -> Array:
        """Of all pairs and of the right ones, by how many limits they reach."""
        reached = self.limits.searchsorted(pairs.scores, "right")
        bins = len(self.limits) + 1
        return np.array(
            [np.bincount(part, minlength=bins) for part in (reached, reached[is_right])]
        )


_AT_BEST = ("best_threshold", "precision_at_best", "recall_at_best")


def _counts(pairs: Pairs, thresholds: Thresholds) -> Array:
    table, truth = thresholds.table, thresholds.truth
    pairs = merits(table, truth, pairs)
    return thresholds.counts(pairs, truth.is_right(pairs))


def _thinned(ascending: Array, most: int) -> Array:
    if len(ascending) <= most:
        return ascending
    return np.asarray(ascending[np.linspace(0, len(ascending) - 1, most).astype(int)])

"""Rows ranked by their confidence in one class, and the curves and areas that follow from that."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from portwire.ports.chart import Chart, Panel, Trace
from portwire.ports.table import Array

Ranking: TypeAlias = Array
"""Three rows: the distinct confidences, falling, and the weight of positives and negatives."""
MOST_POINTS = 500
MOST_CURVES = 10


def ranking(confidences: Array, positives: Array, negatives: Array) -> Ranking:
    order = np.argsort(-confidences)
    rows = np.array([confidences, positives, negatives]).take(order, axis=1)
    return _merged(rows, rows[0])


def pooled(parts: Sequence[Ranking]) -> Ranking:
    return ranking(*np.concatenate(parts, axis=1))


def thinned(ranked: Ranking) -> Ranking:
    """With points at even steps along the ROC curve, so that a rare class keeps its detail."""
    if ranked.shape[1] <= MOST_POINTS:
        return ranked
    sums = ranked[1:].cumsum(axis=1)
    along = (sums / np.maximum(sums[:, -1:], 1e-300)).mean(axis=0)
    return _merged(ranked, np.floor(along * (MOST_POINTS - 1)))


def area(ranked: Ranking, ties: float) -> float:
    """Under the ROC curve. `ties` is what a positive and a negative of one confidence count."""
    _, positives, negatives = ranked
    pairs = positives.sum() * negatives.sum()
    won = (negatives * (positives.cumsum() - (1 - ties) * positives)).sum()  # @ would use threads
    return float(won / pairs) if pairs else np.nan


def average_precision(ranked: Ranking) -> float:
    total = ranked[1].sum()
    return float((ranked[1] * _precisions(ranked)).sum() / total) if total else np.nan


AREAS: dict[str, Callable[[Ranking], float]] = {
    "AUC": lambda ranked: area(ranked, 0.5),
    "AUC (optimistic)": lambda ranked: area(ranked, 1),
    "AUC (pessimistic)": lambda ranked: area(ranked, 0),
    "average_precision": average_precision,
}


def drawable(scored: Mapping[str, Ranking]) -> dict[str, Ranking]:
    """Those that have rows of both kinds, the commonest class first."""
    names = [name for name, ranked in scored.items() if ranked[1:].any(axis=1).all()]
    return {name: scored[name] for name in sorted(names, key=lambda n: -scored[n][1].sum())}


def roc_chart(scored: Mapping[str, Ranking]) -> Chart:
    def trace(name: str, ranked: Ranking) -> Trace:
        found, raised = (np.append(0, side.cumsum() / side.sum()) for side in ranked[1:])
        return Trace(name, raised, found)

    return _chart("ROC curve", "false positive rate", "true positive rate", scored, trace)


def precision_recall_chart(scored: Mapping[str, Ranking]) -> Chart:
    def trace(name: str, ranked: Ranking) -> Trace:
        """In steps: between two thresholds, precision does not run straight."""
        recalls = np.append(0, ranked[1].cumsum() / ranked[1].sum())
        return Trace(name, recalls.repeat(2)[1:-1], _precisions(ranked).repeat(2))

    return _chart("Precision and recall", "recall", "precision", scored, trace)


def _chart(
    title: str, x: str, y: str, scored: Mapping[str, Ranking], trace: Callable[[str, Array], Trace]
) -> Chart:
    names = list(scored)[:MOST_CURVES]
    title += f" of '{names[0]}'" if len(names) == 1 else ", each class against the rest"
    note = f"The {MOST_CURVES} commonest of {len(scored)} classes." * (len(scored) > MOST_CURVES)
    panel = Panel("", tuple(trace(name, scored[name]) for name in names))
    return Chart("line", title, x, y, (panel,), note=note)


def _precisions(ranked: Ranking) -> Array:
    found = ranked[1].cumsum()
    return np.asarray(found / (found + ranked[2].cumsum()))


def _merged(rows: Array, keys: Array) -> Ranking:
    """Neighbours with equal keys become one point, at the lowest of their confidences."""
    starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    return np.vstack(
        [np.minimum.reduceat(rows[0], starts), np.add.reduceat(rows[1:], starts, axis=1)]
    )

"""The several ways in which some values can be looked at."""

from functools import partial

from portwire.operators.contract import Facets
from portwire.operators.replaying import operator_of
from portwire.ports.collection import Collection
from portwire.ports.curves import drawable, precision_recall_chart, roc_chart
from portwire.ports.model import Model
from portwire.ports.performance import Performance
from portwire.ports.schema import Column, ColumnType, unused_name
from portwire.ports.table import Table
from portwire.ports.values import Value

MOST_ITEMS = 1000


def facets_of(value: Value) -> Facets:
    """The first is shown first. Most values have only one, with no title."""
    if isinstance(value, Model):
        return _of_model(value)
    if isinstance(value, Performance):
        return _of_performance(value)
    if isinstance(value, Collection):
        return {
            " · ".join(filter(None, (name, title))): make
            for name, item in zip(value.names[:MOST_ITEMS], value.items, strict=False)
            for title, make in facets_of(item).items()
        }
    return {"": partial(_itself, value)}


def _of_model(model: Model) -> Facets:
    facets: Facets = {}
    for step in reversed(model.steps):
        for title, make in operator_of(step).facets(step).items():
            facets[unused_name(title, facets)] = make
    return {**facets, "Steps": partial(_itself, model)}


def _of_performance(performance: Performance) -> Facets:
    facets: Facets = {"Overview": partial(_itself, performance)}
    facets |= {title: partial(_itself, found) for title, found in performance.findings.items()}
    if scored := drawable(performance.scored or {}):
        facets["ROC"] = partial(roc_chart, scored)
        facets["Precision-recall"] = partial(precision_recall_chart, scored)
    if performance.rounds:
        by_round = {Column(key, ColumnType.REAL): own for key, own in performance.rounds.items()}
        facets["By fold"] = partial(Table.of, by_round)
    return facets


def _itself(value: Value) -> Value:
    return value

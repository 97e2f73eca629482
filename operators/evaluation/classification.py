"""The performance of predicted classes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from portwire.operators.contract import Context
from portwire.operators.evaluation.confusion import among, occurring
from portwire.operators.evaluation.criteria import OF_CONFIDENCES, criterion
from portwire.operators.evaluation.tally import confidence_columns, scores, tally, with_classes
from portwire.ports import curves
from portwire.ports.any_table import AnyTable
from portwire.ports.errors import PortwireError, suggestion
from portwire.ports.performance import OF_COUNTS, Confusion, Performance, or_unknown
from portwire.ports.schema import ColumnType, require_role

if TYPE_CHECKING:
    from portwire.operators.evaluation.performance import MeasurePerformance

USUAL_FOR_TWO = ("AUC", "precision", "recall", "f_measure")
AFFIRMATIVE = ("true", "yes", "y", "positive", "pos", "+1", "1")
MOST_RANKED_CLASSES = 50
"""With more, curves are made only if an area under them is asked for."""


def of_classes(
    table: AnyTable, keys: list[str], settings: MeasurePerformance, context: Context
) -> Performance:
    label, weight = require_role(table.schema, "label"), settings.weight_in(table.schema)
    table = with_classes(table)
    found = tally(table, weight, not OF_CONFIDENCES.isdisjoint(keys), context)
    settings.mind_skipped(found.skipped, found.abstained, context)
    confusion, weights = found.confusion, {row.label: row.weight for row in settings.class_weights}
    for unknown in sorted(weights.keys() - confusion.classes):
        context.warn(f"No class is called '{unknown}', so its weight is unused.", "class_weights")
    used = occurring(confusion)
    if not settings.count_absent_classes:
        found = replace(found, confusion=among(confusion, used), averaged_classes=len(used))
    positive, ranked, classes = None, {}, list(confusion.classes)
    if settings.usual_criteria or any(key in OF_COUNTS or key in curves.AREAS for key in keys):
        confident = list(confidence_columns(table.schema))
        classes = list(dict.fromkeys([*classes, *confident]))
        wants_area = not curves.AREAS.keys().isdisjoint(keys)
        ranks = wants_area or (settings.usual_criteria and len(confident) <= MOST_RANKED_CLASSES)
        confident, in_play = confident if ranks else [], classes
        if len(classes) > 2:
            kept = {*used, *_believed(table, weight, {*confident}.difference(used), context)}
            in_play = [name for name in classes if name in kept]
        positive = _positive(classes, in_play, label.type, settings)
        ranked = _rankings(table, weight, [n for n in confident if positive in (None, n)], context)
        is_about_one = positive is not None and (ranked or settings.names_two_classes)
        if settings.usual_criteria and is_about_one:
            usual = (key for key in USUAL_FOR_TWO if ranked or key != "AUC")
            keys = list(dict.fromkeys([*keys, *usual]))
    of_one_class = [key for key in keys if key in OF_COUNTS or key in curves.AREAS]
    shown = {*used, positive if of_one_class else None}
    confusion = among(confusion, [name for name in classes if name in shown])
    criteria = {
        key: or_unknown(_against_rest(key, confusion, ranked, positive))
        if key in of_one_class
        else criterion(key, found, weights)
        for key in keys
    }
    return Performance(
        criteria,
        confusion,
        found.rows,
        scored={name: curves.thinned(own) for name, own in ranked.items()},
        positive=positive if of_one_class else None,
        abstained=found.abstained,
    )


def _rankings(
    table: AnyTable, weight: str | None, classes: list[str], context: Context
) -> dict[str, curves.Ranking]:
    """A class whose confidence is missing in some row has none."""
    found = scores(table, weight, classes, context) if classes else {}
    return {name: curves.ranking(*own) for name, own in found.items() if np.isfinite(own[0]).all()}


def _believed(table: AnyTable, weight: str | None, classes: set[str], context: Context) -> set[str]:
    """Those with some confidence in a row."""
    ranked = _rankings(table, weight, list(classes), context)
    return {name for name, own in ranked.items() if own[0].any()}


def _positive(
    classes: list[str], in_play: list[str], kind: ColumnType, settings: MeasurePerformance
) -> str | None:
    if name := settings.positive_class:
        if name in classes:
            return name
        message = f"No class is called '{name}'. {suggestion(name, classes)}"
        raise PortwireError(message, "positive_class")
    if len(in_play) != 2:
        if settings.task == "two classes" and len(in_play) > 2:
            raise PortwireError(
                f"There are {len(in_play):,} classes, not two. Name the positive class, to "
                "measure it against the rest.",
                "positive_class",
            )
        return None
    if kind is not ColumnType.NOMINAL:  # without a dictionary, each fold would have its own order
        in_play = sorted(in_play, key=lambda own: (len(own) * (kind is ColumnType.INTEGER), own))
    return in_play[1] if settings.second_is_positive else usual_positive(*in_play)


def usual_positive(first: str, second: str) -> str:
    is_first = first.lower() in AFFIRMATIVE and second.lower() not in AFFIRMATIVE
    return first if is_first and not (second.isdigit() and int(second) > 1) else second


def _against_rest(
    key: str, confusion: Confusion, ranked: Mapping[str, curves.Ranking], positive: str | None
) -> float:
    """Without a positive class, the mean over the classes that have rows."""
    has_rows = confusion.totals(confusion.true) > 0
    if key in curves.AREAS:
        names = [name for name, has in zip(confusion.classes, has_rows, strict=True) if has]
        names = names if positive is None else [positive]
        areas = [curves.AREAS[key](ranked[name]) if name in ranked else np.nan for name in names]
        return sum(areas) / len(areas)
    values = confusion.against_rest(key)
    if positive is None:
        return float(np.nan_to_num(values[has_rows]).mean())
    return float(values[confusion.classes.index(positive)])

"""The rounds of an ensemble, and the sum of its members' predictions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from portwire.operators.contract import Context, Round
from portwire.operators.evaluation.tally import confidence_columns
from portwire.operators.learning.ensemble import BY_CLASS, Ensemble, weight_column
from portwire.operators.learning.features import codes_of, numbers_of
from portwire.operators.learning.predictions import ANSWERS, softmax
from portwire.operators.learning.training import Labels, labels_of
from portwire.operators.replaying import Asked, applied
from portwire.ports.errors import PortwireError
from portwire.ports.model import FittedStep, Model
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Table, nominal

LEAST_ERROR = 1e-10
Member = tuple[Round, Model, float]
"""With its say."""


@dataclass(frozen=True)
class _Weighted(Round):
    weights: Array | None = field(default=None, compare=False)


def rounds_of(settings: Ensemble, table: Table, context: Context) -> list[Round]:
    labels = _labels(settings, table, context)
    if settings.method == "boosting":
        return [round for round, _, _ in _boosted(settings, table, context)]
    if settings.method in BY_CLASS:
        return [
            Round(f"class {name}", at) for at, name in enumerate(labels.dictionary[labels.seen])
        ]
    return list(settings.foreseen_rounds({}) or ())


def inner_table(settings: Ensemble, round: Round, table: Table, context: Context) -> Table:
    labels = _labels(settings, table, context)
    table, label = labels.of(table).table, settings.inner_label(labels.label)
    if settings.method in BY_CLASS:
        is_own = (labels.target == round.index).astype(int)
        answers = pd.Categorical.from_codes(is_own, ANSWERS)
        table = table.with_column(label, 2.0 * is_own - 1 if label.type.is_number else answers)
    elif len(labels.seen):
        classes = pd.Categorical.from_codes(labels.seen[labels.target], labels.dictionary)
        table = table.with_column(
            Column(label.name, ColumnType.NOMINAL, "label", label.two_valued), classes
        )
    if isinstance(round, _Weighted):
        return table.with_columns({weight_column(table.schema): round.weights})
    if settings.method != "bagging":
        return table
    random = np.random.default_rng([settings.seed(context), round.index])
    size = max(int(settings.sample_ratio * len(table) + 0.5), 1)
    return table.take(np.sort(random.integers(len(table), size=size)))


def fitted_on(
    settings: Ensemble, table: Table, context: Context
) -> tuple[dict[str, Any], list[Model]]:
    labels = _labels(settings, table, context)
    for message, fixes in labels.warnings:
        context.warn(message, fixes=fixes)
    if settings.method == "boosting":
        members = list(_boosted(settings, table, context))
    else:
        members = list(_trained(settings, rounds_of(settings, table, context), context))
    rounds, models, says = zip(*members, strict=True)
    overview = {
        Column("round", ColumnType.NOMINAL): nominal(
            [round.title or "all rows" for round in rounds]
        ),
        Column("learner", ColumnType.NOMINAL): nominal([m.steps[-1].operator for m in models]),
        Column("say", ColumnType.REAL): np.array(says),
    }
    return labels.for_model() | {"members": Table.of(overview)}, list(models)


def combined(settings: Ensemble, table: Table, step: FittedStep, context: Context) -> Array:
    """A number for each row, or its confidences in the classes that were seen."""
    classes, says = step.fitted["classes"][step.fitted["seen"]], step.fitted["members"].frame["say"]
    answers = (_answers(model, table, context) for model in step.inner)
    if not len(classes):
        return np.asarray(sum(map(_numbers, answers)) / len(step.inner))
    if settings.method == "regression for each class":
        return softmax(np.column_stack(list(map(_numbers, answers))))
    if settings.method == "one against the rest":
        sums = np.column_stack([_confidences(own, ANSWERS)[:, 1] for own in answers])
    else:
        opinion = (
            _confidences if settings.takes_numbers and settings.average_confidences else _votes
        )
        opinions = (say * opinion(own, classes) for say, own in zip(says, answers, strict=True))
        sums = np.asarray(sum(opinions))
    if settings.method == "boosting":
        return softmax(sums / max(len(classes) - 1, 1))
    sums[~sums.any(axis=1)] = 1
    return np.asarray(sums / sums.sum(axis=1, keepdims=True))


def _labels(settings: Ensemble, table: Table, context: Context) -> Labels:
    learns = settings.learns if settings.takes_numbers else ("classes",)
    return labels_of(table, learns, False, context)


def _trained(settings: Ensemble, rounds: list[Round], context: Context) -> Iterator[Member]:
    for round, sinks in zip(rounds, context.inner.results(rounds), strict=True):
        if len(sinks) > 1 and not settings.takes_numbers:
            raise PortwireError(
                "That method takes one learner. Unwire the others, or vote.", "method"
            )
        yield from ((round, model, 1.0) for model in sinks.values())


def _boosted(settings: Ensemble, table: Table, context: Context) -> Iterator[Member]:
    """It ends early at a model that is always right, or no better than chance."""
    labels = _labels(settings, table, context)
    training, classes = labels.of(table), labels.dictionary[labels.seen]
    rows, weights = training.table, training.all_weights()
    for index in range(settings.iterations):
        weights = weights / weights.mean()
        asked = _Weighted(f"round {index + 1}", index, draws_anew=True, weights=weights)
        [(round, model, _)] = _trained(settings, [asked], context)
        is_wrong = _predicted(_answers(model, rows, context), classes) != labels.target
        error = np.clip(weights @ is_wrong / len(rows), LEAST_ERROR, 1 - LEAST_ERROR)
        say = float(np.log((1 - error) / error * max(len(classes) - 1, 1)))
        if say < 1e-9:
            if index == 0:  # an ensemble needs one member
                yield round, model, 1.0
            return
        yield round, model, say
        if not is_wrong.any():
            return
        weights = weights * np.exp(say * is_wrong)


def _answers(model: Model, table: Table, context: Context) -> Table:
    """Without what earlier models predicted for these rows."""
    earlier = {*confidence_columns(table.schema).values()}
    kept = {
        c: own
        for c, own in table.cells().items()
        if c.name not in earlier and c.role != "prediction"
    }
    if len(kept) < len(table.schema.columns):
        table = table.with_cells(kept)
    found = applied(model, Asked(), table, context)
    if not found.schema.with_role("prediction"):
        raise PortwireError(
            "A model in the ensemble predicts nothing. Wire a learner's model to mod."
        )
    return found


def _prediction(answers: Table) -> Column:
    return next(column for column in answers.schema.columns if column.role == "prediction")


def _numbers(answers: Table) -> Array:
    return numbers_of(answers, (_prediction(answers),))[:, 0]


def _predicted(answers: Table, classes: pd.Index[str]) -> Array:
    return codes_of(answers, _prediction(answers).name, classes)


def _votes(answers: Table, classes: pd.Index[str]) -> Array:
    return np.asarray(_predicted(answers, classes)[:, None] == np.arange(len(classes)), float)


def _confidences(answers: Table, classes: pd.Index[str]) -> Array:
    named, none = confidence_columns(answers.schema), np.zeros(len(answers))
    return np.column_stack(
        [answers.array(named[name]) if name in named else none for name in classes]
    )

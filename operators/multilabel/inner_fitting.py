"""Training an ordinary learner for label sets: the rounds, and the table that each one gets."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array

from portwire.operators.contract import Context, Round
from portwire.operators.learning.predictions import ANSWERS
from portwire.operators.multilabel.choosing import Trial
from portwire.operators.multilabel.inner_models import candidates, learner_of, with_earlier
from portwire.operators.multilabel.powerset import Powerset, powerset_of
from portwire.operators.multilabel.tagger import Fit
from portwire.operators.multilabel.training import Training
from portwire.ports.errors import PortwireError, counted
from portwire.ports.memory import require_memory
from portwire.ports.model import Model
from portwire.ports.table import Array, Table

if TYPE_CHECKING:
    from portwire.operators.multilabel.multi_label import MultiLabel


class _Part(NamedTuple):
    """All training rows, or those of the trial that tunes the threshold."""

    table: Table | None
    """None for the input itself, which a memo that it owns must not hold."""
    marks: csc_array[Any]
    powerset: Powerset | None


def rounds_of(settings: MultiLabel, training: Training) -> list[Round]:
    if settings.is_powerset:
        return [Round()]
    return [Round(f"tag {name}", tag) for tag, name in enumerate(training.tags)]


def inner_table(settings: MultiLabel, round: Round, table: Table, context: Context) -> Table:
    """The trial's rounds have the indices −1, −2, ..."""
    training, tag = settings.training(table, context), max(round.index, ~round.index)
    part = _part(settings, table, round.index < 0, context)
    table = table if part.table is None else part.table
    if part.powerset:
        classes = pd.Categorical.from_codes(part.powerset.codes, part.powerset.classes)
    else:
        classes = pd.Categorical.from_codes(
            part.marks[:, [tag]].toarray()[:, 0].astype(int), ANSWERS
        )
    table = table.with_column(settings.inner_label(training.label), classes)
    if settings.is_chain:
        return with_earlier(table, training.tags, csr_array(part.marks[:, :tag]))
    return table


def fit(settings: MultiLabel, table: Table, training: Training, context: Context) -> Fit:
    rounds, trial = rounds_of(settings, training), None
    if settings.is_tuned and (folds := training.folds(1)):
        part, held_out = _part(settings, table, True, context), training.parted(folds[0])[1]
        known = [0] if part.powerset else np.flatnonzero(np.diff(part.marks.indptr)).tolist()
        tried = [Round(f"{rounds[at].title} in the trial".strip(), ~at) for at in known]
        by_place = dict(zip(known, _models(tried, context), strict=True))
        models = [by_place.get(place, Model(())) for place in range(len(rounds))]
        fitted = {"tags": training.tags, "candidates": training.candidates} | _sets(part)
        found = candidates(settings, table.take(training.rows[held_out]), fitted, models, context)
        trial = Trial(found, training.marks[held_out])
        del models, by_place
    part = _part(settings, table, False, context)
    if part.powerset and part.powerset.changed_rows:
        context.warn(
            f"The tags of {counted(part.powerset.changed_rows, 'row')} are not among the "
            f"{settings.most_sets:,} commonest sets, and count as the nearest of those.",
            "most_sets",
        )
    return Fit(_sets(part), trial, _models(rounds, context))


def _sets(part: _Part) -> dict[str, Any]:
    return {"classes": part.powerset.classes, "sets": part.powerset.sets} if part.powerset else {}


def _models(rounds: list[Round], context: Context) -> list[Model]:
    models: list[Model] = []
    for results in context.inner.results(rounds):
        if "mod" not in results:
            raise PortwireError("Nothing reaches mod inside. Wire a learner's model to that port.")
        if not models:
            learner_of(results["mod"])
            needed = results["mod"].nbytes * len(rounds)
            require_memory(
                needed, "The models would take", "Keep fewer tags, or use Linear Tagger."
            )
        models.append(results["mod"])
    return models


def _part(settings: MultiLabel, table: Table, is_trial: bool, context: Context) -> _Part:
    training = settings.training(table, context)

    def make() -> _Part:
        kept: Array | slice = training.parted(training.folds(1)[0])[0] if is_trial else slice(None)
        rows, marks, powerset = training.rows[kept], training.marks[kept], None
        if settings.is_powerset:
            powerset = powerset_of(
                marks, training.tags, training.label.separator, settings.most_sets
            )
        return _Part(table.take(rows) if len(rows) < len(table) else None, marks.tocsc(), powerset)

    key = "part", is_trial, settings.is_powerset and settings.most_sets
    return context.memo(key, make, owner=training)

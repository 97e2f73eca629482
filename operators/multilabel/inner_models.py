"""Applying the ordinary models that together predict a label set."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack

from portwire.operators.chunks import slices
from portwire.operators.contract import Context, Facets
from portwire.operators.learning.features import feature_names
from portwire.operators.learning.learner import Learns
from portwire.operators.learning.predictions import ANSWERS
from portwire.operators.multilabel.choosing import Candidates
from portwire.operators.multilabel.multi_label import EARLIER
from portwire.operators.multilabel.predictions import heaviest_names
from portwire.operators.replaying import Asked, operator_of, replayed
from portwire.ports.block import Block
from portwire.ports.errors import PortwireError
from portwire.ports.model import Fitted, FittedStep, Model
from portwire.ports.schema import CONFIDENCE, unused_name
from portwire.ports.table import Array, Table

if TYPE_CHECKING:
    from portwire.operators.multilabel.multi_label import MultiLabel


BATCH_CELLS = 1 << 23
SHOWN_TAGS = 3


def with_earlier(table: Table, tags: pd.Index[str], marks: csr_array[Any]) -> Table:
    name = unused_name(EARLIER, table.schema.blocks)
    return table.with_blocks((*table.blocks, Block(name, "tag " + tags[: marks.shape[1]], marks)))


def candidates(
    settings: MultiLabel, table: Table, fitted: Fitted, models: Sequence[Model], context: Context
) -> Candidates:
    tags, parts = np.arange(len(fitted["tags"])), []
    for rows in slices(len(table), BATCH_CELLS // max(len(tags), len(fitted.get("classes", ())))):
        batch = table.take(rows)
        if settings.is_powerset:
            shares = _confidences(models[0], batch, fitted["classes"], context)
            found = (shares @ fitted["sets"] + fitted["sets"][shares.argmax(axis=1)].toarray()) / 2
        else:
            found = np.column_stack(
                [own for _, own in _by_tag(settings, batch, fitted, models, context)]
            )
        parts.append(Candidates.best(tags, found.clip(0, 1), fitted["candidates"]))
    return Candidates.stacked(parts)


def reasons(
    settings: MultiLabel,
    table: Table,
    step: FittedStep,
    pairs: tuple[Array, Array],
    most: int,
    context: Context,
) -> list[str]:
    """In a powerset, the words of the likeliest set that holds the tag."""
    (rows, tags), fitted = pairs, step.fitted
    if settings.is_powerset:
        shares = _confidences(step.inner[0], table, fitted["classes"], context)[rows]
        holding = fitted["sets"].T.tocsr()[tags].toarray()
        classes = fitted["classes"][(shares * holding).argmax(axis=1)]
        return _words(step.inner[0], table.take(rows), classes, most, context)
    found = np.full(len(rows), "", object)
    for tag, (seen, _) in enumerate(_by_tag(settings, table, fitted, step.inner, context)):
        if len(own := np.flatnonzero(tags == tag)):
            answers = ANSWERS[1:].repeat(len(own))
            found[own] = _words(step.inner[tag], seen.take(rows[own]), answers, most, context)
    return list(found)


def facets(settings: MultiLabel, step: FittedStep) -> Facets:
    """The first view of the commonest tags' models."""
    titles = ["Sets"] if settings.is_powerset else step.fitted["tags"][:SHOWN_TAGS]
    return {
        f"{title} · {name}": make
        for title, model in zip(titles, step.inner, strict=False)
        for name, make in list(learner_of(model).facets(model.steps[-1]).items())[:1]
    }


def _by_tag(
    settings: MultiLabel, table: Table, fitted: Fitted, models: Sequence[Model], context: Context
) -> Iterator[tuple[Table, Array]]:
    """The table that each tag's model sees, and its confidences."""
    earlier: csr_array[Any] = csr_array((len(table), 0))
    for tag, model in enumerate(models):
        context.progress(tag / len(models))
        seen = with_earlier(table, fitted["tags"], earlier) if settings.is_chain else table
        own = _confidences(model, seen, ANSWERS[1:], context)
        if settings.is_chain:
            earlier = csr_array(hstack([earlier, csr_array((own > 0.5) * 1.0)], format="csr"))
        yield seen, own[:, 0]


def _confidences(model: Model, table: Table, classes: pd.Index[str], context: Context) -> Array:
    """Rows by classes. A tag that the trial's rows lacked has a model without steps."""
    if not model.steps:
        return np.zeros((len(table), len(classes)))
    prepared = _prepared(model, table, context)
    found = learner_of(model).findings(prepared, model.steps[-1], Asked(), context)
    by_role = {column.role: cells for column, cells in found.columns.items()}
    if not any(CONFIDENCE + name in by_role for name in classes):
        raise PortwireError("The model inside predicts another label. Train it on the port tra.")
    return np.column_stack([by_role.get(CONFIDENCE + c, np.zeros(len(table))) for c in classes])


def _words(
    model: Model, table: Table, classes: pd.Index[str], most: int, context: Context
) -> list[str]:
    fitted = model.steps[-1].fitted
    if len(fitted["seen"]) == 1:
        return [""] * len(table)
    chosen = fitted["classes"][fitted["seen"]].get_indexer(classes)
    prepared = _prepared(model, table, context)
    found = learner_of(model).contributions(prepared, fitted, chosen.clip(0), context)
    words = heaviest_names(found, feature_names(fitted["encoding"]), most)
    return [own if place >= 0 else "" for own, place in zip(words, chosen, strict=True)]


def _prepared(model: Model, table: Table, context: Context) -> Table:
    prepared: Table = replayed(replace(model, steps=model.steps[:-1]), table, context)
    return prepared


def learner_of(model: Model) -> Learns:
    if model.steps and isinstance(last := operator_of(model.steps[-1]), Learns):
        return last
    raise PortwireError(
        "The model inside predicts no class. Wire a learner's model, such as Linear SVM's, to mod."
    )

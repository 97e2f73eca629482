"""What all learners of label sets share: their ports, and the way from confidences to tags."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from portwire.operators.contract import MODEL, TABLE_OUT, Context, Notes, Schemas, Values
from portwire.operators.learning.learner import TRAINING
from portwire.operators.parameters import parameter
from portwire.operators.replaying import Asked, Findings, Predictor
from portwire.operators.rows.seeded import Seeded
from portwire.operators.tagging.choice import require_label_set
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.schema import Column, Schema, require_role

if TYPE_CHECKING:
    from portwire.operators.multilabel.choosing import Candidates, Trial
    from portwire.operators.multilabel.training import Training
    from portwire.ports.model import FittedStep, Model
    from portwire.ports.table import Array, Table


class Fit(NamedTuple):
    fitted: dict[str, Any]
    trial: Trial | None
    """How it did on training rows that it had not seen."""
    inner: Sequence[Model] = ()


class Tagger(Seeded, Predictor):
    """Learns to predict a label set from the regular columns and the words."""

    inputs = (TRAINING,)
    outputs = (MODEL, TABLE_OUT)
    handed_on = ("exa",)

    threshold: Literal["tuned for F1", "tuned for each tag", "fixed"] = parameter(
        "tuned for F1",
        "Tuning uses held-out training rows. One threshold suits micro F1, one for each tag macro "
        "F1.",
    )
    fixed_threshold: float = parameter(
        0.5, label="Confidence above", when={"threshold": "fixed"}, ge=0, le=1
    )
    at_least: int = parameter(
        0, "A row gets its best tags, however unsure.", label="Fewest tags", ge=0, le=1000
    )
    at_most: int = parameter(0, "With 0, there is no limit.", label="Most tags", ge=0, le=1000)

    @property
    def is_tuned(self) -> bool:
        return self.threshold != "fixed"

    def fit(self, table: Table, training: Training, context: Context) -> Fit:
        raise NotImplementedError

    def candidates(self, table: Table, step: FittedStep, context: Context) -> Candidates:
        """It gets at least one row."""
        raise NotImplementedError

    def reasons(
        self,
        table: Table,
        step: FittedStep,
        pairs: tuple[Array, Array],
        most: int,
        context: Context,
    ) -> list[str]:
        """For each pair of a row and a tag, the words that spoke most for it."""
        raise NotImplementedError

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        label = require_label_set(require_role(inputs["tra"], "label"))
        if 0 < self.at_most < self.at_least:
            raise PortwireError(
                "'Fewest tags' is above 'Most tags'. Lower the one, or raise the other.",
                "at_least",
                [Fix(f"Allow {self.at_least}", {"at_most": self.at_least})],
            )
        return {"mod": Schema((prediction_column(label),)), "exa": inputs["tra"]}

    def training(self, table: Table, context: Context) -> Training:
        from portwire.operators.multilabel.training import training_of

        key = "tags", self.seed(context), max(self.at_least, self.at_most)
        return context.memo(key, lambda: training_of(table, *key[1:]), owner=table)

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.multilabel.choosing import thresholds_of

        table = inputs["tra"]
        training = self.training(table, context)
        for message in training.warnings:
            context.warn(message)
        fit = self.fit(table, training, context)
        fitted = {
            "label": training.label,
            "tags": training.tags,
            "candidates": training.candidates,
            "thresholds": thresholds_of(self, fit.trial, len(training.tags), context),
        }
        return {"mod": self.as_model(fitted | fit.fitted, fit.inner), "exa": table}

    def findings(self, table: Table, step: FittedStep, asked: Asked, context: Context) -> Findings:
        from portwire.operators.multilabel.predictions import findings_of

        return findings_of(self, table, step, asked, context)


def prediction_column(label: Column) -> Column:
    return replace(label, name=f"prediction({label.name})", role="prediction")

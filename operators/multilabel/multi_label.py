from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import (
    MODEL,
    Context,
    Facets,
    Forecasts,
    Holder,
    Round,
    Schemas,
    Values,
)
from portwire.operators.learning.learner import TRAINING
from portwire.operators.multilabel.tagger import Fit, Tagger
from portwire.operators.parameters import parameter
from portwire.ports.schema import Column, ColumnType, Schema, unused_name

if TYPE_CHECKING:
    from portwire.operators.multilabel.choosing import Candidates
    from portwire.operators.multilabel.training import Training
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Array, Table

EARLIER = "earlier tag"
"""The block with a chain's tags so far."""


class MultiLabel(Holder, Tagger):
    """Predicts a label set with any ordinary learner, which you put inside.

    Binary relevance trains it for each tag, on the label yes or no. A classifier chain also shows
    it the commoner tags: the true ones in training, the predicted ones later. Label powerset
    trains it once, with each set of tags as a class; a tag's confidence is then half the
    probability of the sets that hold it, plus a half if the likeliest one does.

    A tuned threshold doubles the training. For many tags, Linear Tagger is far faster.
    """

    key = "multi_label"
    title = "Multi-Label Modelling"
    example = "With SGD inside, binary relevance trains one SGD model for each of 500 tags."
    keywords = ("tags", "one-vs-rest", "label set", "problem transformation", "multilabel")
    presets = {
        "Binary Relevance": {"method": "binary relevance"},
        "Classifier Chain": {"method": "classifier chain"},
        "Label Powerset": {"method": "label powerset"},
    }
    inner_sources = (TRAINING,)
    inner_sinks = (MODEL,)
    usual_group = "learning"
    first_steps = ("linear_svm",)

    method: Literal["binary relevance", "classifier chain", "label powerset"] = parameter(
        "binary relevance"
    )
    most_sets: int = parameter(
        500,
        "A row with a rarer set of tags counts as the kept set that is most like it.",
        when={"method": "label powerset"},
        ge=1,
        le=1999,
    )

    @property
    def is_chain(self) -> bool:
        return self.method == "classifier chain"

    @property
    def is_powerset(self) -> bool:
        return self.method == "label powerset"

    def inner_label(self, label: Column) -> Column:
        return Column(label.name, ColumnType.NOMINAL, "label", two_valued=not self.is_powerset)

    def inner_schemas(self, inputs: Schemas) -> Schemas:
        schema = inputs["tra"]
        if label := schema.with_role("label"):
            schema = schema.replacing(self.inner_label(label))
        earlier = (unused_name(EARLIER, schema.blocks),) * self.is_chain
        return {"tra": Schema(schema.columns, schema.blocks + earlier, schema.partial)}

    def gathered(self, sinks: Forecasts) -> Forecasts:
        return {}

    def foreseen_rounds(self, inputs: Schemas) -> Sequence[Round] | None:
        return [Round()] if self.is_powerset else None

    def rounds(self, inputs: Values, context: Context) -> Sequence[Round]:
        from portwire.operators.multilabel.inner_fitting import rounds_of

        return rounds_of(self, self.training(inputs["tra"], context))

    def sources(self, round: Round, inputs: Values, context: Context) -> Values:
        from portwire.operators.multilabel.inner_fitting import inner_table

        return {"tra": inner_table(self, round, inputs["tra"], context)}

    def fit(self, table: Table, training: Training, context: Context) -> Fit:
        from portwire.operators.multilabel.inner_fitting import fit

        return fit(self, table, training, context)

    def candidates(self, table: Table, step: FittedStep, context: Context) -> Candidates:
        from portwire.operators.multilabel.inner_models import candidates

        return candidates(self, table, step.fitted, step.inner, context)

    def reasons(
        self,
        table: Table,
        step: FittedStep,
        pairs: tuple[Array, Array],
        most: int,
        context: Context,
    ) -> list[str]:
        from portwire.operators.multilabel.inner_models import reasons

        return reasons(self, table, step, pairs, most, context)

    def facets(self, step: FittedStep) -> Facets:
        from portwire.operators.multilabel.inner_models import facets

        return facets(self, step)

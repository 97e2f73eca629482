from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import (
    MODEL,
    Context,
    Facets,
    Forecasts,
    Holder,
    Notes,
    Round,
    Schemas,
    Values,
)
from portwire.operators.learning.learner import TRAINING, Learns, prediction_column
from portwire.operators.parameters import parameter
from portwire.operators.replaying import Asked, Findings
from portwire.operators.rows.seeded import Seeded
from portwire.ports.schema import Column, ColumnType, Schema, require_role, unused_name

if TYPE_CHECKING:
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Table

BY_CLASS = ("one against the rest", "regression for each class")


class Ensemble(Holder, Learns, Seeded):
    """Makes one model of many, from the learners that you put inside.

    Vote trains each learner once. Bagging trains them on random samples, drawn with replacement.
    Boosting (AdaBoost, as SAMME) trains one learner again and again, with more weight on the rows
    that it got wrong. The other two methods train one learner for each class: on yes and no, or on
    the numbers 1 and −1. Predicted numbers are averaged.
    """

    key = "ensemble"
    title = "Ensemble"
    example = "With a Decision Tree of depth 2 inside, boosting often beats one deep tree."
    keywords = ("adaboost", "bagging", "vote", "majority", "combine models", "one-vs-rest")
    presets = {
        "Vote": {"method": "vote"},
        "Bagging": {"method": "bagging"},
        "AdaBoost": {"method": "boosting"},
        "Classification by Regression": {"method": "regression for each class"},
    }
    inner_sources = (TRAINING,)
    inner_sinks = (replace(MODEL, many=True),)
    usual_group = "learning"
    first_steps = ("decision_tree",)

    method: Literal[
        "vote", "bagging", "boosting", "one against the rest", "regression for each class"
    ] = parameter("vote")
    iterations: int = parameter(
        10, label="Rounds", when={"method": ("bagging", "boosting")}, ge=1, le=10_000
    )
    sample_ratio: float = parameter(
        1.0, "A sample's size, as a share of the rows.", when={"method": "bagging"}, gt=0, le=1
    )
    average_confidences: bool = parameter(
        True,
        "Off: a class's confidence is its share of the votes.",
        when={"method": ("vote", "bagging")},
    )

    @property
    def takes_numbers(self) -> bool:
        return self.method in ("vote", "bagging")

    def inner_label(self, label: Column) -> Column:
        if self.method == "regression for each class":
            return Column(label.name, ColumnType.REAL, "label")
        if self.takes_numbers and label.type.is_number:
            return label
        return Column(
            label.name, ColumnType.NOMINAL, "label", label.two_valued or self.method in BY_CLASS
        )

    def inner_schemas(self, inputs: Schemas) -> Schemas:
        schema = inputs["tra"]
        if label := schema.with_role("label"):
            schema = schema.replacing(self.inner_label(label))
        return {"tra": schema.extended([weight_column(schema)] * (self.method == "boosting"))}

    def gathered(self, sinks: Forecasts) -> Forecasts:
        return {}

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        label = require_role(inputs["tra"], "label")
        self.require_label_type(label, self.learns if self.takes_numbers else ("classes",))
        is_class = label.type.is_string or not self.takes_numbers
        return {"mod": Schema((prediction_column(label, is_class),)), "exa": inputs["tra"]}

    def foreseen_rounds(self, inputs: Schemas) -> Sequence[Round] | None:
        if self.method == "bagging":
            return [Round(f"sample {at + 1}", at, draws_anew=True) for at in range(self.iterations)]
        return [Round()] if self.method == "vote" else None

    def rounds(self, inputs: Values, context: Context) -> Sequence[Round]:
        from portwire.operators.learning.ensemble_fitting import rounds_of

        return rounds_of(self, inputs["tra"], context)

    def sources(self, round: Round, inputs: Values, context: Context) -> Values:
        from portwire.operators.learning.ensemble_fitting import inner_table

        return {"tra": inner_table(self, round, inputs["tra"], context)}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.learning.ensemble_fitting import fitted_on

        return {
            "mod": self.as_model(*fitted_on(self, inputs["tra"], context)),
            "exa": inputs["tra"],
        }

    def findings(self, table: Table, step: FittedStep, asked: Asked, context: Context) -> Findings:
        from portwire.operators.learning.ensemble_fitting import combined
        from portwire.operators.learning.predictions import class_columns

        scores = combined(self, table, step, context)
        if asked.deciding_words:
            self.contributions(table, step.fitted, scores, context)  # which refuses
        if not len(step.fitted["seen"]):
            return Findings({prediction_column(step.fitted["label"], False): scores})
        return Findings(class_columns(step.fitted, scores, asked.least_confidence, context))

    def facets(self, step: FittedStep) -> Facets:
        return {"Members": lambda: step.fitted["members"]}


def weight_column(schema: Schema) -> Column:
    own = schema.with_role("weight")
    return Column(
        own.name if own else unused_name("weight", schema.names), ColumnType.REAL, "weight"
    )

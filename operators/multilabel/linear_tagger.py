from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.contract import Context, Facets, Notes, Schemas
from portwire.operators.learning.learner import Learns, require_features
from portwire.operators.learning.linear import COST
from portwire.operators.multilabel.tagger import Fit, Tagger
from portwire.operators.parameters import parameter

if TYPE_CHECKING:
    from portwire.operators.multilabel.choosing import Candidates
    from portwire.operators.multilabel.training import Training
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Array, Table


class LinearTagger(Tagger):
    """Learns to give each row several tags, with a linear SVM for each tag. The first choice.

    The label is a label set. A second stage then weighs up each row's best candidates: by their
    margins, by which tags go together, and by whether a tag's name stands in the text. It learns
    from held-out training rows, and is left out if the rows have under 50 tags in all.

    Apply Model adds the tags, the best first, and the confidences of each row's candidates.
    """

    key = "linear_tagger"
    title = "Linear Tagger"
    example = (
        "From tagged questions, it learns to give 'Sort a list in C#' the tags c# and sorting."
    )
    keywords = ("multi-label", "tags", "one-vs-rest", "binary relevance", "svm", "extreme", "stack")

    C: float = parameter(0.8, COST, label="C", ge=1e-9, le=1e9)
    stacking: bool = parameter(
        True,
        "Better tags, and confidences that are probabilities. It trains up to five more times.",
        label="Second stage",
    )
    tolerance: float = parameter(
        0.02,
        "It stops when a pass over the rows adds less than this share of the gain so far.",
        rare=True,
        gt=0,
        le=0.5,
    )
    least_weight: float = parameter(
        0.04, "Lighter weights are dropped, which keeps the model small.", rare=True, ge=0, le=10
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schemas = super().predict(inputs, notes)
        require_features(inputs["tra"], Learns.ignores, notes)
        return schemas

    def fit(self, table: Table, training: Training, context: Context) -> Fit:
        from portwire.operators.multilabel.linear_fitting import fit

        return fit(self, table, training, context)

    def candidates(self, table: Table, step: FittedStep, context: Context) -> Candidates:
        from portwire.operators.multilabel.linear_model import candidates

        return candidates(table, step.fitted, context)

    def reasons(
        self,
        table: Table,
        step: FittedStep,
        pairs: tuple[Array, Array],
        most: int,
        context: Context,
    ) -> list[str]:
        from portwire.operators.multilabel.linear_model import reasons

        return reasons(table, step.fitted, *pairs, most)

    def facets(self, step: FittedStep) -> Facets:
        from portwire.operators.multilabel.linear_model import facets

        return facets(step.fitted)

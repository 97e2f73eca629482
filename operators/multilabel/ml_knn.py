from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.contract import Context, Notes, Schemas
from portwire.operators.learning.k_nn import NearestNeighbours
from portwire.operators.learning.learner import require_features
from portwire.operators.multilabel.tagger import Fit, Tagger
from portwire.operators.parameters import parameter, specs
from portwire.operators.similarity.choice import COSINE, ChoosesMeasure

if TYPE_CHECKING:
    from portwire.operators.multilabel.choosing import Candidates
    from portwire.operators.multilabel.training import Training
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Array, Table


class MlKnn(Tagger, ChoosesMeasure):
    """Predicts a label set from the tags of the k most similar training rows, by any measure.

    For each tag, it learns how likely a row is to have it when 0, 1, ... k of its neighbours do.
    That is ML-kNN, by Zhang and Zhou, whose own threshold is a fixed 0.5. Columns are scaled as in
    k-NN. The model holds all training rows.
    """

    key = "ml_knn"
    title = "ML-kNN"
    example = "If rows with 3 of 10 neighbours tagged sql mostly have that tag, a new one gets it."
    keywords = ("multi-label", "tags", "nearest neighbours", "neighbors", "mlknn", "lazy")
    presets = {"ML-kNN (Cosine)": COSINE}

    k: int = parameter(10, "How many neighbours count.", label="k", ge=1, le=1000)
    smoothing: float = parameter(1.0, "It is added to every count.", rare=True, gt=0, le=1e6)

    @property
    def search(self) -> NearestNeighbours:
        """A k-NN with the same measure finds the neighbours."""
        return NearestNeighbours(**self.model_dump(include={*specs(ChoosesMeasure), "k"}))

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schemas = super().predict(inputs, notes)
        require_features(inputs["tra"], NearestNeighbours.ignores, notes)
        self.require_fit(self.search.compared(inputs["tra"]), notes)
        if weight := inputs["tra"].with_role("weight"):
            notes.warn(f"All rows count the same, unless their '{weight.name}' is 0.")
        return schemas

    def fit(self, table: Table, training: Training, context: Context) -> Fit:
        from portwire.operators.multilabel.neighbour_counts import fit

        return fit(self, table, training, context)

    def candidates(self, table: Table, step: FittedStep, context: Context) -> Candidates:
        from portwire.operators.multilabel.neighbour_counts import candidates

        return candidates(self, table, step.fitted, context)

    def reasons(
        self,
        table: Table,
        step: FittedStep,
        pairs: tuple[Array, Array],
        most: int,
        context: Context,
    ) -> list[str]:
        from portwire.operators.multilabel.neighbour_counts import reasons

        return reasons(self, table, step.fitted, pairs, most, context)

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from portwire.operators.contract import Context, Notes, Schemas
from portwire.operators.learning.learner import Learner
from portwire.operators.parameters import parameter
from portwire.operators.similarity.choice import COSINE, ChoosesMeasure
from portwire.ports.schema import ColumnType, Schema

if TYPE_CHECKING:
    from portwire.operators.learning.training import Training
    from portwire.operators.matrices import Matrix
    from portwire.ports.table import Array, Table

SCALED = ("MixedEuclideanDistance", "EuclideanDistance", "ManhattanDistance", "ChebychevDistance")


class NearestNeighbours(Learner, ChoosesMeasure):
    """Lets the k most similar training rows vote, by any measure. For numbers, it averages them.

    The votes are RapidMiner's: weighted, a neighbour counts 1 − d/Σd, where d is its distance. A
    tie for the last place goes to the earlier row. The model holds all training rows.
    """

    key = "k_nn"
    title = "k-NN"
    example = "If four of a ticket's five most similar tickets are bugs, it is taken for a bug."
    keywords = ("nearest neighbours", "neighbors", "knn", "lazy", "classifier", "similar")
    presets = {"k-NN (Cosine)": COSINE}
    gives_shares = True
    ignores = (ColumnType.TEXT,)

    k: int = parameter(5, "How many neighbours vote.", label="k", ge=1)
    weighted_vote: bool = parameter(True, "Nearer neighbours count more.")
    standardise: bool = parameter(
        True,
        "For the Euclidean, Manhattan and Chebychev distances: numeric columns get mean 0 and "
        "deviation 1, and an empty text is no neighbour. Off, it is as in RapidMiner.",
        when={"measure_types": ("MixedMeasures", "NumericalMeasures")},
    )

    @property
    def is_scaled(self) -> bool:
        return self.standardise and self.measure in SCALED

    def compared(self, schema: Schema) -> Schema:
        return replace(
            schema, columns=tuple(c for c in schema.regular if c.type not in self.ignores)
        )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schemas = super().predict(inputs, notes)
        self.require_fit(self.compared(inputs["tra"]), notes)
        return schemas

    def fit(self, training: Training, context: Context) -> dict[str, Any]:
        from portwire.operators.learning.voting import fit

        return fit(self, training)

    def scores(self, table: Table, fitted: Mapping[str, Any], context: Context) -> Array:
        from portwire.operators.learning.voting import scores

        return scores(self, table, fitted, context)

    def contributions(
        self, table: Table, fitted: Mapping[str, Any], chosen: Array, context: Context
    ) -> Matrix:
        from portwire.operators.learning.voting import contributions

        return contributions(self, table, fitted, chosen, context)

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from portwire.operators.contract import Context, Notes, Schemas
from portwire.operators.learning.learner import Learner, Standardises
from portwire.operators.parameters import parameter
from portwire.operators.rows.seeded import Seeded
from portwire.ports.errors import PortwireError

if TYPE_CHECKING:
    from portwire.operators.learning.training import Training
    from portwire.operators.matrices import Matrix
    from portwire.ports.table import Array, Table


class NeuralNet(Seeded, Standardises, Learner):
    """Learns layers of weighted sums, which can follow curves and interactions. Also for numbers.

    It is a multilayer perceptron of rectified units, trained by Adam until its error stops falling.
    """

    key = "neural_net"
    title = "Neural Net"
    example = "It can learn that a part fails only if it is both hot and old."
    keywords = ("multilayer perceptron", "mlp", "deep learning", "network", "backpropagation")

    hidden_layers: str = parameter(
        "64", "The units in each layer, such as 64, 32.", suggestions=("16", "64", "128, 64")
    )
    training_cycles: int = parameter(500, "The most passes over the rows.", ge=1)
    learning_rate: float = parameter(0.01, "The size of its steps.", rare=True, gt=0, le=1)
    alpha: float = parameter(
        0.001, "Higher keeps the weights smaller.", label="Strength of the penalty", rare=True, ge=0
    )

    @property
    def sizes(self) -> list[int]:
        parts = self.hidden_layers.replace(",", " ").split()
        if not parts or not all(part.isdecimal() and len(part) < 9 and int(part) for part in parts):
            raise PortwireError(
                f"'{self.hidden_layers}' gives no sizes of layers. Type whole numbers from 1 "
                "upwards, such as 64, 32.",
                "hidden_layers",
            )
        return list(map(int, parts))

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        _ = self.sizes
        return super().predict(inputs, notes)

    def fit(self, training: Training, context: Context) -> dict[str, Any]:
        from portwire.operators.learning.net_fitting import fit

        return fit(self, training, context)

    def scores(self, table: Table, fitted: Mapping[str, Any], context: Context) -> Array:
        from portwire.operators.learning.net_model import scores

        return scores(table, fitted)

    def contributions(
        self, table: Table, fitted: Mapping[str, Any], chosen: Array, context: Context
    ) -> Matrix:
        from portwire.operators.learning.net_model import contributions

        return contributions(table, fitted, chosen)

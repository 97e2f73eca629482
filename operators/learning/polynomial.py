from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from portwire.operators.contract import Context
from portwire.operators.learning.learner import Learns
from portwire.operators.parameters import parameter

if TYPE_CHECKING:
    from portwire.operators.learning.training import Training
    from portwire.ports.table import Array, Table


class PolynomialRegression(Learns):
    """Predicts a number as a sum of curves, one polynomial for each numeric column.

    It finds them by least squares. Columns are not multiplied with each other, and nominal values
    and words count as in Linear Regression. Beyond the training's range, polynomials soon go wild.
    """

    key = "polynomial_regression"
    title = "Polynomial Regression"
    example = "With the degree 2, a yield may rise with the fertiliser and then fall again."
    version = 3
    keywords = ("curve fitting", "quadratic", "cubic", "nonlinear", "least squares")
    learns = ("numbers",)

    max_degree: int = parameter(2, label="Degree", ge=1, le=12)

    def fit(self, training: Training, context: Context) -> dict[str, Any]:
        from portwire.operators.learning.polynomial_fitting import fit

        return fit(training, self.max_degree)

    def scores(self, table: Table, fitted: Mapping[str, Any], context: Context) -> Array:
        from portwire.operators.learning.polynomial_fitting import scores

        return scores(table, fitted, self.max_degree)

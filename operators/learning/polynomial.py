from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from portwire.operators.contract import Context
from portwire.operators.learning.learner import Learns
from portwire.operators.parameters import parameter

if TYPE_CHECKING:
    from portwire.operators.learning.features import Encoding
    from portwire.operators.learning.training import Training
    from portwire.operators.matrices import Matrix
    from portwire.ports.table import Array, Table


class PolynomialRegression(Learns):
    """Predicts a number as a sum of curves, one polynomial for each numeric column.

    It finds them by least squares. Columns are not multiplied with each other, and nominal values
    and words count as in Linear Regression. Beyond the training's range, polynomials soon go wild.
    """

    key = "polynomial_regression"
    title = "Polynomial Regression"
    example = "With the degree 2, a yield may rise with the fertiliser and then fall again."
    keywords = ("curve fitting", "quadratic", "cubic", "nonlinear", "least squares")
    learns = ("numbers",)

    max_degree: int = parameter(2, label="Degree", ge=1, le=12)

    def fit(self, training: Training, context: Context) -> dict[str, Any]:
        from sklearn.linear_model import LinearRegression

        from portwire.operators.learning.features import features_of
        from portwire.operators.threads import one_blas_thread

        encoding, matrix = features_of(training.table, True)
        with one_blas_thread:
            found = LinearRegression(tol=1e-12).fit(
                self._powers(matrix, encoding), training.target, training.weights
            )
        return {
            "encoding": encoding,
            "coefficients": found.coef_,
            "intercept": float(found.intercept_),
        }

    def scores(self, table: Table, fitted: Mapping[str, Any], context: Context) -> Array:
        import numpy as np

        from portwire.operators.learning.features import encoded

        terms = self._powers(encoded(table, fitted["encoding"]), fitted["encoding"])
        return np.asarray((terms * fitted["coefficients"]).sum(axis=1) + fitted["intercept"])

    def _powers(self, matrix: Matrix, encoding: Encoding) -> Matrix:
        import numpy as np
        from scipy.sparse import hstack

        from portwire.operators.matrices import is_sparse

        numbers = matrix[:, : len(encoding["numeric"])]
        parts = [matrix, *(numbers**power for power in range(2, self.max_degree + 1))]
        return hstack(parts, format="csr") if is_sparse(matrix) else np.hstack(parts)

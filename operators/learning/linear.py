"""The learners whose model is a weight for each word or column."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.contract import Context, Facets
from portwire.operators.learning.learner import Learner, Learns, Standardises
from portwire.operators.parameters import parameter
from portwire.operators.rows.seeded import Seeded

if TYPE_CHECKING:
    from portwire.operators.learning.training import Training
    from portwire.operators.matrices import Matrix
    from portwire.ports.table import Array, Table

COST = "The cost of a training error. Lower keeps the weights smaller."


class Linear(Standardises, Learns):
    def solved(self, matrix: Matrix, training: Training, context: Context) -> tuple[Array, Array]:
        """Weights, as features by classes, and each class's intercept."""
        raise NotImplementedError

    def fit(self, training: Training, context: Context) -> dict[str, Any]:
        from portwire.operators.learning.features import features_of

        encoding, matrix = features_of(training.table, self.standardise)
        weights, intercepts = self.solved(matrix, training, context)
        return {"encoding": encoding, "weights": weights, "intercepts": intercepts}

    def scores(self, table: Table, fitted: Mapping[str, Any], context: Context) -> Array:
        from portwire.operators.learning.linear_model import scores

        return scores(table, fitted)

    def contributions(
        self, table: Table, fitted: Mapping[str, Any], chosen: Array, context: Context
    ) -> Matrix:
        from portwire.operators.learning.linear_model import contributions

        return contributions(table, fitted, chosen)

    def views(self, fitted: Mapping[str, Any]) -> Facets:
        from portwire.operators.learning.heaviest import heaviest
        from portwire.operators.learning.linear_model import coefficients

        views = heaviest(fitted, lambda: fitted["weights"], "weight")
        return views | {"Coefficients": partial(coefficients, fitted)}


class LogisticRegression(Linear, Learner):
    """Gives each word or column a weight for each class, and turns their sums into confidences.

    A good first choice for text and for tables: it is fast, and its weights can be read.
    """

    key = "logistic_regression"
    title = "Logistic Regression"
    example = "From labelled reviews, it learns that 'superb' speaks for positive, 'dull' against."
    keywords = ("classifier", "maximum entropy", "softmax", "logit", "linear")
    learns = ("classes",)

    C: float = parameter(10.0, COST, label="C", gt=0)
    max_iterations: int = parameter(1000, label="Most iterations", rare=True, ge=1)

    def solved(self, matrix: Matrix, training: Training, context: Context) -> tuple[Array, Array]:
        from portwire.operators.learning.linear_fitting import logistic

        return logistic(self, matrix, training, context)


class LinearRegression(Linear):
    """Predicts a number as a weighted sum of the words and columns, by least squares."""

    key = "linear_regression"
    title = "Linear Regression"
    example = "From flats and their rents, it learns what a square metre and a balcony add."
    keywords = ("ridge", "least squares", "ols", "numbers", "trend")
    learns = ("numbers",)

    penalty: Literal["automatic", "ridge"] = parameter(
        "automatic",
        "Automatic is a ridge of 1 with words, or with under two rows a column; else none.",
    )
    ridge: float = parameter(
        1.0, "Higher keeps the weights smaller.", when={"penalty": "ridge"}, ge=0
    )

    def solved(self, matrix: Matrix, training: Training, context: Context) -> tuple[Array, Array]:
        from portwire.operators.learning.linear_fitting import least_squares

        return least_squares(self, matrix, training)


class LinearSVM(Linear, Learner):
    """Parts each class from the rest by the widest straight margin. Also for numbers.

    It is often the most accurate learner on text, and stays fast on many rows. Its confidences
    only rank the rows, unless they are calibrated.
    """

    key = "linear_svm"
    title = "Linear SVM"
    example = "From the words of papers' titles, it tells networking from machine learning."
    keywords = ("support vector machine", "liblinear", "fast large margin", "text classifier")

    C: float = parameter(1.0, COST, label="C", gt=0)
    max_iterations: int = parameter(1000, label="Most iterations", rare=True, ge=1)

    def solved(self, matrix: Matrix, training: Training, context: Context) -> tuple[Array, Array]:
        from portwire.operators.learning.linear_fitting import widest_margin

        return widest_margin(self, matrix, training, context)


class SGD(Seeded, Linear, Learner):
    """Learns a linear model row by row, by stochastic gradient descent. Also for numbers.

    It suits very many rows. With the penalty L1, most weights become 0.
    """

    key = "sgd"
    title = "SGD"
    example = "It learns to sort a million messages in a few passes over them."
    keywords = ("stochastic gradient descent", "linear", "lasso", "elastic net", "large")

    loss: Literal["hinge", "logistic", "modified huber"] = parameter(
        "hinge", "Hinge gives an SVM, logistic a logistic regression. Numbers use squared errors."
    )
    penalty: Literal["L2", "L1", "elastic net"] = parameter("L2")
    alpha: float = parameter(
        0.0,
        "Higher keeps the weights smaller. With 0, it follows the rows' number and length.",
        label="Strength of the penalty",
        ge=0,
    )
    max_iterations: int = parameter(1000, label="Most passes", rare=True, ge=1)

    def solved(self, matrix: Matrix, training: Training, context: Context) -> tuple[Array, Array]:
        from portwire.operators.learning.linear_fitting import descended

        return descended(self, matrix, training, context)

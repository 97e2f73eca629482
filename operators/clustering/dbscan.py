from __future__ import annotations

from typing import TYPE_CHECKING, Any

from portwire.operators.clustering.step import Clusterer
from portwire.operators.contract import Context, Operator
from portwire.operators.parameters import parameter

if TYPE_CHECKING:
    from portwire.operators.matrices import Matrix
    from portwire.ports.table import Array


class _Density(Operator):
    """Its parameters come first in the form."""

    epsilon: float = parameter(
        0.0, "The distance of neighbours; for words, 1 − cosine. 0: found from the rows.", ge=0
    )
    min_points: int = parameter(5, "The neighbours of a core row, itself included.", ge=1)


class Dbscan(Clusterer, _Density):
    """Finds dense clusters of any shape and number, and calls the other rows noise.

    Core rows that are neighbours share a cluster. Any other row, a new one too, joins its nearest
    core row if that is a neighbour. Rows are compared as in k-Means.
    """

    key = "dbscan"
    title = "DBSCAN"
    version = 2
    example = "With epsilon 0.3, five or more texts with cosines of 0.7 become a cluster."
    keywords = ("cluster", "density", "noise", "outlier", "near duplicates", "unsupervised")

    def fit(
        self, points: Matrix, is_cosine: bool, context: Context
    ) -> tuple[Array, dict[str, Any]]:
        from portwire.operators.clustering.density import dense_clusters

        # Between rows of length 1, the squared distance is twice 1 − cosine.
        reach = (2 * self.epsilon) ** 0.5 if is_cosine else self.epsilon
        clusters, fitted = dense_clusters(points, reach, self.min_points, is_cosine, context)
        if is_cosine:
            fitted["epsilon"] = fitted["epsilon"] ** 2 / 2
        if not self.epsilon:
            context.guessed("epsilon", float(f"{fitted['epsilon']:.3g}"))
        if clusters.max() < 0:
            context.warn("All rows are noise. Raise epsilon, or lower the min points.", "epsilon")
        return clusters, fitted

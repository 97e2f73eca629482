from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.clustering.step import Clusterer, warn_if_fewer
from portwire.operators.contract import Context, Operator
from portwire.operators.parameters import parameter
from portwire.operators.rows.seeded import Seeded

if TYPE_CHECKING:
    from portwire.operators.matrices import Matrix
    from portwire.ports.table import Array


class _Means(Operator):
    """Its parameters come first in the form."""

    k: int = parameter(5, "How many clusters.", label="k", ge=1)
    find_k: bool = parameter(
        False,
        "From k upwards, the number with the best Bayesian information criterion.",
        label="Find the best k",
    )
    k_max: int = parameter(60, label="Largest k", when={"find_k": True}, ge=1)
    centres: Literal["means", "medoids"] = parameter(
        "means", "A medoid is the row that lies nearest to its cluster's mean."
    )
    max_runs: int = parameter(10, "Starts, of which the best is kept.", rare=True, ge=1, le=1000)
    max_optimization_steps: int = parameter(100, "For each start.", rare=True, ge=1)


class KMeans(Seeded, Clusterer, _Means):
    """Divides the rows into k clusters, each around its centre.

    Words are compared by the cosine, columns by the Euclidean distance after standardising.
    A missing number counts as the mean, and each nominal value as a column of 0 and 1. Its model
    gives a new row the nearest centre.
    """

    key = "k_means"
    title = "k-Means"
    version = 2
    example = "With k = 3, each ticket gets cluster_0, cluster_1 or cluster_2."
    keywords = ("cluster", "kmeans", "segment", "group", "centroid", "unsupervised", "spherical")
    presets = {"k-Medoids": {"centres": "medoids"}, "X-Means": {"find_k": True, "k": 2}}

    def fit(
        self, points: Matrix, is_cosine: bool, context: Context
    ) -> tuple[Array, dict[str, Any]]:
        import numpy as np

        from portwire.operators.clustering.centres import best_centres, best_of_any_number, medoids
        from portwire.operators.clustering.membership import nearest_clusters

        seeds = np.random.default_rng(self.seed(context)).integers(2**31, size=self.max_runs)
        steps = self.max_optimization_steps

        def search(k: int) -> Array:
            return best_centres(points, k, is_cosine, steps, seeds.tolist(), context)

        if self.find_k:
            centres = best_of_any_number(
                points, range(self.k, max(self.k, self.k_max) + 1), search, context
            )
        else:
            centres = search(self.k)
        if self.centres == "medoids":
            centres = medoids(points, centres, steps, context)
        fitted = {"anchors": centres, "clusters": np.arange(len(centres))}
        used, clusters = np.unique(nearest_clusters(points, fitted, context), return_inverse=True)
        warn_if_fewer(len(used), self.k, "k", context)
        return clusters, {"anchors": centres[used], "clusters": np.arange(len(used))}

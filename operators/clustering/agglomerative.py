from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.clustering.step import Clusterer, warn_if_fewer
from portwire.operators.contract import Context, Operator
from portwire.operators.parameters import parameter

if TYPE_CHECKING:
    from portwire.operators.learning.features import Matrix
    from portwire.ports.table import Array


class _Merging(Operator):
    """Its parameters come first in the form."""

    stop_at: Literal["number of clusters", "distance"] = parameter("number of clusters")
    number_of_clusters: int = parameter(5, when={"stop_at": "number of clusters"}, ge=1)
    distance: float = parameter(
        0.5,
        "Clusters that are further apart stay apart. For words, 1 − cosine, except with Ward.",
        when={"stop_at": "distance"},
        ge=0,
    )
    mode: Literal["Ward", "AverageLink", "CompleteLink", "SingleLink"] = parameter(
        "Ward", "The distance of two clusters. Ward's keeps them compact."
    )


class AgglomerativeClustering(Clusterer, _Merging):
    """Starts with a cluster for each row, and merges the two nearest, again and again.

    Rows are compared as in k-Means. Memory grows with the square of their number: 20,000 rows
    take 3.2 GB. Its model gives a new row the cluster of the nearest row.
    """

    key = "agglomerative_clustering"
    title = "Agglomerative Clustering"
    example = "With CompleteLink and the distance 0.2, all cosines in a cluster are 0.8 or more."
    keywords = ("cluster", "hierarchical", "ward", "linkage", "unsupervised")

    def fit(
        self, points: Matrix, is_cosine: bool, context: Context
    ) -> tuple[Array, dict[str, Any]]:
        from portwire.operators.clustering.merging import merged

        method = self.mode.lower().removesuffix("link")
        wanted = self.number_of_clusters if self.stop_at == "number of clusters" else None
        clusters = merged(points, method, is_cosine, wanted, self.distance, context)
        warn_if_fewer(int(clusters.max()) + 1, wanted or 1, "number_of_clusters", context)
        return clusters, {"anchors": points, "clusters": clusters}

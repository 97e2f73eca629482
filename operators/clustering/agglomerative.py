from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.clustering.step import Clusterer, warn_if_fewer
from portwire.operators.contract import Context, Operator
from portwire.operators.parameters import parameter

if TYPE_CHECKING:
    from portwire.operators.matrices import Matrix
    from portwire.ports.table import Array


class _Merging(Operator):
    """Its parameters come first in the form."""

    stop_at: Literal["number of clusters", "distance"] = parameter("number of clusters")
    number_of_clusters: int = parameter(5, when={"stop_at": "number of clusters"}, ge=1)
    distance: float = parameter(
        0.5,
        "Clusters that are further apart stay apart. For words, 1 − cosine, with the three links.",
        when={"stop_at": "distance"},
        ge=0,
    )
    mode: Literal["automatic", "Ward", "AverageLink", "CompleteLink", "SingleLink"] = parameter(
        "automatic", "The distance of two clusters. Automatic is Ward's, which keeps them compact."
    )


class AgglomerativeClustering(Clusterer, _Merging):
    """Starts with a cluster for each row, and merges the two nearest, again and again.

    Rows are compared as in k-Means, but for a number of clusters the automatic mode compares texts
    by their strongest singular vectors, as SVD gives them.

    Memory grows with the square of the rows: 20,000 rows
    take 3.4 GB. Its model gives a new row the cluster of the nearest row.
    """

    key = "agglomerative_clustering"
    title = "Agglomerative Clustering"
    example = "With CompleteLink and the distance 0.2, all cosines in a cluster are 0.8 or more."
    keywords = ("cluster", "hierarchical", "ward", "linkage", "unsupervised")

    def fit(
        self, points: Matrix, is_cosine: bool, context: Context
    ) -> tuple[Array, dict[str, Any]]:
        from portwire.operators.clustering.merging import concepts_of, merged
        from portwire.operators.matrices import is_sparse

        method = "ward" if self.mode == "automatic" else self.mode.lower().removesuffix("link")
        wanted = self.number_of_clusters if self.stop_at == "number of clusters" else None
        is_by_concepts = self.mode == "automatic" and is_cosine and is_sparse(points)
        compared = concepts_of(points, wanted) if wanted and is_by_concepts else points
        clusters = merged(compared, method, is_cosine, wanted, self.distance, context)
        warn_if_fewer(int(clusters.max()) + 1, wanted or 1, "number_of_clusters", context)
        return clusters, {"anchors": points, "clusters": clusters}

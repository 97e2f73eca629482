"""Operators that find structure without a label: clusters and components."""

from portwire.operators.clustering.agglomerative import AgglomerativeClustering
from portwire.operators.clustering.dbscan import Dbscan
from portwire.operators.clustering.decomposition import Pca, Svd
from portwire.operators.clustering.k_means import KMeans

OPERATORS = (KMeans, Dbscan, AgglomerativeClustering, Pca, Svd)

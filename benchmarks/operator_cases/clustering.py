import numpy as np
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import scale

from operator_cases.case import box, case
from operator_cases.comparing import as_good, same_groups
from operator_cases.made_tables import blobs, features, measurements
from operator_cases.made_texts import TOPICS, vectors

SAME = same_groups("cluster", 0.95)


@case(blobs, box("k_means"), same=SAME)
def k_means(frame):
    return KMeans(5, n_init=10, max_iter=100, random_state=0).fit_predict(scale(frame))


def found_topics(ours, theirs):
    clusters = ours.series("cluster").cat.codes, theirs
    return [normalized_mutual_info_score(ours.series("label"), found) for found in clusters]


@case(vectors, box("k_means", k=TOPICS), same=as_good(found_topics, 0.15))
def words(words):
    return KMeans(TOPICS, n_init=10, max_iter=100, random_state=0).fit_predict(words.matrix)


@case(blobs.at(10_000), box("dbscan", epsilon=0.7), same=SAME, power=2)
def dbscan(frame):
    return DBSCAN(0.7, algorithm="brute", n_jobs=-1).fit_predict(scale(frame))


@case(blobs.at(4000), box("agglomerative_clustering", mode="Ward"), same=SAME, power=2)
def agglomerative_clustering(frame):
    return AgglomerativeClustering(5).fit_predict(scale(frame))


def spread(ours, theirs):
    """What the components hold of the rows, as a share of the better side's."""
    own = ours.blocks[0].matrix.toarray() if ours.blocks else ours.frame.filter(regex=r"_\d+$")
    held = np.array([np.square(np.asarray(side)).sum() for side in (own, theirs)])
    return held / held.max()


FIXED = {"dimensionality_reduction": "fixed number"}


@case(measurements, box("pca", **FIXED, number_of_components=10), same=as_good(spread, 0.01))
def pca(frame):
    return PCA(10).fit_transform(scale(features(frame)))


@case(vectors, box("svd", **FIXED, dimensions=50), same=as_good(spread, 0.01))
def svd(words):
    return TruncatedSVD(50, algorithm="arpack", random_state=0).fit_transform(words.matrix)

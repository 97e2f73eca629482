import numpy as np
from making import cells, table
from rapidminer.case import Case, Refusal
from rapidminer.writing import op

POINTS = table({"x:real": [0, 1, 2, 100, 102], "y:real": [0, 0, 0, 0, 0]})
TWO = {"cluster": ["cluster_0"] * 3 + ["cluster_1"] * 2}
LINE = table({"x:real": [3, 6, 9], "y:real": [4, 8, 12]})
BLOBS = np.random.default_rng(0).normal(size=(90, 2)) + np.repeat([[0, 0], [30, 0], [0, 30]], 30, 0)


def clustered(kind, rows=POINTS, **parameters):
    return op(kind, parameters, {"example set": rows})


def measured(**parameters):
    found = clustered("k_means", k=2)
    inputs = {"example set": found["clustered set"], "cluster model": found["cluster model"]}
    return op("cluster_distance_performance", parameters, inputs)["performance"]


def flattened():
    tree = clustered("agglomerative_clustering", mode="CompleteLink")
    inputs = {"hierarchical": tree["cluster model"], "example set": tree["example set"]}
    return op("flatten_clustering", {"number_of_clusters": 2}, inputs)["example set"]


def reduced(kind, **parameters):
    return op(kind, parameters, {"example set input": LINE})["example set output"]


CASES = [
    Case(
        "k_means concurrency:k_means fast_k_means k_medoids",
        clustered("k_means", k=2)["clustered set"],
        TWO,
    ),
    Case(
        "k_means",
        clustered("k_means", k=2, add_as_label=True)["clustered set"],
        {"label": TWO["cluster"]},
    ),
    Case(
        "k_means",
        clustered("k_means", k=2, add_cluster_attribute=False)["clustered set"],
        lambda rows: rows.schema.names == ["x", "y"],
    ),
    Case(
        "x_means",
        clustered("x_means", table({"x:real": BLOBS[:, 0], "y:real": BLOBS[:, 1]}))[
            "clustered set"
        ],
        {"cluster": [f"cluster_{row // 30}" for row in range(90)]},
    ),
    Case(
        "dbscan",
        clustered("dbscan", epsilon=1.5, min_points=2)["clustered set"],
        {"cluster": ["cluster_0"] * 3 + ["noise"] * 2},
    ),
    Case(
        "dbscan",
        clustered(
            "dbscan",
            table({"x:real": [1, 5, 0], "y:real": [0, 1, 1]}),  # the first two: an angle of 0.197
            epsilon=0.2,
            min_points=2,
            measure_types="NumericalMeasures",
            numerical_measure="CosineSimilarity",
        )["clustered set"],
        {"cluster": ["cluster_0", "cluster_0", "noise"]},
    ),
    Case("agglomerative_clustering", flattened(), TWO),
    Case("flatten_clustering", flattened(), TWO),
    Case(
        "cluster_distance_performance",
        measured(),
        {"within_centroid_distance": 4 / 5, "davies_bouldin": (2 / 3 + 1) / 100},
    ),
    Case(
        "principal_component_analysis",
        reduced("principal_component_analysis"),
        {"pc_1": [-5.0, 0.0, 5.0]},
    ),
    Case(
        "singular_value_decomposition",
        reduced("singular_value_decomposition", dimensionality_reduction="none"),
        lambda rows: np.allclose(cells(rows, "svd_1"), [5, 10, 15]),
    ),
    Refusal(clustered("k_means", divergence="KLDivergence")["clustered set"], "KLDivergence"),
    Refusal(measured(normalize=True), "normalize"),
]

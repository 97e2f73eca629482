import math

from making import table
from rapidminer.case import Case, Refusal
from rapidminer.writing import op

# For q: two true positives, one false positive, one false negative and one true negative.
CLASSES = table(
    {
        "y:nominal:label": list("pqqpq"),
        "guess:nominal:prediction": list("pqqqp"),
        "confidence(p):real:confidence_p": [0.9, 0.1, 0.2, 0.3, 0.6],
        "confidence(q):real:confidence_q": [0.1, 0.9, 0.8, 0.7, 0.4],
    }
)
NUMBERS = table({"y:real:label": [1, 2], "guess:real:prediction": [4, 6]})
POINTS = table({"a:real": [3, 0], "b:real": [4, 2]})
REQUEST = table({"a:real": [0], "b:real": [1]})
YES_FIRST = table(
    {"y:nominal:label": ["yes", "no", "no"], "guess:nominal:prediction": ["yes", "yes", "no"]}
)
TWO = "performance_binominal_classification"
COSINE = {"measure_types": "NumericalMeasures", "numerical_measure": "CosineSimilarity"}


def measured(kind, rows, **parameters):
    return op(kind, parameters, {"labelled data": rows})["performance"]


def distances(**parameters):
    return op("cross_distances", parameters, {"request set": REQUEST, "reference set": POINTS})[
        "result set"
    ]


CASES = [
    Case(TWO, measured(TWO, YES_FIRST, recall=True), {"recall": 0.5}),
    Case(
        "performance",
        measured("performance", CLASSES),
        {"accuracy": 0.6, "recall": 2 / 3, "AUC (optimistic)": 5 / 6},
    ),
    Case(
        "performance",
        measured("performance", NUMBERS),
        {"root_mean_squared_error": 12.5**0.5, "squared_error": 12.5},
    ),
    Case(
        "performance_classification",
        measured("performance_classification", CLASSES, kappa=True),
        {"accuracy": 0.6, "kappa": (0.6 - 0.52) / 0.48},
    ),
    Case(TWO, measured(TWO, CLASSES, precision=True, AUC=True), {"precision": 2 / 3, "AUC": 5 / 6}),
    Case(
        TWO,
        measured(TWO, CLASSES, recall=True, manually_set_positive_class=True, positive_class="p"),
        {"recall": 0.5},
    ),
    Case(
        "performance_regression",
        measured("performance_regression", NUMBERS, absolute_error=True),
        lambda found: (
            list(found.criteria.items())
            == [("root_mean_squared_error", 12.5**0.5), ("absolute_error", 3.5)]
        ),
    ),
    Case(
        "performance_to_data",
        op(
            "performance_to_data",
            {},
            {"performance vector": measured("performance_classification", CLASSES)},
        )["example set"],
        {"Criterion": ["accuracy"], "Value": [0.6]},
    ),
    Case(
        "data_to_similarity_data",
        op("data_to_similarity_data", COSINE, {"example set": POINTS})["similarity example set"],
        {"SIMILARITY": [1, 0.8, 0.8, 1]},
    ),
    Case(
        "data_to_similarity",
        op("data_to_similarity", {}, {"example set": POINTS})["similarity"],
        {"DISTANCE": [0, 13**0.5, 13**0.5, 0]},
    ),
    Case(
        "cross_distances",
        distances(),
        {"request": [1, 1], "document": [1, 2], "distance": [18**0.5, 1]},
    ),
    Case("cross_distances", distances(compute_similarities=True), {"distance": [-(18**0.5), -1]}),
    Case("cross_distances", distances(**COSINE), {"distance": [math.acos(0.8), 0]}),
    Case(
        "cross_distances",
        distances(**COSINE, compute_similarities=True, only_top_k=True, k=1, search_for="farthest"),
        {"document": [2], "distance": [1]},
    ),
    Refusal(distances(only_top_k=True, search_for="farthest"), "farthest"),
]

from math import log, log2

import numpy as np
from making import table
from rapidminer.case import Case
from rapidminer.writing import edge, op

ROWS = table(
    {
        "sure:real": [0, 0, 1, 1],
        "some:nominal": ["a", "a", "a", "b"],
        "none:real": [0, 1, 0, 1],
        "y:nominal:label": ["n", "n", "p", "p"],
    }
)
ENTROPY = -(2 / 3) * log2(2 / 3) - (1 / 3) * log2(1 / 3)
GAIN = 1 - 0.75 * ENTROPY
SPLIT = -0.75 * log2(0.75) - 0.25 * log2(0.25)


def weights(kind, **parameters):
    return op(kind, parameters, {"example set": ROWS})["weights"]


def weighs(kind, expected, **parameters):
    return Case(
        kind,
        weights(kind, **parameters),
        {"attribute": ["sure", "some", "none"], "weight": expected},
    )


def keeps(names, **parameters):
    inputs = {"example set input": ROWS, "weights": weights("weight_by_information_gain")}
    selected = op("select_by_weights", parameters, inputs)["example set output"]
    return Case("select_by_weights", selected, lambda rows: rows.schema.names == [*names, "y"])


def selection(kind, port, **parameters):
    trained = op("naive_bayes", {}, {"training set": edge("example set")})
    tested = op(
        "apply_model", {}, {"model": trained["model"], "unlabelled data": trained["exampleSet"]}
    )
    judged = op("performance_classification", {}, {"labelled data": tested["labelled data"]})
    return op(kind, parameters, {port: ROWS}, {"performance": judged["performance"]})


def leads(found):
    return found.names[found.weights.argmax()] == "sure" and found.weights.max() == 1


CHOSEN = {"attribute": ["sure", "some", "none"], "weight": [1, 0, 0]}
FOREST = op(
    "concurrency:parallel_random_forest", {}, {"training set": ROWS.take(np.arange(40) % 4)}
)["model"]

CASES = [
    Case(
        "optimize_selection_forward optimize_selection_backward",
        selection("optimize_selection_forward", "example set")["attribute weights"],
        CHOSEN,
    ),
    Case(
        "optimize_selection",
        selection("optimize_selection", "example set in", selection_direction="backward")[
            "weights"
        ],
        CHOSEN,
    ),
    Case("weight_by_svm", weights("weight_by_svm", normalize_weights=True), leads),
    Case(
        "weight_by_forest",
        op("weight_by_forest", {"normalize_weights": True}, {"random forest": FOREST})["weights"],
        leads,
    ),
    weighs("weight_by_information_gain", [1.0, GAIN, 0.0]),
    weighs("weight_by_information_gain_ratio", [1.0, GAIN / SPLIT, 0.0]),
    weighs("weight_by_gini_index", [0.5, 0.5 - 0.75 * 4 / 9, 0.0]),
    weighs("weight_by_chi_squared_statistic", [1.0, 1 / 3, 0.0], normalize_weights=True),
    weighs("weight_by_correlation", [1.0, 1 / 3, 0.0], squared_correlation=True),
    weighs("weight_by_relief", [1.0, 0.0, -0.5], number_of_neighbors=2),
    weighs("data_to_weights", [1.0, 1.0, 1.0]),
    keeps(["sure"]),
    keeps(["some", "none"], weight_relation="all but top k", k=1),
    keeps(["none"], weight_relation="bottom p%", p=0.4),
    keeps(["none"], weight_relation="equals", weight=0),
    Case(
        "weights_to_data",
        op(
            "weights_to_data",
            {},
            {
                "attribute weights": weights(
                    "weight_by_information_gain", sort_direction="ascending"
                )
            },
        )["example set"],
        {"Attribute": ["none", "some", "sure"], "Weight": [0.0, GAIN, 1.0]},
    ),
    Case(
        "generate_tfidf",
        op(
            "generate_tfidf",
            {},
            {"example set input": table({"a:integer": [1, 0], "b:real": [3, 2]})},
        )["example set output"],
        {"a": [log(2) / 4, 0.0], "b": [0.0, 0.0]},
    ),
]

import numpy as np
from making import table
from rapidminer.case import Case
from rapidminer.writing import edge, op

CLASSES = ["a"] * 6 + ["b"] * 6
ROWS = table({"x:real": [*range(6), *range(20, 26)], "y:nominal:label": CLASSES})
RIGHT = {"prediction(y)": CLASSES}
SCORED = table(
    {
        "y:nominal:label": list("abab"),
        "prediction(y):nominal:prediction": list("aaab"),
        "confidence(a):real:confidence_a": [0.9, 0.8, 0.6, 0.1],
        "confidence(b):real:confidence_b": [0.1, 0.2, 0.4, 0.9],
    }
)


def learner(kind, source="training set", **parameters):
    return op(
        kind, parameters, {"training set": edge(source) if isinstance(source, str) else source}
    )["model"]


def applied(kind, inside, **parameters):
    model = op(kind, parameters, {"training set": ROWS}, inside)["model"]
    return op("apply_model", {}, {"model": model, "unlabelled data": ROWS})["labelled data"]


def cut(threshold):
    return op("apply_threshold", {}, {"example set": SCORED, "threshold": threshold})["example set"]


def is_perfect_twice(chart):
    traces = chart.panels[0].traces
    assert [np.trapezoid(trace.y, trace.x) for trace in traces] == [1, 1]


VOTERS = {
    "base model 1": learner("naive_bayes", "training set 1"),
    "base model 2": learner("k_nn", "training set 2", k=1),
    "base model 3": learner("k_nn", "training set 3", k=12, weighted_vote=False),  # a tie: always a
}
GIVEN = op("create_threshold", {"threshold": 0.2, "first_class": "a", "second_class": "b"})[
    "output"
]
RIVALS = {"model 1": learner("naive_bayes", "train 1"), "model 2": learner("k_nn", "train 2", k=1)}

SQUARES = table({"x:real": [1, 2, 3, 4], "y:real:label": [1, 4, 9, 16]})


def figure(**parameters):
    return op(
        "extract_performance", {"attribute_name": "y", **parameters}, {"example set": SQUARES}
    )["performance"]


CASES = [
    Case("extract_performance", figure(performance_type="statistics"), {"score": 7.5}),
    Case(
        "extract_performance",
        figure(performance_type="data_value", example_index=3, optimization_direction="minimize"),
        {"loss": 9},
    ),
    Case(
        "polynomial_regression",
        op(
            "apply_model",
            {},
            {
                "model": learner("polynomial_regression", SQUARES, max_degree=2),
                "unlabelled data": table({"x:real": [-5]}),
            },
        )["labelled data"],
        {"prediction(y)": [25.0]},
    ),
    Case("vote", applied("vote", VOTERS), RIGHT | {"confidence(b)": [0.0] * 6 + [2 / 3] * 6}),
    Case(
        "bagging adaboost polynomial_by_binomial_classification",
        applied("bagging", {"model": learner("k_nn", k=1)}),
        RIGHT,
    ),
    Case(
        "classification_by_regression",
        applied("classification_by_regression", {"model": learner("linear_regression")}),
        RIGHT,
    ),
    Case("create_threshold", cut(GIVEN), {"prediction(y)": list("aabb")}),
    Case("apply_threshold", cut(GIVEN), {"prediction(y)": list("aabb")}),
    Case(
        "find_threshold",
        cut(
            op("find_threshold", {"misclassification_costs_second": 5}, {"example set": SCORED})[
                "threshold"
            ]
        ),
        {"prediction(y)": list("abbb")},
    ),
    *(
        Case(
            "compare_rocs",
            op("compare_rocs", {"number_of_folds": folds}, {"example set": ROWS}, RIVALS)[
                "rocComparison"
            ],
            is_perfect_twice,
        )
        for folds in (3, -1)
    ),
    Case(
        "create_lift_chart",
        op(
            "create_lift_chart",
            {"target_class": "a"},
            {"example set": ROWS, "model": learner("k_nn", ROWS, k=1)},
        )["lift pareto chart"],
        lambda chart: (
            [(t.x.tolist(), t.y.tolist()) for t in chart.panels[0].traces]
            == [([0, 0.5, 1], [0, 1, 1])]
        ),
    ),
]

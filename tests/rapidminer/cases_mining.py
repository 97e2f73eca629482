import numpy as np
from making import cells, table
from rapidminer.case import Case, Refusal
from rapidminer.writing import op

BASKETS = table(
    {
        "tea:binominal": ["true", "true", "true", "false"],
        "milk:binominal": ["false", "true", "true", "false"],
    }
)
LISTS = table({"items:nominal": ["tea", "tea| milk", "milk|tea", None]})
APART = table(
    {"one:nominal": ["tea", "tea", "milk", None], "two:nominal": [None, "milk", "tea", None]}
)
SETS = {"items": ["tea", "milk", "milk, tea"], "support": [0.75, 0.5, 0.5]}
NUMBERS = table({"a:real": [1, 2, 3], "b:real": [3, 2, 1], "c:real": [1, 3, 2]})
SPREAD = table({"x:real": [0, 1, 3, 10]})
EXACTLY = {"min_support": 0.5, "find_min_number_of_itemsets": False}


def sets(kind, rows=BASKETS, **parameters):
    return op(kind, parameters, {"example set": rows})["frequent sets"]


def correlations(**parameters):
    return op("correlation_matrix", parameters, {"example set": NUMBERS})


def outliers(kind, **parameters):
    return op(kind, parameters, {"example set input": SPREAD})["example set output"]


CASES = [
    Case("fp_growth concurrency:fp_growth", sets("fp_growth", **EXACTLY), SETS),
    Case(
        "fp_growth concurrency:fp_growth",
        sets("fp_growth", min_number_of_itemsets=1),
        {"items": ["tea"]},
    ),
    Case(
        "fp_growth", sets("fp_growth", must_contain="milk", **EXACTLY), {"items": SETS["items"][1:]}
    ),
    Case(
        "concurrency:fp_growth",
        sets("concurrency:fp_growth", LISTS, input_format=0, **EXACTLY),
        SETS,
    ),
    Case(
        "concurrency:fp_growth",
        sets("concurrency:fp_growth", APART, input_format=1, **EXACTLY),
        SETS,
    ),
    Case(
        "create_association_rules",
        op(
            "create_association_rules",
            {"min_confidence": 0.5},
            {"item sets": sets("fp_growth", **EXACTLY)},
        )["rules"],
        {
            "premises": ["milk", "tea"],
            "conclusion": ["tea", "milk"],
            "confidence": [1.0, 2 / 3],
            "lift": [4 / 3, 4 / 3],
            "conviction": [np.inf, 1.5],
            "ps": [0.125, 0.125],
            "gain": [-0.5, -1.0],
            "laplace": [1.0, 6 / 7],
        },
    ),
    Case(
        "correlation_matrix concurrency:correlation_matrix",
        [(both := correlations())["matrix"], both["weights"]],
        [{"a": [1.0, -1.0, 0.5]}, {"attribute": ["b", "a", "c"], "weight": [1.0, 1 / 3, 0.0]}],
    ),
    Case(
        "correlation_matrix",
        correlations(
            attribute_filter_type_="one attribute",
            select_attribute="b",
            type="exclude attributes",
            squared_correlation=True,
        )["matrix"],
        {"a": [1.0, 0.25]},
    ),
    Case(
        "detect_outlier_distances",
        outliers("detect_outlier_distances", number_of_neighbors=1, number_of_outliers=2),
        {"outlier": ["false", "false", "true", "true"]},
    ),
    Case(
        "detect_outlier_lof",
        outliers("detect_outlier_lof", minimal_points_lower_bound=1, minimal_points_upper_bound=1),
        {"outlier": [1.0, 1.0, 2.0, 3.5]},
    ),
    Case(
        "anomalydetection:iforest",
        op("anomalydetection:iforest", {}, {"exa": SPREAD})["exa"],
        lambda rows: np.argmax(cells(rows, "score")) == 3,
    ),
    Refusal(sets("fp_growth", must_contain="m.*"), "must_contain"),
    Refusal(outliers("detect_outlier_lof", distance_function="angle"), "angle"),
]

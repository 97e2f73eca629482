from collections import Counter
from math import log

import numpy as np
from making import cells, table
from rapidminer.case import Case, Refusal
from rapidminer.cases_tables import DATA, has_columns, on_data, step
from rapidminer.writing import edge, op

CLASSES = table({"n:integer": range(40), "y:nominal:label": ["a"] * 30 + ["b"] * 10})
SALES = table(
    {"shop:nominal:label": list("aaab"), "day:nominal": list("xxyx"), "n:real": [1, 1, 4, None]}
)
LEFT = table({"id:integer:id": [1, 2], "k:nominal": ["a", "b"], "v:real": [10, 20]})
RIGHT = table({"id:integer:id": [2, 3], "key:nominal": ["a", "z"], "v:real": [5, 6]})


def classes(**counts):
    return lambda result: Counter(cells(result, "y")) == counts


def split(kinds, **parameters):
    parts = op(kinds.split()[0], parameters, {"example set": CLASSES})
    return kinds, [parts["partition 1"], parts["partition 2"]]


def joined(kinds, expected, **parameters):
    return Case(
        kinds, op(kinds.split()[0], parameters, {"left": LEFT, "right": RIGHT})["join"], expected
    )


def by_ids(kind, port, ids):
    made = op(kind, {}, {"example set input": LEFT, port: RIGHT})
    return Case(kind, made["example set output"], {"id": ids})


def figures(expected, *functions, **parameters):
    listed = [("n", function) for function in functions]
    parameters = {"group_by_attributes": "shop", "aggregation_attributes": listed, **parameters}
    return step("aggregate", SALES, expected, **parameters)


def is_upsampled(result):
    assert classes(a=30, b=30)(result) and all(30 <= n <= 39 for n in cells(result, "n")[40:])


LOOPED = op(
    "concurrency:loop",
    {"number_of_iterations": 2},
    {"input 1": LEFT},
    {"output 1": edge("input 1")},
)
BY_KEY = {"use_id_attribute_as_key": False, "key_attributes": [("k", "key")]}

CASES = [
    Case(
        *split("split_data blending:split_data", partitions=[0.8, 0.2]),
        [classes(a=24, b=8), classes(a=6, b=2)],
    ),
    Case(*split("split_data", partitions=[3, 1], sampling_type=0), [classes(a=30), classes(b=10)]),
    step(
        "sample",
        CLASSES,
        lambda drawn: len(set(cells(drawn, "n"))) == 10,
        sample="relative",
        sample_ratio=0.25,
    ),
    step(
        "sample",
        CLASSES,
        classes(a=5, b=4),
        balance_data=True,
        sample_size_per_class=[("a", 5), ("b", 4)],
    ),
    step(
        "sample",
        CLASSES,
        classes(b=5),
        sample="relative",
        balance_data=True,
        sample_ratio_per_class=[("b", 0.5)],
    ),
    step("sample", CLASSES, classes(a=30, b=10), sample="probability", sample_probability=1),
    step("sample_stratified", CLASSES, classes(a=6, b=2), sample_size=8),
    step(
        "sample_bootstrapping",
        CLASSES,
        lambda drawn: len(drawn) == 40 > len(set(cells(drawn, "n"))),
    ),
    Case(
        "operator_toolbox:smote",
        op("operator_toolbox:smote", {}, {"exa": CLASSES})["ups"],
        is_upsampled,
    ),
    step(
        "shuffle",
        CLASSES,
        lambda mixed: cells(mixed, "n") != sorted(cells(mixed, "n")) == list(range(40)),
    ),
    step("sort", DATA, {"id": [2, 3, 1]}, attribute_name="kind", sorting_direction="decreasing"),
    step(
        "blending:sort",
        DATA,
        {"id": [1, 3, 2]},
        sort_by=[("kind", "ascending"), ("id", "descending")],
    ),
    step(
        "filter_example_range",
        DATA,
        {"id": [1]},
        first_example=2,
        last_example=3,
        invert_filter=True,
    ),
    step("remove_duplicates", table({"x:real": [1, 1, None, None]}), {"x": [1, None, None]}),
    Case(
        "append",
        op("append", {}, {"example set 1": LOOPED["output 1"], "example set 2": LEFT})[
            "merged set"
        ],
        {"id": [1, 2] * 3},
    ),
    Case(
        "union",
        op("union", {}, {"example set 1": LEFT, "example set 2": RIGHT})["union"],
        {"v": [10, 20, 5, 6], "key": [None, None, "a", "z"]},
    ),
    joined("join", {"id": [2], "v": [20], "key": ["a"]}),
    joined(
        "concurrency:join join",
        {"k": ["a", "b"], "v_from_ES2": [5, None], "key": ["a", None]},
        **BY_KEY,
        join_type="left",
        remove_double_attributes=False,
        keep_both_join_attributes=True,
    ),
    joined("cartesian_product", {"k": list("aabb"), "key": list("azaz")}),
    by_ids("set_minus", "subtrahend", [1]),
    by_ids("intersect", "second", [2]),
    figures(
        {"average(n)": [2, None], "count(n)": [3, 0], "concat(n)": ["1|1|4", None]},
        "average",
        "count",
        "concatenation",
    ),
    figures(
        {"percentile (60)(n)": [2.2, None], "logProduct(n)": [log(4), 0]},
        "percentile (60)",
        "log product",
    ),
    figures(
        {"fractional_sum(n)": [1, 0], "leastO(n)": [4, None]},
        "sum (fractional)",
        "least (only occurring)",
    ),
    figures(
        {"percentage_count(n)": [75, 25], "sum(n)": [6, None]},
        "count (percentage)",
        "sum",
        ignore_missings=False,
    ),
    figures({"sum(n)": [5, 0]}, "sum", only_distinct=True),
    figures(
        {"day": list("xyxy"), "count(n)": [2, 1, 0, 0]},
        "count",
        group_by_attributes="shop|day",
        count_all_combinations=True,
    ),
    figures(has_columns("shop:nominal")),
    figures(
        has_columns("shop:nominal maximum(n):real"),
        use_default_aggregation=True,
        default_aggregation_function="maximum",
    ),
    step(
        "aggregate",
        table({}, np.array([[1, 0], [2, 4]])),
        {"sum(w0)": [3], "sum(w1)": [4]},
        use_default_aggregation=True,
        default_aggregation_function="sum",
    ),
    Refusal(
        on_data("aggregate", aggregation_attributes=[("id", "unheard of")]),
        "aggregation_attributes",
    ),
    Case(
        "blending:pivot",
        op(
            "blending:pivot",
            {
                "group_by_attributes": "shop",
                "column_grouping_attribute": "day",
                "aggregation_attributes": [("n", "count")],
            },
            {"input": SALES},
        )["output"],
        {"count(n)_x": [2, 0], "count(n)_y": [1, None]},
    ),
    step(
        "pivot",
        SALES,
        {"n_x": [1, None], "n_y": [4, None]},
        group_attribute="shop",
        index_attribute="day",
        skip_constant_attributes=False,
    ),
    step(
        "de_pivot",
        table({"k:nominal": ["a"], "x1:real": [5], "x2:real": [6]}),
        {"k": ["a", "a"], "i": [1, 2], "x": [5, 6]},
        attribute_name=[("x", r"x\d")],
        index_attribute="i",
    ),
    step(
        "transpose",
        table({"a:real": [1, 2], "b:real": [3, 4]}),
        {"id": ["a", "b"], "att_2": [2, 4]},
    ),
]

from math import inf

import numpy as np
from making import table
from rapidminer.case import Case
from rapidminer.cases_tables import DATA, only, step
from rapidminer.writing import edge, op

GAPS = table(
    {"n:integer": [1, 4, None], "k:nominal": [None, "a", "a"], "y:real:label": [1, 2, None]}
)
SEVEN = table({"x:real": [1, 2, 2, 4, 5, 8, 10]})
SCALED = op("normalize", {"method": 1, "min": -1, "max": 3}, {"example set input": SEVEN})
UNDOING = op("denormalize", {}, {"model input": SCALED["preprocessing model"]})
NEAREST = op("k_nn", {"k": 1}, {"training set": edge("example set source")})
PEOPLE = table(
    {"x:real": [1, 2, 9, 10], "k:nominal": ["a", None, None, "b"], "n:integer": [5, 5, 7, 7]}
)


def ranges(numbers):
    return {"x": [f"range{number}" for number in numbers]}


CASES = [
    step("replace_missing_values", GAPS, {"n": [1, 4, 3], "k": ["a"] * 3, "y": [1, 2, None]}),
    step(
        "replace_missing_values", GAPS, {"n": [1, 4, 1], "k": [None, "a", "a"]}, default="minimum"
    ),
    step(
        "replace_missing_values",
        GAPS,
        {"n": [1, 4, None], "k": ["z", "a", "a"]},
        default="none",
        columns=[("k", "value")],
        replenishment_value="z",
    ),
    Case(
        "impute_missing_values",
        op(
            "impute_missing_values",
            {},
            {"example set in": PEOPLE},
            {"model sink": NEAREST["model"]},
        )["example set out"],
        {"k": ["a", "a", "b", "b"]},
    ),
    step(
        "declare_missing_value",
        DATA,
        {"id": [1, None, 3], "size": [1.5, None, None]},
        numeric_value=2.0,
    ),
    step(
        "declare_missing_value",
        table({"a:nominal": ["1", "2"], "b:real": [1, 2]}),
        {"a": [None, "2"], "b": [1, 2]},
        mode="nominal",
        nominal_value=1,
    ),
    step(
        "declare_missing_value",
        DATA,
        {"id": [1, None, None], "kind": ["a.b", None, None]},
        mode="expression",
        expression_value="id > 1",
    ),
    step(
        "replace_infinite_values",
        table({"x:real": [inf, -inf, 1]}),
        {"x": [inf, -128, 1]},
        default="max_byte",
        replenish_what="negative_infinity",
    ),
    step(
        "map",
        DATA,
        {"kind": ["first", "d", "d"]},
        **only("kind"),
        replace_what="a.b",
        replace_by="first",
        value_mappings=[("c", "lost"), ("c", "d")],
    ),
    step("set_data", DATA, {"size": [1.5, 2, 7]}, attribute_name="size", example_index=3, value=7),
    step(
        "merge",
        DATA,
        {"note": ["x_z", "y", "x_z"]},
        attribute_name="note",
        first_value="x",
        second_value="z",
    ),
    step(
        "replace", DATA, {"kind": ["b-a", "c", "c"]}, replace_what=r"(.)\.(.)", replace_by="$2-$1"
    ),
    Case(
        "replace_dictionary",
        op(
            "replace_dictionary",
            {"from_attribute": "old", "to_attribute": "new"},
            {
                "example set input": DATA,
                "dictionary": table(
                    {"old:nominal": [".", "c", "+"], "new:nominal": ["+", None, "and"]}
                ),
            },
        )["example set output"],
        {"kind": ["aandb", None, None]},
    ),
    step("trim", table({"t:nominal": [" a ", "a"]}), {"t": ["a", "a"]}),
    step(
        "cut",
        table({"t:nominal": ["abcde", "ab", "a"]}),
        {"t": ["bcd", "b", None]},
        first_character_index=2,
        last_character_index=4,
    ),
    step(
        "normalize",
        GAPS,
        {"n": [-(0.5**0.5), 0.5**0.5, None], "y": [1, 2, None]},
        attribute_filter_type="subset",
        attributes="n|k|y",
    ),
    step(
        "normalize",
        table({}, np.array([[0], [1], [4]])),
        {"w0": [0, 0.25, 1.0]},
        method="range transformation",
    ),
    Case(
        "denormalize",
        op(
            "apply_model",
            {},
            {"model": UNDOING["model output"], "unlabelled data": SCALED["example set output"]},
        )["labelled data"],
        {"x": [1.0, 2, 2, 4, 5, 8, 10]},
    ),
    step(
        "discretize_by_bins", SEVEN, {"x": ["range1 [-∞ - 5.500]"] * 5 + ["range2 [5.500 - ∞]"] * 2}
    ),
    step(
        "discretize_by_bins",
        SEVEN,
        {"x": ["[-∞ - 4.0]"] * 4 + ["[4.0 - 7.0]", "[7.0 - ∞]", "[7.0 - ∞]"]},
        number_of_bins=3,
        range_name_type="interval",
    ),
    step(
        "discretize_by_bins",
        SEVEN,
        ranges("1112234"),
        define_boundaries=True,
        min_value=2,
        max_value=8,
        range_name_type="short",
    ),
    step(
        "discretize_by_frequency",
        SEVEN,
        {"x": ["range1 [-∞ - 3]"] * 3 + ["range2 [3 - 4.500]"] + ["range3 [4.500 - ∞]"] * 3},
        number_of_bins=3,
    ),
    step("discretize_by_size", SEVEN, ranges("1222333"), size_of_bins=3, range_name_type=1),
    step(
        "discretize_by_size",
        SEVEN,
        ranges("1112223"),
        size_of_bins=3,
        range_name_type=1,
        sorting_direction="increasing",
    ),
    step(
        "discretize_by_entropy",
        table(
            {
                "x:real": range(20),
                "noise:real": [0, 1] * 10,
                "y:nominal:label": ["a"] * 8 + ["b"] * 12,
            }
        ),
        lambda result: (
            result.schema.names == ["x", "y"]
            and result.frame["x"].value_counts()["range1 [-∞ - 7.500]"] == 8
        ),
    ),
    step(
        "discretize_by_user_specification",
        SEVEN,
        {"x": ["low"] * 3 + ["high"] * 4},
        classes=[("high", "Infinity"), ("low", "2.0")],
    ),
]

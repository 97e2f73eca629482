from rapidminer.case import Case, Refusal
from rapidminer.steps import ROWS, filtered, items, lengths, logged, the_log
from rapidminer.writing import edge, op


def loop(kind, parameters, condition, outer="input 1", source="input 1", sink="output 1"):
    return op(kind, parameters, {outer: ROWS}, {sink: filtered(edge(source), condition)})[sink]


def without(source, macro):
    parameters = {"attribute_filter_type": "single", "attribute": macro, "invert_selection": True}
    return op("select_attributes", parameters, {"example set input": source})["example set output"]


def only_kind(rows):
    return list(rows.schema.names) == ["kind"]


def over_files(kind, parameters, expected, **texts):
    holder = op(kind, {"directory": "in", **parameters}, {}, {None: logged(**texts)})
    files = dict.fromkeys(("in/a.csv", "in/b.txt", "in/deeper/c.csv"), "x\n1\n")
    return Case(kind, the_log(), expected, also=[holder], files=files)


def collection():
    return op("collect", {}, {f"input {n}": filtered(ROWS, f"id.le.{n}") for n in (1, 3)})[
        "collection"
    ]


def over_examples():
    rest = filtered(edge("example set"), "id.ne.%{example}")
    holder = op("loop_examples", {}, {"example set": ROWS}, {"example set": rest, "output 1": rest})
    return Case(
        "loop_examples",
        [holder["output 1"], holder["example set"]],
        [lengths(3, 2, 1, 0), {"id": []}],
    )


NUMBERS = {"attribute_filter_type": "value_type", "value_type": "numeric"}
FROM_THREE = {"set_iteration_macro": True, "macro_name": "i", "macro_start_value": 3}
KIND = {"attribute": "kind"}

CASES = [
    Case(
        "concurrency:loop",
        loop("concurrency:loop", {"number_of_iterations": 3}, "id.le.%{iteration}"),
        lengths(1, 2, 3),
    ),
    Case(
        "concurrency:loop",
        loop(
            "concurrency:loop",
            {"number_of_iterations": 2, "reuse_results": True},
            "id.ne.%{iteration}",
        ),
        {"id": [3, 4]},
    ),
    Case(
        "loop", loop("loop", {"iterations": 2, **FROM_THREE}, "id.eq.%{i}"), items("id", [3], [4])
    ),
    Case(
        "loop",
        loop("loop", {"iterations": 2, "set_iteration_macro": True}, "id.eq.%{iteration}"),
        items("id", [1], [2]),
    ),
    Refusal(loop("loop", {"limit_time": True}, "id.eq.1"), "limit_time"),
    Case(
        "concurrency:loop_values",
        loop("concurrency:loop_values", KIND, "kind.does_not_equal.%{loop_value}"),
        items("id", [2, 4], [1, 3]),
    ),
    Case(
        "loop_values",
        loop(
            "loop_values", KIND, "kind.equals.%{loop_value}", "example set", "example set", "out 1"
        ),
        items("id", [1, 3], [2, 4]),
    ),
    Case(
        "concurrency:loop_attributes",
        loop("concurrency:loop_attributes", NUMBERS, "%{loop_attribute}.ge.4"),
        items("kind", ["a"], ["b", "a"]),
    ),
    Case(
        "concurrency:loop_attributes",
        op(
            "concurrency:loop_attributes",
            {**NUMBERS, "reuse_results": True},
            {"input 1": ROWS},
            {"output 1": without(edge("input 1"), "%{loop_attribute}")},
        )["output 1"],
        only_kind,
    ),
    Case(
        "loop_attributes",
        op(
            "loop_attributes",
            NUMBERS,
            {"example set": ROWS},
            {"example set": without(edge("example set"), "%{loop_attribute}")},
        )["example set"],
        only_kind,
    ),
    over_examples(),
    Case("collect", collection(), lengths(1, 3)),
    Case(
        "select",
        op("select", {"index": 2}, {"collection": collection()})["selected"],
        {"id": [1, 2, 3]},
    ),
    Case(
        "loop_collection",
        op(
            "loop_collection",
            FROM_THREE,
            {"collection": collection()},
            {"output 1": filtered(edge("single"), "id.lt.%{i}")},
        )["output 1"],
        lengths(1, 3),
    ),
    over_files(
        "concurrency:loop_files",
        {
            "filter_type": "regex",
            "filter_by_regex": r".*\.csv",
            "recursive": True,
            "enable_macros": True,
        },
        {"name": ["a.csv", "c.csv"], "type": ["csv", "csv"]},
        name="%{file_name}",
        type="%{file_type}",
    ),
    over_files("loop_files", {"file_name_macro": "f"}, {"name": ["a.csv", "b.txt"]}, name="%{f}"),
    over_files(
        "loop_files", {}, lambda log: log.series("at").iloc[0].endswith("in"), at="%{parent_path}"
    ),
    Refusal(op("loop_files", {"filter": "a|b"}, {}, {})["out 1"], "'filter' = 'a|b'"),
]

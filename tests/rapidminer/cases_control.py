from making import table
from rapidminer.case import Case, Refusal
from rapidminer.steps import ROWS, filtered, lengths, set_macro
from rapidminer.writing import edge, op, write


def branch(condition, then, otherwise):
    inputs = {"condition": ROWS, "input 1": ROWS}
    return op("branch", condition, inputs, then, otherwise)["input 1"]


def either(**condition):
    """The ids 1 and 2 if the condition holds, and else 4."""
    sides = (filtered(edge("input 1"), "id.le.2"), filtered(edge("condition"), "id.eq.4"))
    return branch(condition, *({"input 1": side} for side in sides))


def macro_in_one_side():
    """The side that is not taken sets the macro that the other reads."""
    first = set_macro("n", 1)
    then = {"input 1": edge("input 1"), None: [set_macro("n", 3)]}
    otherwise = {"input 1": filtered(edge("input 1"), "id.eq.%{n}")}
    result = branch({"condition_type": "expression", "expression": "1 > 2"}, then, otherwise)
    return Case("branch", result, {"id": [1]}, also=[first])


def side_without_result():
    condition = {"condition_type": "expression", "expression": "eval(%{iteration}) == 2"}
    inner = op("branch", condition, {"input 1": edge("input 1")}, {"input 1": edge("input 1")}, {})
    loop = op(
        "concurrency:loop",
        {"number_of_iterations": 3},
        {"input 1": ROWS},
        {"output 1": inner["input 1"]},
    )
    return Case("branch", loop["output 1"], lengths(4))


def selected(which):
    options = [{"output 1": filtered(edge("input 1"), f"id.eq.{n}")} for n in (1, 2, 3)]
    options[0][None] = [op("recall", {"name": "fails if it runs"})]
    return op("select_subprocess", {"select_which": which}, {"input 1": ROWS}, *options)["output 1"]


def caught(column):
    sides = (filtered(edge("in 1"), f"{column}.eq.1"), filtered(edge("in 1"), "id.eq.4"))
    return op("handle_exception", {}, {"in 1": ROWS}, *({"out 1": side} for side in sides))["out 1"]


def on_subset(**parameters):
    as_text = op("numerical_to_polynominal", {}, {"example set input": edge("exampleSet")})
    chosen = {"attribute_filter_type": "single", "attribute": "size", **parameters}
    rows = table({"key:nominal:id": ["b", "a"], "size:integer": [7, 5], "age:integer": [1, 2]})
    inside = {"example set": as_text["example set output"]}
    return op("work_on_subset", chosen, {"example set": rows}, inside)["example set"]


def called(path):
    write(
        path.parent,
        [filtered(edge("input 1"), "id.gt.%{least}")],
        macros={"least": 0},
        name=path.name,
    )


def passing(kind, source, target, **parameters):
    return Case(kind, op(kind, parameters, {source: ROWS})[target], {"id": [1, 2, 3, 4]})


FAN = op("multiply", {}, {"input": ROWS})
NESTED = op("subprocess", {}, {"in 2": ROWS}, {"out 1": filtered(edge("in 2"), "id.gt.3")})
CALL = {"process_location": "parts/other", "macros": [("least", 2)]}
STORE = op(
    "store",
    {"repository_entry": "//Local Repository/work/data/kept"},
    {"input": filtered(ROWS, "id.eq.2")},
)

CASES = [
    Case(
        "multiply",
        [filtered(FAN["output 1"], "id.eq.1"), FAN["output 2"]],
        [{"id": [1]}, {"id": [1, 2, 3, 4]}],
    ),
    Case("subprocess operator_toolbox:caching_subprocess", NESTED["out 1"], {"id": [4]}),
    passing("free_memory", "through 2", "through 2"),
    passing("materialize_data", "example set input", "example set output"),
    passing("annotate", "input", "output", annotations=[("Source", "made up")]),
    passing("delay", "through 1", "through 1", delay_amount=0),
    Refusal(op("delay", {}, {"through 1": ROWS})["through 1"], "'delay_amount' = '1000'"),
    Case("branch", either(condition_type="expression", expression="2 > 1"), {"id": [1, 2]}),
    Case("branch", either(condition_type="min_examples", condition_value=4), {"id": [1, 2]}),
    Case("branch", either(condition_type="max_examples", condition_value=3), {"id": [4]}),
    Case(
        "branch",
        either(condition_type="min_attributes", condition_value="%{n}"),
        {"id": [4]},
        macros={"n": 10},
    ),
    Case(
        "branch",
        either(condition_type="attribute_available", condition_value="size"),
        {"id": [1, 2]},
    ),
    Case("branch", either(condition_type="file_exists", condition_value="no.txt"), {"id": [4]}),
    Refusal(either(condition_type="min_fitness"), "min_fitness"),
    macro_in_one_side(),
    Refusal(on_subset(remove_roles=True), "remove_roles"),
    side_without_result(),
    Case("select_subprocess", selected("%{n}"), {"id": [3]}, macros={"n": 3}),
    Case("handle_exception", [caught("id"), caught("absent")], [{"id": [1]}, {"id": [4]}]),
    Case("work_on_subset", on_subset(), {"key": ["b", "a"], "size": ["7", "5"], "age": [1, 2]}),
    Case(
        "work_on_subset",
        on_subset(),
        lambda rows: (
            sorted(rows.schema.names) == ["age", "key", "size"]
            and rows.schema.with_role("id").name == "key"
        ),
    ),
    Case(
        "work_on_subset",
        on_subset(keep_subset_only=True),
        lambda rows: "age" not in rows.schema.names,
    ),
    Case(
        "productivity:execute_process execute_process",
        op("productivity:execute_process", CALL, {"input 1": ROWS})["result 1"],
        {"id": [3, 4]},
        files={"parts/other.rmp": called},
    ),
    Case("store", STORE["through"], {"id": [2]}),
    Case(
        "retrieve",
        op("retrieve", {"repository_entry": "../data/kept"})["output"],
        {"id": [2]},
        also=[STORE],
    ),
]

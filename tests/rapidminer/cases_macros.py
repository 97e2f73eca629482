from making import table
from rapidminer.case import Case, Refusal
from rapidminer.steps import ROWS, filtered, logged, set_macro, the_log
from rapidminer.writing import op


def sets(box, expected, **texts):
    """After the box, the texts have these values."""
    notes = logged(**texts)
    return Case(
        box.kind,
        the_log(),
        {column: [value] for column, value in zip(texts, expected, strict=True)},
        also=[box, *notes],
    )


def extracted(**parameters):
    return op("extract_macro", {"macro": "x", **parameters}, {"example set": ROWS})


def remembered_in_turn():
    first = op("remember", {"name": "rows"}, {"store": filtered(ROWS, "id.eq.1")})
    early = op("recall", {"name": "rows", "remove_from_store": False})["result"]
    second = op("remember", {"name": "rows"}, {"store": filtered(ROWS, "id.eq.2")})
    late = op("recall", {"name": "rows"})["result"]
    return Case("recall", [early, late], [{"id": [1]}, {"id": [2]}], also=[first, second])


def removed_by_recall():
    boxes = [op("remember", {"name": "rows"}, {"store": ROWS}), op("recall", {"name": "rows"})]
    sides = (
        {"out 1": op("recall", {"name": "rows"})["result"]},
        {"out 1": filtered(ROWS, "id.eq.4")},
    )
    return Case("recall", op("handle_exception", {}, {}, *sides)["out 1"], {"id": [4]}, also=boxes)


def log_in_a_loop():
    rows = table(
        {
            "id:integer": [1, 2, 3, 4],
            "y:nominal:label": list("aabb"),
            "p:nominal:prediction": list("abbb"),
        }
    )
    part = filtered(rows, "id.le.%{iteration}")
    measure = op("performance_classification", {}, {"labelled data": part}, name="Measure")
    values = {
        "round": "Loop.value.iteration",
        "runs": "Measure.value.applycount",
        "right": "Measure.value.accuracy",
    }
    values |= {
        "main": "Measure.value.performance",
        "kappa": "Measure.value.kappa",
        "of": "Loop.parameter.number_of_iterations",
    }
    log = op(
        "log",
        {"log": [(c, f"operator.{v}") for c, v in values.items()], "filename": "out.log"},
        name="Notes",
    )
    loop = op(
        "concurrency:loop", {"number_of_iterations": 3}, {}, {None: [measure, log]}, name="Loop"
    )
    right = [1.0, 0.5, 2 / 3]
    expected = {
        "round": [1, 2, 3],
        "runs": [1, 2, 3],
        "right": right,
        "main": right,
        "kappa": [None] * 3,
        "of": [3] * 3,
    }
    return Case("log", the_log(), expected, also=[loop])


def provided(box, value, expected):
    log = op("log", {"log": [("x", f"operator.{box.name}.value.{value}")]}, name="Notes")
    return Case(box.kind, the_log(""), {"x": [expected]}, also=[box, log], macros={"m": "seven"})


def cleared():
    def rounds(count, *boxes):
        return op("concurrency:loop", {"number_of_iterations": count}, {}, {None: boxes})

    inner = rounds(2, *logged(x="%{iteration}"))
    clear = op("clear_log", {"log_name": "Notes"})
    clear.number = -1
    outer = rounds(3, clear, inner)
    return Case("clear_log", the_log(), {"x": [1, 2]}, also=[outer])


def built_in():
    box = op("set_macro", {"macro": "x", "value": "%{n} %{a} %{process_name}"}, name="Me")
    loop = op("concurrency:loop", {"number_of_iterations": 2}, {}, {None: [box, *logged(x="%{x}")]})
    return Case("set_macro", the_log(), {"x": ["Me 1 process", "Me 2 process"]}, also=[loop])


FIVE = logged(x=5)
THROUGH = op("set_macros", {"macros": [("x", 2), ("y", "%{x}")]}, {"through 1": ROWS})["through 1"]

CASES = [
    sets(set_macro("x", "text"), ["text"], x="%{x}"),
    built_in(),
    Case("set_macros", filtered(THROUGH, "id.eq.%{y}"), {"id": [2]}),
    sets(
        op("generate_macro", {"function_descriptions": [("x", "2 * 3"), ("y", "eval(%{x}) + 1")]}),
        [6, 7],
        x="%{x}",
        y="%{y}",
    ),
    sets(extracted(), [4], x="%{x}"),
    sets(extracted(macro_type=1), [3], x="%{x}"),
    sets(extracted(macro_type="statistics", attribute_name="size"), [4], x="%{x}"),
    sets(
        extracted(macro_type="statistics", statistics="max", attribute_name="size"), [9], x="%{x}"
    ),
    sets(
        extracted(
            macro_type="data_value",
            attribute_name="kind",
            example_index=-1,
            additional_macros=[("y", "size")],
        ),
        ["a", 9],
        x="%{x}",
        y="%{y}",
    ),
    Refusal(extracted(macro_type="statistics", statistics="variance")["example set"], "variance"),
    Case(
        "remember",
        op("remember", {"name": "rows"}, {"store": ROWS})["stored"],
        {"id": [1, 2, 3, 4]},
    ),
    remembered_in_turn(),
    removed_by_recall(),
    log_in_a_loop(),
    Refusal(
        op("log", {"log": [("t", "operator.Notes.value.time")]}, name="Notes")["through 1"],
        "cannot log",
    ),
    Case("log_to_data", the_log(), {"x": [5]}, also=FIVE),
    cleared(),
    provided(op("provide_macro_as_log_value", {"macro_name": "m"}), "macro_value", "seven"),
    provided(
        op(
            "extract_log_value",
            {"attribute_name": "size", "example_index": 3},
            {"example set": ROWS},
        ),
        "data_value",
        4,
    ),
]

from making import table
from rapidminer.case import Case, Refusal
from rapidminer.steps import ROWS, filtered, lengths, scored, the_log
from rapidminer.writing import edge, op

# Of its nearest other row, only 2.4 and its neighbour 2 get the wrong class.
LINE = table({"x:real": [0, 0.9, 2, 2.4, 10, 11], "y:nominal:label": list("aaabbb")})


def nearest(source, k=1, name=None):
    return op("k_nn", {"k": k, "weighted_vote": False}, {"training set": source}, name=name)[
        "model"
    ]


def validation(kind, parameters, rows=LINE, k=1):
    outer, source, sink = (
        ("example set", "training set", "performance 1")
        if ":" in kind
        else ("training", "training", "averagable 1")
    )
    training = {"through 1": nearest(edge(source), k, "Learn")}
    training["model"] = training["through 1"]
    measure = scored(edge("through 1"), edge("test set"))
    testing = {sink: measure["performance"]}
    if ":" in kind:
        testing["test set results"] = measure["example set"]
    return op(kind, parameters, {outer: rows}, training, testing, name="Validate")


def left_out(rows=LINE):
    return validation("concurrency:cross_validation", {"leave_one_out": True}, rows, k=5)


def search(kind, grid, *more):
    inside = {"performance": left_out(edge("input 1"))["performance 1"], None: [m() for m in more]}
    return op(kind, {"parameters": grid}, {"input 1": LINE}, inside, name="Search")


def logs_trials():
    values = {"k": "Learn.parameter.k", "right": "Validate.value.performance"}
    return op("log", {"log": [(c, f"operator.{v}") for c, v in values.items()]}, name="Notes")


def by_batch():
    rows = table(
        {"x:real": [0, 9, 1, 8], "y:nominal:label": list("abba"), "part:nominal": list("ppqq")}
    )
    role = op(
        "set_role", {"attribute_name": "part", "target_role": "batch"}, {"example set input": rows}
    )
    parameters = {"split_on_batch_attribute": True}
    return validation("concurrency:cross_validation", parameters, role["example set output"])


def varied(kind, values, expected):
    value = op("set_macro", {"macro": "n", "value": 0}, name="Set")
    inside = {None: [value], "output 1": filtered(edge("input 1"), "size.le.%{n}")}
    loop = op(kind, {"parameters": [("Set.value", values)]}, {"input 1": ROWS}, inside)
    return Case("concurrency:loop_parameters loop_parameters", loop["output 1"], lengths(*expected))


def best_handed_on():
    best = search(GRID, [("Learn.k", "5,1")])["parameter set"]
    hand = op("set_parameters", {"name_map": [("Learn", "Final")]}, {"parameter set": best})
    measure = scored(nearest(LINE, 5, "Final"), LINE)["performance"]
    return Case("set_parameters", measure, {"accuracy": 1.0}, also=[hand])


def varying_a_tree(grid):
    tree = op(
        "concurrency:parallel_decision_tree",
        {"apply_prepruning": False, "apply_pruning": False},
        {"training set": edge("input 1")},
        name="Tree",
    )
    rows = table({"x:real": [1, 2, 3, 4], "y:nominal:label": list("abba")})
    inside = {"performance": scored(tree["model"], edge("input 1"))["performance"]}
    return op(GRID, {"parameters": grid}, {"input 1": rows}, inside)


GRID, LOOP = "concurrency:optimize_parameters_grid", "concurrency:loop_parameters"
ONE_OUT = validation("concurrency:cross_validation", {"leave_one_out": True})
IN_ORDER = {"sampling_type": "linear sampling"}
SEARCH = search(GRID, [("Learn.k", "[1;5;1;linear]")], logs_trials)

CASES = [
    Case(
        "concurrency:cross_validation",
        [ONE_OUT[port] for port in ("performance 1", "test result set", "example set")]
        + [scored(ONE_OUT["model"], LINE)["performance"]],
        [
            {"accuracy": 4 / 6},
            {"prediction(y)": list("aababb")},
            {"y": list("aaabbb")},
            {"accuracy": 1.0},
        ],
    ),
    Case("concurrency:cross_validation", by_batch()["performance 1"], {"accuracy": 0.0}),
    # The folds are 0 and 0.9 (both right), 2 and 2.4 (one), 10 and 11 (both).
    Case(
        "x_validation",
        validation("x_validation", {"number_of_validations": 3, "sampling_type": 0})[
            "averagable 1"
        ],
        {"accuracy": 5 / 6},
    ),
    Case(
        "split_validation",
        validation("split_validation", {"split_ratio": 0.5, **IN_ORDER})["averagable 1"],
        {"accuracy": 0.0},
    ),
    Case(
        "split_validation",
        validation("split_validation", IN_ORDER)["averagable 1"],
        {"accuracy": 1.0},
    ),
    Refusal(validation("split_validation", {"split": "absolute"})["averagable 1"], "absolute"),
    # With k = 5, the other class always has three of the five votes.
    Case(
        f"{GRID} optimize_parameters_grid",
        [SEARCH["performance"], SEARCH["parameter set"], the_log(), the_log("Search")],
        [
            {"accuracy": 4 / 6},
            {"Learn.k": [1]},
            {"k": [1, 5], "right": [4 / 6, 0]},
            {"iteration": [1, 2], "accuracy": [4 / 6, 0]},
        ],
    ),
    Case(
        GRID,
        varying_a_tree(
            [("Tree.maximal_depth", "2,3"), ("Tree.criterion", "gain_ratio,gini_index")]
        )["parameter set"],
        {"Tree.maximal_depth": [2], "accuracy": [1.0]},
    ),
    Refusal(
        search(GRID, [("Learn.unheard_of", "1,2")])["performance"], "cannot vary 'Learn.unheard_of'"
    ),
    Refusal(search(GRID, [("Learn.k", "[0;5;2;logarithmic]")])["performance"], "does not fit"),
    varied(LOOP, "[1;9;2;logarithmic]", (1, 2, 4)),
    varied(LOOP, "[0;8;2;quadratic]", (0, 2, 3)),
    varied(LOOP, "4,1", (3, 1)),
    best_handed_on(),
]

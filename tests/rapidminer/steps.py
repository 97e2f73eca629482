"""Small pieces of process from which the cases of control operators are made."""

from making import cells, table
from rapidminer.writing import op

ROWS = table({"id:integer": [1, 2, 3, 4], "kind:nominal": list("baba"), "size:real": [1, 2, 4, 9]})


def filtered(source, condition):
    parameters = {"filters_list": [("filters_entry_key", condition)]}
    return op("filter_examples", parameters, {"example set input": source})["example set output"]


def set_macro(name, value):
    return op("set_macro", {"macro": name, "value": value})


def logged(**texts):
    """Operators that add a row with these texts to the log called Notes."""
    boxes = {column: set_macro(f"logged {column}", text) for column, text in texts.items()}
    entries = [(column, f"operator.{box.name}.parameter.value") for column, box in boxes.items()]
    return [*boxes.values(), op("log", {"log": entries}, name="Notes")]


def the_log(name="Notes"):
    return op("log_to_data", {"log_name": name})["exampleSet"]


def lengths(*expected):
    return lambda collection: tuple(map(len, collection.items)) == expected


def items(column, *expected):
    return lambda collection: [cells(item, column) for item in collection.items] == list(expected)


def scored(model, rows, kind="performance_classification", name=None, **criteria):
    applied = op("apply_model", {}, {"model": model, "unlabelled data": rows})["labelled data"]
    return op(kind, criteria, {"labelled data": applied}, name=name)

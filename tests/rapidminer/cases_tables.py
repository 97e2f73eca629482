from making import table
from rapidminer.case import Case, Refusal
from rapidminer.writing import op

DATA = table(
    {
        "id:integer": [1, 2, 3],
        "kind:nominal": ["a.b", "c", "c"],
        "size:real": [1.5, 2, None],
        "note:text": ["x", "y", "z"],
    }
)


def on_data(kind, /, **parameters):
    return op(kind, parameters, {"example set input": DATA})["example set output"]


def step(kinds, data, expected, /, **parameters):
    """Of a class with one table in and one out."""
    made = op(kinds.split()[0], parameters, {"example set input": data})
    return Case(kinds, made["example set output"], expected)


def only(name):
    return {"attribute_filter_type": "single", "attribute": name}


def has_columns(expected):
    def check(result):
        columns = (f"{c.name}:{c.type}:{c.role}" for c in result.schema.columns)
        assert " ".join(column.removesuffix(":regular") for column in columns) == expected

    return check


def changes(kind, expected, /, **parameters):
    return Case(kind, on_data(kind, **parameters), has_columns(expected))


def keeps(ids, **parameters):
    rows = on_data("filter_examples", **parameters)
    return Case("filter_examples", rows, {"id": ids}, macros={"m.x": 2})


CASES = [
    changes(
        "select_attributes", "id:integer size:real", attribute_filter_type=2, attributes="|size|id"
    ),
    changes(
        "select_attributes",
        "kind:nominal note:text",
        attribute_filter_type="value_type",
        value_type="numeric",
        invert_selection="TRUE",
    ),
    changes(
        "select_attributes",
        "size:real note:text",
        attribute_filter_type="regular_expression",
        regular_expression=".*e",
        except_regular_expression="note",
    ),
    Refusal(on_data("select_attributes", attribute_filter_type="block_type"), "block_type"),
    changes(
        "blending:select_attributes",
        "kind:nominal size:real",
        type="exclude attributes",
        attribute_filter_type="a subset",
        select_subset="\u241eid\u241enote",
    ),
    changes("set_role", "kind:nominal size:real note:text id:integer:id", name="id", role="id"),
    changes(
        "blending:set_role",
        "id:integer size:real note:text kind:nominal:label",
        set_roles=[("kind", "label")],
    ),
    changes("nominal_to_text", "id:integer kind:text size:real note:text"),
    changes("text_to_nominal", "id:integer kind:nominal size:real note:nominal"),
    changes(
        "numerical_to_polynominal",
        "id:nominal kind:nominal size:real note:text",
        attribute_filter_type="single",
        attribute="id",
    ),
    changes("numerical_to_real", "id:real kind:nominal size:real note:text"),
    keeps([1], filters_list=[("k", r"kind.equals.a\.b")]),
    keeps(
        [1, 3],
        filters_list=[("k", "size.is_missing."), ("k", "id.lt.%{m.x}")],
        filters_logic_and=False,
    ),
    keeps(
        [1], condition_class="attribute_value_filter", parameter_string="kind=c", invert_filter=True
    ),
    keeps(
        [1, 2],
        condition_class="expression",
        parameter_expression='id >= eval(%{m.x}) && !missing([size]) || kind == "a.b"',
    ),
]

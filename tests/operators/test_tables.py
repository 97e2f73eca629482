import numpy as np
import pandas as pd
import pytest
from making import apply, cells, table

from portwire.engine.context import RunContext
from portwire.ports.errors import PortwireError

PEOPLE = table(
    {
        "id:integer:id": [1, 2, 3, 4],
        "city:nominal": ["Lyon", "a;b", None, "Lyons"],
        "note:text": ["likes tea", None, "tea?", "coffee"],
        "age:real": [30, np.nan, 18, 45.5],
        "born:date_time": ["1994-01-31", "2000-06-01", None, "1979-12-24"],
        "vip:binominal": ["no", "yes", "no", "no"],
    }
)
WORDS = table({"w1:integer": [1, 2, 3]}, words=np.array([[0, 1, 2], [3, 0, 4], [0, 0, 5]]))


def kept(column, comparator, value="", data=PEOPLE, **more):
    condition = {"column": column, "comparator": comparator, "value": value}
    return apply("filter_examples", {"filters_list": [condition], **more}, exa=data)


@pytest.mark.parametrize(
    ("parameters", "names"),
    [
        ({"attributes": ["age", "city"]}, "id city age"),
        ({"attributes": ["age"], "invert_selection": True}, "id city note born vip"),
        ({"attributes": ["age"], "include_special_attributes": True}, "age"),
        ({"attribute_filter_type": "single", "attribute": "note"}, "id note"),
        (
            {
                "attribute_filter_type": "regular_expression",
                "regular_expression": ".*o.*",
                "except_regular_expression": "b.*",
            },
            "id note",
        ),
        ({"attribute_filter_type": "value_type", "value_type": "nominal"}, "id city note vip"),
        (
            {
                "attribute_filter_type": "value_type",
                "value_type": "nominal",
                "except_value_type": "binominal",
            },
            "id city note",
        ),
        ({"attribute_filter_type": "no_missing_values"}, "id vip"),
        (
            {"attribute_filter_type": "numeric_value_filter", "numeric_condition": "> 20"},
            "id city note born vip",
        ),
    ],
)
def test_select_attributes(parameters, names):
    assert apply("select_attributes", parameters, exa=PEOPLE)["exa"].schema.names == names.split()


def test_selecting_an_unknown_column_warns():
    apply("select_attributes", {"attributes": ["Age"]}, context := RunContext(), exa=PEOPLE)
    assert "Did you mean 'age'" in context.warnings[0].message


def test_words_are_columns_to_every_table_operator():
    selected = apply("select_attributes", {"attributes": ["w0", "w1 (word)"]}, exa=WORDS)["exa"]
    assert selected.blocks[0].matrix.toarray().tolist() == [[0, 1], [3, 0], [0, 0]]
    assert not apply("select_attributes", {"attributes": ["w1"]}, exa=WORDS)["exa"].blocks
    always = {"attribute_filter_type": "numeric_value_filter", "numeric_condition": "> 0"}
    assert apply("select_attributes", always, exa=WORDS)["exa"].blocks[0].columns.tolist() == ["w2"]
    assert kept("w1 (word)", "gt", "0", WORDS)["exa"].blocks[0].matrix.toarray().tolist() == [
        [0, 1, 2]
    ]
    labelled = apply("set_role", {"attribute_name": "w0"}, exa=WORDS)["exa"]
    assert cells(labelled, "w0") == [0, 3, 0] and labelled.blocks[0].columns.tolist() == [
        "w1",
        "w2",
    ]
    with pytest.raises(PortwireError, match="no column 'w9'"):
        kept("w9", "gt", "0", WORDS)


def test_set_role_moves_the_column_and_frees_the_former_holder():
    more = [{"column": "age", "role": "id"}]
    schema = apply("set_role", {"attribute_name": "age", "set_additional_roles": more}, exa=PEOPLE)[
        "exa"
    ].schema
    assert (schema.columns[-1].name, schema.columns[-1].role) == ("age", "id")
    assert schema.find("id").role == "regular" and not schema.with_role("label")


@pytest.mark.parametrize(
    ("source", "values", "target", "expected"),
    [
        ("integer", [7, None, 7], "nominal", ["7", None, "7"]),
        ("real", [1.5, np.nan, 2], "text", ["1.5", None, "2"]),
        ("real", [1, np.nan], "integer", [1, None]),
        ("nominal", ["007", "1,200", "n/a"], "integer", [7, 1200, None]),
        ("text", ["1e3", " 2.5 "], "real", [1000, 2.5]),
        ("text", ["31/12/2020 23:59"], "date_time", [pd.Timestamp(2020, 12, 31, 23, 59)]),
        ("text", ["2020-01-01T02:00+02:00"], "date_time", [pd.Timestamp(2020, 1, 1)]),
        ("date_time", ["2020-01-02", None], "text", ["2020-01-02", None]),
        ("nominal", [None, None], "text", [None, None]),
    ],
)
def test_change_type(source, values, target, expected):
    changed = apply(
        "change_type",
        {"attributes": ["a"], "target_type": target},
        exa=table({f"a:{source}": values}),
    )["exa"]
    assert cells(changed, "a") == expected and changed.schema.columns[0].type == target


@pytest.mark.parametrize(
    ("column", "target", "message"),
    [
        ("age", "integer", "row 4 holds '45.5'"),
        ("city", "real", "row 1 holds 'Lyon'"),
        ("city", "binominal", "more than two"),
        ("born", "real", "holds dates"),
        ("cty", "text", "Did you mean 'city'"),
    ],
)
def test_a_value_that_does_not_fit_its_new_type_is_an_error(column, target, message):
    with pytest.raises(PortwireError, match=message):
        apply("change_type", {"attributes": [column], "target_type": target}, exa=PEOPLE)


@pytest.mark.parametrize(
    ("column", "comparator", "value", "ids"),
    [
        ("age", "ge", "30", [1, 4]),
        ("age", "lt", "30", [3]),
        ("age", "ne", "30", [2, 3, 4]),
        ("age", "is_missing", "", [2]),
        ("id", "is_in", "1;3", [1, 3]),
        ("city", "eq", "Lyon", [1]),
        ("city", "eq", "?", [3]),
        ("city", "ne", "Lyon", [2, 3, 4]),
        ("city", "starts_with", "Ly", [1, 4]),
        ("city", "matches", r"\p{Lu}.{3}", [1]),
        ("city", "is_not_in", r"a\;b;Lyon", [3, 4]),
        ("note", "contains", "tea", [1, 3]),
        ("note", "does_not_contain", "tea", [2, 4]),
        ("note", "ends_with", "ee", [4]),
        ("born", "gt", "1990-01-01", [1, 2]),
        ("born", "eq", "06/01/2000", [2]),
    ],
)
def test_conditions(column, comparator, value, ids):
    outputs = kept(column, comparator, value)
    assert cells(outputs["exa"], "id") == ids
    assert cells(outputs["unm"], "id") == [n for n in (1, 2, 3, 4) if n not in ids]
    assert outputs["ori"] is PEOPLE
    assert cells(kept(column, comparator, value, invert_filter=True)["unm"], "id") == ids


@pytest.mark.parametrize(
    ("parameters", "ids"),
    [
        ({}, [1, 2, 3, 4]),
        ({"filters_logic_and": False}, []),
        ({"condition_class": "no_missing_attributes"}, [1, 4]),
        ({"condition_class": "missing_attributes"}, [2, 3]),
        *(
            ({"condition_class": "attribute_value_filter", "parameter_string": text}, ids)
            for text, ids in [
                ("age >= 30.0000005 && vip = no", [1, 4]),
                ("age = ? || city = Ly.*s", [2, 4]),
                ("age = 18.0000001", [3]),
                (r"city <> \?", [1, 2, 4]),
            ]
        ),
    ],
)
def test_condition_classes(parameters, ids):
    assert cells(apply("filter_examples", parameters, exa=PEOPLE)["exa"], "id") == ids


def test_right_and_wrong_predictions_compare_values_not_positions():
    data = table({"a:nominal:label": ["x", "y", "y"], "b:nominal:prediction": ["y", "y", "x"]})
    outputs = apply("filter_examples", {"condition_class": "correct_predictions"}, exa=data)
    assert cells(outputs["exa"], "b") == ["y"] and len(outputs["unm"]) == 2


def test_the_dictionary_outlives_a_filter():
    assert kept("id", "eq", "4")["exa"].frame["city"].cat.categories.tolist() == [
        "Lyon",
        "a;b",
        "Lyons",
    ]


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        (("city", "gt", "a"), "no greater or less"),
        (("age", "gt", "old"), "Type a number"),
        (("age", "contains", "1"), "needs text"),
        (("city", "matches", "("), "not a regular expression"),
        (("born", "gt", "soon"), "Type a date"),
    ],
)
def test_a_condition_that_does_not_fit(condition, message):
    with pytest.raises(PortwireError, match=message):
        kept(*condition)


@pytest.mark.parametrize("kind", ["text", "nominal"])
def test_a_date_is_spelled_the_same_alone_and_among_others(kind):
    dates = ["2024-01-31", "2024-03-01 10:00:00", "2024-03-01 00:00:00.500", None]
    for some in (dates, *([date] for date in dates)):
        settings = {"attributes": ["d"], "target_type": kind}
        made = apply("change_type", settings, exa=table({"d:date_time": some}))["exa"]
        assert cells(made, "d") == some


def test_a_pattern_meets_a_date_whatever_the_other_rows_are():
    rule = {"old_value": r".*-31", "new_value": "2000-01-01"}
    settings = {"attributes": ["d"], "value_mappings": [rule], "consider_regular_expressions": True}
    for others in ([], ["2024-03-01 10:00:00"]):
        made = apply("map", settings, exa=table({"d:date_time": ["2024-01-31", *others]}))["exa"]
        assert cells(made, "d")[0].year == 2000


def test_a_long_integer_beside_a_decimal_is_not_rounded():
    texts = table({"n:text": ["1.0", str(2**53 + 1)]})
    with pytest.raises(PortwireError, match=r"row 2 .* rounded"):
        apply("change_type", {"attributes": ["n"], "target_type": "integer"}, exa=texts)

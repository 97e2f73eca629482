from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from making import apply, cells, table
from random_tables import assert_same, chosen, mixed, plain, words_of
from sklearn import preprocessing

from portwire.ports import codec
from portwire.ports.errors import PortwireError

DATA, NEW = mixed(words=True), mixed(1, 50)
NUMBERS = ["count", "price"]


def mapping(*pairs, **more):
    return {"value_mappings": [{"old_value": a, "new_value": b} for a, b in pairs], **more}


def fitted_and_applied(key, parameters, data=DATA, new=NEW):
    outputs = apply(key, parameters, exa=data)
    return outputs["exa"], apply("apply_model", unl=new, mod=outputs["mod"])["lab"]


@pytest.mark.parametrize(
    ("pattern", "ours", "pythons"),
    [("[Tt]ea", "", ""), (r"(\w)(\w)$", "$2$1", r"\2\1"), ("e|o", r"\$", "$"), (".+", "x", "x")],
)
def test_replace(pattern, ours, pythons):
    expected = plain(DATA)
    for name in ("city", "note"):
        changed = expected[name].astype(object).str.replace(pattern, pythons, regex=True)
        expected[name] = changed.mask(changed == "")
    parameters = chosen("city", "note", replace_what=pattern, replace_by=ours)
    assert_same(apply("replace", parameters, exa=DATA)["exa"], expected)


def test_a_long_text_column_is_changed_in_stretches(monkeypatch):
    parameters = chosen("note", replace_what="tea", replace_by="")
    at_once = apply("replace", parameters, exa=DATA)["exa"]
    monkeypatch.setattr("portwire.operators.table_step.STRETCH", 7)
    assert_same(apply("replace", parameters, exa=DATA)["exa"], at_once)


@pytest.mark.parametrize("kind", ["text", "nominal"])
def test_trim(kind):
    data = table({f"x:{kind}": [" a b\t", "a b", "\xa0c\n", "  ", None], "y:real": range(5)})
    assert cells(apply("trim", exa=data)["exa"], "x") == ["a b", "a b", "c", None, None]


@pytest.mark.parametrize("kind", ["text", "nominal"])
@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        (mapping(("Y", "yes"), ("yes", "Y"), ("Y", "no")), ["yes", "Y", "NA", None]),
        (mapping(("?", "gap"), ("NA", "?")), ["Y", "yes", None, "gap"]),
        (mapping(("Y", "1"), add_default_mapping=True, default_value="0"), ["1", "0", "0", None]),
        (
            mapping(("(?i)y.*", "1"), ("yes", "2"), ("N", "3"), consider_regular_expressions=True),
            ["1", "1", "NA", None],
        ),
    ],
)
def test_map(kind, parameters, expected):
    data = table({f"x:{kind}": ["Y", "yes", "NA", None]})
    assert cells(apply("map", chosen("x") | parameters, exa=data)["exa"], "x") == expected


def test_map_compares_numbers_and_dates_by_value():
    pairs = ("2.0", "20"), ("-1", "?"), ("2024-02-29", "2024-03-01"), ("tea", "chai")
    expected = plain(DATA).replace(
        {
            "count": {2: 20, -1: np.nan},
            "day": {pd.Timestamp("2024-02-29"): pd.Timestamp("2024-03-01")},
            "note": {"tea": "chai"},
        }
    )
    result = apply("map", mapping(*pairs, attribute_filter_type="all"), exa=DATA)["exa"]
    assert_same(result, expected)


@pytest.mark.parametrize(
    ("way", "figure"),
    [("average", "mean"), ("median", "median"), ("minimum", "min"), ("maximum", "max")],
)
def test_replace_missing_values(way, figure):
    frame = plain(DATA)
    fills = {name: frame[name].agg(figure) for name in (*NUMBERS, "day")}
    fills |= {name: frame[name].value_counts().idxmax() for name in ("city", "note")}
    fills["count"] = np.floor(fills["count"] + 0.5)
    results = fitted_and_applied("replace_missing_values", {"default": way})
    for result, source in zip(results, (DATA, NEW), strict=True):
        assert_same(result, plain(source).fillna(fills))


@pytest.mark.parametrize(
    ("name", "typed", "fill"),
    [
        ("count", "-9", -9),
        ("price", "0.5", 0.5),
        ("city", "none", "none"),
        ("note", "0", "0"),
        ("day", "2020-05-06", pd.Timestamp("2020-05-06")),
    ],
)
def test_gaps_take_a_typed_value(name, typed, fill):
    parameters = chosen(name, default="value", replenishment_value=typed)
    result = apply("replace_missing_values", parameters, exa=DATA)["exa"]
    assert_same(result, plain(DATA).fillna({name: fill}))


@pytest.mark.parametrize(
    ("parameters", "scaled"),
    [
        ({}, lambda old, new: (new - old.mean()) / old.std()),
        ({"method": "proportion transformation"}, lambda old, new: new / old.sum()),
        (
            {"method": "range transformation", "min": -1, "max": 3},
            lambda old, new: preprocessing.MinMaxScaler((-1, 3)).fit(old).transform(new),
        ),
        (
            {"method": "interquartile range"},
            lambda old, new: preprocessing.RobustScaler().fit(old).transform(new),
        ),
    ],
)
def test_normalize(parameters, scaled):
    for result, source in zip(
        fitted_and_applied("normalize", parameters), (DATA, NEW), strict=True
    ):
        expected = plain(source)
        expected[NUMBERS] = scaled(plain(DATA)[NUMBERS], expected[NUMBERS])
        assert_same(result, expected)


def test_normalize_only_shifts_a_column_without_spread():
    result = apply("normalize", exa=table({"x:real": [0.1, 0.1, 0.1, np.inf, None]}))["exa"]
    assert cells(result, "x") == pytest.approx([0, 0, 0, np.inf, None])


@pytest.mark.parametrize(("method", "cut"), [("equal width", pd.cut), ("equal frequency", pd.qcut)])
def test_discretize(method, cut):
    edges = [-np.inf, *cut(DATA.frame["price"], 4, retbins=True)[1][1:-1], np.inf]
    results = fitted_and_applied("discretize", chosen("price", method=method, number_of_bins=4))
    for result, source in zip(results, (DATA, NEW), strict=True):
        expected = pd.cut(source.frame["price"], edges, labels=[f"range{n}" for n in range(1, 5)])
        assert plain(result)["price"].str[:6].equals(expected.astype("str"))


def test_a_value_on_a_limit_belongs_below_it():
    data = table({"x:integer": range(50)})
    result = apply("discretize", chosen("x", number_of_bins=49), exa=data)["exa"]
    assert result.frame["x"].cat.codes.tolist() == [0, *range(49)]
    limits = [{"name": "high", "upper_limit": 3}, {"name": "low", "upper_limit": 1}]
    result = apply("discretize", chosen("x", method="limits", classes=limits), exa=data)["exa"]
    assert cells(result, "x")[:5] == ["low", "low", "high", "high", None]


def test_dummy_coding():
    result = apply("nominal_to_numerical", chosen("city", "note"), exa=DATA)["exa"]
    expected = pd.get_dummies(plain(DATA), columns=["city", "note"], prefix_sep=" = ")
    assert sorted(result.schema.names) == sorted(expected)
    assert_same(result, expected[result.schema.names])


@pytest.mark.parametrize(
    ("coding", "expected"),
    [
        ("dummy coding", {"x = b": [0, 0, 0, 1], "x = a": [1, 0, 0, 0]}),
        ("unique integers", {"x": [1, None, None, 0]}),
    ],
)
def test_values_unseen_in_the_fitted_rows(coding, expected):
    old = table({"x:nominal": ["c", "b", "a"]}).page(1, 3)
    new = table({"x:text": ["a", "c", None, "b"]})
    _, result = fitted_and_applied(
        "nominal_to_numerical", chosen("x", coding_type=coding), old, new
    )
    assert {name: cells(result, name) for name in result.schema.names} == expected


FITTED = [
    ("normalize", {}),
    ("replace_missing_values", {}),
    ("discretize", chosen("price")),
    ("nominal_to_numerical", chosen("city")),
]


@pytest.mark.parametrize(("key", "parameters"), FITTED)
@pytest.mark.parametrize("size", [0, 1, 200])
def test_a_model_repeats_its_step_and_words_stay(key, parameters, size):
    data = DATA.page(0, size)
    fitted, applied = fitted_and_applied(key, parameters, data, data)
    assert_same(applied, fitted)
    assert words_of(applied).equals(words_of(data))


@pytest.mark.parametrize(("key", "parameters"), FITTED)
def test_a_stored_model_does_the_same(key, parameters):
    outputs = apply(key, parameters, exa=DATA)
    codec.write(outputs["mod"], stream := BytesIO())
    assert_same(apply("apply_model", unl=DATA, mod=codec.read(stream))["lab"], outputs["exa"])


@pytest.mark.parametrize(("key", "parameters"), FITTED)
def test_the_input_is_left_as_it_was(key, parameters):
    data = table({"price:real": [1, 5], "gaps:real": [2, None], "city:nominal": ["a", None]})
    before = data.frame.copy(deep=True)
    fitted_and_applied(key, parameters, data, data)
    assert_same(data, before)


@pytest.mark.parametrize(
    ("key", "column", "message"),
    [
        ("normalize", {"cost:real": [1]}, "no column 'price'"),
        ("normalize", {"price:text": ["a"]}, "Wrong type"),
        ("replace_missing_values", {"price:text": [None]}, "Wrong type"),
        ("replace_missing_values", {"price:date_time": [None]}, "Wrong type"),
    ],
)
def test_a_model_refuses_other_columns(key, column, message):
    with pytest.raises(PortwireError, match=message):
        fitted_and_applied(key, chosen("price"), new=table(column))


def filling(name, value):
    return "replace_missing_values", chosen(name, default="value", replenishment_value=value)


@pytest.mark.parametrize(
    ("key", "parameters", "message"),
    [
        ("replace", chosen("price", replace_what="1"), "Wrong type"),
        ("map", chosen("count") | mapping(("1", "one")), "'one'.*Change Type"),
        ("map", chosen("count") | mapping(("1", "1.5")), "'1.5'.*Change Type"),
        (*filling("price", "none"), "Type a number"),
        (*filling("count", "2.5"), "whole number"),
        (*filling("city", ""), "No value"),
        ("normalize", chosen("city"), "Wrong type"),
        ("normalize", {"method": "range transformation", "min": 1}, "less than"),
        ("discretize", chosen("price", method="limits"), "No range"),
    ],
)
def test_bad_input(key, parameters, message):
    with pytest.raises(PortwireError, match=message):
        apply(key, parameters, exa=DATA)

import numpy as np
import pandas as pd
import pytest
from making import apply, cells, table
from random_tables import assert_same, chosen, mixed, plain, words_of

from portwire.engine.context import RunContext
from portwire.ports.errors import PortwireError

DATA, OTHER = mixed(words=True), mixed(1, 30, words=True)
COUNTS = [table({}, own) for own in np.random.default_rng(0).integers(0, 4, (2, 12, 5))]
COLUMNS = ["count", "price", "city", "note", "day"]


def appended(*tables):
    return apply("append", **{f"exa {n}": own for n, own in enumerate(tables, 1)})["mer"]


def on(*names, **more):
    return {"key_attributes": [{"left": name, "right": name} for name in names], **more}


def figure(column, function):
    return {"aggregation_attributes": [{"column": column, "function": function}]}


def test_append_matches_columns_and_words_by_name():
    fewer = apply("select_attributes", chosen("city", "w4", "w2"), exa=OTHER)["exa"]
    wordless = mixed(2, 5)
    result = appended(fewer, DATA, wordless, DATA.page(0, 0))
    assert_same(result, pd.concat(map(plain, (fewer, DATA, wordless))))
    words = pd.concat([words_of(fewer), words_of(DATA), pd.DataFrame(index=range(5))]).fillna(0)
    assert np.array_equal(words_of(result)[words.columns], words)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ({"x:integer": [1, None]}, {"x:real": [0.5]}, [1, None, 0.5]),
        ({"x:integer": [1, None]}, {"x:nominal": ["01"]}, ["1", None, "01"]),
        ({"x:binominal": ["a", "b"]}, {"x:binominal": ["c"]}, ["a", "b", "c"]),
        ({"x:date_time": ["2024-01-02"]}, {"x:text": ["soon"]}, ["2024-01-02", "soon"]),
    ],
)
def test_append_widens_types(one, other, expected):
    assert cells(appended(table(one), table(other)), "x") == expected


def test_long_integers_are_not_rounded_to_fit_beside_reals():
    with pytest.raises(PortwireError, match=r"9007199254740993.*Change Type"):
        appended(table({"x:integer": [2**53 + 1]}), table({"x:real": [0.5]}))


@pytest.mark.parametrize("how", ["inner", "left", "right", "outer"])
@pytest.mark.parametrize("keys", [*zip(COLUMNS[1:]), ("row",), ("city", "count")])
@pytest.mark.parametrize("sizes", [(60, 30), (0, 5), (5, 0)])
def test_join(how, keys, sizes):
    left, right = DATA.page(0, sizes[0]), OTHER.page(0, sizes[1])
    # pandas would match missing keys, so each such row gets a further key of its own.
    sides = [
        frame.assign(gap=np.where(frame[[*keys]].isna().any(axis=1), sign * (frame.index + 1), 0))
        for frame, sign in ((plain(left), 1), (plain(right), -1))
    ]
    sides[1]["at"] = sides[1]["row"]
    expected = pd.merge(*sides, how, on=[*keys, "gap"], suffixes=("", " (2)"))
    expected = expected.sort_values(["at", "row"] if how == "right" else ["row", "at"])
    result = apply("join", on(*keys, join_type=how), lef=left, rig=right)["joi"]
    assert_same(result, expected.drop(columns=["gap", "at"]))
    own, others = (
        words_of(side).reindex(expected[name]).fillna(0).to_numpy()
        for side, name in ((left, "row"), (right, "at"))
    )
    assert np.array_equal(words_of(result), own + others)


def test_join_on_ids_gives_each_side_its_prefix_and_weight():
    parameters = {"left_prefix": "title:", "left_weight": 2, "right_prefix": "body:"}
    result = apply("join", parameters | {"right_weight": 0.5}, lef=DATA, rig=OTHER)["joi"]
    sides = words_of(OTHER).add_prefix("body:") / 2, words_of(DATA).add_prefix("title:") * 2
    assert words_of(result).equals(pd.concat(sides, axis=1, join="inner"))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ({"a:integer": [1, 2]}, {"b:real": [2, 2.5]}),
        ({"a:nominal": ["x", "y"]}, {"b:text": ["y", "z"]}),
        ({"a:integer": [-(2**63), 2**62]}, {"b:integer": [2**62, 2**62 + 1]}),
    ],
)
def test_join_on_keys_of_other_names_and_kindred_types(left, right):
    parameters = {"key_attributes": [{"left": "a", "right": "b"}], "join_type": "left"}
    result = apply("join", parameters, lef=table(left), rig=table(right | {"c:real": [7, 8]}))
    assert cells(result["joi"], "c") == [None, 7]


def test_an_empty_join_warns():
    context = RunContext()
    apply("join", {}, context, lef=DATA.page(0, 5), rig=DATA.page(5, 9))
    assert "No keys match" in context.warnings[0].message


def mode(values):
    return values.value_counts(sort=False).idxmax() if values.count() else None


OF_ANY = {
    "count": "count",
    "count_distinct": "nunique",
    "count_including_missing": "size",
    "first": "first",
    "last": "last",
    "mode": mode,
}
OF_NUMBERS = {
    "average": "mean",
    "sum": "sum",
    "median": "median",
    "standard_deviation": "std",
    "variance": "var",
    "product": "prod",
}
EXTREMES = {"minimum": "min", "maximum": "max"}


@pytest.mark.parametrize("keys", [*zip(COLUMNS), ("city", "count")])
def test_aggregate(keys):
    functions = dict.fromkeys(("count", "price"), OF_ANY | OF_NUMBERS | EXTREMES) | {
        "day": OF_ANY | EXTREMES,
        "city": OF_ANY | {"concatenation": lambda values: "|".join(values.dropna()) or None},
        "note": OF_ANY,
    }
    figures = [{"column": c, "function": f} for c, own in functions.items() for f in own]
    named = {f"{f}({c})": (c, how) for c, own in functions.items() for f, how in own.items()}
    parameters = {"group_by_attributes": list(keys), "aggregation_attributes": figures}
    assert_same(
        apply("aggregate", parameters, exa=DATA)["exa"],
        plain(DATA).groupby(list(keys), dropna=False).agg(**named).reset_index(),
    )


@pytest.mark.parametrize("size", [0, 200])
def test_without_groups_or_figures_all_rows_are_counted(size):
    assert cells(apply("aggregate", exa=DATA.page(0, size))["exa"], "count") == [size]


@pytest.mark.parametrize(("ours", "theirs"), [("sum", "sum"), ("average", "mean")])
def test_aggregate_words(ours, theirs):
    result = apply("aggregate", {"group_by_attributes": ["city"], "word_vectors": ours}, exa=DATA)
    expected = words_of(DATA).groupby(plain(DATA)["city"], dropna=False).agg(theirs)
    assert np.allclose(words_of(result["exa"]), expected)


def test_aggregate_a_word_that_has_a_columns_name():
    data = table({"w0:text": ["a", "b"]}, np.array([[2], [3]]))
    result = apply("aggregate", figure("w0 (word)", "sum"), exa=data)["exa"]
    assert cells(result, "sum(w0 (word))") == [5]


@pytest.mark.parametrize("function", ["", "sum", "average", "maximum"])
@pytest.mark.parametrize("name", ["count", "price"])
def test_pivot(function, name):
    data = DATA.page(0, 50)
    frame = plain(data).fillna({"city": "ü", "note": "ü"})  # sorts last, as missing values do
    groups = frame.groupby(["city", "note"])[name]
    parameters = {"group_by_attributes": ["city"], "column_grouping_attribute": "note"}
    if function:
        parameters |= figure(name, function)
        expected = groups.agg((OF_NUMBERS | EXTREMES)[function]).unstack()
    else:
        expected = groups.size().unstack(fill_value=0)
    expected = expected.rename(index={"ü": None}, columns={"ü": "?"})
    expected = expected.add_prefix(function and f"{function}({name})_").reset_index()
    assert_same(apply("pivot", parameters, exa=data)["exa"], expected)


@pytest.mark.parametrize("names", [("count", "price"), ("city", "note"), ("day",)])
@pytest.mark.parametrize("keep", [False, True])
def test_de_pivot(names, keep):
    others = [name for name in DATA.schema.names if name not in names]
    expected = plain(DATA).melt(others, var_name="index").sort_values("row", kind="stable")
    result = apply("de_pivot", chosen(*names, keep_missings=keep), exa=DATA)["exa"]
    assert_same(result, expected if keep else expected.dropna(subset="value"))
    assert np.array_equal(words_of(result), words_of(DATA).iloc[cells(result, "row")])


@pytest.mark.parametrize("names", [("count", "price"), ("city", "note"), ("price",), ("day",)])
def test_transpose(names):
    data = OTHER.with_schema(OTHER.schema.only(["row", *names]))
    expected = plain(data)[list(names)].T.rename(columns=str).reset_index(names="id")
    assert_same(apply("transpose", exa=data)["exa"], expected)


def test_transposed_words_stay_sparse():
    data = table({"name:text:id": ["a", "a"], "n:integer": [0, 7]}, np.array([[1, 0], [2, 3]]))
    result = apply("transpose", exa=data)["exa"]
    assert cells(result, "id") == ["n", "w0", "w1"]
    assert words_of(result).to_dict("list") == {"a": [0, 1, 0], "a (2)": [7, 2, 3]}


@pytest.mark.parametrize(
    ("key", "parameters", "message"),
    [
        ("aggregate", figure("city", "sum"), "Wrong type"),
        ("aggregate", {"group_by_attributes": ["town"]}, "no column 'town'"),
        ("pivot", {}, "No column is chosen"),
        ("de_pivot", {}, "No column is chosen"),
        ("transpose", {}, "only complete numbers"),
        ("join", on("town"), "no column 'town'"),
        ("join", {"key_attributes": [{"left": "city", "right": "day"}]}, "different types"),
    ],
)
def test_bad_input(key, parameters, message):
    inputs = {"lef": DATA, "rig": OTHER} if key == "join" else {"exa": DATA}
    with pytest.raises(PortwireError, match=message):
        apply(key, parameters, **inputs)


@pytest.mark.parametrize(("key", "name"), [("de_pivot", "value"), ("transpose", "att_1")])
def test_label_sets_that_change_columns_keep_their_labels(key, name):
    every = {"attribute_filter_type": "all"}
    texts = table({"a:text": ["New York;Lyon"], "b:text": ["Rome Oslo"]})
    sets = apply("change_type", {**every, "target_type": "label_set"}, exa=texts)["exa"]
    made = apply(key, every if key == "de_pivot" else {}, exa=sets)["exa"]
    labels = [cell.split(made.schema.require(name).separator) for cell in cells(made, name)]
    assert labels == [["New York", "Lyon"], ["Rome", "Oslo"]]


@pytest.mark.parametrize(
    "size", [{}, {"dimensionality_reduction": "fixed number", "dimensions": 2}]
)
def test_append_refuses_components_that_were_fitted_apart(size):
    one, other = COUNTS
    fitted = apply("svd", size, exa=one)
    with pytest.raises(PortwireError, match="Fitted apart"):
        appended(fitted["exa"], apply("svd", size, exa=other)["exa"])
    alike = apply("apply_model", unl=other, mod=fitted["mod"])["lab"]
    assert len(appended(fitted["exa"], alike)) == 24


def test_components_stay_known_by_their_fit_through_append_and_join():
    one, other = (apply("svd", exa=own)["exa"] for own in COUNTS)
    plain, pairs = table({"x:real": [1.0]}), {"join_type": "every pair"}
    for combined in (appended(plain, one), apply("join", pairs, lef=plain, rig=one)["joi"]):
        with pytest.raises(PortwireError, match="Fitted apart"):
            appended(combined, other)
    with pytest.raises(PortwireError, match="Fitted apart"):
        apply("join", pairs, lef=one, rig=other)
    apart = apply("join", pairs | {"right_prefix": "r"}, lef=one, rig=other)["joi"]
    assert len(apart.blocks[0].columns) == 10

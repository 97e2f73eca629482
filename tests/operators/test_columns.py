import numpy as np
import pandas as pd
import pytest
from making import apply, cells, table
from random_tables import assert_same, chosen, mixed, plain, words_of

from portwire.ports.errors import PortwireError

DATA = mixed(words=True)


def renaming(**names):
    return {"rename_attributes": [{"column": a, "new_name": b} for a, b in names.items()]}


def test_names_swap_and_roles_follow():
    result = apply("rename", renaming(row="city", city="row"), exa=DATA)["exa"]
    assert_same(result, DATA.frame.rename(columns={"row": "city", "city": "row"}))
    assert result.schema.with_role("id").name == "city"
    assert words_of(result).equals(words_of(DATA))


def test_rename_by_pattern_leaves_the_listed_names():
    parameters = renaming(city="town") | {"replace_what": "^c(.)", "replace_by": "$1_"}
    names = apply("rename", parameters, exa=DATA)["exa"].schema.names
    assert names == ["row", "o_unt", "price", "town", "note", "day"]


def test_a_renamed_word_leaves_its_block():
    result = apply("rename", renaming(w2="tea"), exa=DATA)["exa"]
    assert cells(result, "tea") == words_of(DATA)["w2"].tolist()
    assert words_of(result).equals(words_of(DATA).drop(columns="w2"))


@pytest.mark.parametrize(
    ("parameters", "names"),
    [
        ({"attribute_ordering": ["note", "count"]}, "note count row price city day"),
        ({"attribute_ordering": ["row"], "sort_others": True}, "row city count day note price"),
    ],
)
def test_reorder(parameters, names):
    result = apply("reorder", parameters, exa=DATA)["exa"]
    assert_same(result, DATA.frame[names.split()])
    assert words_of(result).equals(words_of(DATA))


def test_generate_id_keeps_the_former_id():
    first = apply("generate_id", {"offset": 10}, exa=DATA)["exa"]
    assert_same(first, DATA.frame.assign(id=range(11, 211)))
    second = apply("generate_id", {"create_nominal_ids": True}, exa=first)["exa"]
    assert_same(second, first.frame.assign(**{"id (2)": [f"id_{n}" for n in range(1, 201)]}))
    assert [c.name for c in second.schema.columns if c.role == "id"] == ["id (2)"]


@pytest.mark.parametrize("kind", ["text", "nominal"])
@pytest.mark.parametrize(
    ("pattern", "sign"), [(",", ","), ("|", "|"), (".", "."), ("[;:]", ";"), (r"(\d)", "٣")]
)
def test_split_into_places(kind, pattern, sign):
    texts = [text and text.replace(",", sign) for text in ["a, b,c", None, ",é", "d", "a, b,c"]]
    data = table({f"x:{kind}": texts, "y:integer": range(5)})
    result = apply("split", chosen("x", split_pattern=pattern), exa=data)["exa"]
    assert {name: cells(result, name) for name in result.schema.names} == {
        "x_1": ["a", None, None, "d", "a"],
        "x_2": ["b", None, "é", None, "b"],
        "x_3": ["c", None, None, None, "c"],
        "y": [0, 1, 2, 3, 4],
    }


def test_split_into_truths():
    result = apply("split", chosen("note", split_mode="unordered_split"), exa=DATA)["exa"]
    notes = plain(DATA)["note"]
    for word, has in notes.str.replace(" ", "").str.get_dummies(",").items():
        expected = has.map({0: "false", 1: "true"}).where(notes.notna())
        assert plain(result)[f"note_{word}"].equals(expected)


def test_split_sees_only_the_rows_that_are_left():
    data = table({"x:nominal": ["a,b", None, "c,d,e"]})
    assert apply("split", chosen("x"), exa=data.page(0, 2))["exa"].schema.names == ["x_1", "x_2"]
    assert cells(apply("split", chosen("x"), exa=data.page(1, 2))["exa"], "x_1") == [None]


@pytest.mark.parametrize("name", ["note", "city"])
def test_extract_pattern(name):
    pattern = r"(?P<first>\w)(e)?\w*[aon]$"
    parameters = {"attribute": name, "regular_expression": pattern}
    expected = plain(DATA)[name].astype(object).str.extract(pattern)
    assert_same(
        apply("extract_pattern", parameters, exa=DATA)["exa"],
        DATA.frame.join(expected.set_axis(["first", f"{name}_2"], axis=1)),
    )


def test_a_pattern_without_groups_gives_its_match():
    parameters = {"attribute": "x", "regular_expression": r"\d\d"}
    result = apply("extract_pattern", parameters, exa=table({"x:integer": [2024, 7, None]}))
    assert cells(result["exa"], "x_1") == ["20", None, None]


@pytest.mark.parametrize(
    ("key", "parameters", "message"),
    [
        ("rename", renaming(city="note"), "Names must differ"),
        ("rename", renaming(town="x"), "no column 'town'"),
        ("reorder", {"attribute_ordering": ["town"]}, "no column 'town'"),
        ("split", chosen("price"), "Wrong type"),
        ("split", chosen("city", split_pattern="(a"), "not a regular expression"),
        ("extract_pattern", {"attribute": "city", "regular_expression": "("}, "not a regular"),
    ],
)
def test_bad_input(key, parameters, message):
    with pytest.raises(PortwireError, match=message):
        apply(key, parameters, exa=mixed())


def test_split_of_text_is_the_same_across_jobs(monkeypatch):
    monkeypatch.setattr("portwire.operators.columns.parts.JOB_ROWS", 2)
    data = table({"x:text": ["a", None, "b,c,d", "e,,f", "g,h"]})
    result = apply("split", chosen("x"), exa=data)["exa"]
    assert [cells(result, name) for name in result.schema.names] == [
        ["a", None, "b", "e", "g"],
        [None, None, "c", None, "h"],
        [None, None, "d", "f", None],
    ]
    found = apply(
        "extract_pattern", {"attribute": "x", "regular_expression": "([(a-z]),(.)"}, exa=data
    )
    assert cells(found["exa"], "x_2") == [None, None, "c", ",", "h"]


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        ("minimum", lambda row: row.min()),
        ("maximum", lambda row: row.max()),
        ("median", lambda row: row.median()),
        ("variance", lambda row: row.var()),
        ("mode", lambda row: row.mode().min()),
        ("product", lambda row: row.prod(min_count=1)),
    ],
)
def test_figures_across_words_count_their_zeros(function, expected):
    random = np.random.default_rng(0)
    dense = random.integers(-2, 4, (80, 9)) * (random.random((80, 9)) < random.random((80, 1)) * 2)
    numbers = np.where(random.random((80, 2)) < 0.3, np.nan, dense[:, :2])
    data = table({"a:real": numbers[:, 0], "b:real": numbers[:, 1]}, dense[:, 2:])
    made = apply("aggregate_columns", {"aggregation_function": function}, exa=data)["exa"]
    rows = pd.DataFrame(np.hstack([numbers, dense[:, 2:]]))
    np.testing.assert_allclose(made.numbers("total"), rows.apply(expected, axis=1), atol=1e-12)


@pytest.mark.parametrize("is_absolute", [True, False])
@pytest.mark.parametrize("limit", [-0.1, 0.21, 0.63, 0.95])
def test_correlated_words_are_found_even_if_they_share_no_row(limit, is_absolute):
    random = np.random.default_rng(1)
    words = random.random((50, 60)) * (random.random((50, 60)) < 0.06)
    words[:, 5], words[:, 7], words[:, 9] = np.arange(50) < 40, np.arange(50) >= 40, words[:, 3]
    words = words[:, words.any(axis=0)]
    correlations, kept = np.corrcoef(words.T), []
    for word, own in enumerate(np.abs(correlations) if is_absolute else correlations):
        kept += [word] * bool((own[kept] <= limit).all())
    settings = {"correlation": limit, "use_absolute_correlation": is_absolute}
    made = apply("remove_useless", {"method": "correlate", **settings}, exa=table({}, words))
    assert list(made["exa"].blocks[0].columns) == [f"w{word}" for word in kept]

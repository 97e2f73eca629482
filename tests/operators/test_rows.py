from io import BytesIO

import numpy as np
import pytest
from making import apply, cells, table
from random_tables import assert_same, chosen, mixed, plain, words_of

from portwire.engine.context import RunContext
from portwire.operators.rows.drawing import JavaRandom
from portwire.ports import codec
from portwire.ports.errors import PortwireError
from portwire.ports.table import FEW_ROWS, Table

DATA = mixed(words=True)
LABELLED = DATA.with_schema(DATA.schema.assigning("city", "label"))
COLUMNS = ["count", "price", "city", "note", "day"]


def by(*names, direction="ascending"):
    return {"sort_by": [{"column": name, "direction": direction} for name in names]}


def shares(*ratios, **more):
    return {"partitions": [{"ratio": ratio} for ratio in ratios], **more}


def classes(result):
    return plain(result)["city"].fillna("?").value_counts().sort_index()


STEPS = [
    ("sort", by("w1", "note")),
    ("shuffle", {}),
    *(("sample", {"sampling": way}) for way in ("simple", "stratified", "bootstrap")),
    ("split_data", {}),
    ("split_data", shares(1, 1, 1)),
    ("filter_range", {"first_example": 5, "last_example": 50, "invert_filter": True}),
    ("remove_duplicates", chosen("city", "w0")),
    ("filter_examples", {"filters_list": [{"column": "w0", "comparator": "gt", "value": "0"}]}),
]


@pytest.mark.parametrize(("key", "parameters"), STEPS)
@pytest.mark.parametrize("size", [0, 1, 200])
def test_rows_stay_whole_with_their_words(key, parameters, size):
    for result in apply(key, parameters, exa=LABELLED.page(0, size)).values():
        rows = cells(result, "row")
        assert result.schema == LABELLED.schema
        assert_same(result, DATA.frame.iloc[rows])
        assert np.array_equal(words_of(result), words_of(DATA).iloc[rows])


@pytest.mark.parametrize(("key", "parameters"), STEPS[:2])
def test_threads_change_nothing(key, parameters):
    large = LABELLED.take(np.arange(FEW_ROWS + 1) % len(DATA))
    one, three = (apply(key, parameters, RunContext(threads=n), exa=large) for n in (1, 3))
    for port, result in one.items():
        assert result.frame.equals(three[port].frame)


@pytest.mark.parametrize("direction", ["ascending", "descending"])
@pytest.mark.parametrize("names", [*zip(COLUMNS), ("city", "count"), ("day", "note", "price")])
def test_sort(names, direction):
    expected = plain(DATA).sort_values([*names], ascending=direction == "ascending", kind="stable")
    assert_same(apply("sort", by(*names, direction=direction), exa=DATA)["exa"], expected)


@pytest.mark.parametrize("names", [("row",), ("price",), ("day", "count")])
def test_sort_of_many_rows_is_stable(names):
    rows = np.random.default_rng(0).integers(len(DATA), size=FEW_ROWS + 1)
    large = apply("generate_id", exa=DATA.take(rows))["exa"]
    expected = large.frame.sort_values([*names], kind="stable")["id"]
    assert np.array_equal(apply("sort", by(*names), exa=large)["exa"].frame["id"], expected)


@pytest.mark.parametrize(
    ("kind", "ordered"),
    [("real", [-np.inf, 0.5, np.inf]), ("integer", [-(2**63), 2**62, 2**62 + 1, 2**63 - 1])],
)
def test_missing_values_sort_after_the_extremes(kind, ordered):
    data = table({f"x:{kind}": [None, *ordered[1:], ordered[0]]})
    assert cells(apply("sort", by("x"), exa=data)["exa"], "x") == [*ordered, None]
    falling = apply("sort", by("x", direction="descending"), exa=data)["exa"]
    assert cells(falling, "x") == [*ordered[::-1], None]


@pytest.mark.parametrize("sampling", ["simple", "stratified"])
@pytest.mark.parametrize(
    ("size", "count"), [({"sample_size": 37}, 37), ({"sample": "relative"}, 20)]
)
def test_a_sample_has_distinct_rows_in_order(sampling, size, count):
    rows = cells(apply("sample", {"sampling": sampling, **size}, exa=LABELLED)["exa"], "row")
    assert len(rows) == count and rows == sorted(set(rows))


def test_a_stratified_sample_keeps_the_shares():
    result = apply("sample", {"sampling": "stratified", "sample_size": 50}, exa=LABELLED)["exa"]
    assert (abs(classes(result) - classes(DATA) / 4) < 1).all()


def test_a_stratified_sample_of_small_classes_does_not_favour_the_first():
    data = table({"x:integer:label": range(1000)})
    result = apply("sample", {"sampling": "stratified"}, exa=data)["exa"]
    assert 400 < np.mean(cells(result, "x")) < 600


def test_only_a_bootstrap_outgrows_its_table():
    context = RunContext()
    assert len(apply("sample", {"sample_size": 300}, context, exa=DATA)["exa"]) == 200
    assert "only 200 rows" in context.warnings[0].message
    drawn = apply("sample", {"sample_size": 300, "sampling": "bootstrap"}, exa=DATA)["exa"]
    assert len(drawn) == 300
    assert len(set(cells(drawn, "row"))) == pytest.approx(200 * (1 - np.exp(-1.5)), abs=15)


@pytest.mark.parametrize("key", ["shuffle", "sample", "split_data"])
def test_the_seed_decides(key):
    def rows(seed, **parameters):
        outputs = apply(key, parameters, RunContext(seed=seed), exa=DATA)
        return cells(next(iter(outputs.values())), "row")

    assert rows(1) == rows(1) != rows(2)
    assert rows(1, use_local_random_seed=True, local_random_seed=2) == rows(2)


def test_shuffle_keeps_every_row():
    rows = cells(apply("shuffle", exa=DATA)["exa"], "row")
    assert rows != sorted(rows) == list(range(200))


def test_the_generator_is_javas():
    """`new Random(42)` gives 0, 3, 8, 4, 0 for `nextInt(10)`, so its first swap is with 0."""
    assert JavaRandom(42).shuffled(np.arange(10))[-1] == 0


@pytest.mark.parametrize("ratios", [(0.7, 0.3), (1, 1, 1), (5, 3, 2)])
@pytest.mark.parametrize("way", ["linear", "shuffled", "stratified"])
def test_split_data(ratios, way):
    parameters = shares(*ratios, sampling_type=f"{way} sampling")
    parts = apply("split_data", parameters, exa=LABELLED).values()
    rows = [row for part in parts for row in cells(part, "row")]
    assert sorted(rows) == list(range(200))
    assert (rows == sorted(rows)) == (way == "linear")
    for part, share in zip(parts, np.divide(ratios, sum(ratios)), strict=True):
        if way == "stratified":
            assert (abs(classes(part) - classes(DATA) * share) <= 1).all()
        else:
            assert abs(len(part) - 200 * share) < 1


@pytest.mark.parametrize(("first", "last"), [(1, 1), (5, 50), (190, 900), (300, 400)])
@pytest.mark.parametrize("invert", [False, True])
def test_filter_range(first, last, invert):
    parameters = {"first_example": first, "last_example": last, "invert_filter": invert}
    is_inside = plain(DATA)["row"].between(first - 1, last - 1)
    assert_same(apply("filter_range", parameters, exa=DATA)["exa"], DATA.frame[is_inside != invert])


@pytest.mark.parametrize("names", [*zip(COLUMNS), ("city", "day", "w1"), COLUMNS])
@pytest.mark.parametrize("gaps_match", [True, False])
def test_remove_duplicates(names, gaps_match):
    keys = plain(DATA).join(words_of(DATA))[list(names)]
    repeated = keys.duplicated() & (keys.notna().all(axis=1) | gaps_match)
    parameters = chosen(*names, treat_missing_values_as_duplicates=gaps_match)
    outputs = apply("remove_duplicates", parameters, exa=DATA)
    assert_same(outputs["exa"], DATA.frame[~repeated])
    assert_same(outputs["dup"], DATA.frame[repeated])


def test_rows_set_aside_can_be_stored():
    repeated, stream = apply("remove_duplicates", chosen("city"), exa=DATA)["dup"], BytesIO()
    codec.write(repeated, stream)
    assert_same(codec.read(stream), DATA.frame[DATA.frame.duplicated("city")])


def test_duplicates_are_judged_by_their_words_too():
    data = DATA.with_schema(DATA.schema.only(["row"])).with_blocks(DATA.blocks)
    kept = apply("remove_duplicates", exa=data)["exa"]
    assert cells(kept, "row") == words_of(DATA).drop_duplicates().index.tolist()


@pytest.mark.parametrize(
    ("key", "parameters", "message"),
    [
        ("sort", {}, "No column is chosen"),
        ("sort", by("town"), "no column 'town'"),
        ("sample", {"sampling": "stratified"}, "No label"),
        ("split_data", {"sampling_type": "stratified sampling"}, "No label"),
        ("filter_range", {"first_example": 101}, "Swap them"),
        ("remove_duplicates", chosen("city", "town"), "no column 'town'"),
    ],
)
@pytest.mark.parametrize("words", [False, True])
def test_bad_input(key, parameters, message, words):
    with pytest.raises(PortwireError, match=message):
        apply(key, parameters, exa=mixed(words=words))


@pytest.mark.parametrize(
    ("key", "parameters"),
    [
        ("sort", by("DISTANCE", "SECOND_ID", direction="descending")),
        ("sample", {"sampling": "bootstrap"}),
        ("filter_range", {"first_example": 7, "last_example": 900, "invert_filter": True}),
        ("rename", {"rename_attributes": [{"column": "DISTANCE", "new_name": "far"}]}),
        ("map", chosen("FIRST_ID", value_mappings=[{"old_value": "3", "new_value": "0"}])),
        ("aggregate", {"group_by_attributes": ["FIRST_ID"]}),
        ("aggregate", {}),
    ],
)
def test_an_on_demand_table_gives_the_same_as_one_in_memory(key, parameters):
    pairs = apply("data_to_similarity_data", exa=table({"x:real": np.arange(40) % 7}))
    pairs = next(iter(pairs.values()))
    assert not isinstance(pairs, Table)
    on_demand, held = (apply(key, parameters, exa=own)["exa"] for own in (pairs, pairs.whole()))
    assert_same(on_demand.whole(), held)

"""The operators that prepare columns, against libraries and formulas."""

import csv
import io
import random
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from making import apply, cells, numbers, table
from scipy import stats

from portwire.engine.context import RunContext
from portwire.operators.access.dialects import as_plain_csv
from portwire.operators.cleaning.cuts import by_entropy
from portwire.operators.replaying import replayed
from portwire.ports.errors import PortwireError
from portwire.ports.table import Table

RANDOM = np.random.default_rng(7)
COUNTS = RANDOM.poisson(0.6, (30, 6)).astype(float)
DATES = [datetime(1968, 12, 20) + timedelta(hours=hours) for hours in range(0, 40_000, 31)]


def sundays(first, last):
    return sum((first + timedelta(n)).weekday() == 6 for n in range(1, (last - first).days + 1))


def week_of_year(date):
    saturday = date.date() + timedelta((5 - date.weekday()) % 7)
    return 1 + sundays(saturday.replace(month=1, day=1), saturday)


@pytest.mark.parametrize(
    ("unit", "within", "formula"),
    [
        ("year", "usual", lambda d: d.year),
        ("quarter", "usual", lambda d: (d.month + 2) // 3),
        ("month", "epoch", lambda d: 12 * (d.year - 1970) + d.month),
        ("week", "year", week_of_year),
        ("week", "month", lambda d: 1 + sundays(d.replace(day=1), d)),
        ("day", "year", lambda d: d.timetuple().tm_yday),
        ("day", "week", lambda d: d.isoweekday() % 7 + 1),
        ("second", "day", lambda d: 3600 * d.hour),
    ],
)
def test_date_parts_are_the_calendars(unit, within, formula):
    parameters = {"attribute_name": "d", "time_unit": unit, "relative_to": within}
    made = apply("date_to_numerical", parameters, exa=table({"d:date_time": DATES}))["exa"]
    assert cells(made, f"d_{unit}") == list(map(formula, DATES))


@pytest.mark.parametrize(
    ("function", "formula"),
    [
        ("sum", np.sum),
        ("average", np.mean),
        ("count", len),
        ("maximum", np.max),
        ("median", np.median),
        ("variance", lambda row: np.var(row, ddof=1)),
        ("mode", lambda row: stats.mode(row).mode),
    ],
)
def test_figures_across_columns_and_words(function, formula):
    own = [None, *range(29)]
    made = apply(
        "aggregate_columns",
        {"aggregation_function": function},
        exa=table({"x:integer": own}, COUNTS),
    )
    rows = ([*words, *[x] * (x is not None)] for x, words in zip(own, COUNTS, strict=True))
    assert cells(made["exa"], "total") == pytest.approx(list(map(formula, rows)))


@pytest.mark.parametrize("limit", [0.1, 0.25, 0.9])
@pytest.mark.parametrize("as_words", [False, True])
def test_correlated_columns_go_as_numpy_finds_them(limit, as_words):
    close, kept = np.abs(np.corrcoef(COUNTS.T)) > limit, []
    for place in range(6):
        kept += [place] * (not close[place, kept].any())
    data = table({}, COUNTS) if as_words else numbers(COUNTS + 1e9)
    made = apply("remove_useless", {"method": "correlate", "correlation": limit}, exa=data)
    for result in (made["exa"], replayed(made["mod"], data.take(slice(0, 1)), RunContext())):
        names = result.blocks[0].columns if as_words else result.schema.names
        assert [int(name[1]) for name in names] == kept


def test_constant_words_are_useless():
    made = apply("remove_useless", exa=table({}, np.array([[0.1, 0, 1], [0.1, 0, 0], [0.1, 0, 0]])))
    assert list(made["exa"].blocks[0].columns) == ["w2"]


@pytest.mark.parametrize("percent", [1, 30, 50, 100])
def test_percentiles_are_numpys(percent):
    groups, values = RANDOM.integers(5, size=40), RANDOM.normal(size=40)
    figure = {"column": "x", "function": "percentile", "percent": percent}
    parameters = {"group_by_attributes": ["g"], "aggregation_attributes": [figure]}
    made = apply("aggregate", parameters, exa=table({"g:integer": groups, "x:real": values}))["exa"]
    wanted = [
        np.percentile(values[groups == g], percent, method="weibull") for g in np.unique(groups)
    ]
    assert cells(made, f"percentile {percent}(x)") == pytest.approx(wanted)


def test_entropy_finds_the_cuts_of_the_classes_and_none_in_noise():
    values = np.arange(90.0)
    assert by_entropy(values, np.repeat([0, 1, 0], 30)).tolist() == [29.5, 59.5]
    assert by_entropy(values, np.arange(90) % 2).tolist() == []


def test_smote_stays_between_neighbours():
    rare = [0.0, 1, 100, 101]
    labels = ["rare"] * 4 + ["usual"] * 96
    data = table(
        {"id:integer:id": range(100), "x:real": rare + [50] * 96, "y:nominal:label": labels},
        np.array([[2 * x] for x in rare + [50] * 96]),
    )
    made = apply("smote", {"number_of_neighbours": 1}, exa=data)["exa"].take(slice(100, None))
    new = np.array(cells(made, "x"))
    assert len(set(new)) == 92 and (new % 100 <= 1).all()
    assert cells(made, "w0") == pytest.approx(2 * new)
    assert set(cells(made, "y")) == {"rare"} and set(cells(made, "id")) == {None}


def test_other_dialects_give_the_fields_that_were_written():
    lots = random.Random(3)
    for _ in range(200):
        fields = ["".join(lots.choices("a'\";é,", k=lots.randrange(4))) for _ in range(3)]
        line = io.StringIO()
        csv.writer(line, delimiter=";", quotechar="'", lineterminator="").writerow(fields)
        assert next(csv.reader([as_plain_csv(line.getvalue(), ";", "'")])) == fields


@pytest.mark.parametrize(
    ("pattern", "number", "written"),
    [
        ("0.00", -2.5, "-2.50"),
        ("#,##0", 1234567.5, "1,234,568"),
        ("0.#%", 0.25, "25%"),
        ("000", 7, "007"),
        ("#.00", 0.5, ".50"),
    ],
)
def test_number_formats(pattern, number, written):
    made = apply(
        "change_type",
        {"attributes": ["x"], "number_format": pattern},
        exa=table({"x:real": [number]}),
    )
    assert cells(made["exa"], "x") == [written]


def test_map_changes_each_label_of_a_set():
    rows = [{"old_value": "py", "new_value": "python"}, {"old_value": "x", "new_value": "?"}]
    data = table({"tags:label_set": ["py python x", "pytest", None]})
    made = apply("map", {"attributes": ["tags"], "value_mappings": rows}, exa=data)["exa"]
    assert cells(made, "tags") == ["python", "pytest", None]


@pytest.mark.parametrize(
    ("key", "parameters"),
    [
        ("guess_types", {}),
        ("remove_useless", {}),
        ("nominal_to_numerical", {"attributes": ["k"], "coding_type": "true or false"}),
        ("nominal_to_numerical", {"attributes": ["k"], "coding_type": "effect coding"}),
        ("discretize", {"attributes": ["x"], "method": "entropy"}),
        ("normalize", {"include_words": True}),
    ],
)
def test_a_model_treats_a_row_alone_as_among_the_others(key, parameters):
    data = table(
        {
            "x:real": range(30),
            "k:nominal": list("123") * 10,
            "y:nominal:label": ["a"] * 15 + ["b"] * 15,
        },
        COUNTS,
    )
    made = apply(key, parameters, exa=data)
    for rows in (slice(0, 0), slice(4, 5)):
        alone = replayed(made["mod"], data.take(rows), RunContext())
        assert alone.schema == made["exa"].schema
        pd.testing.assert_frame_equal(
            alone.frame, made["exa"].take(rows).frame, check_categorical=False
        )
    assert (
        replayed(made["mod"], Table.outline(data.schema), RunContext()).schema == made["exa"].schema
    )


def test_appending_to_a_file_writes_one_header_and_one_mark(tmp_path):
    parameters = {"file": str(tmp_path / "a.csv"), "append_to_file": True, "encoding": "UTF-16"}
    for value in ("é", "b"):
        apply("write_table", parameters, inp=table({"x:nominal": [value]}))
    assert (tmp_path / "a.csv").read_text("utf-16") == "x\né\nb\n"


@pytest.mark.parametrize(
    ("key", "parameters", "words"),
    [
        ("date_to_numerical", {"attribute_name": "x"}, "holds no dates"),
        ("numerical_to_binominal", {"min": 1, "max": 2}, "every absent word"),
        ("convert_json", {"attribute_name": "y"}, "Row 1 holds no valid JSON"),
        ("smote", {"minority_class": "c"}, "No row has the class"),
        ("change_type", {"attributes": ["x"], "number_format": "abc"}, "no number format"),
        ("map", {"attributes": ["x"], "condition": "x +"}, "ends too early"),
    ],
)
def test_says_what_is_wrong(key, parameters, words):
    data = table({"x:real": [1, 2], "y:nominal:label": ["a", "b"]}, np.eye(2))
    with pytest.raises(PortwireError, match=words):
        apply(key, parameters, exa=data)


TAGGED = table({"tags:label_set:label": ["a b", "c"], "x:real": [1, 2]})


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "ods", "parquet", "json", "xml", "arff"])
def test_label_sets_are_written_as_text(suffix, tmp_path):
    file = {"file": str(tmp_path / f"a.{suffix}")}
    apply("write_table", file, inp=TAGGED)
    assert cells(apply("retrieve", file)["out"], "tags") == ["a b", "c"]


def test_label_sets_go_into_a_database_but_not_into_svmlight(tmp_path):
    database = {"database": str(tmp_path / "a.sqlite")}
    apply("write_database", {**database, "table_name": "t"}, inp=TAGGED)
    read = apply("read_database", {**database, "query": "select * from t"})["out"]
    assert cells(read, "tags") == ["a b", "c"]
    with pytest.raises(PortwireError, match="label set"):
        apply("write_table", {"file": str(tmp_path / "a.svm")}, inp=TAGGED)


def test_label_sets_join_whatever_their_separators():
    typed = {"attributes": ["tags"], "target_type": "label_set", "delimiter": ";"}
    right = apply("change_type", typed, exa=table({"tags:text": ["a;b"], "y:real": [7]}))["exa"]
    keys = {"key_attributes": [{"left": "tags", "right": "tags"}]}
    assert cells(apply("join", keys, lef=TAGGED, rig=right)["joi"], "y") == [7]


def test_a_learner_takes_words_that_became_columns():
    data = table({"y:nominal:label": ["a", "b"]}, np.eye(2))
    scaled = apply("normalize", {"include_words": True}, exa=data)["exa"]
    model = apply("naive_bayes", tra=scaled)["mod"]
    assert cells(replayed(model, scaled, RunContext()), "prediction(y)") == ["a", "b"]

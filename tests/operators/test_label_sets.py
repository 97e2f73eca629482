"""Label sets: reading them, choosing labels, scoring predictions, and other operators on them."""

import json
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from making import apply, cells, table
from scipy.sparse import csr_array
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

from portwire.engine.context import RunContext
from portwire.ports.block import Block
from portwire.ports.errors import PortwireError
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Table


def tagged(texts, separator=" ", role="regular", name="Tags"):
    column = Column(name, ColumnType.LABEL_SET, role, separator=separator)
    return Table.of({column: pd.array(texts, dtype="str")})


def sets(result, name="Tags"):
    column = result.schema.find(name)
    assert column.type is ColumnType.LABEL_SET
    return [cell and cell.split(column.separator) for cell in cells(result, name)]


def read(texts, kind="text", **parameters):
    parameters |= {"attributes": ["Tags"], "target_type": "label_set"}
    return apply("change_type", parameters, exa=table({f"Tags:{kind}": texts}))


def drawn(seed, rows=200, tags=30):
    random = np.random.default_rng(seed)
    shares = 1 / np.arange(1, tags + 1)
    return [
        [f"t{n}" for n in random.choice(tags, size, replace=False, p=shares / shares.sum())]
        for size in random.integers(0, 5, rows)
    ]


@pytest.mark.parametrize("kind", ["text", "nominal"])
@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["c#  c++ c#", " .net\tc ", None, "", " "], [["c#", "c++"], [".net", "c"], None, "", ""]),
        (["<c#><c++><c#>", "<é> <日本>", "<>"], [["c#", "c++"], ["é", "日本"], ""]),
        (["<big data><a;b>", "<c>"], [["big data", "a;b"], ["c"]]),
        (["|a|b|", "|big data|"], [["a", "b"], ["big data"]]),
        (["a; big data;;a", "time zones"], [["a", "big data"], ["time zones"]]),
        (["a, b", "c,d e"], [["a", "b"], ["c", "d e"]]),
        (["Doe, J; Roe, K", "Poe, E"], [["Doe, J", "Roe, K"], ["Poe, E"]]),
        (
            ['["a, b", "c", null, 3]', "[]", "['d', \"e's\"]"],
            [["a, b", "c", "3"], "", ["d", "e's"]],
        ),
        (["[draft] [old]", "<a", "<a><b>"], [["[draft]", "[old]"], ["<a"], ["a", "b"]]),
        ([None], [None]),
        ([], []),
    ],
)
def test_finds_how_labels_are_written(texts, expected, kind):
    assert sets(read(texts, kind)["exa"]) == expected


def test_spaces_stay_the_separator_where_they_can():
    assert cells(read(["b a", "<c><d>", "|e|f|"])["exa"], "Tags") == ["b a", "c d", "e f"]


def test_takes_a_named_delimiter():
    assert sets(read(["a b/c,d"], delimiter=" / ")["exa"]) == [["a b", "c,d"]]
    assert sets(read(["a;b c"], delimiter="space")["exa"]) == [["a;b", "c"]]
    with pytest.raises(PortwireError, match=r"row 2.*'big data'.*another delimiter"):
        read(["<a>", "<big data>"], delimiter="space")


def test_a_model_reads_a_cell_alone_as_in_its_batch():
    texts = ["a; b", "time zones", "<c d><e>", None]
    fitted = read(texts)
    for text, expected in zip(texts, sets(fitted["exa"]), strict=True):
        alone = apply("apply_model", unl=table({"Tags:text": [text]}), mod=fitted["mod"])["lab"]
        assert sets(alone) == [expected] and alone.schema == fitted["exa"].schema


@pytest.mark.parametrize("seed", range(3))
def test_every_spelling_gives_the_labels_back(seed):
    random = np.random.default_rng(seed)
    words = ["c#", "c++", "big data", "é", "a.b", "1", "x'y", "(z)"]
    lists = [random.choice(words, size).tolist() for size in random.integers(1, 5, 50)]
    for spell in (
        json.dumps,
        repr,
        " ; ".join,
        lambda labels: "".join(f"<{label}>" for label in labels),
        lambda labels: f"|{'|'.join(labels)}|",
    ):
        found = sets(read(list(map(spell, lists)))["exa"])
        assert found == [list(dict.fromkeys(labels)) for labels in lists]


def test_retrieve_guesses_only_sure_label_sets(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("a,b,c,d,e\n<x><y>,|x|y|,<p></p>,<none>,x y\n,|z|,<br><hr>,<none>,z\n")
    found = apply("retrieve", {"file": str(path)})["out"]
    assert sets(found, "a") == [["x", "y"], None] and sets(found, "b") == [["x", "y"], ["z"]]
    assert {column.type for column in found.schema.columns[2:]} == {ColumnType.NOMINAL}


def test_retrieve_reads_lists(tmp_path):
    rows = [{"Tags": ["big data", "c#"]}, {"Tags": []}, {"Tags": None}]
    (tmp_path / "a.json").write_text(json.dumps(rows))
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "a.parquet")
    for path in tmp_path.iterdir():
        settings = {"file": str(path), "columns": [{"column": "Tags", "type": "label_set"}]}
        assert sets(apply("retrieve", settings)["out"]) == [["big data", "c#"], "", None]


def test_selects_the_commonest_and_says_how_many_rows_lost_all():
    context = RunContext()
    rows = tagged(["z c", "c b", "a", "z", None, "", "b y"])
    found = apply("select_labels", {"number_of_labels": 2}, context, exa=rows)
    assert cells(found["exa"], "Tags") == ["c", "c b", "", "", None, "", "b"]
    assert "2 rows of 7" in str(context.warnings)
    for new in (tagged(["z;new;b"], ";"), table({"Tags:nominal": ["z new b"]})):
        assert sets(apply("apply_model", unl=new, mod=found["mod"])["lab"]) == [["b"]]
    untagged = table({"Title:text": ["new"]})
    assert apply("apply_model", unl=untagged, mod=found["mod"])["lab"].schema == untagged.schema


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9, 1.0])
def test_selects_just_enough_to_cover(share):
    lists = [labels for labels in drawn(1) if labels]
    counts = Counter(label for labels in lists for label in labels)
    kept = set()
    for label in sorted(counts, key=lambda label: (-counts[label], label)):
        if np.mean([bool(kept & set(labels)) for labels in lists]) < share:
            kept.add(label)
    settings = {"keep": "enough to cover", "coverage": share}
    found = apply("select_labels", settings, exa=tagged([*map(" ".join, lists), ""]))["exa"]
    assert {label for labels in sets(found) for label in labels} == kept


@pytest.mark.parametrize(
    ("ratios", "last"),
    [([0.8, 0.2], [5, 10, 15, 20]), ([2, 1], [3, 6, 9, 12, 15, 18, 21]), ([1, 0, 0], [])],
)
def test_splits_off_every_nth_row(ratios, last):
    settings = {"sampling_type": "every n-th row", "partitions": [{"ratio": r} for r in ratios]}
    parts = apply("split_data", settings, exa=table({"n:integer": range(1, 23)}))
    assert cells(parts[f"par {len(ratios)}"], "n") == last
    assert cells(parts["par 1"], "n") == [n for n in range(1, 23) if n not in last]


def predictions(true, predicted):
    left = tagged(list(map(" ".join, true)), role="label")
    right = tagged(list(map(";".join, predicted)), ";", "prediction", "prediction(Tags)")
    return Table.of(left.cells() | right.cells())


@pytest.mark.parametrize("seed", range(4))
def test_performance_equals_scikit_learn(seed):
    true, predicted = drawn(seed, tags=60), drawn(seed + 10, tags=70)
    predicted[:40] = [labels[::-1] for labels in true[:40]]
    found = apply("performance_tags", lab=predictions(true, predicted))
    coder = MultiLabelBinarizer().fit(true + predicted)
    both = coder.transform(true), coder.transform(predicted)
    expected = {
        "micro_f1": metrics.f1_score(*both, average="micro"),
        "macro_f1": metrics.f1_score(*both, average="macro"),
        "example_f1": metrics.f1_score(*both, average="samples", zero_division=0),
        "micro_precision": metrics.precision_score(*both, average="micro"),
        "micro_recall": metrics.recall_score(*both, average="micro"),
        "hamming_loss": metrics.hamming_loss(*both),
        "subset_accuracy": metrics.accuracy_score(*both),
        "precision_at_k": np.mean(
            [len(set(t) & set(p[:3])) / 3 for t, p in zip(true, predicted, strict=True)]
        ),
    }
    assert list(found["per"].criteria) == list(expected)
    assert found["per"].criteria == pytest.approx(expected)
    per_tag = found["tag"].frame.astype({"tag": str}).set_index("tag").loc[coder.classes_]
    figures = metrics.precision_recall_fscore_support(*both, zero_division=0)
    for name, values in zip(("precision", "recall", "f1", "true"), figures, strict=True):
        assert per_tag[name].tolist() == pytest.approx(values)


@pytest.mark.parametrize(("k", "expected"), [(1, 1 / 3), (2, 2 / 6), (5, 3 / 15)])
def test_precision_at_k_ranks_by_confidence(k, expected):
    names = pd.Index(["confidence(a)", "confidence(f(x))", "confidence(unseen)"])
    scores = csr_array([[0.1, 0.3, 0.2], [0.2, 0, 0.4], [0, 0, 0]])
    rows = predictions([["a", "f(x)"], ["a"], ["a"]], [[], [], []])
    rows = rows.with_blocks([Block("confidence", names, scores)])
    found = apply("performance_tags", {"k": k}, lab=rows)["per"].criteria
    assert found["precision_at_k"] == pytest.approx(expected)


def test_performance_without_any_tag():
    found = apply("performance_tags", lab=predictions([[]], [[]]))["per"].criteria
    assert found == dict.fromkeys(found, 0) | {"subset_accuracy": 1}


def test_offers_to_make_a_label_set():
    with pytest.raises(PortwireError, match="No column is a label set") as error:
        apply("select_labels", exa=table({"Tags:nominal": ["a b"]}))
    rows = apply("change_type", error.value.fixes[0].parameters, exa=table({"Tags:text": ["a b"]}))
    assert sets(apply("select_labels", exa=rows["exa"])["exa"]) == [["a", "b"]]


def labelled_by(texts, **more):
    rows = table({"tags:text:label": texts, **more})
    settings = {
        "attributes": ["tags"],
        "include_special_attributes": True,
        "target_type": "label_set",
    }
    return apply("change_type", settings, exa=rows)["exa"]


SETS = ["c c++", "c", "c# c++ java", "", None]


@pytest.mark.parametrize(
    ("comparator", "value", "rows"),
    [
        ("contains", "c", [0, 1]),
        ("contains", "c++; c", [0]),
        ("is_in", "c java", [0, 1, 2]),
        ("does_not_contain", "c++", [1, 3, 4]),
        ("eq", "c++ c", [0]),
        ("eq", "", [3, 4]),
    ],
)
def test_filters_go_by_whole_labels(comparator, value, rows):
    condition = {"column": "tags", "comparator": comparator, "value": value}
    kept = apply(
        "filter_examples",
        {"filters_list": [condition]},
        exa=labelled_by(SETS, **{"n:integer": range(5)}),
    )
    assert cells(kept["exa"], "n") == rows


def test_a_prediction_is_right_in_any_order():
    rows = table(
        {"a:label_set:label": ["x y", "x", ""], "b:label_set:prediction": ["y x", "x y", ""]}
    )
    right = apply("filter_examples", {"condition_class": "correct_predictions"}, exa=rows)["exa"]
    assert cells(right, "b") == ["y x", ""]


def test_labels_are_counted_spread_and_charted():
    rows = labelled_by(SETS)
    counted = apply("count_labels", exa=rows)
    assert cells(counted["lab"], "label") == ["c", "c++", "c#", "java"]
    assert cells(counted["lab"], "coverage") == [2 / 3, 1, 1, 1]
    assert cells(counted["siz"], "rows") == [2, 1, 1, 1]
    spread = apply("spread_labels", exa=rows)["exa"]
    assert cells(spread, "tags") == ["c", "c++", "c", "c#", "c++", "java", None, None]
    assert cells(apply("spread_labels", {"into": "columns"}, exa=rows)["exa"], "c++") == [
        1,
        0,
        1,
        0,
        0,
    ]
    [panel] = apply("chart", {"chart_type": "bar", "x": "tags"}, exa=rows.page(0, 3))["cha"].panels
    assert dict(zip(panel.labels, panel.traces[0].y, strict=True)) == {
        "c": 2,
        "c++": 2,
        "c#": 1,
        "java": 1,
    }


def test_a_stratified_split_keeps_its_sizes_and_parts_rare_labels():
    rows = labelled_by(
        [f"common rare{n // 4} own{n}" if n % 2 else f"common rare{n // 4}" for n in range(400)]
    )
    parts = apply("split_data", {"partitions": [{"ratio": 0.7}, {"ratio": 0.3}]}, exa=rows)
    assert [len(part) for part in parts.values()] == [280, 120]
    pairs = labelled_by([f"common rare{n // 2}" for n in range(40)])
    halves = apply("split_data", {"partitions": [{"ratio": 1}, {"ratio": 1}]}, exa=pairs)
    assert cells(halves["par 1"], "tags") == cells(halves["par 2"], "tags")


def test_cleaning_and_appending_keep_the_labels_apart():
    renaming = {"attributes": ["tags"], "replace_what": "^c.+", "replace_by": "c"}
    assert cells(apply("replace", renaming, exa=labelled_by(SETS))["exa"], "tags") == [
        "c",
        "c",
        "c java",
        "",
        None,
    ]
    both = apply(
        "append", **{"exa 1": labelled_by(["a b"]), "exa 2": labelled_by(["new york; a"])}
    )["mer"]
    assert cells(both, "tags") == ["a;b", "new york;a"]


@pytest.mark.parametrize("is_streamed", [False, True])
def test_parquet_keeps_the_type_and_its_delimiter(tmp_path, monkeypatch, is_streamed):
    if is_streamed:
        monkeypatch.setattr("portwire.operators.access.streaming.STREAMED_BYTES", 1)
        monkeypatch.setattr("portwire.operators.access.streaming.PIECE_BYTES", 100)
        monkeypatch.setattr("portwire.operators.access.large_file.MAPPED_BYTES", 1)
    rows = tagged(["a b|c", None, "c"] * 2000, separator="|")
    apply("write_table", {"file": str(tmp_path / "a.parquet")}, inp=rows)
    found = apply("retrieve", {"file": str(tmp_path / "a.parquet")})["out"]
    assert isinstance(found, Table) != is_streamed
    assert found.whole().schema == rows.schema == found.page(5990, 6000).schema
    assert cells(found, "Tags") == cells(rows, "Tags")

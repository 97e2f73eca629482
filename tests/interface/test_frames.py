"""Data going in and coming out."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from making import built, cells, chain
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import confusion_matrix
from sklearn.metrics.pairwise import cosine_similarity

import portwire as pw
from portwire import op
from portwire.engine import cache
from portwire.examples import FOLDER
from portwire.interface.data import content_key
from portwire.process.model import ROOT, End, Process

NEW_YEAR = pd.Timestamp(2020, 1, 1)


@pytest.mark.parametrize(
    ("values", "kind", "expected"),
    [
        (np.array([1, 2], "uint8"), "integer", [1, 2]),
        (np.array([2**63 + 1, 2], "uint64"), "nominal", [str(2**63 + 1), "2"]),
        (pd.array([2**60 + 1, None]), "integer", [2**60 + 1, None]),
        (pd.array([1, None], "int32[pyarrow]"), "integer", [1, None]),
        (np.array([0.5, np.nan], "float16"), "real", [0.5, None]),
        (pd.arrays.SparseArray([np.nan, 1.0]), "real", [None, 1.0]),
        ([Decimal("1.5"), None], "real", [1.5, None]),
        (pd.array([True, None]), "nominal", ["true", None]),
        (["007", None], "nominal", ["007", None]),
        ([1, "a"], "nominal", ["1", "a"]),
        (pd.Categorical([3, None]), "nominal", ["3", None]),
        (pd.cut([1, 3], [0, 2]), "nominal", ["(0, 2]", None]),
        ([dt.date(2020, 1, 1), np.nan], "date_time", [NEW_YEAR, None]),
        (pd.to_datetime(["2020-01-01 01:00+01:00", None]), "date_time", [NEW_YEAR, None]),
        (pd.PeriodIndex(["2020-01", None], freq="M"), "date_time", [NEW_YEAR, None]),
        (pd.to_timedelta([1, None], "min"), "real", [60, None]),
        ([{"b", "a"}, set()], "label_set", ["a b", ""]),
        (pd.array([["a"], None], pd.ArrowDtype(pa.list_(pa.string()))), "label_set", ["a", None]),
        (pd.Series(["\ud800", None], dtype=object), "nominal", ["\\ud800", None]),
    ],
)
def test_dtypes(values, kind, expected):
    frame = pd.DataFrame({("a", 1): values})
    table = pw.table(frame).value
    assert (table.schema.columns[0].type, cells(table, "a 1")) == (kind, expected)
    assert len(pw.table(frame[:0])) == 0


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([7, 3, 3]),
        pd.Index(["x", "y", "z"], name="doc"),
        pd.Index([5, 6, 7], name="n"),
        pd.to_datetime(["2020-01-01", "2020-01-02", "2021-01-01"]),
        pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)], names=["k", None]),
    ],
)
def test_rows_come_back_with_their_index_which_no_measure_sees(index):
    frame = pd.DataFrame({"n": [1.0, 2.0, 3.0], "yes": [True, False, True]}, index)
    kept = op.filter_examples(frame, filters_list=[("n", "ge", 2)])
    pd.testing.assert_frame_equal(kept.to_pandas(), frame[1:])
    pd.testing.assert_series_equal(kept["n"], frame["n"][1:])
    assert [column.name for column in kept.value.schema.regular] == ["n", "yes"]


def test_neither_side_sees_the_others_changes():
    numbers = np.arange(4.0).reshape(2, 2)
    frame = pd.DataFrame(numbers, columns=["a", "a"], copy=False).assign(n=[1, 2])
    table, matrix = pw.table(frame), csr_array(numbers)
    words = pw.table(matrix, columns=["x", "y"])
    numbers[:], matrix.data[:] = -1, -1
    table.to_pandas()["n"].array[0] = words.to_scipy().matrix.data[0] = -1
    assert table.to_pandas().to_numpy().tolist() == [[0, 1, 1], [2, 3, 2]]
    assert words.to_pandas().to_numpy().tolist() == [[0, 1], [2, 3]]
    assert list(frame.columns) == ["a", "a", "n"] and not frame.attrs


def test_words_equal_scikit_learns_and_survive_a_trip_through_pandas(titles):
    vectors = op.process_documents(
        pw.table(titles, label="category"), vector_creation="Term Occurrences"
    )
    counter = CountVectorizer()
    expected = counter.fit_transform(titles["title"]).toarray()
    for result in (vectors, pw.table(vectors.to_pandas())):
        matrix, words = result.to_scipy()
        assert list(words) == list(counter.get_feature_names_out())
        assert (matrix.toarray() == expected).all()
        assert result.value.schema == vectors.value.schema
    assert vectors[words[0]].tolist() == expected[:, 0].tolist()
    pairs = op.data_to_similarity_data(
        vectors, numerical_measure="CosineSimilarity", self_pairs=True
    )
    assert pairs.to_scipy().matrix.toarray() == pytest.approx(cosine_similarity(expected))
    pd.testing.assert_frame_equal(pd.concat(pairs.batches(), ignore_index=True), pairs.to_pandas())


def test_too_many_pairs_are_shown_and_paged_but_not_loaded():
    pairs = op.data_to_similarity_data(np.arange(200_000.0)[:, None], self_pairs=True)
    assert "40,000,000,000 rows" in repr(pairs) and len(pairs._repr_html_()) < 50_000
    assert pairs.head(3)["DISTANCE"].tolist() == [0, 1, 2]
    for load in (pairs.to_pandas, pairs.to_scipy):
        with pytest.raises(pw.PortwireError, match="batches"):
            load()


def test_the_confusion_matrix_is_laid_out_as_scikit_learns():
    frame = pd.DataFrame({"true": list("aaabb"), "said": list("abbbb")})
    performance = op.performance(pw.table(frame, label="true", roles={"said": "prediction"}))
    assert performance.confusion().to_numpy().tolist() == confusion_matrix(*frame.T.values).tolist()
    assert performance["accuracy"] == performance.criteria["accuracy"] == 0.6


def test_users_text_is_shown_as_text():
    table = pw.table(pd.DataFrame({"<i>": ["<script>\x1b[2J"]}))
    assert "<script>" not in table._repr_html_() and "<i>" not in table._repr_html_()
    assert "\x1b" not in repr(table) and table._repr_png_() is None
    process = built(Process(), ROOT, [("Odd\x1b[2J", "retrieve", {})])
    failed = pw.run(process, keep_going=True)
    assert "Odd [2J" in repr(failed) and "Odd [2J" in repr(pw.Process(process.graph))


def test_a_chart_is_a_figure_and_a_picture(titles):
    chart = op.chart(titles, chart_type="bar", x="category")
    bars = chart.to_figure().axes[0].patches
    assert sorted(max(bar.get_width(), bar.get_height()) for bar in bars) == [84, 116]
    assert chart._repr_png_().startswith(b"\x89PNG")


def test_the_key_follows_the_content_alone():
    def key(frame, **how):
        return content_key(pw.table(frame, **how).value)

    frame = pd.DataFrame({"a": [1, 2], "b": ["x", "y"], "c": ["a few short words", None]})
    others = [frame[::-1], frame[:1], frame.rename(columns={"a": "A"}), frame.astype({"a": float})]
    others += [frame.assign(a=[1, 3]), frame.assign(b=["x", "z"]), frame.fillna({"c": ""})]
    assert key(frame) == key(frame.copy())
    assert len({key(frame), key(frame, label="b"), *map(key, others)}) == len(others) + 2


def test_a_frame_stands_in_at_any_depth_and_is_never_served_stale(monkeypatch):
    monkeypatch.setattr(cache, "DEAR_SECONDS", 0)
    read = {"file": "%{undefined}", "columns": [{"column": "n", "type": "real", "role": "label"}]}
    process = chain(Process(), ROOT, [("Loop", "loop", {"number_of_iterations": 1})])
    process = chain(process, "Loop", [("Read", "retrieve", read), ("Shuffle", "shuffle", {})])
    frame, statuses = pd.DataFrame({"n": [1]}), []
    for number, is_cached in ((1, False), (2, False), (2, True)):
        frame.loc[0, "n"] = number
        [result] = pw.run(process, frame, observe=statuses.append)
        assert result["n"].tolist() == [number] and result.value.schema.with_role("label")
        assert statuses[-1].cached is is_cached


def test_frames_go_to_inp_ports_and_into_inputs():
    process = built(
        Process(),
        ROOT,
        [("Both", "append", {})],
        *("inp 1 > Both:exa 1", "inp 2 > Both:exa 2", "Both:mer > res 1"),
    )
    one, two = pd.DataFrame({"n": [1]}), pd.DataFrame({"n": [2]})
    assert pw.run(process, (one, two))[0]["n"].tolist() == [1, 2]
    results = pw.run(process, {"inp 1": two, "Both:exa 2": one})
    assert results["Both"]["n"].tolist() == [2, 1] and results["inp 1"]["n"].tolist() == [2]
    with pytest.raises(pw.PortwireError, match="would not be used"):
        pw.run(process, (one, two, one))


def test_a_failure_is_raised_unless_asked_otherwise(titles):
    process = pw.load(FOLDER / "text-classifier.portwire").set(macros={"label": "kind"})
    with pytest.raises(pw.PortwireError, match="Set Role: The table has no column 'kind'"):
        process.run(titles)
    results = process.run(titles, keep_going=True)
    assert not results and "FAILED" in repr(results) and len(results["Retrieve"]) == 200
    with pytest.raises(pw.PortwireError, match="no column 'kind'"):
        results[0]


def test_a_further_port_writes_nothing_again(tmp_path):
    write = {"file": str(tmp_path / "out.csv"), "append_to_file": True}
    process = chain(
        Process(), ROOT, [("Loop", "loop", {"number_of_iterations": 1})], End("", "inp 1")
    )
    process = chain(process, "Loop", [("Write", "write_table", write)], End("", "inp 1"))
    assert len(pw.run(process, pd.DataFrame({"n": [1]}))["Write:thr"]) == 1
    assert (tmp_path / "out.csv").read_text("utf-8").split() == ["n", "1"]

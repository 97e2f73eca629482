import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from making import apply, at_least, cells, chain, result, table, text_process, wired

from portwire import api
from portwire.engine.check import check
from portwire.operators.catalogue import catalogue
from portwire.operators.table_step import FittedStep
from portwire.ports import codec
from portwire.ports.errors import PortwireError
from portwire.process import edits
from portwire.process.model import ROOT, End, Process

FOLDER = Path(__file__).parent / "stored"
COLUMNS = {
    "id:integer:id": [2**62 + 1, None, 3],
    "size:real": [0.1, np.inf, None],
    "text:text": ["", None, "ü\n日本"],
    "when:date_time": ["2024-02-29 01:02:03.000004", None, "1800-01-01"],
    "nothing:nominal": [None, None, None],
    "class:binominal:label": ["yes", "no", None],
}
WORDS = np.array([[0, 0.5], [0, 0], [2, 0]])


def retrieve(path):
    return apply("retrieve", {"file": str(path)})["out"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new folder" / "kept.pwdata"


@pytest.fixture
def again(path):
    def again(value):
        assert apply("store", {"file": str(path)}, inp=value)["thr"] is value
        return retrieve(path)

    return again


def assert_same(found, expected):
    assert found.schema == expected.schema and len(found) == len(expected)
    pd.testing.assert_frame_equal(found.frame, expected.frame)
    for own, other in zip(found.blocks, expected.blocks, strict=True):
        assert found.block_names(own).tolist() == expected.block_names(other).tolist()
        assert np.array_equal(own.matrix.toarray(), other.matrix.toarray())


@pytest.mark.parametrize(
    "value", [table(COLUMNS, WORDS), table(COLUMNS, WORDS).page(0, 0), table({}, WORDS)]
)
def test_a_table_comes_back_whole(again, value):
    assert_same(again(value), value)


def test_version_1_still_opens():
    assert_same(retrieve(FOLDER / "table-1.pwdata"), table(COLUMNS, WORDS))
    model = retrieve(FOLDER / "model-1.pwdata")  # Normalize, fitted to 10, 15 and 20
    assert cells(apply("apply_model", unl=table({"x:real": [25]}), mod=model)["lab"], "x") == [2]


def test_a_stored_text_pipeline_of_version_1_still_scores():
    model = retrieve(FOLDER / "pipeline-1.pwdata")  # stemmed words, then Naive Bayes
    new = table({"text:text": ["Boiling the soups", "a kicked ball"]})
    scored = apply("apply_model", unl=new, mod=model)["lab"]
    assert cells(scored, "prediction(topic)") == ["food", "sport"]


@pytest.fixture
def texts(tmp_path):
    rows = "".join(f"{word} is what this rather long sentence is about\n" for word in "abb")
    (tmp_path / "t.txt").write_text(rows)
    return text_process(tmp_path / "t.txt", [("tokenize", {})])


def test_a_word_list_comes_back(again, texts):
    words = result(texts, "Words:wor")
    back = again(words)
    assert back.documents == 3
    assert_same(back.as_table(), words.as_table())


@pytest.mark.parametrize("steps", [[], [at_least(0.5)]])
def test_pairs_come_back(again, texts, steps):
    cosine = {"measure_types": "NumericalMeasures", "numerical_measure": "CosineSimilarity"}
    process = chain(
        texts, ROOT, [("Pairs", "data_to_similarity_data", cosine), *steps], End("Words", "exa")
    )
    pairs = result(process, "res 2")
    assert_same(again(pairs).whole(), pairs.whole())


@pytest.mark.parametrize(
    "key", [key for key, kind in catalogue().items() if issubclass(kind, FittedStep)]
)
def test_a_stored_model_does_what_the_fitted_one_did(again, key):
    rows = table(
        {
            "x:real": [1.5, 2, None, 9],
            "n:integer": [1, None, 3, 3],
            "c:nominal": ["a", "b", None, "a"],
            "d:date_time": ["2024-01-01", None, "2024-01-03", "2024-01-03"],
        }
    )
    fitted = apply(key, {"attribute_filter_type": "all"}, exa=rows)
    applied = apply("apply_model", unl=rows, mod=again(fitted["mod"]))
    assert_same(applied["lab"], fitted["exa"])


def test_a_model_goes_from_one_process_to_another(path):
    steps = [("Make", "create_table", {"text": "x\n10\n15\n20"}), ("Fit", "normalize", {})]
    first = edits.add(
        chain(Process(), ROOT, steps), ROOT, edits.new_node("Keep", "store", {"file": str(path)})
    )
    first = wired(first, "Fit:mod > Keep:inp")
    assert not check(first).problems and result(first, "Keep:thr").steps and not path.exists()
    result(first)
    steps = [("Make", "create_table", {"text": "x\n25"}), ("Apply", "apply_model", {})]
    second = edits.add(
        chain(Process(), ROOT, steps), ROOT, edits.new_node("Get", "retrieve", {"file": str(path)})
    )
    assert cells(result(wired(second, "Get:out > Apply:mod")), "x") == [2]


def test_numpy_scalars_are_stored_as_numbers(tmp_path):
    with (tmp_path / "v").open("w+b") as stream:
        codec.write((np.int64(3), np.float32(0.5), np.True_), stream)
        assert codec.read(stream) == (3, 0.5, True)


def test_the_file_holds_only_json_and_arrow(again, path):
    again(table(COLUMNS, WORDS))
    with zipfile.ZipFile(path) as archive:
        assert json.loads(archive.read("value.json"))["version"] == 1
        arrays = set(archive.namelist()) - {"value.json"}
        assert {archive.read(name)[:4] for name in arrays} == {b"\xff" * 4}  # Arrow's stream mark


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"version": codec.VERSION + 1, "value": ["new kind"]}, "newer Portwire"),
        ({"version": 1, "value": ["print", ["dict"]]}, "damaged"),
        ({"version": 1, "value": "no value of a port"}, "damaged"),
        ([], "damaged"),
    ],
)
def test_a_foreign_file_is_refused(tmp_path, record, message):
    with zipfile.ZipFile(tmp_path / "x.pwdata", "w") as archive:
        archive.writestr("value.json", json.dumps(record))
    with pytest.raises(PortwireError, match=message):
        retrieve(tmp_path / "x.pwdata")


def test_damage_is_reported_or_harmless(tmp_path):
    data, expected = (FOLDER / "table-1.pwdata").read_bytes(), table(COLUMNS, WORDS)
    refused = 0
    for place in range(0, len(data), 173):
        flipped = data[:place] + bytes([data[place] ^ 0x55]) + data[place + 1 :]
        for number, damaged in enumerate((flipped, data[:place])):
            (path := tmp_path / f"{place}-{number}.pwdata").write_bytes(damaged)
            try:
                assert_same(retrieve(path), expected)
            except PortwireError:
                refused += 1
    assert refused > len(data) // 173


def test_the_name_needs_its_suffix(tmp_path):
    steps = [("Make", "create_table", {}), ("Keep", "store", {"file": str(tmp_path / "t")})]
    (problem,) = api.run(chain(Process(), ROOT, steps)).problems
    assert problem.fixes[0].parameters == {"file": str(tmp_path / "t.pwdata")}

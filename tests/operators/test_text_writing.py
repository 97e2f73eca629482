"""What is written as JSON and XML is what the standard library's parsers find there."""

import json
import random
from datetime import datetime
from xml.etree import ElementTree

import pytest
from making import apply, cells, table

from portwire.operators.access.text_writing import json_objects
from portwire.ports.errors import PortwireError

LETTERS = "ab ,'\"\\<>&%?{}\n\r\té中😀"
REALS = [1.0, -0.0, 0.1, 1e-7, 1e15, 1e22, -2.5e300, 123456789.0]
DAYS = [datetime(2024, 3, 1), datetime(999, 1, 2, 3, 4, 5, 60)]


def drawn(letters, rows=60):
    draw = random.Random(0)
    words = ["".join(draw.choices(letters, k=draw.randint(1, 9))) for _ in range(rows)]
    values = {"t:text": words, "n:nominal": words[:5], "r:real": REALS, "d:date_time": DAYS}
    values["i:integer"] = [0, -7, 2**62]
    chosen = {name: [*draw.choices([*own, None], k=rows), None] for name, own in values.items()}
    plain = {
        name[0]: [cell.isoformat() if isinstance(cell, datetime) else cell for cell in own]
        for name, own in chosen.items()
    }
    return table(chosen), [
        dict(zip(plain, row, strict=True)) for row in zip(*plain.values(), strict=True)
    ]


@pytest.mark.parametrize("suffix", ["json", "jsonl"])
def test_json(tmp_path, suffix):
    rows, expected = drawn(LETTERS + "\0\x1f\x7f")
    apply("write_table", {"file": str(path := tmp_path / f"a.{suffix}")}, inp=rows)
    data = path.read_bytes()
    found = json.loads(data) if suffix == "json" else list(map(json.loads, data.splitlines()))
    assert repr(found) == repr(expected)


def test_json_without_missing_values():
    rows, expected = drawn(LETTERS)
    assert list(map(json.loads, json_objects(rows, with_missing=False))) == [
        {name: cell for name, cell in row.items() if cell is not None} for row in expected
    ]


def test_xml(tmp_path):
    rows, expected = drawn(LETTERS)
    apply("write_table", {"file": str(path := tmp_path / "a.xml")}, inp=rows)
    kinds = {"r": float, "i": int}
    assert [
        {name: row.get(name) and kinds.get(name, str)(row.get(name)) for name in "tnrdi"}
        for row in ElementTree.parse(path).getroot()
    ] == expected


def test_arff_comes_back(tmp_path):
    rows, _ = drawn(LETTERS)
    apply("write_table", {"file": str(path := tmp_path / "a.arff")}, inp=rows)
    found = apply("retrieve", {"file": str(path), "encoding": "UTF-8"})["out"]
    assert [cells(found, name) for name in "tnrdi"] == [cells(rows, name) for name in "tnrdi"]


@pytest.mark.parametrize("names", [["b", "a"], ["a"], ["a", "b", "c"]])
def test_rows_are_not_appended_under_other_columns(tmp_path, names):
    (path := tmp_path / "a.csv").write_text("a,b\n1,2\n")
    rows = table({f"{name}:integer": [3] for name in names})
    with pytest.raises(PortwireError, match="wrong columns"):
        apply("write_table", {"file": str(path), "append_to_file": True}, inp=rows)
    assert path.read_text() == "a,b\n1,2\n"

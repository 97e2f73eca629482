import difflib
import errno
import json
import os
import random
import re
import shutil
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest
from making import built, result

import portwire
from portwire.engine.check import check
from portwire.examples import FOLDER
from portwire.ports.errors import PortwireError
from portwire.process import edits, file_format
from portwire.process.model import ROOT, Process

EXAMPLE = FOLDER / "task-similarity.portwire"
VERSION_1 = Path(__file__).with_name("version-1.portwire")


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.portwire")), ids=lambda path: path.stem)
def test_examples_follow_the_schema_and_save_as_they_are(path):
    schema = json.loads((files("portwire.resources") / "process.schema.json").read_text())
    jsonschema.validate(json.loads(path.read_bytes()), schema)
    assert file_format.dumps(portwire.load(path)).encode() == path.read_bytes()


def test_a_file_of_version_1_keeps_its_result():
    process = portwire.load(VERSION_1, macros={"data": FOLDER / "made-up-tasks.csv"})
    assert result(process).criteria["accuracy"] == 38 / 60 and len(process.graph.notes) == 1


def test_one_changed_parameter_is_one_changed_line():
    conditions = [{"column": "a", "comparator": "lt", "value": "1"}] * 2
    changed = edits.set_parameters(
        portwire.load(EXAMPLE), "Filter Examples", {"filters_list": conditions}
    )
    lines = difflib.ndiff(EXAMPLE.read_text().splitlines(), file_format.dumps(changed).splitlines())
    assert [line[0] for line in lines if line[0] in "+-"] == ["-", "+"]


def test_a_folder_can_be_moved_and_a_process_saved_elsewhere(tmp_path):
    (home := tmp_path / "first home" / "données").mkdir(parents=True)
    shutil.copy(FOLDER / "made-up-tasks.csv", home)
    file_format.save(
        portwire.load(EXAMPLE, macros={"data": home / "made-up-tasks.csv"}),
        home.parent / "p.portwire",
    )
    moved = home.parent.rename(tmp_path / "second")
    assert result(process := portwire.load(moved / "p.portwire")).rows == 60
    assert file_format.save(process, tmp_path / "up.portwire").macros == {
        "data": "second/données/made-up-tasks.csv"
    }


def test_an_operator_that_is_not_installed_is_saved_back_unharmed():
    text = EXAMPLE.read_text().replace(
        '"operator": "process_documents"', '"operator": "elsewhere:words"'
    )
    process = file_format.loads(text, FOLDER)
    assert file_format.dumps(process) == text
    assert "'elsewhere:words' is not installed" in check(process).problems[0].message


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (path := tmp_path / "p.portwire").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(PortwireError, match="Nothing there was changed"):
        file_format.save(portwire.load(EXAMPLE), path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 9', "Update Portwire"),
        ('"format": "portwire"', '"format": "other"', "not a Portwire process"),
        ('"from": "Retrieve:out"', '"from": "Set Role:ori"', "cycle among"),
        ('"from": "Retrieve:out"', '"from": "Gone:out"', "operator 'Gone'"),
        ('"from": "Retrieve:out"', '"from": "Retrieve:sim"', "'Retrieve' has no output 'sim'"),
        ('"to": "Performance:lab"', '"to": "Performance:per"', "takes a performance"),
        ('"to": "Performance:lab"', '"to": "Set Role:exa"', "Two wires lead into"),
        ('"name": "Stem"', '"name": "Retrieve"', "Several operators are called 'Retrieve'"),
        ('"operator": "stem"', '"operator": 7', "In the operator 'Stem', 'operator' is wrong"),
        ('"to": "res 1"', '"to": "res 99999999"', "no input"),
        ('"seed": 2001', '"seed": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=range(11),
)
def test_damage_is_named(tmp_path, old, new, message):
    (path := tmp_path / "p.portwire").write_text(EXAMPLE.read_text().replace(old, new))
    with pytest.raises(PortwireError, match=message):
        portwire.load(path)


@pytest.mark.parametrize("seed", range(4))
def test_random_damage_is_refused_or_reported(seed):
    rng = random.Random(seed)
    strange = [None, -1, 1e308, "", "%{x}", "res 0", "\0", True, [], [1], [{}], {}, {"a": [[]]}]

    def places(tree):
        for key in (
            tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ()
        ):
            yield tree, key
            yield from places(tree[key])

    for _ in range(120):
        tree = json.loads(EXAMPLE.read_bytes())
        parent, key = rng.choice(list(places(tree)))
        parent[key] = rng.choice(strange)
        try:
            process = file_format.loads(json.dumps(tree), FOLDER)
        except PortwireError:
            continue
        assert not [p.traceback for p in check(process).problems if "unexpectedly" in p.message]
        assert file_format.loads(file_format.dumps(process), FOLDER) == process


def test_a_password_by_itself_in_a_macro_is_not_saved():
    macros = {"db_password": "s1", "p": "s2", "v": "s3", "key": "kept", "user": "ann"}
    connection = {"database": "postgresql://%{user}:%{p}@db/x", "password_variable": "%{v}"}
    boxes = [
        ("Read", "read_database", connection),
        ("Set", "set_macro", {"macro": "pwd", "value": "s4"}),
    ]
    text = file_format.dumps(built(Process(macros=macros), ROOT, boxes))
    assert not re.search(r'"s\d"', text) and '"kept"' in text and '"ann"' in text


def test_a_wire_to_nowhere_inside_a_subprocess_is_named():
    text = (
        (FOLDER / "similar-tools.portwire").read_text().replace('"name": "Formats"', '"name": "X"')
    )
    with pytest.raises(PortwireError, match="'Formats', which is not there"):
        file_format.loads(text, FOLDER)

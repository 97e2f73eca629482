"""Damaged files are opened or refused with a message. None of the processes is run."""

import io
import json
import random
import zipfile
from importlib import import_module
from pathlib import Path
from xml.etree.ElementTree import fromstring, tostring

import pytest
from making import apply, at_least, chain, result
from mutating import ROUNDS, damage_xml, damaged_bytes, damaged_json
from rapidminer.writing import write
from sameness import plain

import portwire
from portwire.api import parse
from portwire.engine.check import check
from portwire.examples import FOLDER
from portwire.ports import codec
from portwire.ports.errors import PortwireError
from portwire.ports.values import as_table
from portwire.process import file_format, layout
from portwire.process.model import ROOT, End

seeds = pytest.mark.parametrize("seed", range(ROUNDS))


def assert_opened_or_refused(data, folder):
    try:
        process = parse(data, folder)
    except PortwireError:
        return
    assert not [p.traceback for p in check(process).problems if "unexpectedly" in p.message]
    layout.folded(process.graph)
    saved = file_format.dumps(process).encode(errors="backslashreplace")
    assert len(saved) < 100 * len(data) + 10_000
    assert file_format.dumps(file_format.loads(saved, folder)) == file_format.dumps(process)


@seeds
def test_process_files(seed):
    rng = random.Random(seed)
    files = [path.read_bytes() for path in sorted(FOLDER.glob("*.portwire"))]
    for data in rng.choices(files, k=30):
        assert_opened_or_refused(damaged_bytes(data, rng), FOLDER)
        assert_opened_or_refused(json.dumps(damaged_json(json.loads(data), rng)).encode(), FOLDER)


@pytest.fixture(scope="module")
def rapidminer_files(tmp_path_factory):
    """Between them, they have every class that is mapped."""
    folder = tmp_path_factory.mktemp("rapidminer")
    modules = sorted((Path(__file__).parent / "rapidminer").glob("cases_*.py"))
    cases = [case for path in modules for case in import_module(f"rapidminer.{path.stem}").CASES]
    chosen = random.Random(0).sample(cases, min(40 * ROUNDS, len(cases)))
    results = (c.results if isinstance(c.results, list) else [c.results] for c in chosen)
    return folder, [write(folder, outputs).read_bytes() for outputs in results]


@seeds
def test_rapidminer_files(rapidminer_files, seed):
    rng, (folder, files) = random.Random(seed), rapidminer_files
    donors = [element for data in files for element in fromstring(data).iter()]
    for data in rng.choices(files, k=80):
        assert_opened_or_refused(damaged_bytes(data, rng), folder)
        damage_xml(root := fromstring(data), rng, donors)
        assert_opened_or_refused(tostring(root), folder)


def stored(value):
    codec.write(value, stream := io.BytesIO())
    return stream.getvalue()


@pytest.fixture(scope="module")
def stored_values():
    process = portwire.load(FOLDER / "task-similarity-text.portwire")
    process = chain(
        process, ROOT, [("Near", *at_least(0.5)[1:])], End("Data to Similarity Data", "sim")
    )
    ports = "Process Documents:exa", "Process Documents:wor", "Process Documents:mod", "Stem:doc"
    values = [result(process, port) for port in (*ports, "Near:exa", "Performance:per")]
    return list(map(stored, values))


def retrieved(data, folder):
    (folder / "value.pwdata").write_bytes(data)
    return apply("retrieve", {"file": str(folder / "value.pwdata")})["out"]


def with_members(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return stream.getvalue()


@seeds
def test_a_damaged_stored_value_is_refused_or_unchanged(stored_values, tmp_path, seed):
    rng = random.Random(seed)
    for data in stored_values:
        expected = plain(retrieved(data, tmp_path))
        for _ in range(15):
            flipped = bytearray(data)
            flipped[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
            for damaged in (flipped, damaged_bytes(data, rng)):
                try:
                    value = retrieved(damaged, tmp_path)
                except PortwireError:
                    continue
                assert plain(value) == expected


@seeds
def test_a_stored_value_with_parts_that_do_not_fit_is_refused_or_can_be_shown(
    stored_values, tmp_path, seed
):
    """Its checksums are right, as after a change by another program."""
    rng = random.Random(seed)
    for data in rng.choices(stored_values, k=80):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        if rng.random() < 0.7:
            members["value.json"] = json.dumps(damaged_json(json.loads(members["value.json"]), rng))
        else:
            name = rng.choice(list(members))
            members[name] = damaged_bytes(members[name], rng)
        try:
            value = retrieved(with_members(members), tmp_path)
        except PortwireError:
            continue
        assert len(plain(as_table(value).page(0, 100))) == 4

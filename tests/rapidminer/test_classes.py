"""Every mapped class runs from RapidMiner XML and gives the right values."""

from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest
from making import cells
from rapidminer.case import Case, Refusal
from rapidminer.writing import write

import portwire
from portwire import api
from portwire.engine.import_coverage import coverage_of
from portwire.ports.performance import Performance
from portwire.ports.values import as_table
from portwire.process import file_format
from portwire.rapidminer.classes import areas, entries

LISTED = [
    (path.stem.removeprefix("cases_"), case)
    for path in sorted(Path(__file__).parent.glob("cases_*.py"))
    for case in import_module(f"rapidminer.{path.stem}").CASES
]
CASES = [
    pytest.param(case, name, id=f"{area}-{name}")
    for area, case in LISTED
    if isinstance(case, Case)
    for name in case.classes.split()
]
REFUSALS = [pytest.param(c, id=f"{area}-{c.words}") for area, c in LISTED if isinstance(c, Refusal)]


def listed(value):
    return value if isinstance(value, list) else [value]


def test_every_class_has_one_entry_and_a_case():
    names = Counter(n for area in areas().values() for entry in area for n in entry.classes.split())
    assert [name for name, count in names.items() if count > 1] == []
    assert set(entries()) - {case.values[1] for case in CASES} == set()


@pytest.mark.parametrize(("case", "name"), CASES)
def test_class(case, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file, content in case.files.items():
        (path := tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        if callable(content):
            content(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    respelled = {case.classes.split()[0]: name}
    path = write(tmp_path, listed(case.results), case.also, case.macros, respelled)
    assert f'class="{name}"' in path.read_text("utf-8")
    process = portwire.load(path)
    assert [node.obstacle for node in coverage_of(process).unsupported] == []
    assert file_format.save(process, tmp_path / "p.portwire") == portwire.load("p.portwire")
    outcome = api.run(process, cache=False, allow_scripts=True)
    assert not outcome.failed, [problem.traceback or problem for problem in outcome.problems]
    for value, expected in zip(outcome.results.values(), listed(case.expected), strict=True):
        if callable(expected):
            assert (verdict := expected(value)) is None or verdict
            continue
        assert expected
        for key, wanted in expected.items():
            is_criterion = isinstance(value, Performance)
            found = value.criteria[key] if is_criterion else cells(as_table(value), key)
            has_fractions = any(isinstance(cell, float) for cell in listed(wanted))
            assert found == (pytest.approx(wanted) if has_fractions else wanted), key


@pytest.mark.parametrize("refusal", REFUSALS)
def test_refusal(refusal, tmp_path):
    process = portwire.load(write(tmp_path, listed(refusal.results)))
    assert refusal.words in " ".join(node.obstacle for node in coverage_of(process).unsupported)

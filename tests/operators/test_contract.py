"""What every registered operator must do. A new one needs a line in contract_cases at most."""

import io
from importlib.resources import files

import pytest
from command import heavy_imports
from contract_cases import TASKS
from making import result
from subjects import around, lay_out_things_to_read, outputs, stored

import portwire
from portwire import api
from portwire.engine.check import check
from portwire.operators.catalogue import built_in
from portwire.operators.parameters import specs
from portwire.ports import codec
from portwire.ports.any_table import AnyTable
from portwire.process import edits, file_format
from portwire.process.model import ROOT, End, Outlet, Process

each_operator = pytest.mark.parametrize("kind", built_in().values(), ids=list(built_in()))


@pytest.fixture(autouse=True)
def things_to_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lay_out_things_to_read(tmp_path)


def every_output(kind):
    outcome = api.run(around(kind), ports=outputs(kind), cache=False)
    assert not outcome.failed, outcome.problems
    return [outcome.results[port] for port in outputs(kind)]


@each_operator
def test_is_documented(kind):
    assert kind.help()[0].endswith(".") and kind.example.endswith(".") and kind.keywords
    assert (files("portwire.resources") / "icons" / f"{kind.key}.svg").is_file()
    for preset in kind.presets.values():
        kind.model_validate(preset)
    for spec in specs(kind).values():
        assert set(spec.when) <= set(specs(kind))


@each_operator
def test_predicts_its_schemas(kind):
    process = around(kind)
    report = check(process)
    assert not [problem for problem in report.problems if problem.severity == "error"]
    for port in outputs(kind):
        value = result(process, port)
        if isinstance(value, AnyTable):
            foretold = report.forecasts[Outlet(*End.parse(port))].schema
            assert value.schema == value.whole().schema
            if foretold.partial:
                assert set(foretold.columns) <= set(value.schema.columns)
            else:
                assert foretold == value.schema


@each_operator
def test_gives_the_same_result_on_any_number_of_threads(kind, monkeypatch):
    found = []
    for threads in ("1", "3"):
        monkeypatch.setenv("PORTWIRE_THREADS", threads)
        found.append(list(map(stored, every_output(kind))))
    assert found[0] == found[1]


@each_operator
def test_results_survive_the_codec(kind):
    for value in every_output(kind):
        stream = io.BytesIO()
        codec.write(value, stream)
        assert stored(codec.read(stream)) == stored(value)


@pytest.mark.parametrize("kind", [kind for kind in built_in().values() if kind.inputs])
def test_leaves_its_input_unchanged(kind):
    process = around(kind)
    feed = "Split:doc" if "Split" in process.nodes and not kind.inner_sinks else "Read:out"
    outcome = api.run(process, ports=[feed, *outputs(kind)], cache=False)
    assert stored(outcome.results[feed]) == stored(result(process, feed))


@each_operator
def test_an_empty_table_gets_a_result_or_a_clear_message(kind, tmp_path):
    empty = tmp_path / "empty.csv"
    empty.write_text(TASKS.read_text().splitlines()[0])
    outcome = api.run(around(kind, empty), cache=False)
    errors = [problem for problem in outcome.problems if problem.severity == "error"]
    assert bool(errors) != bool(outcome.results)
    assert all("no rows" in error.message for error in errors)


@each_operator
def test_saves_and_loads(kind, tmp_path):
    saved = file_format.save(around(kind), tmp_path / "a.portwire")
    assert portwire.load(tmp_path / "a.portwire") == saved


@each_operator
def test_says_what_it_lacks_when_just_dropped(kind):
    process = edits.add(Process(), ROOT, edits.new_node("Subject", kind.key))
    needs_something = kind.key not in (
        "subprocess",
        "set_macro",
        "create_table",
        "generate_data",
        "remember",
        "recall",
        "log",
    )
    messages = [problem.message for problem in check(process).problems]
    assert bool(messages) == needs_something
    assert not any("unexpectedly" in message for message in messages)


def test_the_palette_imports_no_heavy_library():
    assert not heavy_imports("portwire.cli")

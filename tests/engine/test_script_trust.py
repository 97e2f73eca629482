"""A script from elsewhere leaves a mark when it runs. No way to it may leave that mark."""

import json
import threading
from dataclasses import replace

import pytest
from command import portwire
from making import built, chain
from scripting import READ, box, script, scripted

from portwire import api
from portwire.engine.check import check
from portwire.engine.job import Job
from portwire.engine.service import Service
from portwire.operators.own_folders import state_folder
from portwire.operators.replaying import replayed
from portwire.operators.scripting.trust import TEMPLATE, is_trusted, trust
from portwire.ports.errors import PortwireError, about_trust
from portwire.ports.model import FittedStep, Model
from portwire.process import file_format
from portwire.process.model import ROOT, End, Outlet, Process

MARKING = script("open('mark', 'w').close()\nreturn data")
FOREIGN = box(MARKING, on_look="run it")


def inside(key, parameters=None, source="inp 1", inner=FOREIGN):
    process = chain(Process(), ROOT, [READ, ("Holder", key, parameters)])
    return chain(process, "Holder", [inner], End("", source))


def nested(folder):
    other = built(Process(), ROOT, [FOREIGN], "inp 1 > Script:inp 1", "Script:out 1 > res 1")
    file_format.save(other, folder / "other.portwire")
    return chain(Process(), ROOT, [READ, ("Call", "execute_process", {"file": "other.portwire"})])


def from_file(folder):
    (folder / "a.py").write_text(MARKING)
    return scripted(TEMPLATE, script_file="a.py", on_look="run it")


def set_by_a_loop(folder):
    (folder / "a.py").write_text(MARKING)
    varied = {
        "over": "parameters",
        "parameters": [{"name": "Script.script_file", "values": "a.py"}],
    }
    return inside("loop", varied, inner=box(TEMPLATE, on_look="run it"))


WAYS = {
    "plain": lambda _: chain(Process(), ROOT, [READ, FOREIGN]),
    "subprocess": lambda _: inside("subprocess"),
    "loop": lambda _: inside("loop", {"number_of_iterations": 2}),
    "try": lambda _: inside("branch", {"condition_type": "it works"}, "the 1"),
    "nested": nested,
    "file": from_file,
    "set by a loop": set_by_a_loop,
}


@pytest.mark.parametrize("way", WAYS)
def test_it_runs_only_when_allowed_or_trusted(way, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    process, mark = replace(WAYS[way](tmp_path), folder=tmp_path), tmp_path / "mark"

    def assert_refused():
        check(process)
        for ports in ([], ["res 1"]):
            outcome = api.run(process, ports=ports)
            [error] = [problem for problem in outcome.problems if problem.severity == "error"]
            assert [fix.script for fix in about_trust(error.fixes)] == [MARKING]
            assert not outcome.results and not mark.exists()

    assert_refused()
    assert not api.run(process, allow_scripts=True).failed
    mark.unlink()
    assert_refused()  # nothing is remembered, and no cache serves the result
    trust(MARKING)
    assert not api.run(process).failed and mark.exists()


def test_no_request_of_the_editor_runs_it(tmp_path):
    process = replace(chain(Process(), ROOT, [READ, FOREIGN]), folder=tmp_path, moment="now")
    service, job, port = (
        Service(),
        Job(threading.Event(), lambda _: None),
        Outlet("Script", "out 1"),
    )
    assert "not trusted" in service.check(job, process).problems[0].message
    service.run(job, process)
    service.refresh(job, process, ["Script"])
    assert service.suggestions(job, process, port, "ID") == []
    assert service.try_expression(job, process, port, "1", []) is None
    with pytest.raises(PortwireError, match="not trusted"):
        service.compute(job, process, port)
    assert not (tmp_path / "mark").exists()


def test_a_model_cannot_hold_it():
    with pytest.raises(PortwireError, match="execute_python"):
        replayed(Model((FittedStep("execute_python", {"script": MARKING}, {}, ()),)), None, None)


def test_the_command_line(tmp_path):
    file_format.save(scripted(MARKING), path := tmp_path / "a.portwire")
    saved = path.read_bytes()
    copy = tmp_path / "b.portwire"
    assert portwire("convert", path, copy).exit_code == 0
    assert portwire("convert", path, tmp_path / "b.py").exit_code == 1
    for command in ("check", "run"):
        done = portwire(command, copy, "--json")
        assert done.exit_code == 1
        assert "--allow-scripts" in json.loads(done.stdout)["problems"][0]["message"]
    assert not (tmp_path / "mark").exists()
    assert portwire("run", path, "--allow-scripts").exit_code == 0
    assert (tmp_path / "mark").exists() and path.read_bytes() == saved and not is_trusted(MARKING)


def test_trust_goes_by_the_text_and_survives_damage():
    (state_folder() / "trusted-scripts.txt").write_bytes(b"\xff half a li")
    trust(MARKING)
    assert is_trusted(MARKING) and is_trusted(MARKING.replace("\n", "\r\n"))
    assert not is_trusted(MARKING + " ")


def test_a_syntax_error_is_found_in_an_untrusted_script_too():
    lines = [problem.line for problem in check(scripted("x = 1\n)")).problems]
    assert lines == [None, 2]

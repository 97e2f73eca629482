import json
import os
import shlex
import subprocess
import sys

import pytest
from command import portwire
from making import built
from plugging import GOOD, installed
from scripting import READ
from test_docs import blocks

from portwire import api
from portwire.engine.check import check
from portwire.operators.catalogue import GROUPS, built_in, catalogue, plug_in_icon
from portwire.process import file_format
from portwire.process.model import ROOT, Process

# All commands share one interpreter, whose start is the dear part.
RUN_COMMANDS = """
import json, sys
from typer.testing import CliRunner
from portwire.cli import app
print(json.dumps([CliRunner().invoke(app, line).stdout for line in json.loads(sys.argv[1])]))
exec(sys.argv[2])
"""


def test_the_walk_through(tmp_path):
    (source := tmp_path / "word-count").mkdir()
    module, usage = blocks("plug-ins.md", "python")
    (source / "word_count.py").write_text(module)
    (source / "pyproject.toml").write_text(blocks("plug-ins.md", "toml")[0])
    (tmp_path / "count.portwire").write_text(blocks("plug-ins.md", "json")[0])
    install, *commands = map(shlex.split, "".join(blocks("plug-ins.md", "sh")).splitlines())
    offline = ["--no-index", "--no-build-isolation", "--no-cache-dir", "--target", "site", "-q"]
    subprocess.run([sys.executable, "-m", *install, *offline], cwd=tmp_path, check=True)
    printed = subprocess.check_output(
        [sys.executable, "-P", "-c", RUN_COMMANDS, json.dumps([c[1:] for c in commands]), usage],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path / "site")},
        text=True,
    ).splitlines()
    listing, outcome = json.loads(printed[0])
    assert "word_count" in listing
    assert json.loads(outcome)["results"][0]["head"] == [["A loan date", 2]]
    assert printed[-1].endswith(" 3") and "word_count" not in catalogue()


def changed(line):
    return f"{GOOD}    {line}\n".replace("good_one", "bad_one")


BROKEN = {
    "import no_such_module": "No module named 'no_such_module'",
    "print('noise'); raise SystemExit(3)": "SystemExit: 3",
    "def (": "SyntaxError",
    "": "has no attribute 'Plugged'",
    "Plugged = 3": "no subclass of Operator",
    changed("title = None"): "no title",
    changed("inputs = TABLE_IN"): "tuple of Port",
    changed("size: int = 3"): "parameter()",
    changed("run = Operator.run"): "no run method",
    changed("key = 'Two words'"): "small letters",
    changed("key = 'retrieve'"): "taken by Portwire",
    GOOD: "taken by a-good",
}


def test_broken_plug_ins_are_reported_and_stop_nothing_else(tmp_path):
    packages = {"a-good": GOOD} | {f"bad-{n:02}": text for n, text in enumerate(BROKEN)}
    with installed(tmp_path, packages):
        assert list(catalogue()) == [*built_in(), "good_one"]
        assert catalogue()["good_one"].group() not in GROUPS
        process = built(Process(), ROOT, [READ, ("Mine", "good_one", {})], "Read:out > Mine:exa")
        file_format.save(process, path := tmp_path / "a.portwire")
        for arguments in (["operators"], ["check", path]):
            done = portwire(*arguments, "--json")
            problems = json.loads(done.stdout)["problems"]
            for number, (problem, words) in enumerate(zip(problems, BROKEN.values(), strict=True)):
                assert f"'bad-{number:02}'" in problem["message"] and words in problem["message"]
            assert done.exit_code == 0
        assert portwire("run", path, "--port", "Mine:exa").exit_code == 0
    assert api.load(path).nodes["Mine"].kind is None
    assert "not installed" in check(api.load(path)).problems[0].message


@pytest.mark.parametrize(
    ("method", "words"),
    [
        ("predict(self, inputs, notes): raise SystemExit(1)", "SystemExit"),
        ("predict(self, inputs, notes): pass", "predict must return"),
        ("run(self, inputs, context): raise SystemExit(1)", "SystemExit"),
        ("run(self, inputs, context): 1 / 0", "ZeroDivisionError"),
        ("run(self, inputs, context): pass", "run must return"),
        ("run(self, inputs, context): return {'exa': inputs['exa'].frame}", "not a DataFrame"),
    ],
)
def test_a_failing_plug_in_fails_its_own_box(method, words, tmp_path):
    with installed(tmp_path, {"failing": changed(f"def {method}")}):
        boxes = [READ, ("Mine", "bad_one", {}), ("Other", "shuffle", {})]
        wires = "Read:out > Mine:exa", "Read:out > Other:exa", "Other:exa > res 1"
        process = built(Process(), ROOT, boxes, *wires)
        outcome = api.run(process)
        problem, *_ = [*check(process).problems, *outcome.problems]
    assert (
        problem.operator == "Mine" and words in problem.message and "'failing'" in problem.message
    )
    assert len(outcome.results["res 1"]) == 20


def test_its_icon_and_its_code_count(tmp_path):
    keys = []
    for folder, icon in (("first", None), ("second", b"<svg/>")):
        with installed(tmp_path / folder, {"good": GOOD}):
            os.utime(tmp_path / folder / "good.py", (len(folder), len(folder)))
            if icon:
                (tmp_path / folder / "good_one.svg").write_bytes(icon)
            assert (plug_in_icon("good_one") == icon) if icon else plug_in_icon("good_one")
            boxes = [READ, ("Mine", "good_one", {})]
            keys.append(check(built(Process(), ROOT, boxes, "Read:out > Mine:exa")).keys["Mine"])
    assert keys[0] != keys[1]


def test_a_process_imports_only_the_groups_that_it_needs():
    code = (
        "import sys, portwire.operators.catalogue as c; c.catalogue()['sort']; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-P", "-c", code], text=True).split()
    assert not {"portwire.operators.similarity", "portwire.operators.plug_ins"} & set(loaded)

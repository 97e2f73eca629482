"""Export as Python. The examples have a test of their own."""

import ast
import random
import runpy
from dataclasses import replace
from importlib import import_module

import pytest
from making import built, chain
from rapidminer.case import Case
from rapidminer.writing import write
from sameness import plain

import portwire as pw
from portwire import api, script
from portwire.interface.source_text import laid_out, literal
from portwire.operators.macros import MACRO
from portwire.process import edits
from portwire.process.model import ROOT, End, Node, Note, Process

pytestmark = pytest.mark.filterwarnings("ignore::portwire.PortwireWarning")
PIECES = [
    '"',
    "'",
    '"""',
    "\\",
    "\n",
    "\r",
    "\0",
    "\u202e",
    "\ud800",
    "{",
    "}",
    "%{a}",
    "%{b}",
    "x",
]
ROWS = "Rows", "generate_data", {"number_examples": 20}
CONTROL = [
    case
    for area in ("control", "loops", "macros")
    for case in import_module(f"rapidminer.cases_{area}").CASES
    if isinstance(case, Case) and not case.files
]


def agree(process, path):
    outcome = api.run(process, cache=False)
    assert not outcome.failed, outcome.problems
    script.save(process, path)
    results = runpy.run_path(str(path))["results"]
    assert plain([result.value for result in results]) == plain(list(outcome.results.values()))
    return path.read_text("utf-8")


def test_any_text_stays_that_text():
    draw = random.Random(0)
    for _ in range(2000):
        text = "".join(draw.choices(PIECES, k=draw.randrange(7)))
        found = eval(laid_out(literal([text, {text: 1}], {"a": "a"})), {"a": "A"})
        assert found == [MACRO.sub(lambda m: "A" if m[1] == "a" else m[0], text), {text: 1}]


def test_hostile_names_notes_and_macros_add_no_code(tmp_path):
    attack = '"""\'\\\r\nraise SystemExit\n#{__import__("sys").exit()}\0'
    steps = [(attack, *ROWS[1:]), ("op", "shuffle", {}), ("class", "shuffle", {})]
    renamed = [{"column": "att1", "new_name": f"%{{print}}{attack}"}]
    steps += [("日本", "rename", {"rename_attributes": renamed})]
    process = chain(Process(macros={"print": attack[:20], attack: attack}), ROOT, steps)
    process = process.with_node(replace(process.nodes["op"], caveat=attack))
    process = replace(process, graph=replace(process.graph, notes=(Note(attack, (0, 0), (9, 9)),)))
    tree = ast.parse(agree(process, tmp_path / "out.py"))
    called = {ast.unparse(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    assert called == {"Path", "pw.session", "print", "op.generate_data", "op.shuffle", "op.rename"}


def test_seed_disabled_boxes_writers_and_paths(tmp_path, monkeypatch, capsys):
    (folder := tmp_path / "daté n").mkdir()
    steps = [ROWS, ("Off", "sample", {}), ("Write", "write_table", {"file": "%{name}.csv"})]
    process = chain(Process(macros={"name": "rows"}, seed=7, folder=folder), ROOT, steps)
    process = chain(process, ROOT, [("Read", "retrieve", {"file": "%{name}.csv"})])
    monkeypatch.chdir(tmp_path.parent)
    text = agree(edits.set_disabled(process, ["Off"], True), tmp_path / "out.py")
    assert 'op.write_table(rows, file=f"{name}.csv")' in text and "sample" not in text
    (folder / "rows.csv").unlink()
    runpy.run_path(str(tmp_path / "out.py"))
    assert (folder / "rows.csv").exists() and "20 rows" in capsys.readouterr().out


def test_loops_macros_and_remembered_values(tmp_path):
    assert len(CONTROL) > 30
    for case in CONTROL:
        results = case.results if isinstance(case.results, list) else [case.results]
        agree(api.load(write(tmp_path, results, case.also, case.macros, {})), tmp_path / "out.py")


def test_the_inputs_of_a_process_are_variables(tmp_path):
    process = chain(Process(), ROOT, [("inp 1", "shuffle", {})], End("", "inp 1"))
    text = script.as_python(process, tmp_path / "out.py")
    exec(text.replace("inp_1 = None", "inp_1 = ['a', 'b']"), names := {"__file__": "out.py"})
    assert sorted(names["results"][0]["text"]) == ["a", "b"]


def test_what_cannot_or_may_not_run_is_refused(tmp_path):
    path, foreign = tmp_path / "out.py", {"script": "def rm_main(): print('foreign')"}
    scripted = built(Process(), ROOT, [("Script", "execute_python", foreign)])
    (tmp_path / "empty.py").touch()
    hidden = edits.set_parameters(scripted, "Script", {"script_file": "%{file}"})
    for process, target, words in (
        (replace(hidden, macros={"file": "empty.py"}, folder=tmp_path), path, "not trusted"),
        (edits.add(Process(), ROOT, Node("Odd", "absent")), path, "'Odd'. Replace or disable"),
        (scripted, path, "not trusted"),
        (Process(), tmp_path / "tokenize.py", "would hide"),
        (Process(), tmp_path / "wordcloud.py", "would hide"),
    ):
        with pytest.raises(pw.PortwireError, match=words):
            script.save(process, target)
        assert not target.exists()
    assert "foreign" in script.as_python(replace(scripted, allows_scripts=True), path)

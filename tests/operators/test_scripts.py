import json
import os
import random
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import psutil
import pytest
from command import portwire
from making import apply, built, cells, chain, table
from random_tables import mixed
from scripting import READ, box, script, scripted
from test_docs import blocks

from portwire import api
from portwire.engine.check import check
from portwire.engine.context import RunContext
from portwire.engine.evaluation import Evaluation
from portwire.engine.status import Stopped
from portwire.operators.scripting.execute_python import ExecutePython
from portwire.operators.scripting.source import compiled
from portwire.ports.block import Block
from portwire.ports.errors import PortwireError
from portwire.process import file_format
from portwire.process.model import ROOT, End, Outlet, Process

PEOPLE = {
    "id:integer:id": [1, 2, 3],
    "age:integer": [30, None, 50],
    "kind:binominal:label": ["b", "a", "b"],
    "note:text": ["x", "y", None],
    "tags:label_set": ["p q", "q", None],
    "seen:date_time": ["2020-01-02", None, "2021-03-04"],
}
WORDS = np.array([[0, 2.5, 0], [1, 0, 0], [0, 0, 0]])


def called(text, *tables, **context):
    inputs = {f"inp {number}": given for number, given in enumerate(tables, 1)}
    context = RunContext(**{"allows_scripts": True, **context})
    return list(apply("execute_python", {"script": text}, context, **inputs).values())


def run(process, **options):
    return api.run(process, allow_scripts=True, **options)


def described(result):
    return {column.name: (column.type, column.role) for column in result.schema.columns}


def assert_same(found, wanted):
    assert found.schema == wanted.schema
    pd.testing.assert_frame_equal(found.frame, wanted.frame)
    for ours, theirs in zip(found.blocks, wanted.blocks, strict=True):
        assert list(ours.columns) == list(theirs.columns)
        assert (ours.matrix.toarray() == theirs.matrix.toarray()).all()


def test_tables_come_back_as_they_went_in():
    people = table(PEOPLE, WORDS)
    named_id = replace(people.blocks[0], columns=pd.Index(["id", "b", "c"], dtype="str"))
    dense = Block("embedding", pd.Index(["e1", "e2"], dtype="str"), named_id.matrix[:, :2].copy())
    dense = replace(dense, matrix=type(dense.matrix)(np.arange(1.0, 7).reshape(3, 2)))
    cases = [people, people.with_blocks([named_id, dense]), people.page(0, 0), people.page(1, 2)]
    cases += [mixed(seed, words=True) for seed in range(3)]
    for given in cases:
        for found in called(script("return data, data[[True] * len(data)].copy()"), given)[
            : 1 + bool(len(given))
        ]:
            assert_same(found, given)


def test_words_stay_sparse_and_zero_where_absent():
    body = """
        assert data["w1"].sparse.npoints == 1 and data["w1"].tolist() == [2.5, 0, 0]
        return data.iloc[::-1].drop(columns="w2")
    """
    [found] = called(script(body), table(PEOPLE, WORDS))
    assert found.blocks[0].matrix.toarray().tolist() == [[0, 0], [1, 0], [0, 2.5]]


def test_types_and_roles_follow_the_names_and_the_metadata():
    body = """
        assert data.rm_metadata["kind"] == ("binominal", "label")
        data.loc[0, "kind"] = "c"
        data["age"] = data["age"] / 4
        both = data.merge(other, on="id")
        both["code"] = [7, 8]
        both.rm_metadata["code"] = ("polynominal", "label")
        return both[["id", "age", "kind", "code", "share"]], data.groupby("kind")["id"].sum()
    """
    other = table({"id:integer": [1, 3], "share:real:weight": [0.5, 1]})
    joined, sums = called(script(body, "data, other"), table(PEOPLE), other)
    assert described(joined) == {
        "id": ("integer", "id"),
        "age": ("real", "regular"),
        "kind": ("nominal", "regular"),
        "code": ("nominal", "label"),
        "share": ("real", "weight"),
    }
    assert cells(joined, "code") == ["7", "8"] and cells(joined, "age") == [7.5, 12.5]
    assert described(sums)["kind"] == ("nominal", "label")
    assert (cells(sums, "kind"), cells(sums, "id")) == (["a", "b", "c"], [2, 3, 1])


def test_a_script_cannot_change_its_input():
    given = table(PEOPLE, WORDS)
    body = 'data["age"].array[0] = 0\ndata["w0"].array.sp_values[:] = 9\nreturn data'
    assert cells(called(script(body), given)[0], "age")[0] == 0
    assert_same(given, table(PEOPLE, WORDS))


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("x = 1\nreturn data['nope']", 3, "KeyError: 'nope'"),
        ("def inner():\n    return 1 / 0\ninner()", 3, "ZeroDivisionError"),
        ("import sys\nsys.exit(3)", 3, "calls exit(3)"),
        ("input('Name?')", 2, "waits for input"),
        ("import no_such_module", 2, "pip install"),
        ("return 3", None, "type int"),
        ("import sys\nsys.stdout.close()\n1 / 0", 4, "ZeroDivisionError"),
        ("pass", None, "returns no table"),
        ("data.rm_metadata['id'] = 'label'\nreturn data", None, "must be a pair"),
        ("data.rm_metadata['id'] = ('rael', None)\nreturn data", None, "Did you mean 'real'"),
        ("data.rm_metadata['note'] = ('real', None)\nreturn data", None, "row 1 holds 'x'"),
    ],
)
def test_a_failure_names_its_line_and_keeps_what_was_printed(body, line, words):
    with pytest.raises(PortwireError) as caught:
        called(script(body) + "print('so far')", table(PEOPLE))
    error = caught.value
    assert words in str(error) and (error.line, error.printed) == (line, "so far")
    assert not line or str(error).startswith(f"Line {line} ")


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("x = 1\n\ndef rm_main(data:\n", 3, "not valid Python"),
        ("x = 1\nreturn x", 2, "outside function"),
        ("x = 1", None, "No rm_main"),
        ("\ndef rm_main(a, b): pass", 2, "takes 2 tables, but gets 1"),
        ("def rm_main(a, macros): pass", 1, "Pass macros"),
        (script("return '%{nope}'"), 2, "%{nope} has no value"),
        ("(" * 5000, 1, "not valid Python"),
    ],
    ids=range(7),
)
def test_the_check_finds_what_the_text_tells(text, line, words):
    [problem] = check(replace(scripted(text), allows_scripts=True)).problems
    assert words in problem.message and (problem.line, problem.parameter) == (line, "script")


def test_a_macro_is_data_whatever_it_holds():
    generator = random.Random(1)
    pieces = ['"', "'", "\\", "\n", "{", "}", "%{m}", "#", "+", "1", "(", ")", " ", "found", "é"]
    for _ in range(300):
        value = "".join(generator.choices(pieces, k=generator.randint(0, 6)))
        exec(compiled("found = '<%{m}>', f'{1}%{m}', r'''%{m}'''", {"m": value}), names := {})
        assert names["found"] == (f"<{value}>", f"1{value}", value)
    exec(compiled("found = 2 * %{m}, '%(a)s' %{'a': 1}", {"m": "-1.5"}), names)
    assert names["found"] == (-3, "1")
    for text, value in (("%{m}", "print(1)"), ("%{m}", "1; x"), ("a.%{m}", "b"), ("%{m} = 1", "1")):
        with pytest.raises(PortwireError, match="Line 1 has a macro"):
            compiled(text, {"m": value})


def test_macros_are_read_and_set_in_each_round():
    body = "macros['sum'] = int(macros['sum']) + int(macros['iteration'])\nreturn data"
    process = chain(Process(macros={"sum": "0"}), ROOT, [READ, ("Loop", "loop", {})])
    adding = box(script(body, "data, macros"), use_macros=True)
    process = chain(process, "Loop", [adding], End("", "inp 1"))
    after = ("After", "create_table", {"text": "sum\n%{sum}"})
    outcome = run(built(process, ROOT, [after], "After:out > res 2"))
    assert cells(outcome.results["res 2"], "sum") == [1 + 2 + 3 + 4 + 5]


def test_the_check_learns_columns_and_macros_from_a_run():
    text = script("macros['n'] = 3\nreturn data.assign(new=1)", "data, macros")
    again = ("Again", "execute_python", {"script": text, "use_macros": True})
    process = chain(Process(), ROOT, [READ, box(text, use_macros=True), again])
    process, keys = replace(process, allows_scripts=True), {}
    assert check(process).forecasts[Outlet("Script", "out 1")].schema.partial
    evaluation = Evaluation(
        process, observe=lambda status: keys.update({status.operator: status.key})
    )
    evaluation.run()
    values = {flow.key: flow.value for flow in evaluation.flows.values()}
    report = check(process, None, values, evaluation.learned)
    assert report.keys == keys and not report.problems
    assert "new" in report.forecasts[Outlet("Again", "out 1")].schema.names


def test_each_run_reads_anew_and_draws_from_the_seed(tmp_path):
    body = "import numpy\nreturn data.assign(n=open('n.txt').read(), r=numpy.random.rand())"
    process, found = replace(scripted(script(body)), folder=tmp_path), []
    for number, seed in (("one", 1), ("two", 1), ("two", 2)):
        (tmp_path / "n.txt").write_text(number)
        result = run(replace(process, seed=seed)).results["res 1"]
        found.append((cells(result, "n")[0], cells(result, "r")[0]))
    drawn = [np.random.RandomState(seed).rand() for seed in (1, 1, 2)]
    assert found == list(zip(("one", "two", "two"), drawn, strict=True))


@pytest.mark.parametrize(
    "deed",
    [
        "data.to_csv('new.csv')",
        "data.to_parquet('new.parquet')",
        "import os; os.remove('old.txt')",
        "import os; os.system('echo a > new.txt')",
        "import sqlite3; data.to_sql('t', sqlite3.connect('new.db'))",
        "try: open('old.txt', 'a').write('!')\nexcept: pass",
    ],
)
def test_only_run_writes(deed, tmp_path):
    def files():
        return {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    (tmp_path / "old.txt").write_text("old")
    process = replace(scripted(script(f"{deed}\nreturn data")), folder=tmp_path)
    [problem] = run(process, ports=["Script:out 1"]).problems
    assert problem.message.startswith("Line 2 waits for Run") and files() == {"old.txt": b"old"}
    assert not run(process).failed and files() != {"old.txt": b"old"}


def test_a_look_may_use_temporary_files_and_can_be_forbidden_or_allowed(tmp_path):
    body = """
        import tempfile
        with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile():
            data.to_csv(folder + "/a.csv")
        return data
    """
    assert not run(scripted(script(body)), ports=["Script:out 1"]).failed
    assert run(scripted(script(body), on_look="wait for Run"), ports=["Script:out 1"]).failed
    writing = scripted(script("data.to_csv('a.csv')\nreturn data"), on_look="run it")
    assert not run(replace(writing, folder=tmp_path), ports=["Script:out 1"]).failed


def test_printing_stays_out_of_the_json(tmp_path, capfd):
    body = "import os\nprint('é')\nos.write(1, b'raw\\n')\nprint('x' * 0)\nreturn data"
    file_format.save(scripted(script(body)), path := tmp_path / "a.portwire")
    done = portwire("run", path, "--json", "--allow-scripts")
    [note] = json.loads(done.stdout)["problems"]
    assert (done.exit_code, note["severity"], note["printed"]) == (0, "note", "é\nraw")
    assert "  raw" in done.stderr and not capfd.readouterr().out
    [note] = run(scripted(script("for n in range(50_000): print(n)\nreturn data"))).problems
    assert len(note.printed) < 21_000 and note.printed.endswith("49998\n49999")


def test_the_manuals_script():
    process = scripted(blocks("scripts.md", "python")[0])
    long, means = run(process, ports=["Script:out 1", "Script:out 2"]).results.values()
    assert min(cells(long, "words")) == 5 and long.schema.with_role("label").name == "Category"
    assert means.schema.names == ["Project", "words"]


def test_a_kept_interpreter_has_the_modules_and_the_environment_of_each_call(tmp_path, monkeypatch):
    body = """
        import os, sys
        sys.path.append("%{library}")
        import mine
        return data.head(1).assign(found=mine.NAME + os.environ["PORTWIRE_TEST_WORD"])
    """

    def found(folder, library, word):
        monkeypatch.setenv("PORTWIRE_TEST_WORD", word)
        operator = ExecutePython(script=script(body), macros={"library": library})
        context = RunContext(allows_scripts=True, folder=tmp_path / folder)
        return operator.run({"inp 1": table(PEOPLE)}, context)["out 1"].frame["found"][0]

    for name in "ab":
        (tmp_path / name).mkdir()
        (tmp_path / name / "mine.py").write_text(f"NAME = {name!r}")
    assert [found("a", ".", "1"), found("a", ".", "2"), found("b", ".", "2")] == ["a1", "a2", "b2"]
    assert [found("b", "../b", "3"), found("b", "../a", "3")] == ["b3", "a3"]


def test_a_changed_module_is_imported_anew_and_a_crash_or_stop_ends_only_the_script(tmp_path):
    body = """
        import os, sys
        sys.path.append(".")
        import mine
        mine.act()
        return data.assign(pid=os.getpid())
    """
    given, stop = table(PEOPLE), threading.Event()

    def call(act, **context):
        (module := tmp_path / "mine.py").write_text(f"import os\ndef act():\n    {act}")
        os.utime(module, (len(act), len(act)))
        return called(script(body), given, folder=tmp_path, may_write=True, **context)

    call("pass")
    with pytest.raises(PortwireError, match="with status 7"):
        call("os._exit(7)")

    def stop_once_it_spins(share):
        if (tmp_path / "pid").exists() and (tmp_path / "pid").read_text():
            stop.set()

    with pytest.raises(Stopped):
        spin = "open('pid', 'w').write(str(os.getpid()))\n    while True: pass"
        call(spin, stop=stop, on_progress=stop_once_it_spins)
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))

"""What depends on running order gives the same result with the cache as without."""

import random
from dataclasses import replace

import pytest
from making import built, cells, chain, result

from portwire import api
from portwire.engine.cache import Cache
from portwire.engine.check import check
from portwire.engine.evaluation import Evaluation
from portwire.process import edits, file_format
from portwire.process.gestures import apply_fix
from portwire.process.model import ROOT, End, Outlet, Process

INP = End("", "inp 1")


@pytest.fixture
def read(tmp_path):
    (tmp_path / "rows.csv").write_text("n\n1\n2\n3\n")
    return "Read", "retrieve", {"file": str(tmp_path / "rows.csv")}


def formula(box, expression):
    return (
        box,
        "generate_attributes",
        {"function_descriptions": [{"name": "n", "expression": expression}]},
    )


def messages(process):
    return " ".join(map(str, api.run(process, cache=False).problems))


@pytest.fixture
def doubling(read):
    """Each round recalls a table, changes it, remembers it and logs its sum."""
    boxes = [
        read,
        ("Keep", "remember", {}),
        ("Loop", "loop", {"number_of_iterations": 3}),
        ("Last", "recall", {}),
        ("Sums", "recall", {"name": "log"}),
    ]
    process = built(
        Process(macros={"by": "2"}),
        ROOT,
        boxes,
        "Read:out > Keep:inp",
        "Last:out > res 1",
        "Sums:out > res 2",
    )
    entries = [{"column": "round", "value": "%{iteration}"}, {"column": "sum", "value": "%{sum}"}]
    inside = [
        ("Get", "recall", {}),
        formula("Times", "n * %{by}"),
        ("Put", "remember", {}),
        ("Sum", "extract_macro", {"macro": "sum", "macro_type": "sum", "attribute": "n"}),
        ("Note", "log", {"entries": entries}),
    ]
    return chain(process, "Loop", inside)


def test_remembered_values_and_logs_pass_from_round_to_round(doubling):
    assert not check(doubling).problems
    assert cells(result(doubling, "Last:out"), "n") == [8, 16, 24]
    log = result(doubling, "res 2")
    assert cells(log, "round") == [1, 2, 3] and cells(log, "sum") == [12, 24, 48]
    second = api.run(doubling, ports=["Note:log"], rounds={"Loop": 2}).results["Note:log"]
    assert cells(second, "sum") == [12, 24]


def test_after_any_edits_a_cached_run_equals_a_fresh_one(doubling):
    draw, cache, process = random.Random(5), Cache(), doubling
    for _ in range(25):
        process = draw.choice(
            [
                replace(process, macros={"by": str(draw.randint(2, 4))}),
                edits.set_parameters(process, "Loop", {"number_of_iterations": draw.randint(1, 3)}),
                edits.set_disabled(process, ["Put"], draw.random() < 0.4),
                replace(process, shown_rounds={"Loop": draw.randrange(3)}),
            ]
        )
        at = draw.choice([Outlet("Last", "out"), Outlet("Sums", "out"), Outlet("Note", "log")])
        cached = Evaluation(process, cache)
        flow = cached.compute(at)
        assert flow.value.frame.equals(Evaluation(process).compute(at).value.frame)
        assert check(process, learned=cached.learned).forecasts[at].key == flow.key


def test_a_recall_ahead_of_its_remember_says_so(read):
    process = built(
        Process(),
        ROOT,
        [("Get", "recall", {}), read, ("Keep", "remember", {})],
        "Read:out > Keep:inp",
    )
    assert "Get: Nothing is kept as 'value'" in messages(process)


def test_a_macro_that_a_branch_leaves_alone_keeps_its_value(read):
    boxes = [
        ("Set", "set_macro", {"macro": "k", "value": "5"}),
        ("If", "branch", {"expression": "false"}),
        read,
        formula("Use", "n * %{k}"),
    ]
    process = built(Process(), ROOT, boxes, "Read:out > Use:exa")
    process = built(
        process, "If", [("Reset", "set_macro", {"macro": "k", "value": "0"})], "Reset:thr 1 > the 1"
    )
    assert cells(result(process, "Use:exa"), "n") == [5, 10, 15]


def test_the_other_side_runs_if_one_fails(read):
    process = chain(Process(), ROOT, [read, ("Try", "branch", {"condition_type": "it works"})])
    process = built(
        process, "Try", [formula("Bad", "nothing + 1")], "the 1 > Bad:exa", "Bad:exa > the 1"
    )
    assert cells(result(process), "n") == [1, 2, 3] and "since this failed: Bad" in messages(
        process
    )


def test_only_the_chosen_alternative_runs(read):
    process = chain(Process(), ROOT, [read, ("Pick", "select_subprocess", {"select_which": 2})])
    wires = "inp 1 > Bad:exa", "Bad:exa > opt 1", "inp 1 > Good:exa", "Good:exa > opt 2"
    process = built(process, "Pick", [formula("Bad", "nothing"), formula("Good", "-n")], *wires)
    assert cells(result(process), "n") == [-1, -2, -3] and not check(process).problems
    assert "Nothing reaches opt 3" in messages(
        edits.set_parameters(process, "Pick", {"select_which": 3})
    )


def test_another_process_runs_as_one_box(read, tmp_path):
    write = "Write", "write_table", {"file": "written.csv"}
    other = chain(
        Process(macros={"by": "1"}, folder=tmp_path),
        ROOT,
        [formula("Times", "n * %{by}"), write],
        INP,
    )
    file_format.save(other, path := tmp_path / "other.portwire")
    call = (
        "Call",
        "execute_process",
        {"file": str(path), "set_macros": [{"name": "by", "value": "7"}]},
    )
    process = chain(Process(), ROOT, [read, call])
    assert cells(result(process, "Call:out 1"), "n") == [7, 14, 21]
    assert not (tmp_path / "written.csv").exists()
    assert (
        not check(process).problems
        and not messages(process)
        and (tmp_path / "written.csv").exists()
    )
    file_format.save(process, path)
    assert "execute each other" in messages(process) and len(messages(process)) < 300


def test_a_setting_that_is_not_honoured_stops_its_box_until_accepted(read, tmp_path):
    process = chain(Process(), ROOT, [read])
    noted = replace(
        process.nodes["Read"], obstacle="No magic.", caveat="It differs.", imported_as="x"
    )
    process = file_format.save(process.with_node(noted), tmp_path / "a.portwire")
    assert api.load(tmp_path / "a.portwire") == process and api.run(process).failed
    for problem in check(process).problems:
        process = apply_fix(process, "Read", problem.fixes[0])
    assert not messages(process)


def test_a_subprocess_stops_on_its_obstacle(read):
    process = chain(Process(), ROOT, [read, ("Group", "subprocess", {})])
    process = built(process, "Group", [], "inp 1 > out 1")
    assert not api.run(process).failed
    process = process.with_node(replace(process.nodes["Group"], obstacle="No magic."))
    outcome = api.run(process)
    assert outcome.failed and not outcome.results
    assert "No magic." in outcome.problems[0].message


def test_a_macro_whose_box_fails_is_not_reported_again_where_it_is_read():
    boxes = [
        ("Read", "retrieve", {"file": "gone.csv"}),
        ("Count", "extract_macro", {"macro": "rows"}),
        ("Use", "set_macro", {"macro": "twice", "value": "%{rows}%{rows}"}),
    ]
    process = built(Process(), ROOT, boxes, "Read:out > Count:exa")
    assert [problem.operator for problem in check(process).problems] == ["Read"]

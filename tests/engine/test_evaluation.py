import os
import threading
from dataclasses import replace
from types import SimpleNamespace

import pytest
from making import at_least, cells, chain, result, text_process, wired

from portwire import api
from portwire.engine import cache as cache_module
from portwire.engine.cache import Cache, Result
from portwire.engine.check import check
from portwire.engine.context import RunContext
from portwire.engine.evaluation import Evaluation
from portwire.engine.parallel import ThreadRunner
from portwire.engine.status import State, Stopped
from portwire.examples import FOLDER
from portwire.operators.tables.set_role import SetRole
from portwire.process import edits, nesting
from portwire.process.model import ROOT, End, Outlet, Process

EXAMPLE = FOLDER / "task-similarity-text.portwire"


def ran(process, cache, outlet=None):
    """The operators that were computed, in order, and the evaluation."""
    names = []
    evaluation = Evaluation(
        process, cache, lambda s: s.state is State.RUNNING and names.append(s.operator)
    )
    evaluation.compute(outlet) if outlet else evaluation.run()
    evaluation.keep_on_disk()
    return list(dict.fromkeys(names)), evaluation


def accuracy(evaluation):
    return evaluation.flows[Outlet("Performance", "per")].value.criteria["accuracy"]


def test_an_edit_reruns_only_what_it_changes():
    process, cache = api.load(EXAMPLE), Cache()
    assert len(ran(process, cache)[0]) == 8
    assert (
        ran(edits.rename(edits.move(process, ROOT, {"Retrieve": (9, 9)}), "Set Role", "Id"), cache)[
            0
        ]
        == []
    )
    assert ran(edits.set_parameters(process, "Filter Examples", at_least(0.3)[2]), cache)[0] == [
        "Filter Examples",
        "Performance",
    ]
    assert (
        ran(edits.set_parameters(process, "Stem", {"language": "German"}), cache)[0][0]
        == "Process Documents"
    )
    unused = {"nominal_measure": "%{undefined}"}
    assert ran(edits.set_parameters(process, "Data to Similarity Data", unused), cache)[0] == []


def test_asking_for_a_port_runs_only_what_it_needs():
    process = api.load(EXAMPLE)
    assert ran(process, None, Outlet("Select Attributes", "exa"))[0] == [
        "Retrieve",
        "Select Attributes",
    ]
    names, evaluation = ran(process, None, Outlet("Tokenize", "doc"))
    assert names == ["Retrieve", "Select Attributes", "Transform Cases", "Tokenize"]
    assert evaluation.flows[Outlet("Tokenize", "doc")].value.tokens(0, 1)[0][:2] == [
        "loan",
        "dates",
    ]


def test_the_check_foretells_the_key_of_every_value():
    process = api.load(EXAMPLE)
    for outlet, forecast in check(process).forecasts.items():
        assert Evaluation(process).compute(outlet).key == forecast.key


def test_a_changed_file_is_never_served_stale(tmp_path, monkeypatch):
    monkeypatch.setattr(cache_module, "DEAR_SECONDS", 0)
    (data := tmp_path / "a.txt").write_text("one red apple\n")
    (stop := tmp_path / "stop.txt").write_text("one")
    process = text_process(
        data, [("tokenize", {}), ("filter_stopwords", {"source": "file", "file": str(stop)})]
    )

    def words():
        return api.run(process, ports=["Words:wor"]).results["Words:wor"].words.tolist()

    assert words() == ["apple", "red"]
    for path, text, expected in (
        (stop, "red", ["apple", "one"]),
        (data, "one red melon\n", ["melon", "one"]),
    ):
        before = path.stat()
        path.write_text(text)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert words() == expected


def test_dear_results_come_back_from_disk_with_their_warnings(tmp_path, monkeypatch):
    monkeypatch.setattr(cache_module, "DEAR_SECONDS", 0)
    process = api.load(FOLDER / "task-similarity.portwire")
    _, first = ran(process, Cache(tmp_path))
    names, second = ran(process, Cache(tmp_path))
    assert names == [
        "Data to Similarity Data",
        "Set Role (2)",
    ]  # on demand, so there is nothing to keep
    assert accuracy(second) == accuracy(first) and second.problems == first.problems != []
    assert second.flows[Outlet("Filter Examples", "exa")].value.count() == 60
    assert (
        ran(process, Cache(tmp_path), Outlet("Filter Examples", "unm"))[1]
        .flows[Outlet("Filter Examples", "unm")]
        .value.count()
        == 340
    )
    for path in tmp_path.iterdir():
        data = bytearray(path.read_bytes())
        data[len(data) // 3] ^= 1
        path.write_bytes(data)
    assert accuracy(ran(process, Cache(tmp_path))[1]) == accuracy(first)


def test_both_caches_are_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(cache_module, "DEAR_SECONDS", 0)
    cache = Cache(tmp_path, memory_bytes=1, disk_bytes=30_000)
    ran(api.load(EXAMPLE), cache)
    assert 0 < sum(path.stat().st_size for path in tmp_path.iterdir()) <= 30_000
    assert "Retrieve" in ran(api.load(EXAMPLE), cache)[0]


@pytest.mark.parametrize(
    ("share", "free", "kept"), [(1, 99, 8), (0.25, 99, 2), (0, 99, 0), (1, 0, 5)]
)
def test_the_cache_yields_to_other_tabs_and_programs(share, free, kept, monkeypatch):
    cache = Cache(memory_bytes=8000)
    cache.share = share
    for key in range(10):
        cache.put(str(key), Result({"out": SimpleNamespace(nbytes=1000)}))
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=free * 1000))
    cache.trim()
    assert [key for key in range(10) if cache.get(str(key))] == list(range(10 - kept, 10))


def test_a_fault_in_an_operator_stops_only_its_descendants(monkeypatch):
    monkeypatch.setattr(SetRole, "run", lambda *_: 1 / 0)
    outcome = api.run(wired(api.load(EXAMPLE), "Process Documents:wor > res 2"))
    assert list(outcome.results) == ["res 2"]
    (problem,) = outcome.problems
    assert (
        problem.operator == "Set Role"
        and "ZeroDivisionError" in problem.message
        and "Traceback" in problem.traceback
    )


def test_a_fault_inside_names_the_inner_operator():
    outcome = api.run(api.load(EXAMPLE, parameters={"Filter Stopwords.source": "file"}))
    assert [problem.operator for problem in outcome.problems] == [
        "Filter Stopwords"
    ] and not outcome.results


def test_macros_make_hidden_wires_and_are_part_of_a_cached_result():
    process = edits.add(
        Process(macros={"n": "1"}),
        ROOT,
        edits.new_node("Set", "set_macro", {"macro": "n", "value": "18"}),
    )
    condition = {"filters_list": [{"column": "ID", "comparator": "gt", "value": "%{n}"}]}
    steps = [
        ("Read", "retrieve", {"file": str(FOLDER / "made-up-tasks.csv")}),
        ("Keep", "filter_examples", condition),
    ]
    process, cache = chain(process, ROOT, steps), Cache()
    for expected in (["Set", "Read", "Keep"], []):
        names, evaluation = ran(process, cache, Outlet("Keep", "exa"))
        assert names == expected and cells(evaluation.flows[Outlet("Keep", "exa")].value, "ID") == [
            19,
            20,
        ]
    assert len(result(edits.set_disabled(process, ["Set"], True))) == 19
    assert not api.run(edits.set_parameters(process, "Set", {"value": "%{absent}"})).results


def test_a_disabled_box_hands_its_input_on():
    process = api.load(EXAMPLE)
    assert (
        "dates"
        in result(edits.set_disabled(process, ["Stem"], True), "Process Documents:wor").words
    )
    assert result(edits.set_disabled(process, ["Filter Examples"], True)).rows == 380


def test_nesting_changes_no_result_and_reruns_nothing():
    process, cache = api.load(EXAMPLE), Cache()
    expected = accuracy(ran(process, cache)[1])
    process, name = nesting.wrap(process, ROOT, ["Process Documents", "Set Role"])
    process, outer = nesting.wrap(process, ROOT, [name, "Select Attributes"])
    assert ran(process, cache)[0] == []
    process, inner = nesting.wrap(process, "Process Documents", ["Tokenize", "Filter Stopwords"])
    assert accuracy(ran(process, cache)[1]) == expected
    assert result(process, f"{inner}:out 1").count == len(result(process, f"{outer}:inp 1")) == 20


def test_a_wrong_type_through_a_subprocess_is_found():
    process, name = nesting.wrap(api.load(EXAMPLE), ROOT, ["Retrieve"])
    process = wired(process, f"{name}:out 1 > Process Documents:wor")
    for problems in (check(process).problems, api.run(process).problems):
        assert "takes a word list, but gets a table" in problems[0].message


def test_a_word_list_and_a_performance_wire_into_a_table_input():
    condition = {"filters_list": [{"column": "in documents", "comparator": "ge", "value": "4"}]}
    process = chain(
        api.load(EXAMPLE),
        ROOT,
        [("Common", "filter_examples", condition)],
        End("Process Documents", "wor"),
    )
    process = chain(
        process,
        ROOT,
        [("Figures", "select_attributes", {"attributes": ["value"]})],
        End("Performance", "per"),
    )
    assert "zone" in cells(result(process, "res 2"), "word")
    assert cells(result(process, "res 3"), "value") == list(result(process).criteria.values())


def test_map_keeps_order_runs_nested_calls_inline_and_stops():
    runner = ThreadRunner(threads=3)

    def outer(chunk, _):
        return chunk, set(runner.map(lambda *_: threading.get_ident(), range(4), None)) == {
            threading.get_ident()
        }

    assert list(runner.map(outer, range(50), None)) == [(chunk, True) for chunk in range(50)]
    done = []
    with pytest.raises(Stopped):
        list(
            runner.map(
                lambda chunk, _: (done.append(chunk), runner.stop.set()), range(10_000), None
            )
        )
    assert len(done) < 20


def test_each_operator_draws_from_the_process_seed():
    draws = [RunContext(seed=seed).random.random() for seed in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2]
    process, cache = api.load(EXAMPLE), Cache()
    assert ran(process, cache)[0] == ran(replace(process, seed=5), cache)[0]

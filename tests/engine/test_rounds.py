"""Loops, branches and macros: their results, what they share, and what the cache may keep."""

from collections import Counter
from dataclasses import replace

import pytest
from making import built, cells, chain, result

from portwire import api, op
from portwire.engine import rounds
from portwire.engine.cache import Cache
from portwire.engine.check import check
from portwire.engine.evaluation import Evaluation
from portwire.operators.control.value_lists import listed
from portwire.ports.collection import Collection
from portwire.ports.errors import PortwireError
from portwire.process import edits
from portwire.process.model import ROOT, End, Outlet, Process

ROWS = "team,n\nred,1\nblue,2\nred,3\n,4\nblue,5\ngreen,6\n"
INP = End("", "inp 1")


@pytest.fixture
def read(tmp_path):
    (tmp_path / "rows.csv").write_text(ROWS)
    return "Read", "retrieve", {"file": str(tmp_path / "rows.csv")}


@pytest.fixture
def runs(monkeypatch):
    """How often each operator inside a loop has run."""
    counts, execute = [], rounds.execute

    def counting(operator, inputs, context, may_write):
        counts.append(context.key)
        return execute(operator, inputs, context, may_write)

    monkeypatch.setattr(rounds, "execute", counting)
    return lambda: Counter(counts)


def looping(read, steps, **parameters):
    return chain(chain(Process(), ROOT, [read, ("Loop", "loop", parameters)]), "Loop", steps, INP)


def formula(name, expression, box="Formula"):
    return (
        box,
        "generate_attributes",
        {"function_descriptions": [{"name": name, "expression": expression}]},
    )


def messages(process):
    return [problem.message for problem in api.run(process, cache=False).problems]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a, b c,d,", ["a", "b c", "d"]),
        ("1,5; 2,5", ["1,5", "2,5"]),
        ("1 to 3, 7", ["1", "2", "3", "7"]),
        ("3 to 1", ["3", "2", "1"]),
        ("0 to 0.3 by 0.1", ["0", "0.1", "0.2", "0.3"]),
        ("1e-2 to 100 times 10", ["0.01", "0.1", "1", "10", "100"]),
        ("4 to 1 times 0.5", ["4", "2", "1"]),
    ],
)
def test_lists_of_values(text, values):
    assert listed(text, "") == values


@pytest.mark.parametrize(
    "text", ["", " , ", "1 to 5 by 0", "0 to 9 times 2", "1 to 9 times 0.5", "1 to 1e99"]
)
def test_a_list_that_cannot_be_is_refused(text):
    with pytest.raises(PortwireError):
        listed(text, "")


def test_the_rounds_come_out_as_one_table(read):
    found = result(
        looping(read, [formula("m", "n * %{k}")], over="values", values="2, 10", macro="k")
    )
    assert cells(found, "k") == [2] * 6 + [10] * 6
    assert cells(found, "m") == [n * k for k in (2, 10) for n in range(1, 7)]
    assert found.schema.find("k").role == "metadata"


def test_each_value_gets_its_own_rows_and_missing_ones_are_named(read):
    total = "Sum", "aggregate", {"aggregation_attributes": [{"column": "n", "function": "sum"}]}
    process = looping(read, [total], over="values of a column", attribute="team", macro="team")
    found = result(process)
    assert dict(zip(cells(found, "team"), cells(found, "sum(n)"), strict=True)) == {
        "red": 4,
        "blue": 7,
        "green": 6,
    }
    assert messages(process) == ["No round for the 1 row without a value in 'team'."]


def test_over_columns_and_then_over_the_collection(read):
    pick = "Pick", "select_attributes", {"attributes": ["%{iteration}"]}
    process = looping(read, [pick], over="columns", results="collection")
    found = result(process)
    assert isinstance(found, Collection)
    assert [item.schema.names for item in found.items] == [["team"], ["n"]]
    process = built(
        process,
        ROOT,
        [("Items", "loop", {"over": "items"})],
        "Loop:out 1 > Items:inp 1",
        "Items:out 1 > res 1",
    )
    process = chain(process, "Items", [("Head", "filter_range", {"last_example": 1})], INP)
    assert cells(result(process), "n") == [None, 1]


def test_every_combination_of_parameters(read):
    grid = [
        {"name": "Cut.first_example", "values": "1, 2"},
        {"name": "Cut.last_example", "values": "2, 3"},
    ]
    process = looping(read, [("Cut", "filter_range", {})], over="parameters", parameters=grid)
    assert cells(result(process), "n") == [1, 2, 1, 2, 3, 2, 2, 3]
    assert cells(result(edits.rename(process, "Cut", "Part")), "Part.last_example") == [
        2,
        2,
        3,
        3,
        3,
        2,
        3,
        3,
    ]
    wrong = edits.set_parameters(
        process, "Loop", {"parameters": [{"name": "Cut.last", "values": "1"}]}
    )
    assert "Did you mean 'Cut.last_example'" in check(wrong).problems[0].message
    assert messages(wrong) == [check(wrong).problems[0].message]


@pytest.mark.parametrize("over", ["files", "count"])
def test_files_that_a_round_names_are_never_served_stale(tmp_path, over):
    for number in (1, 2):
        (tmp_path / f"{number}.csv").write_text(f"n\n{number}\n")
    path = "%{iteration}" if over == "files" else f"{tmp_path}/%{{iteration}}.csv"
    settings = {"over": over, "folder": str(tmp_path), "number_of_iterations": 2}
    process = chain(
        chain(Process(), ROOT, [("Loop", "loop", settings)]),
        "Loop",
        [("Read", "retrieve", {"file": path})],
    )
    cache = Cache()

    def run(moment):
        evaluation = Evaluation(replace(process, moment=moment), cache)
        return cells(evaluation.flows[evaluation.run()["res 1"]].value, "n")

    assert run("a") == [1, 2]
    (tmp_path / "2.csv").write_text("n\n77\n")
    assert run("b") == [1, 77]


@pytest.mark.parametrize("threads", ["1", "3"])
def test_each_repetition_draws_anew_and_any_can_be_looked_at(read, threads, monkeypatch):
    monkeypatch.setenv("PORTWIRE_THREADS", threads)
    process = looping(read, [("Mix", "shuffle", {})], number_of_iterations=3)
    orders = [cells(result(process), "n")[at : at + 6] for at in range(0, 18, 6)]
    assert len(set(map(tuple, orders))) == 3
    for number, order in enumerate(orders, 1):
        outcome = api.run(process, ports=["Mix:exa"], rounds={"Loop": number})
        assert cells(outcome.results["Mix:exa"], "n") == order


@pytest.mark.parametrize("threads", ["1", "3"])
def test_what_does_not_change_is_computed_once(read, runs, threads, monkeypatch):
    monkeypatch.setenv("PORTWIRE_THREADS", threads)
    steps = [
        formula("w", "n + 1", "Never"),
        formula("x", "w * %{a}", "By a"),
        formula("y", "x + %{b}", "By both"),
    ]
    grid = [{"name": "a", "values": "1 to 3"}, {"name": "b", "values": "1 to 4"}]
    process = looping(
        read,
        [("Grid", "loop", {"over": "parameters", "parameters": grid})],
        over="values",
        values="p, q",
    )
    found = result(chain(process, "Grid", steps, INP))
    assert (
        cells(found, "y")
        == [(n + 1) * a + b for a in (1, 2, 3) for b in (1, 2, 3, 4) for n in range(1, 7)] * 2
    )
    assert runs() == {"Grid": 1, "Never": 1, "By a": 3, "By both": 12}


def test_a_counter_runs_in_turn_and_is_seen_afterwards(read):
    add = (
        "Add",
        "set_macro",
        {"macro": "sum", "is_calculated": True, "expression": "%{sum} + %{iteration}"},
    )
    process = replace(
        looping(read, [add, formula("so far", "%{sum} * 1")], number_of_iterations=4),
        macros={"sum": "0"},
    )
    process = built(
        process,
        ROOT,
        [formula("total", "%{sum} * 1", "After")],
        "Loop:out 1 > After:exa",
        "After:exa > res 1",
    )
    found = result(process)
    assert cells(found, "so far")[::6] == [1, 3, 6, 10] and set(cells(found, "total")) == {10}
    third = api.run(process, ports=["Formula:exa"], rounds={"Loop": 3})
    assert set(cells(third.results["Formula:exa"], "so far")) == {6}
    assert not check(process).problems


def test_results_can_be_handed_to_the_next_round(read):
    process = looping(
        read, [formula("n", "n * 2")], number_of_iterations=3, results="handed to the next round"
    )
    assert cells(result(process), "n") == [8 * n for n in range(1, 7)]


def test_a_writer_inside_writes_on_each_run_and_not_on_a_look(read, tmp_path):
    write = "Write", "write_table", {"file": str(tmp_path / "out" / "%{iteration}.csv")}
    process, cache = looping(read, [write], over="values of a column", attribute="team"), Cache()
    Evaluation(process, cache).compute(Outlet("Loop", "out 1"))
    assert not (tmp_path / "out").exists()
    for _ in range(2):
        Evaluation(process, cache).run()
        assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
            "blue.csv",
            "green.csv",
            "red.csv",
        ]
        (tmp_path / "out" / "red.csv").unlink()


def test_a_failure_names_its_box_and_its_round(read):
    process = looping(
        read,
        [("Cut", "filter_range", {"last_example": "%{iteration}"})],
        over="values",
        values="2, x",
    )
    [problem] = api.run(process, cache=False).problems
    assert problem.operator == "Cut" and problem.message.endswith("in 'Loop', iteration = x.")


def test_the_check_and_a_look_agree_on_every_key(read):
    """Or the editor would call a fresh result out of date."""
    steps = [
        ("Size", "extract_macro", {"macro": "size"}),
        ("Cut", "filter_range", {"last_example": "%{size}"}),
        formula("name", "%{iteration}"),
    ]
    process = replace(
        looping(read, steps, over="values of a column", attribute="team"), shown_rounds={"Loop": 1}
    )
    unsure = check(process)
    assert not unsure.problems and unsure.rounds == {"Loop": None}
    evaluation = Evaluation(process)
    flow = evaluation.compute(at := Outlet("Formula", "exa"))
    report = check(process, learned=evaluation.learned)
    assert cells(flow.value, "name") == ["blue", "blue"]
    assert report.forecasts[at].key == flow.key and len(report.rounds["Loop"]) == 3


@pytest.mark.parametrize(
    ("settings", "is_met"),
    [
        ({"expression": "%{size} > 5"}, True),
        ({"expression": "%{size} > 6"}, False),
        ({"condition_type": "enough rows", "fewest_rows": 7}, False),
        ({"condition_type": "column exists", "attribute": "team"}, True),
        ({"condition_type": "file exists", "file": "no such file"}, False),
    ],
)
def test_a_branch_runs_one_side(read, runs, settings, is_met):
    process = chain(
        Process(),
        ROOT,
        [read, ("Size", "extract_macro", {"macro": "size"}), ("If", "branch", settings)],
    )
    one_sided = built(
        process, "If", [formula("n", "-n", "Then")], "the 1 > Then:exa", "Then:exa > the 1"
    )
    both = built(
        one_sided, "If", [formula("n", "0", "Else")], "els 1 > Else:exa", "Else:exa > els 1"
    )
    assert not check(both).problems
    assert cells(result(both), "n")[0] == (-1 if is_met else 0)
    assert runs() == {"Then" if is_met else "Else": 1}
    assert cells(result(one_sided), "n")[0] == (-1 if is_met else 1)


@pytest.mark.parametrize(
    ("settings", "text"),
    [
        ({"macro_type": "regular columns"}, "2"),
        ({"macro_type": "mean", "attribute": "n"}, "3.5"),
        ({"macro_type": "greatest", "attribute": "team"}, "red"),
        ({"macro_type": "missing values", "attribute": "team"}, "1"),
        ({"macro_type": "cell", "attribute": "team", "row": -1}, "green"),
        ({"macro_type": "cell", "attribute": "team", "row": 4}, "?"),
    ],
)
def test_extract_macro(read, settings, text):
    rename = "Name", "rename", {"rename_attributes": [{"column": "n", "new_name": "%{name}"}]}
    process = chain(Process(), ROOT, [read, ("Figure", "extract_macro", settings), rename])
    assert result(process).schema.names[1] == text


@pytest.mark.parametrize("quick_seconds", [-1, 1000])
def test_many_rounds_keep_their_order_in_turn_and_in_the_pool(quick_seconds, monkeypatch):
    monkeypatch.setenv("PORTWIRE_THREADS", "2")
    monkeypatch.setattr("portwire.engine.rounds.QUICK_SECONDS", quick_seconds)
    square = [("square", "%{iteration} * %{iteration}")]
    table = op.loop(
        op.generate_data(number_examples=1),
        number_of_iterations=70,
        steps=lambda rows: op.generate_attributes(rows, function_descriptions=square),
    )
    assert table.to_pandas()["square"].tolist() == [n * n for n in range(1, 71)]

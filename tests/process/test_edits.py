import pytest
from making import result, wired

import portwire
from portwire.engine.check import check
from portwire.examples import FOLDER
from portwire.ports.errors import PortwireError
from portwire.process import edits, fragments, gestures, layout, nesting
from portwire.process.history import MOST_STEPS, History
from portwire.process.model import ROOT, Process

STUDY = portwire.load(FOLDER / "task-similarity.portwire")


@pytest.mark.parametrize(
    ("wire", "reason"),
    [
        (
            "Set Role:exa > Select Attributes:exa",
            "cycle: 'Select Attributes' already feeds 'Set Role'",
        ),
        ("Set Role:ori > Set Role:exa", "cannot feed itself"),
        ("Retrieve:out > Performance:per", "out gives a table, but per takes a performance"),
    ],
)
def test_an_illegal_wire_is_refused_with_its_reason(wire, reason):
    with pytest.raises(PortwireError, match=reason):
        wired(STUDY, wire)


def test_removing_boxes_heals_the_wire():
    healed = gestures.remove_healing(
        STUDY, "Process Documents", ["Tokenize", "Filter Stopwords", "Transform Cases"]
    )
    assert {tuple(map(str, wire)) for wire in healed.graph_at("Process Documents").wires} == {
        ("doc", "Stem:doc"),
        ("Stem:doc", "doc 1"),
    }


def test_unwrapping_undoes_wrapping():
    fanned = wired(STUDY, "Select Attributes:exa > res 2")
    wrapped, name = nesting.wrap(fanned, ROOT, ["Select Attributes", "Process Documents"])
    assert len(wrapped.graph.nodes) == 7 and result(wrapped).rows == 60
    unwrapped = nesting.unwrap(wrapped, name)[0].graph
    assert unwrapped.nodes == fanned.graph.nodes and set(unwrapped.wires) == set(fanned.graph.wires)
    with pytest.raises(PortwireError, match="lies between"):
        nesting.wrap(STUDY, ROOT, ["Retrieve", "Set Role"])


def test_a_fragment_works_in_a_process_elsewhere(tmp_path):
    fragment = fragments.copied(
        STUDY, ROOT, ["Retrieve", "Select Attributes", "Process Documents"], []
    )
    process, _ = fragments.pasted(Process(folder=tmp_path), ROOT, fragment, (0, 0))
    process, names = fragments.pasted(process, ROOT, fragment, (0, 200))
    assert (
        names == ["Retrieve (2)", "Select Attributes (2)", "Process Documents (2)"]
        and "Stem (2)" in process.nodes
    )
    assert len(result(process, "Process Documents (2):exa")) == 20


def test_tidying_leaves_no_overlap(shared):
    for path in sorted((shared / "rapidminer" / "processes").rglob("*.rmp"))[::5]:
        places = list(layout.tidied(portwire.load(path).graph, 5).values())
        assert all(
            abs(x - a) >= layout.COLUMN or abs(y - b) >= layout.ROW
            for i, (x, y) in enumerate(places)
            for a, b in places[:i]
        )


@pytest.mark.parametrize(
    "broken",
    [
        gestures.remove_healing(STUDY, ROOT, ["Set Role (2)"]),
        edits.set_parameters(
            STUDY, "Data to Similarity Data", {"measure_types": "NumericalMeasures"}
        ),
        edits.set_parameters(STUDY, "Retrieve", {"file": "C:\\Old place\\made-up-tasks.csv"}),
        edits.remove(STUDY, "Process Documents", STUDY.graph_at("Process Documents").by_name),
    ],
)
def test_the_first_fix_mends_the_process(broken):
    (error,) = (problem for problem in check(broken).problems if problem.severity == "error")
    assert (
        result(gestures.apply_fix(broken, error.operator, error.fixes[0])).criteria["accuracy"]
        == 38 / 60
    )


def test_typing_in_one_field_is_one_step_back():
    history = History(STUDY)
    for text, series in (("a", "file"), ("ab", "file"), ("c", "encoding")):
        history.record(
            edits.set_parameters(history.process, "Retrieve", {series: text}), "Change", series
        )
    history.undo()
    assert history.process.nodes["Retrieve"].parameters["file"] == "ab"
    history.undo()
    assert history.process is STUDY and history.undo_label is None


def test_the_history_forgets_its_oldest_steps():
    history = History(Process(seed=0))
    for seed in range(1, MOST_STEPS + 6):
        history.record(Process(seed=seed), "Change")
    while history.undo_label:
        history.undo()
    assert history.process.seed == 5

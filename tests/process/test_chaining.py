"""Boxes that are typed one after another, and fixes that add boxes."""

import random

import pytest

from portwire.operators.catalogue import catalogue
from portwire.operators.fixes import ADD_PROCESS_DOCUMENTS
from portwire.ports.errors import Fix, PortwireError
from portwire.process import edits, file_format
from portwire.process.chaining import chained
from portwire.process.gestures import add_operator, apply_fix, as_tidy_as
from portwire.process.layout import fitting_columns
from portwire.process.model import EDGE, ROOT, End, Process
from portwire.process.wiring import visible_ports


def typed(process, level, after, *keys):
    for key in keys:
        source = End(after, visible_ports(process, level, after).outputs[0].name)
        grown, after = add_operator(process, level, key, {}, (9999, 0), key)
        process = as_tidy_as(process, chained(grown, level, source, after), after)
    return process


def started(*keys):
    return typed(
        add_operator(Process(), ROOT, "retrieve", {}, (0, 0), "read")[0], ROOT, "read", *keys
    )


def wires(process, level=ROOT):
    return {f"{source} > {target}" for source, target in process.graph_at(level).wires}


def test_a_validation_is_wired_in_full():
    inside = "cross_validation"
    process = typed(started(inside), inside, EDGE, "svm", "apply_model", "performance")
    assert wires(process, inside) == {
        "tra > svm:tra",
        "svm:mod > apply_model:mod",
        "svm:mod > mod",
        "tes > apply_model:unl",
        "apply_model:lab > performance:lab",
        "apply_model:lab > tes",
        "performance:per > per 1",
    }


def test_training_rows_never_become_the_test_results():
    process = typed(started("cross_validation"), "cross_validation", EDGE, "normalize", "svm")
    assert End(EDGE, "tes") not in process.graph_at("cross_validation").sources


def test_a_model_is_applied_to_the_other_part():
    assert "split_data:par 2 > apply_model:unl" in wires(
        started("split_data", "svm", "apply_model")
    )


def test_an_input_with_two_likely_sources_stays_open():
    process = started()
    for name in ("one", "other"):
        process = add_operator(process, ROOT, "retrieve", {}, (0, 0), name)[0]
    assert len(wires(typed(process, ROOT, "read", "cross_distances"))) == 1
    process = edits.remove(process, ROOT, ["other"])
    assert "one:out > cross_distances:ref" in wires(typed(process, ROOT, "read", "cross_distances"))


def test_a_second_learner_is_a_branch_but_a_filter_joins_the_wire():
    process = typed(started("svm"), ROOT, "read", "sample")
    assert wires(typed(process, ROOT, "sample", "k_nn")) == {
        "read:out > sample:exa",
        "sample:exa > svm:tra",
        "sample:exa > k_nn:tra",
    }


def test_a_long_chain_wraps_unless_the_user_has_arranged_it():
    assert started(*["sample"] * 5).nodes["sample (5)"].position[0] == 0
    arranged = edits.move(started("sample"), ROOT, {"sample": (400, 304)})
    assert typed(arranged, ROOT, "sample", "sort").nodes["sample"].position == (400, 304)


def test_tidying_wraps_a_chain_but_not_three_branches():
    assert fitting_columns(started(*["sample"] * 7).graph, 750, 360) == 4
    process = started(*["sample"] * 5)
    for _ in range(2):
        process = typed(process, ROOT, "read", "svm", "apply_model", *["sort"] * 3)
    assert fitting_columns(process.graph, 750, 360) >= 6


def test_fixes_inside_a_validation_reach_its_test_rows_too():
    inside = "cross_validation"
    process = typed(started(inside), inside, EDGE, "svm", "apply_model")
    process = apply_fix(process, "svm", Fix("", insert="set_role"))
    process = apply_fix(process, "svm", ADD_PROCESS_DOCUMENTS)
    assert process.levels["Set Role"] == ROOT
    assert process.path_to("Tokenize")[:3] == [inside, "Prepare", "Process Documents"]
    assert "Prepare test rows:lab > apply_model:unl" in wires(process, inside)


@pytest.mark.parametrize("seed", range(8))
def test_any_typing_gives_a_sound_process(seed):
    draw, process = random.Random(seed), started("loop", "optimize_parameters", "split_validation")
    for _ in range(25):
        level = draw.choice([ROOT, *(n for n, node in process.nodes.items() if node.subprocesses)])
        after = draw.choice([EDGE, *process.graph_at(level).by_name])
        if visible_ports(process, level, after).outputs:
            try:
                process = typed(process, level, after, draw.choice(sorted(catalogue())))
            except PortwireError as error:
                assert "no free port" in str(error)
    assert file_format.loads(file_format.dumps(process), process.folder) == process

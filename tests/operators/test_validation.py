"""Validations, the search for parameters, pipelines as models, and leaks."""

import numpy as np
import pandas as pd
import pytest
from making import apply, built, cells, chain, result, table, wired
from sklearn.model_selection import (
    GridSearchCV,
    PredefinedSplit,
    cross_val_predict,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.svm import SVC

from portwire import api
from portwire.engine.check import check
from portwire.operators.rows.drawing import partition
from portwire.ports.errors import PortwireError
from portwire.process import edits, file_format
from portwire.process.gestures import apply_fix
from portwire.process.model import DEFAULT_SEED, ROOT, End, Process

INP, DOC = End("", "inp 1"), End("", "doc")
LABEL = "Label", "set_role", {"attribute_name": "y"}
WORDS = "Words", "process_documents", {}


def reading(path, frame, name="Read"):
    frame.to_csv(path, index=False)
    return name, "retrieve", {"file": str(path)}


def trained(process, level="Validate", learner="svm"):
    boxes = [("Learn", learner, {}), ("Apply", "apply_model", {}), ("Measure", "performance", {})]
    wires = "tra > Learn:tra", "Learn:mod > Apply:mod", "tes > Apply:unl", "Apply:lab > Measure:lab"
    return built(
        process, level, boxes, *wires, "Measure:per > per 1", "Learn:mod > mod", "Apply:lab > tes"
    )


def messages(process):
    return " ".join(problem.message for problem in api.run(process, cache=False).problems)


@pytest.fixture
def points():
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(90, 2)) * [1, 30], columns=["a", "b"])
    return frame.assign(y=np.where(frame["a"] + random.normal(size=90) > 0.4, "yes", "no"))


@pytest.fixture
def validating(points, tmp_path):
    def process(key="cross_validation", frame=points, **parameters):
        steps = [reading(tmp_path / "points.csv", frame), LABEL, ("Validate", key, parameters)]
        return trained(chain(Process(), ROOT, steps))

    return process


def folds_of(labels, count):
    rows = table({"y:nominal:label": labels})
    return PredefinedSplit(partition(rows, [1] * count, "stratified", DEFAULT_SEED))


def test_classes_keep_their_order_though_a_fold_lacks_some(points, validating):
    frame = points.assign(y=["low", "mid"] + ["high"] * 88)
    assert result(validating(frame=frame)).confusion.classes == ("low", "mid", "high")


def test_cross_validation_is_scikit_learns(points, validating):
    peer, x, y = make_pipeline(StandardScaler(), SVC()), points[["a", "b"]], points["y"]
    scores = cross_val_score(peer, x, y, cv=folds_of(y, 10))
    performance = result(validating())
    assert performance.criteria["accuracy"] == pytest.approx(scores.mean())
    assert performance.deviations["accuracy"] == pytest.approx(scores.std(ddof=1))
    assert performance.confusion.counts.sum() == performance.rows == 90
    tested = result(validating(), "Validate:tes")
    assert cells(tested, "a") == pytest.approx(x["a"].tolist())
    assert (
        cells(tested, "prediction(y)") == cross_val_predict(peer, x, y, cv=folds_of(y, 10)).tolist()
    )
    final = apply("apply_model", unl=tested, mod=result(validating(), "Validate:mod"))["lab"]
    assert cells(final, "prediction(y)") == peer.fit(x, y).predict(x).tolist()


def test_other_ways_to_split(points, validating):
    assert result(validating("split_validation", split_ratio=0.8)).rows == 18
    assert len(result(validating(folds="one for each row")).rounds["accuracy"]) == 90
    process = validating(
        frame=points.assign(site=list("pqr") * 30), folds="one for each value", attribute="site"
    )
    outcome = api.run(process, ports=["Learn:tra", "Apply:unl"], rounds={"Validate": 2})
    assert [set(cells(part, "site")) for part in outcome.results.values()] == [{"p", "r"}, {"q"}]


def test_odd_labels_get_an_answer_or_a_clear_message(points, validating):
    single = validating(frame=points.assign(y="yes"))
    assert result(single).criteria["accuracy"] == 1 and "Only one class" in messages(single)
    rare = validating(frame=points.assign(y=["odd"] + ["usual"] * 89))
    assert result(rare).confusion.correct.sum() == 89 and "Too few rows of 'odd'" in messages(rare)
    assert "More folds than rows" in messages(validating(frame=points[:6]))


def searching(points, tmp_path, **parameters):
    grid = [
        {"name": "Learn.C", "values": "0.01 to 100 times 10"},
        {"name": "Learn.gamma", "values": "0.1, 3"},
    ]
    search = "Search", "optimize_parameters", {"parameters": grid, **parameters}
    process = chain(Process(), ROOT, [reading(tmp_path / "points.csv", points), LABEL, search])
    validate = "Validate", "cross_validation", {"number_of_folds": 3}
    wires = "inp 1 > Validate:exa", "Validate:per 1 > per", "Validate:mod > mod"
    return trained(built(process, "Search", [validate], *wires))


def test_the_search_is_scikit_learns(points, tmp_path):
    grid = {"svc__C": [0.01, 0.1, 1, 10, 100], "svc__gamma": [0.1, 3]}
    peer = GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid, cv=folds_of(points["y"], 3))
    peer.fit(points[["a", "b"]], points["y"])
    process = searching(points, tmp_path)
    trials = result(process, "Search:tri")
    assert cells(trials, "accuracy") == pytest.approx(peer.cv_results_["mean_test_score"].tolist())
    assert cells(trials, "best").index("true") == peer.best_index_
    assert result(process, "Search:mod").steps[0].parameters["C"] == peer.best_params_["svc__C"]
    by_error = edits.set_parameters(process, "Measure", {"main_criterion": "classification_error"})
    assert result(by_error).criteria["accuracy"] == pytest.approx(peer.best_score_)
    some = result(searching(points, tmp_path, search="random", trials=4), "Search:tri")
    assert len(some.frame.drop_duplicates(["Learn.C", "Learn.gamma"])) == len(some) == 4


def test_a_parameter_without_effect_is_refused(points, tmp_path):
    process = searching(points, tmp_path, parameters=[{"name": "Learn.sigma", "values": "1, 2"}])
    assert "has no effect" in messages(process)


@pytest.fixture
def noise(tmp_path):
    """Words are chosen on all rows, whose labels were shuffled."""
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abcdefghij"), 6)) for _ in range(1500)]
    frame = pd.DataFrame({"text": [" ".join(random.choice(words, 80)) for _ in range(120)]})
    frame["y"] = random.permutation(["a", "b"] * 60)
    boxes = [
        reading(tmp_path / "noise.csv", frame),
        WORDS,
        LABEL,
        ("Weigh", "weight_columns", {}),
        ("Choose", "select_by_weights", {"k": 60}),
        ("Validate", "cross_validation", {}),
    ]
    wires = (
        "Read:out > Words:exa",
        "Words:exa > Label:exa",
        "Label:exa > Weigh:exa",
        "Label:exa > Choose:exa",
        "Weigh:wei > Choose:wei",
        "Choose:exa > Validate:exa",
    )
    process = built(Process(), ROOT, boxes, *wires, "Validate:per 1 > res 1")
    process = chain(process, "Words", [("Split", "tokenize", {})], DOC)
    gaussian = {"distribution": "gaussian"}
    return edits.set_parameters(trained(process, learner="naive_bayes"), "Learn", gaussian)


def test_a_leak_is_pointed_out_and_once_moved_inside_noise_scores_at_chance(noise, tmp_path):
    [problem] = check(noise).problems
    assert problem.operator == "Validate" and "'Words', 'Choose'" in problem.message
    assert result(noise).criteria["accuracy"] > 0.8
    mended = apply_fix(noise, "Validate", problem.fixes[0])
    assert not check(mended).problems and file_format.sound(mended)
    assert set(mended.graph.by_name) == {"Read", "Label", "Validate"}
    assert abs(result(mended).criteria["accuracy"] - 0.5) < 0.12  # 2.6 standard errors
    raw = table({"text:text": ["some new words"]})
    scored = apply("apply_model", unl=raw, mod=result(mended, "Validate:mod"))["lab"]
    assert cells(scored, "prediction(y)")[0] in ("a", "b")


def test_a_box_that_others_use_is_copied_inside(points, validating):
    process = built(
        validating(),
        ROOT,
        [("Scale", "normalize", {})],
        "Label:exa > Scale:exa",
        "Scale:exa > Validate:exa",
        "Scale:exa > res 2",
    )
    mended = apply_fix(process, "Validate", check(process).problems[0].fixes[0])
    assert not check(mended).problems
    assert cells(result(mended, "res 2"), "b") == cells(result(process, "res 2"), "b")
    assert not check(edits.set_parameters(process, "Scale", {"method": "unit length"})).problems


def test_a_leak_ahead_of_a_search_counts_if_its_figure_is_used(points, tmp_path):
    wires = "Label:exa > Scale:exa", "Scale:exa > Search:inp 1"
    process = built(searching(points, tmp_path), ROOT, [("Scale", "normalize", {})], *wires)
    [problem] = check(process).problems
    assert not check(apply_fix(process, "Validate", problem.fixes[0])).problems
    assert not check(wired(process, "Search:mod > res 1")).problems


@pytest.fixture
def pipeline(tmp_path):
    """From raw reviews, whose label is made from their stars, to a stored model."""
    (tmp_path / "stop.txt").write_text("the\n")
    frame = pd.DataFrame(
        {
            "ref": range(40),
            "stars": [1, 5] * 20,
            "note": "x",
            "body": ["The AWFUL<br>films", "The great<br>films"] * 20,
        }
    )
    formulas = [
        {"name": "y", "expression": 'if(stars > 3, "good", "bad")'},
        {"name": "size", "expression": "length(body)"},
    ]
    steps = [
        (
            "Few",
            "filter_examples",
            {"filters_list": [{"column": "ref", "comparator": "lt", "value": "30"}]},
        ),
        ("Text", "change_type", {"attributes": ["body"]}),
        ("Clean", "replace", {"attributes": ["body"], "replace_what": "<br>", "replace_by": " "}),
        ("Make", "generate_attributes", {"function_descriptions": formulas}),
        LABEL,
        ("Pick", "select_attributes", {"attributes": ["body", "size"]}),
        ("Scale", "normalize", {}),
        WORDS,
    ]
    boxes = [
        reading(tmp_path / "old.csv", frame),
        ("Prepare", "subprocess", {}),
        ("Learn", "svm", {}),
        ("Group", "group_models", {}),
        ("Store", "store", {"file": str(tmp_path / "model.pwdata")}),
    ]
    wires = (
        "Read:out > Prepare:inp 1",
        "Prepare:out 1 > Learn:tra",
        "Prepare:mod > Group:mod 1",
        "Learn:mod > Group:mod 2",
        "Group:mod > Store:inp",
    )
    process = chain(
        built(Process(), ROOT, boxes, *wires, "Group:mod > res 1"), "Prepare", steps, INP
    )
    stop = "Stop", "filter_stopwords", {"source": "file", "file": str(tmp_path / "stop.txt")}
    inside = [
        ("Lower", "transform_cases", {}),
        ("Split", "tokenize", {}),
        stop,
        ("Stem", "stem", {}),
    ]
    return chain(process, "Words", inside, DOC)


def test_a_stored_pipeline_scores_a_raw_file_in_one_step(pipeline, tmp_path):
    assert not check(pipeline).problems
    result(pipeline)
    (tmp_path / "stop.txt").unlink()
    model = apply("retrieve", {"file": str(tmp_path / "model.pwdata")})["out"]
    texts = ["the GREAT<br>film", "the awful<br>film"]
    new = table({"ref:integer": [77, 78], "body:nominal": texts, "other:real": [1, 2]})
    scored = apply("apply_model", unl=new, mod=model)["lab"]
    assert (
        scored.schema.names[:4] == ["ref", "body", "other", "prediction(y)"] and not scored.blocks
    )
    assert cells(scored, "body") == texts and cells(scored, "prediction(y)") == ["good", "bad"]
    alone = apply("apply_model", unl=new.page(1, 2), mod=model)["lab"]
    assert cells(alone, "confidence(bad)") == cells(scored, "confidence(bad)")[1:]
    known = apply("apply_model", unl=result(pipeline, "Read:out"), mod=model)["lab"]
    assert len(known) == 40 and apply("performance", lab=known)["per"].criteria["accuracy"] == 1
    with pytest.raises(PortwireError, match=r"needs 'body'.*Did you mean 'Body'"):
        apply("apply_model", unl=table({"Body:text": texts}), mod=model)


def test_a_model_does_what_its_steps_did(pipeline):
    prepared = result(pipeline, "Prepare:out 1")
    again = apply(
        "apply_model", unl=result(pipeline, "Few:exa"), mod=result(pipeline, "Prepare:mod")
    )["lab"]
    assert again.schema == prepared.schema and again.frame.equals(prepared.frame)
    assert (again.blocks[0].matrix != prepared.blocks[0].matrix).nnz == 0


def test_a_step_that_needs_all_rows_is_named_only_if_a_model_is_wanted(points, tmp_path):
    process = chain(
        Process(), ROOT, [reading(tmp_path / "a.csv", points), ("Prepare", "subprocess", {})]
    )
    process = chain(process, "Prepare", [("Turn", "transpose", {})], INP)
    assert not check(process).problems and not messages(process)
    assert "'Turn' cannot be part of a model" in messages(wired(process, "Prepare:mod > res 2"))


def test_the_sparse_scalings():
    counts = np.random.default_rng(2).poisson(0.4, (12, 9)).astype(float)
    counts[3] = 0
    rows = table({"y:nominal:label": ["a"] * 12}, counts)
    model = apply("normalize", {"method": "column sum", "constant": 2}, exa=rows.page(0, 5))["mod"]
    divided = apply("apply_model", unl=rows, mod=model)["lab"].blocks[0].matrix
    assert np.allclose(divided.toarray(), counts / (counts[:5].sum(axis=0) + 2))
    mixed = table({"x:real": np.arange(12.0)}, counts)
    unit = apply("normalize", {"method": "unit length"}, exa=mixed)["exa"]
    found = np.column_stack([cells(unit, "x"), unit.blocks[0].matrix.toarray()])
    assert np.allclose(found, normalize(np.column_stack([np.arange(12.0), counts])))

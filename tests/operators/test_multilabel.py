import io
import threading
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from making import apply, built, cells, result, table
from scipy.optimize import minimize
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import ClassifierChain
from sklearn.svm import LinearSVC

from portwire import api
from portwire.engine.context import RunContext
from portwire.engine.facets import facets_of
from portwire.engine.status import Stopped
from portwire.operators.multilabel import descent, linear_fitting
from portwire.operators.multilabel.choosing import Candidates, Trial, chosen, thresholds_of
from portwire.operators.multilabel.evidence import naming_words
from portwire.operators.multilabel.linear_tagger import LinearTagger
from portwire.operators.multilabel.margins import best_margins
from portwire.operators.multilabel.powerset import powerset_of
from portwire.ports import codec
from portwire.ports.errors import PortwireError
from portwire.ports.model import Model
from portwire.process.model import ROOT, Process

FIXED = {"threshold": "fixed"}
EXACT = FIXED | {"stacking": False, "tolerance": 1e-6, "least_weight": 0}
METHODS = ("binary relevance", "classifier chain", "label powerset")


def drawn(rows=200, tags=5, words=30, seed=0):
    """Word n speaks for tag n, and the tags get rarer."""
    random = np.random.default_rng(seed)
    marks = random.random((rows, tags)) < 0.6 / (1 + np.arange(tags))
    vectors = random.random((rows, words)) * (random.random((rows, words)) < 0.2)
    vectors[:, :tags] += marks * (random.random((rows, tags)) < 0.8)
    vectors[:, -1] += 0.1
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), marks


def tagged(vectors, marks, **more):
    sets = [" ".join(f"t{tag}" for tag in np.flatnonzero(row)) for row in marks]
    return with_tags(sets, vectors, **more)


def with_tags(sets, vectors, **more):
    rows = table({"Tags:text:label": sets, **more}, vectors)
    settings = {"attributes": ["Tags"], "target_type": "label_set", "delimiter": "space"}
    return apply("change_type", settings, exa=rows)["exa"]


def predicted(model, rows, **asked):
    return apply("apply_model", asked, unl=rows, mod=model)["lab"]


def marks_of(found, tags):
    sets = [cell.split() for cell in cells(found, "prediction(Tags)")]
    return np.array([[f"t{tag}" in own for tag in range(tags)] for own in sets])


def confidences_of(found, tags):
    return np.column_stack([found.series(f"confidence(t{tag})") for tag in range(tags)])


def stored(value):
    stream = io.BytesIO()
    codec.write(value, stream)
    return codec.read(stream)


def holding(folder, rows, settings, key="logistic_regression", port="tra"):
    with (folder / "rows.pwdata").open("wb") as stream:
        codec.write(rows, stream)
    read = "Read", "retrieve", {"file": str(folder / "rows.pwdata")}
    boxes = [read, ("Tags", "multi_label", settings)]
    process = built(Process(), ROOT, boxes, "Read:out > Tags:tra", "Tags:mod > res 1")
    return built(process, "Tags", [("Learn", key, {})], f"tra > Learn:{port}", "Learn:mod > mod")


@pytest.fixture(params=["linear_tagger", "ml_knn", *METHODS])
def learn(request, tmp_path):
    def trained(rows, **settings):
        if request.param in METHODS:
            return result(holding(tmp_path, rows, settings | {"method": request.param}))
        return apply(request.param, settings, tra=rows)["mod"]

    return trained


@pytest.mark.parametrize("seed", range(3))
def test_the_descent_finds_the_minimum_of_its_objective(seed):
    vectors, marks = drawn(120, 70, 75, seed)
    weights = np.random.default_rng(seed).uniform(0.5, 2, len(marks))
    rows = tagged(vectors, marks, **{"w:real:weight": weights})
    fitted = apply("linear_tagger", EXACT | {"C": 2}, tra=rows)["mod"].steps[0].fitted
    for place in (0, 20, len(fitted["tags"]) - 1):
        signs = 2.0 * marks[:, int(fitted["tags"][place][1:])] - 1

        def objective(point, signs=signs):
            own, offset = point[:-1], point[-1] + 1
            errors = np.maximum(0, 1 - signs * (vectors @ own + point[-1]))
            slopes = -4 * weights * errors * signs
            value = own @ own / 2 + offset**2 / 0.2 + 2 * weights @ errors**2
            return value, np.append(own + slopes @ vectors, offset / 0.1 + slopes.sum())

        best = minimize(objective, np.zeros(76), jac=True, method="L-BFGS-B", tol=1e-12).x
        found = np.append(fitted["weights"].toarray()[:, place], fitted["intercepts"][place])
        assert found == pytest.approx(best, abs=0.01)


def test_the_default_tolerance_predicts_like_linear_svc():
    vectors, marks = drawn(1500)
    settings = FIXED | {"stacking": False, "C": 1}
    rows = tagged(vectors, marks)
    found = marks_of(predicted(apply("linear_tagger", settings, tra=rows)["mod"], rows), 5)
    expected = OneVsRestClassifier(LinearSVC()).fit(vectors, marks).predict(vectors)
    assert np.mean(found == expected) > 0.98
    assert np.mean(found == marks) > np.mean(expected == marks) - 0.003


def test_the_scale_of_the_words_does_not_matter():
    vectors, marks = drawn()
    found = [
        confidences_of(predicted(apply("linear_tagger", EXACT, tra=rows)["mod"], rows), 5)
        for rows in (tagged(vectors, marks), tagged(vectors * 1e60, marks))
    ]
    assert found[0] == pytest.approx(found[1], abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_the_best_margins_are_those_of_the_dense_product(seed):
    random = np.random.default_rng(seed)
    rows, weights = (random.integers(-2, 3, size).astype("f") for size in ((20, 9), (9, 30)))
    intercepts = random.integers(-2, 3, 30).astype("f")
    found = best_margins(csr_array(rows), csr_array(weights), intercepts, 7)
    best = np.argsort(-(rows @ weights + intercepts), axis=1, kind="stable")[:, :7]
    added = rows[:, None, :] * weights.T[best]
    assert (found.tags == best).all()
    assert (found.margins == added.sum(axis=2) + intercepts[best]).all()
    assert (found.support == added.clip(0).sum(axis=2)).all()
    assert (found.strongest == added.clip(0).max(axis=2)).all()


def test_only_the_heaviest_weights_are_kept_beyond_the_limit(monkeypatch):
    rows = tagged(*drawn(200, 64, 80))
    every = apply("linear_tagger", EXACT, tra=rows)["mod"].steps[0].fitted
    monkeypatch.setattr(linear_fitting, "MOST_WEIGHTS", 100 * len(every["tags"]) // 64 + 1)
    kept = apply("linear_tagger", EXACT, tra=rows)["mod"].steps[0].fitted["weights"]
    assert 100 <= kept.nnz <= 101
    assert sorted(abs(kept.data)) == sorted(abs(every["weights"].data))[-kept.nnz :]


def test_the_second_stage_uses_tags_that_go_together_and_repeats_on_any_threads():
    vectors, marks = drawn(1500, 70, 120)
    marks[:, 69] = marks[:, 1] & marks[:, 2]
    rows, fresh = tagged(vectors[:1000], marks[:1000]), tagged(vectors[1000:], marks[1000:])
    one, three = (
        predicted(apply("linear_tagger", {}, RunContext(threads=threads), tra=rows)["mod"], fresh)
        for threads in (1, 3)
    )
    assert (one.blocks[-1].matrix != three.blocks[-1].matrix).nnz == 0
    model = stored(apply("linear_tagger", {}, tra=rows)["mod"])
    assert "second stage" in model.steps[0].fitted
    alone = predicted(model, fresh.page(7, 8)).blocks[-1].matrix
    assert (alone != one.blocks[-1].matrix[7:8]).nnz == 0
    plain = predicted(apply("linear_tagger", {"stacking": False}, tra=rows)["mod"], fresh)
    scores = [f1_score(marks[1000:], marks_of(own, 70), average="micro") for own in (one, plain)]
    assert scores[0] > scores[1] - 0.01
    # Its confidences are probabilities: they add up to the true tags among the candidates.
    confidences = confidences_of(one, 10)
    assert confidences.sum() == pytest.approx(marks[1000:, :10][confidences > 0].sum(), rel=0.15)


@pytest.mark.parametrize("seed", range(3))
def test_where_words_tell_nothing_it_does_about_as_well_as_giving_all_tags(seed):
    vectors, marks = drawn(600, seed=seed)[0], np.eye(3, dtype=bool)[np.arange(600) % 3]
    model = apply("linear_tagger", {}, tra=tagged(vectors[:120], marks[:120]))["mod"]
    found = marks_of(predicted(model, tagged(vectors[120:], marks[120:])), 3)
    assert f1_score(marks[120:], found, average="micro") > 0.4  # all tags give 0.5


def test_a_tag_is_named_by_its_words_or_their_stems():
    words = pd.Index(["c", "c#", "food", "food_safeti", "safeti", "Eggs"], dtype="str")
    found = naming_words(pd.Index(["food-safety", "C#", "eggs", "?"], dtype="str"), words)
    parts, wholes = (
        (found["spellings"] @ found[name]).toarray().T.tolist()
        for name in ("name parts", "whole names")
    )
    assert parts == [[0, 0, 0.5, 0, 0.5, 0], [0, 1, 0, 0, 0, 0], [0, 0, 0, 0, 0, 1], [0] * 6]
    assert wholes[0] == [0, 0, 0, 1, 0, 0]


def test_stop_is_heard_inside_a_chunk(monkeypatch):
    stop, calls = threading.Event(), []
    monkeypatch.setattr(descent, "VALUES_A_CALL", 100)
    monkeypatch.setattr(descent, "_descend", lambda *_: calls.append(stop.set()) or 1.0)
    with pytest.raises(Stopped):
        apply("linear_tagger", {}, RunContext(stop, threads=1), tra=tagged(*drawn()))
    assert len(calls) == 1


@pytest.mark.parametrize(("at_least", "at_most"), [(0, 0), (1, 0), (0, 2), (2, 3)])
@pytest.mark.parametrize("seed", range(3))
def test_no_threshold_beats_the_tuned_one(at_least, at_most, seed):
    random = np.random.default_rng(seed)
    confidences = random.integers(1, 10, (40, 6)) / 10
    truth = random.random((40, 6)) < confidences**2
    tagger = LinearTagger(at_least=at_least, at_most=at_most)
    trial = Trial(Candidates.best(np.arange(6), confidences, 6), csr_array(truth * 1.0))
    ranks = np.argsort(np.argsort(-confidences, axis=1, kind="stable"), axis=1)

    def given(threshold):
        return ((confidences > threshold) | (ranks < at_least)) & (ranks < (at_most or 6))

    thresholds = thresholds_of(tagger, trial, 6, RunContext())
    found = np.take_along_axis(chosen(tagger, trial.candidates, thresholds), ranks, 1)
    assert (found == given(thresholds[0])).all()
    best = max(f1_score(truth, given(cut), average="micro") for cut in np.arange(0.05, 1, 0.1))
    assert f1_score(truth, found, average="micro") == pytest.approx(best)


def test_each_tag_can_get_its_own_threshold():
    truth = np.random.default_rng(0).random((60, 2)) < 0.5
    confidences = np.where(truth, [0.9, 0.2], [0.7, 0.1])
    trial = Trial(Candidates.best(np.arange(2), confidences, 2), csr_array(truth * 1.0))
    found = thresholds_of(LinearTagger(threshold="tuned for each tag"), trial, 2, RunContext())
    assert found == pytest.approx([0.8, 0.15])


@pytest.mark.parametrize("method", METHODS[:2])
def test_binary_models_are_scikit_learns(method, tmp_path):
    (vectors, marks), fresh = drawn(), drawn(50, seed=1)
    model = result(holding(tmp_path, tagged(vectors, marks), FIXED | {"method": method}))
    found, learner = predicted(model, tagged(*fresh)), LogisticRegression(C=10, max_iter=1000)
    order = np.argsort(-marks.sum(axis=0), kind="stable")
    is_chain = method == "classifier chain"
    peer = ClassifierChain(learner, order=order) if is_chain else OneVsRestClassifier(learner)
    peer.fit(vectors, marks)
    assert confidences_of(found, 5) == pytest.approx(peer.predict_proba(fresh[0]), abs=1e-3)
    assert (marks_of(found, 5) == peer.predict(fresh[0])).all()


def test_the_powerset_predicts_the_likeliest_set(tmp_path):
    (vectors, marks), fresh = drawn(tags=3), drawn(50, 3, seed=1)
    model = result(holding(tmp_path, tagged(vectors, marks), FIXED | {"method": METHODS[2]}))
    peer = LogisticRegression(C=10, max_iter=1000).fit(vectors, marks @ [1, 2, 4])
    found = marks_of(predicted(model, tagged(*fresh)), 3)
    assert (found @ [1, 2, 4] == peer.predict(fresh[0])).all()


def test_a_rare_set_counts_as_the_nearest_common_one():
    marks = csr_array(np.array([[1, 1, 0, 0]] * 2 + [[1, 1, 1, 0], [0, 0, 0, 1], [0, 0, 0, 0.0]]))
    found = powerset_of(marks, pd.Index(list("abcd"), dtype="str"), " ", 1)
    assert list(found.classes[found.codes]) == ["{a b}"] * 3 + ["{}"] * 2
    assert found.changed_rows == 2


def test_a_model_inside_that_predicts_nothing_is_refused(tmp_path):
    process = holding(tmp_path, tagged(*drawn()), {}, "replace_missing_values", "exa")
    assert "predicts no class" in api.run(process, cache=False).problems[-1].message


def test_ml_knn_follows_its_published_formulas():
    (vectors, marks), fresh, k, s = drawn(80), drawn(30, seed=1), 4, 0.5
    model = apply("ml_knn", FIXED | {"k": k, "smoothing": s}, tra=tagged(vectors, marks))["mod"]

    def counts(points, skipped):
        distances = np.linalg.norm(points[:, None] - vectors, axis=2)
        return marks[np.argsort(distances, axis=1)[:, skipped : skipped + k]].sum(axis=1)

    own, theirs, expected = counts(vectors, 1), counts(fresh[0], 0), np.zeros((30, 5))
    for tag, has in enumerate(marks.T):
        prior = (s + has.sum()) / (2 * s + len(marks))
        c, c_not = (np.bincount(own[side, tag], minlength=k + 1) for side in (has, ~has))
        yes = prior * (s + c[theirs[:, tag]]) / (s * (k + 1) + c.sum())
        no = (1 - prior) * (s + c_not[theirs[:, tag]]) / (s * (k + 1) + c_not.sum())
        expected[:, tag] = yes / (yes + no)
    found = predicted(model, tagged(*fresh))
    assert confidences_of(found, 5) == pytest.approx(expected)
    assert (marks_of(found, 5) == (expected > 0.5)).all()


def test_findings_of_every_tagger(learn):
    vectors, marks = drawn(60, 3, seed=1)
    model, fresh = (
        stored(learn(tagged(*drawn(tags=3)), at_least=1, at_most=2)),
        tagged(vectors, marks),
    )
    found = predicted(model, fresh, deciding_words=1)
    given, confidences = marks_of(found, 3), confidences_of(found, 3)
    assert set(given.sum(axis=1)) == {1, 2}
    assert f1_score(marks, given, average="micro") > 0.6
    for row, cell in enumerate(cells(found, "prediction(Tags)")):
        own = [confidences[row, int(tag[1:])] for tag in cell.split()]
        assert own == sorted(confidences[row], reverse=True)[: len(own)]
    reasons = "; ".join(filter(None, cells(found, "deciding words"))).split("; ")
    assert reasons.count("t1: w1") > given[:, 1].sum() / 3
    sure = marks_of(predicted(model, fresh, least_confidence=0.8), 3)
    assert (sure == given & (confidences >= 0.8)).all()
    assert confidences_of(predicted(model, fresh.page(5, 6)), 3) == pytest.approx(confidences[5:6])
    assert predicted(model, fresh.page(0, 0), deciding_words=1).schema == found.schema
    assert all(make() is not None for make in facets_of(model).values())


@pytest.mark.parametrize("sets", [["é"], ["é", "é b", "", None, "é", "é c", "é"], ["é"] * 12])
def test_every_tagger_copes_with_few_odd_rows(learn, sets):
    vectors = np.eye(len(sets), 3)
    rows = with_tags(sets, vectors)
    found = predicted(learn(rows, at_least=1), rows, deciding_words=2)
    assert cells(found, "prediction(Tags)")[0].split()[0] == "é" and len(found) == len(sets)


def test_rows_with_unknown_tags_are_left_out_with_a_warning_and_empty_sets_teach():
    vectors, context = np.eye(3)[[0, 1, 2] * 10], RunContext()
    rows = with_tags(["a", "", None] * 10, vectors)
    weights = apply("linear_tagger", EXACT, context, tra=rows)["mod"].steps[0].fitted["weights"]
    assert np.sign(weights.toarray()[:, 0]).tolist() == [1, -1, 0]
    assert "missing in 10 rows" in context.warnings[0].message


@pytest.mark.parametrize(
    ("rows", "settings", "message"),
    [
        (table({"Tags:nominal:label": ["a"]}, np.ones((1, 1))), {}, "Make it a label set"),
        (with_tags(["", None], np.ones((2, 1))), {}, "No row has a tag"),
        (with_tags(["a"], None, **{"Title:text": ["b"]}), {}, "Process Documents"),
        (with_tags(["a"], np.ones((1, 1))), {"at_least": 3, "at_most": 2}, "is above"),
    ],
)
def test_says_what_is_wrong(rows, settings, message):
    with pytest.raises(PortwireError, match=message):
        apply("linear_tagger", settings, tra=rows)


def test_a_damaged_model_is_refused():
    rows = tagged(*drawn())
    (step,) = apply("linear_tagger", EXACT, tra=rows)["mod"].steps
    damaged = replace(step, fitted={**step.fitted, "intercepts": np.zeros(1, "f")})
    with pytest.raises(PortwireError, match="damaged"):
        predicted(Model((damaged,)), rows)


def test_the_heaviest_word_of_each_tag_is_its_own():
    views = facets_of(apply("linear_tagger", EXACT, tra=tagged(*drawn()))["mod"])
    first = views["Weights"]().frame.groupby("tag", observed=True)["word"].first()
    assert first.to_dict() == {f"t{n}": f"w{n}" for n in range(5)}
    assert views["Heaviest words"]().panels[0].labels[0] == "w0"

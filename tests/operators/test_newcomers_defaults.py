"""What the defaults make of words that come with other columns."""

import numpy as np
import pytest
from making import apply, cells, chain, result, table
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.naive_bayes import GaussianNB, MultinomialNB

from portwire.engine.context import RunContext
from portwire.engine.evaluation import Evaluation
from portwire.operators.similarity.choice import COSINE
from portwire.ports.errors import Fix
from portwire.process.gestures import apply_fix
from portwire.process.model import ROOT, Process

draw = np.random.default_rng(0)
CLASSES = np.arange(120) % 3 == 0
WORDS = draw.poisson(np.where(CLASSES[:, None], [1, 2, 1, 3], [2, 1, 1, 2])) + np.array(
    [0, 0, 1, 0]
)
YEARS = 2000 + CLASSES + draw.normal(size=120)
LABEL = {"class:nominal:label": np.where(CLASSES, "b", "a")}


def confidences(source):
    model = apply("naive_bayes", tra=source)["mod"]
    return cells(
        apply("apply_model", unl=source, mod=model)["lab"].lifted(["confidence(b)"]),
        "confidence(b)",
    )


def test_naive_bayes_counts_words_and_fits_bells_to_numbers():
    words = MultinomialNB(alpha=0.1).fit(WORDS, CLASSES)
    assert confidences(table(LABEL, WORDS)) == pytest.approx(words.predict_proba(WORDS)[:, 1])
    years = GaussianNB().fit(YEARS[:, None], CLASSES)
    both = words.predict_proba(WORDS) * years.predict_proba(YEARS[:, None]) / years.class_prior_
    # scikit-learn divides a variance by n, and Portwire by n - 1.
    expected = pytest.approx(both[:, 1] / both.sum(axis=1), abs=0.02)
    assert confidences(table(LABEL | {"year:real": YEARS}, WORDS)) == expected


def test_a_column_that_gives_the_label_away_is_named():
    stars = np.where(CLASSES, 8, 1) + np.arange(120) % 2
    others = {"stars:integer": stars, "id:integer": range(120), "day:integer": np.arange(120) % 7}
    apply("naive_bayes", {}, context := RunContext(), tra=table(LABEL | others, WORDS))
    (warning,) = context.warnings
    assert warning.fixes[0].parameters["attributes"] == ["stars"]


@pytest.mark.parametrize("key", ["data_to_similarity_data", "cross_distances"])
def test_words_alone_are_compared_and_a_column_called_id_names_the_rows(key):
    others = {"ID:integer": [7, 8, 9], "venue:nominal": list("xyz"), "year:real": YEARS[:3]}
    ports = ("req", "ref") if key == "cross_distances" else ("exa",)
    pairs = apply(key, COSINE, **dict.fromkeys(ports, table(others, WORDS[:3])))["sim"]
    assert cells(pairs, "SIMILARITY") == pytest.approx(cosine_similarity(WORDS[:3]).ravel())
    assert cells(pairs, "SECOND_ID") == [7, 8, 9] * 3


def test_a_validations_bar_moves_within_its_one_round(monkeypatch):
    shares = []
    monkeypatch.setattr(Evaluation, "_progress", lambda *_: shares.append)
    typed = {"text": "x,y\n" + "1,a\n2,b\n" * 9, "columns": [{"column": "y", "role": "label"}]}
    process = chain(
        Process(), ROOT, [("Rows", "create_table", typed), ("Test", "split_validation", {})]
    )
    result(apply_fix(process, "Test", Fix("", fill=("k_nn", "apply_model", "performance"))))
    assert {1 / 3, 2 / 3} <= set(shares)


def test_a_ranking_is_judged_by_as_many_answers_as_were_kept():
    rows = table({"id:integer": [1, 2, 3]}, np.eye(3))
    links = apply("cross_distances", COSINE | {"only_top_k": True, "k": 1}, req=rows, ref=rows)
    known = table({"one:integer": [1, 2], "other:integer": [1, 3]})
    found = apply("performance_ranking", sim=links["sim"], kno=known)["per"]
    assert found.criteria["precision_at_k"] == 0.5


def test_the_taggers_progress_never_falls_back():
    tags = [" ".join(f"t{place}" for place in np.flatnonzero(row > 1)) for row in WORDS]
    shares = []
    context = RunContext(threads=1, on_progress=shares.append)
    apply("linear_tagger", {}, context, tra=table({"tags:label_set:label": tags}, WORDS))
    assert shares == sorted(shares) and len(set(shares)) > 5


@pytest.mark.parametrize(("second", "found"), [("", "%d/%m/%Y"), ("12/31/2020", None)])
def test_the_date_format_is_told_if_all_columns_share_it(second, found):
    apply("create_table", {"text": f"a,b\n31/12/2020,{second}"}, context := RunContext())
    assert context.guesses.get("date_format") == found

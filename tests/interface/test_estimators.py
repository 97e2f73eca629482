"""Models in scikit-learn."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.datasets import load_diabetes, load_wine
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import portwire as pw
from portwire import op

X, Y = load_wine(return_X_y=True)


def test_a_search_scores_as_with_scikit_learns_own_learner():
    ours = pw.Classifier(op.k_nn(weighted_vote=False, standardise=True))
    theirs = make_pipeline(StandardScaler(), KNeighborsClassifier())
    found = GridSearchCV(ours, {"k_nn__k": np.array([1, 5])}, cv=3).fit(X, Y > 0)
    expected = GridSearchCV(theirs, {"kneighborsclassifier__n_neighbors": [1, 5]}, cv=3).fit(
        X, Y > 0
    )
    scores = [search.cv_results_["mean_test_score"] for search in (found, expected)]
    assert scores[0] == pytest.approx(scores[1]) and found.predict(X).dtype == bool
    with pytest.raises(ValueError, match="Did you mean 'k_nn__k'"):
        ours.set_params(k_nn__kk=1)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("kind", "step"),
    [
        (pw.Classifier, op.logistic_regression),
        (pw.Regressor, op.linear_regression),
        (pw.Clusterer, partial(op.k_means, k=3, max_runs=2)),
        (pw.Transformer, op.normalize),
    ],
)
def test_scikit_learns_own_checks(kind, step):
    worded = "check_n_features_in_after_fitting", "check_estimators_empty_data_messages"
    reasons = dict.fromkeys(worded, "It raises the error, in other words.")
    results = check_estimator(kind([step()]), expected_failed_checks=reasons, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 35


def test_a_pipeline_keeps_frames_and_their_names():
    frame = load_wine(as_frame=True).data
    steps = StandardScaler(), pw.Transformer([op.pca()]), pw.Classifier([op.naive_bayes()])
    pipeline = make_pipeline(*steps).set_output(transform="pandas").fit(frame, Y)
    assert pipeline[1].feature_names_in_.tolist() == frame.columns.tolist()
    assert pipeline[2].feature_names_in_[0] == "pc_1" and pipeline.score(frame, Y) > 0.9


def test_a_trained_regression_takes_frames_arrays_and_sparse_matrices():
    frame, y = load_diabetes(return_X_y=True, as_frame=True)
    model = op.linear_regression(pw.table(frame.assign(y=y), label="y")).to_sklearn()
    expected = LinearRegression().fit(frame, y).predict(frame)
    assert is_regressor(model)
    for data in (frame[frame.columns[::-1]], frame.to_numpy(), csr_array(frame.to_numpy())):
        assert model.predict(data) == pytest.approx(expected, rel=1e-4)
    scores = cross_val_score(LinearRegression(), frame, y, cv=2)
    assert cross_val_score(model, frame.assign(y=y), y, cv=2) == pytest.approx(scores, rel=1e-4)
    with pytest.raises(ValueError, match="13 columns, but the model takes 10"):
        model.predict(X)


def test_a_text_model_takes_raw_texts_and_can_be_pickled_and_trained_again(titles):
    texts, y = titles["title"].tolist(), titles["category"]
    counts = op.process_documents(
        pw.table(titles, label="category"), vector_creation="Term Occurrences"
    )
    learner = op.naive_bayes(counts, distribution="multinomial", smoothing=1)
    model = pickle.loads(pickle.dumps(op.group_models(counts.mod, learner).to_sklearn()))
    theirs = make_pipeline(CountVectorizer(), MultinomialNB()).fit(texts, y)
    assert is_classifier(model) and list(model.classes_) == list(theirs.classes_)
    assert model.predict_proba(texts) == pytest.approx(theirs.predict_proba(texts))
    assert (model.transform(texts) != theirs[0].transform(texts)).nnz == 0
    assert list(learner.to_sklearn().predict(model.transform(texts))) == list(theirs.predict(texts))
    half = texts[:40], y[:40]
    again = clone(model).fit(*half).predict_proba(titles)
    assert again == pytest.approx(theirs.fit(*half).predict_proba(texts))
    assert op.apply_model(titles, model)["prediction(category)"].tolist() == list(
        model.predict(texts)
    )


def test_whole_numbers_as_classes_stay_numbers():
    table = pw.table(pd.DataFrame(X).assign(y=Y * 5), label="y")
    model = op.naive_bayes(table).to_sklearn()
    assert model.classes_.tolist() == [0, 5, 10] and model.score(X, Y * 5) > 0.95


def test_transformers_and_clusterers_work_in_a_pipeline():
    scaled = pw.Transformer(op.normalize).fit_transform(X)
    assert scaled.to_numpy() == pytest.approx((X - X.mean(axis=0)) / X.std(axis=0, ddof=1))
    pipeline = make_pipeline(StandardScaler(), pw.Clusterer(op.k_means(k=3)))
    assert adjusted_rand_score(Y, pipeline.fit_predict(X)) > 0.8


def test_a_tagger_takes_lists_of_tags_or_a_matrix():
    texts, tags = ["red pear", "red", "pear", "nut"] * 10, [["a b", "c"], ["a b"], ["c"], []] * 10
    tagger = pw.Tagger([op.process_documents, op.linear_tagger]).fit(texts, tags)
    marks = tagger.predict(texts)
    assert tagger.predict_tags(texts) == tags and marks[:2].tolist() == [[1, 1], [1, 0]]
    assert (tagger.predict_proba(texts).round() == marks).all()
    assert clone(tagger).fit(texts, marks).score(texts, marks) == 1


def test_a_model_that_does_not_tell_how_it_was_made_refuses_to_be_fitted():
    table = pw.table(pd.DataFrame(X).assign(y=Y), label="y", types={"y": "nominal"})
    selection = op.select_by_weights(table, op.weight_columns(table), k=3).mod.to_sklearn()
    assert selection.transform(pd.DataFrame(X)).shape == (len(X), 3)
    with pytest.raises(pw.PortwireError, match="cannot be trained again"):
        selection.fit(X, Y)

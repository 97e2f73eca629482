"""Each learner, trained and applied, against the direct call of scikit-learn.

Usage: python benchmarks/learners.py [text] [text_trees] [dense] [dense_trees]

The peer gets a ready matrix, the same settings and all cores, and a StandardScaler where Portwire
standardises. Each line ends with the share of test rows on which the two agree.
"""

import math
import warnings
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from corpora import reviews
from reporting import best_of, main, report
from scipy.sparse import csr_array
from sklearn import ensemble, linear_model, naive_bayes, neighbors, neural_network, svm, tree
from sklearn.datasets import make_classification
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from portwire.engine.context import RunContext
from portwire.engine.preparing import prepare
from portwire.ports.block import Block
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Table
from portwire.process import edits
from portwire.process.model import DEFAULT_SEED

TARGET = 1.1
SECONDS = 3.0
"""A quick learner is repeated for about so long, in turns with its peer."""
SEEDED = {"random_state": DEFAULT_SEED}


@cache
def review_words():
    frame = pd.read_parquet(reviews()).query("label != 'unsup'").sample(frac=1, random_state=0)
    vectorizer = TfidfVectorizer(stop_words="english", min_df=5)
    matrix = csr_array(vectorizer.fit_transform(frame["text"])).sorted_indices()
    words = pd.Index(vectorizer.get_feature_names_out(), dtype="str")
    return matrix, (frame["label"] == "pos").to_numpy(int), words


@cache
def made_up_numbers():
    matrix, classes = make_classification(200_000, 40, n_informative=20, random_state=0)
    return matrix * np.logspace(-2, 3, 40), classes, None


def as_table(matrix, target, words, is_class):
    label = Column("y", ColumnType.NOMINAL if is_class else ColumnType.REAL, "label")
    classes = pd.Categorical.from_codes(target, pd.Index(["no", "yes"], dtype="str"))
    cells = {label: classes if is_class else target.astype(float)}
    if words is not None:
        return Table.of(cells, len(target), [Block("word", words, matrix)])
    columns = {Column(f"x{place}", ColumnType.REAL): c.copy() for place, c in enumerate(matrix.T)}
    return Table.of(cells | columns)


def run(key, parameters, **inputs):
    operator, context = prepare(edits.new_node(key, key, parameters), {}, Path.cwd()), RunContext()
    return operator.run(inputs, context)


def compare(data, rows, key, peer, **parameters):
    """On so many rows, of which a fifth is the test."""
    (matrix, target, words), cut, is_class = data(), rows * 4 // 5, key != "linear_regression"
    parts = [(matrix[some], target[some]) for some in (slice(cut), slice(cut, rows))]
    training, test = (as_table(*part, words, is_class) for part in parts)

    def ours():
        model = run(key, parameters, tra=training)["mod"]
        found = run("apply_model", {}, unl=test, mod=model)["lab"].array("prediction(y)")
        return found.codes if is_class else found

    def theirs():
        return peer.fit(*parts[0]).predict(parts[1][0])

    (first, found), (second, expected) = best_of(1, ours), best_of(1, theirs)
    turns = range(min(20, math.ceil(SECONDS / second)))
    times = [(first, second), *((best_of(1, ours)[0], best_of(1, theirs)[0]) for _ in turns)]
    seconds, peer_seconds = np.min(times, axis=0)
    agreement = np.isclose(found, expected, atol=1e-3).mean()
    assert agreement > 0.98, f"{key} agrees on {agreement:.1%}"
    work = f"{key}, {rows:,} rows: {seconds:.3f} s, {agreement:.1%}"
    report(work, seconds / peer_seconds, "×", TARGET)


def plain_learners(data, rows, kernel_rows, net_rows, scaled):
    on = partial(compare, data)
    on(rows, "logistic_regression", scaled(linear_model.LogisticRegression(C=10, max_iter=1000)))
    on(rows, "linear_regression", scaled(linear_model.Ridge()), penalty="ridge")
    on(rows, "linear_svm", scaled(svm.LinearSVC()))
    on(rows, "sgd", scaled(linear_model.SGDClassifier(n_jobs=-1, **SEEDED)), alpha=0.0001)
    on(kernel_rows, "svm", scaled(svm.SVC(cache_size=500)))
    on(rows // 5, "k_nn", scaled(neighbors.KNeighborsClassifier(n_jobs=-1)), weighted_vote=False)
    net = neural_network.MLPClassifier(64, alpha=0.001, learning_rate_init=0.01, max_iter=2)
    single = FunctionTransformer(lambda matrix: matrix.astype(np.float32))
    on(
        net_rows,
        "neural_net",
        scaled(make_pipeline(single, net.set_params(**SEEDED))),
        training_cycles=2,
    )


def tree_learners(data, rows, boosting):
    one = tree.DecisionTreeClassifier(min_samples_leaf=2, random_state=0)
    compare(data, rows, "decision_tree", one, pruning="by minimal gain", minimal_gain=0)
    compare(data, rows, "random_forest", ensemble.RandomForestClassifier(n_jobs=-1, **SEEDED))
    boosting.set_params(max_depth=5, min_samples_leaf=10, **SEEDED)
    compare(data, rows, "gradient_boosted_trees", boosting)


def text():
    peer = naive_bayes.MultinomialNB(alpha=0.1)
    compare(review_words, 50_000, "naive_bayes", peer, distribution="multinomial")
    plain_learners(review_words, 50_000, 3000, 5000, lambda model: model)


def text_trees():
    tree_learners(review_words, 8000, ensemble.GradientBoostingClassifier(max_features=0.1))


def dense():
    compare(made_up_numbers, 200_000, "naive_bayes", naive_bayes.GaussianNB(var_smoothing=0))
    plain_learners(
        made_up_numbers, 200_000, 10_000, 200_000, partial(make_pipeline, StandardScaler())
    )


def dense_trees():
    boosting = ensemble.HistGradientBoostingClassifier(max_leaf_nodes=None, early_stopping=False)
    tree_learners(made_up_numbers, 20_000, boosting)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)  # the nets stop after two passes
    main(text, text_trees, dense, dense_trees)

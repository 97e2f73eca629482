"""A learner is trained on four fifths of the rows, and applied to the rest.

The peer has the same settings and all cores, and a StandardScaler where Portwire standardises.
"""

from functools import cache, partial

import numpy as np
import pandas as pd
from making import apply
from sklearn import ensemble, linear_model, naive_bayes, neighbors, neural_network, svm, tree
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from operator_cases.case import box, case
from operator_cases.cleaning import scaled, scaling
from operator_cases.comparing import agreeing, as_good
from operator_cases.data import Both, Words, as_table
from operator_cases.made_tables import features, many_classes, measurements, sales
from operator_cases.made_texts import training_and_test, vectors
from portwire.process.model import DEFAULT_SEED

SEEDED = {"random_state": DEFAULT_SEED}
APPLY, PREDICTION = box("apply_model"), "prediction(label)"
standardised = partial(make_pipeline, StandardScaler())


@cache
def ready(source):
    """The peer gets a matrix and the classes' numbers, and so converts nothing."""

    def prepared(value):
        is_words = isinstance(value, Words)
        label = (value.frame if is_words else value)["label"]
        matrix = value.matrix if is_words else np.ascontiguousarray(features(value))
        target = label.cat.codes if label.dtype == "category" else label
        return Both(as_table(value), (matrix, target.to_numpy()))

    return source.derive(prepared)


def same_predictions(ours, theirs):
    label = ours.series("label")
    expected = label.cat.categories.to_numpy()[theirs] if label.dtype == "category" else theirs
    return agreeing(PREDICTION, 0.97)(ours, expected)


def accuracies(ours, theirs):
    label = ours.series("label")
    return (ours.series(PREDICTION) == label).mean(), (label.cat.codes == theirs).mean()


def learner(source, own, peer, title="", same=same_predictions, power=1):
    @case([*map(ready, training_and_test(source))], own, APPLY, same=same, power=power, title=title)
    def predictions(training, test):
        return clone(peer).fit(*training).predict(test[0])


@vectors.derive
def two_sides(words):
    is_first = words.frame["label"].cat.codes % 2
    label = pd.Categorical.from_codes(is_first, pd.Index(["no", "yes"], dtype="str"))
    return words._replace(frame=pd.DataFrame({"label": label}))


@measurements.derive
def amounts(frame):
    return frame.assign(label=frame["label"].cat.codes + 100 * frame["x0"] + frame["x20"] ** 2 / 50)


@two_sides.derive
def rated_words(words):
    return words._replace(frame=pd.DataFrame({"label": words.frame["label"].cat.codes * 1.0}))


def on_both(own, peer, rows, word_rows, wrapped=standardised, **options):
    learner(measurements.at(rows), own, wrapped(peer), **options)
    learner(two_sides.at(word_rows), own, peer, "words", **options)


class SampleGaussianNB(naive_bayes.GaussianNB):
    """With a sample's variance, as Portwire and RapidMiner have it: over n − 1, not n."""

    def fit(self, X, y):
        counts = super().fit(X, y).class_count_[:, None]
        self.var_ *= counts / np.maximum(counts - 1, 1)
        return self


GAUSSIAN = SampleGaussianNB(var_smoothing=0)
learner(measurements, box("naive_bayes"), GAUSSIAN)
learner(many_classes, box("naive_bayes"), GAUSSIAN, "many classes")
learner(
    vectors,
    box("naive_bayes", distribution="multinomial"),
    naive_bayes.MultinomialNB(alpha=0.1),
    "words",
)

voting = neighbors.KNeighborsClassifier(n_jobs=-1)
on_both(
    box("k_nn", weighted_vote=False),
    voting,
    20_000,
    10_000,
    power=2,
    same=as_good(accuracies, 0.05),
)

logistic = linear_model.LogisticRegression(C=10, max_iter=1000)
on_both(box("logistic_regression"), logistic, 100_000, 10_000)
learner(many_classes.at(100), box("logistic_regression"), standardised(logistic), "many classes")

RIDGE = box("linear_regression", penalty="ridge")
learner(amounts, RIDGE, standardised(linear_model.Ridge()))
learner(rated_words, RIDGE, linear_model.Ridge(), "words")

with_squares = FunctionTransformer(lambda matrix: np.hstack([matrix, matrix**2]))
least_squares = standardised(with_squares, linear_model.Ridge(1e-8))
learner(amounts, box("polynomial_regression"), least_squares)

on_both(box("linear_svm"), svm.LinearSVC(), 100_000, 10_000)
on_both(box("svm"), svm.SVC(cache_size=500), 4000, 2000, power=2)
on_both(box("sgd", alpha=0.0001), linear_model.SGDClassifier(n_jobs=-1, **SEEDED), 30_000, 10_000)

grown = tree.DecisionTreeClassifier(min_samples_leaf=2, random_state=0)
FULL_TREE = box("decision_tree", pruning="by minimal gain", minimal_gain=0)
on_both(FULL_TREE, grown, 10_000, 3000, clone)
forest = ensemble.RandomForestClassifier(30, n_jobs=-1, **SEEDED)
on_both(box("random_forest", number_of_trees=30), forest, 10_000, 3000, clone)

SHALLOW = {"max_depth": 5, "min_samples_leaf": 10, **SEEDED}
histograms = ensemble.HistGradientBoostingClassifier(
    l2_regularization=1, max_leaf_nodes=None, early_stopping=False, **SHALLOW
)
learner(measurements.at(20_000), box("gradient_boosted_trees"), histograms)
boosting = ensemble.GradientBoostingClassifier(max_features=0.1, **SHALLOW)
learner(two_sides.at(3000), box("gradient_boosted_trees"), boosting, "words")

net = neural_network.MLPClassifier(64, alpha=0.001, learning_rate_init=0.01, max_iter=2, **SEEDED)
single = FunctionTransformer(lambda matrix: matrix.astype(np.float32))
on_both(box("neural_net", training_cycles=2), make_pipeline(single, net), 100_000, 3000)

bagging = ensemble.BaggingClassifier(grown, **SEEDED)
BAGGED = box("ensemble", inside=[FULL_TREE], method="bagging")
learner(measurements.at(4000), BAGGED, bagging, same=as_good(accuracies, 0.15))


@case([sales, scaling], APPLY)
def apply_model(frame, scaling):
    return scaled(frame, *scaling)


TWICE = box(
    "subprocess",
    [box("group_models", called="G"), box("apply_model", called="A")],
    ["inp 1 > G:mod 1", "inp 1 > G:mod 2", "G:mod > A:mod", "inp 2 > A:unl", "A:lab > out 1"],
)


@case([scaling, sales], TWICE, of="group_models")
def group_models(scaling, frame):
    return scaled(scaled(frame, *scaling), *scaling)


@measurements.at(500_000).derive
def scored(frame):
    frame = frame[["x0", "x1", "x2", "label"]]
    model = apply("naive_bayes", tra=(table := as_table(frame)))["mod"]
    table = apply("apply_model", unl=table, mod=model)["lab"]
    names = ["label", PREDICTION, "confidence(yes)"]
    return Both(table, pd.DataFrame({name: table.series(name) for name in names}))


@case(scored, box("threshold", positive_class="yes", threshold=0.55))
def threshold(frame):
    codes = (frame["confidence(yes)"] > 0.55).astype("int8")
    return pd.DataFrame({PREDICTION: pd.Categorical.from_codes(codes, ["no", "yes"])})

import numpy as np
import pandas as pd
from making import apply
from scipy.special import xlogy
from sklearn.feature_selection import SequentialFeatureSelector, r_regression
from sklearn.preprocessing import OneHotEncoder, normalize
from sklearn.tree import DecisionTreeClassifier

from operator_cases.case import box, case
from operator_cases.comparing import equal_columns, near
from operator_cases.data import Both, as_table
from operator_cases.evaluation import FOLDS, validation
from operator_cases.learning import FULL_TREE, GAUSSIAN
from operator_cases.made_tables import features, measurements
from operator_cases.made_texts import counts, vectors
from portwire.ports.weights import Weights


@case(counts, box("weight_columns"))
def information_gain(words):
    def entropy(counts):
        return xlogy(counts.sum(axis=0), counts.sum(axis=0)) - xlogy(counts, counts).sum(axis=0)

    classes = OneHotEncoder().fit_transform(words.frame).T
    present, sizes = (classes @ words.matrix.sign()).toarray(), classes.sum(axis=1).A
    gain = entropy(sizes) - entropy(present) - entropy(sizes - present)
    return pd.Series(gain / sizes.sum() / np.log(2), words.names)


@case(measurements, box("weight_columns", method="correlation"), same=near(1e-6))
def correlation(frame):
    weights = r_regression(features(frame), frame["label"].cat.codes.astype(float))
    return pd.Series(abs(weights), features(frame).columns)


@case(measurements.at(10_000), box("weight_columns"), same=near(1e-4))
def best_cuts(frame):
    def gain(values):
        stump = DecisionTreeClassifier(criterion="entropy", max_depth=1)
        grown = stump.fit(values.to_frame(), frame["label"].cat.codes).tree_
        return grown.compute_feature_importances(normalize=False)[0]

    return features(frame).apply(gain)


@measurements.at(5000).derive
def grown_tree(frame):
    model = apply("decision_tree", FULL_TREE.parameters, tra=as_table(frame))["mod"]
    peer = DecisionTreeClassifier(min_samples_leaf=2, random_state=0)
    return Both(model, peer.fit(features(frame), frame["label"]))


@case(grown_tree, box("model_weights"))
def model_weights(tree):
    return pd.Series(tree.feature_importances_, tree.feature_names_in_)


@vectors.derive
def word_weights(words):
    weights = words.matrix.sum(axis=0).A1
    return Both(Weights(pd.Index(words.names, dtype="str"), weights), weights)


@case([vectors, word_weights], box("select_by_weights", k=500))
def select_by_weights(words, weights):
    kept = np.sort(np.argsort(-weights)[:500])
    return words._replace(matrix=words.matrix[:, kept], names=words.names[kept])


few_columns = measurements.at(10_000).derive(lambda frame: frame.iloc[:, -9:])
FORWARD = box("optimize_selection", inside=[validation(box("naive_bayes"))], most_steps=2)


@case(few_columns, FORWARD, same=equal_columns)
def optimize_selection(frame):
    search = SequentialFeatureSelector(GAUSSIAN, n_features_to_select=2, cv=FOLDS)
    search.fit(features(frame).to_numpy(), frame["label"].cat.codes)
    return frame.loc[:, [*search.support_, True]]


@case(counts, box("generate_tfidf"))
def generate_tfidf(words):
    shares = normalize(words.matrix, "l1")
    shares.data *= np.log(shares.shape[0] / shares.getnnz(axis=0))[shares.indices]
    return words._replace(matrix=shares)

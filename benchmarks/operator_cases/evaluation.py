"""Validation and evaluation."""

import numpy as np
import pandas as pd
from scipy.stats import ttest_rel
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score

from operator_cases.case import box, case
from operator_cases.comparing import equal_cells, near
from operator_cases.data import count, data
from operator_cases.learning import APPLY, GAUSSIAN, PREDICTION, ready, scored, two_sides
from operator_cases.made_tables import measurements, nominal, sales

FOLDS = KFold(5)
BAYES = box("naive_bayes")


def validation(learner, key="cross_validation", **parameters):
    wires = [
        f"tra > {learner.name}:tra",
        f"{learner.name}:mod > apply_model:mod",
        "tes > apply_model:unl",
        "apply_model:lab > performance:lab",
        "performance:per > per 1",
    ]
    inside = [learner, APPLY, box("performance")]
    parameters = parameters or {"number_of_folds": 5}
    return box(key, inside, wires, sampling_type="linear sampling", **parameters)


def accuracy(rows, folds):
    return {"accuracy": cross_val_score(GAUSSIAN, *rows, cv=folds).mean()}


@case(ready(measurements), validation(BAYES))
def cross_validation(rows):
    return accuracy(rows, FOLDS)


@data(1)
def few_measurements(_, random):
    return measurements.make(1200, random)


@case(ready(few_measurements), validation(BAYES, number_of_folds=count(200)))
def many_folds(rows, folds):
    return accuracy(rows, KFold(folds))


@case(ready(measurements), validation(BAYES, "split_validation", split_ratio=0.7))
def split_validation(rows):
    places = np.arange(len(rows[1]))
    return accuracy(rows, [np.split(places, [round(0.7 * len(places))])])


SEARCH = box(
    "optimize_parameters",
    inside=[validation(box("logistic_regression"))],
    parameters=[{"name": "logistic_regression.C", "values": "0.1, 1, 10"}],
)


@case(ready(two_sides), SEARCH, same=near(0.01))
def optimize_parameters(rows):
    search = GridSearchCV(
        LogisticRegression(max_iter=1000), {"C": [0.1, 1, 10]}, cv=FOLDS, refit=False
    )
    return {"accuracy": search.fit(*rows).best_score_}


CRITERIA = {"usual_criteria": False, "kappa": True, "AUC": True, "positive_class": "yes"}


@case(scored, box("performance", **CRITERIA), same=near(1e-6))
def performance(frame):
    true, predicted = frame["label"].cat.codes, frame[PREDICTION].cat.codes
    return {
        "accuracy": metrics.accuracy_score(true, predicted),
        "kappa": metrics.cohen_kappa_score(true, predicted),
        "AUC": metrics.roc_auc_score(true, frame["confidence(yes)"]),
    }


@data(2000)
def guesses(classes, random):
    true, names = random.integers(classes, size=200_000), [f"c{n}" for n in range(classes)]
    predicted = (true + random.geometric(0.7, len(true)) - 1) % classes
    return pd.DataFrame({"label": nominal(true, names), PREDICTION: nominal(predicted, names)})


@case(guesses, box("performance"))
def many_classes(frame):
    counts = metrics.confusion_matrix(frame["label"].cat.codes, frame[PREDICTION].cat.codes)
    return {"accuracy": counts.trace() / counts.sum()}


def same_figure(ours, theirs):
    assert np.allclose(list(ours.criteria.values()), theirs)


@case(sales, box("extract_performance", attribute="price"), same=same_figure)
def extract_performance(frame):
    return frame["price"].mean()


@data(200)
def trials(settings, random):
    keys = [[f"size {n:04}" for n in range(settings)], list("ABCDE"), range(20)]
    frame = pd.MultiIndex.from_product(keys, names=["size", "kernel", "round"]).to_frame(False)
    return frame.assign(score=random.normal(0.8, 0.02, len(frame)))


def same_means(ours, theirs):
    equal_cells("mean", ours.frame["mean"], theirs["mean"])


GRID = box("compare_results", rows="size", columns="kernel", value="score", repetition="round")


@case(trials, GRID, same=same_means)
def compare_results(frame):
    cells = frame.pivot(index=["size", "kernel"], columns="round", values="score")
    best = cells.loc[cells.mean(axis=1).groupby("size").transform("idxmax")]
    figures = {"mean": cells.mean(axis=1), "deviation": cells.std(axis=1)}
    return pd.DataFrame(figures).assign(p=ttest_rel(cells.to_numpy(), best.to_numpy(), axis=1)[1])


def same_area(ours, theirs):
    trace = ours.panels[0].traces[0]
    assert abs(np.trapezoid(trace.y, trace.x) - np.trapezoid(theirs[1], theirs[0])) < 1e-3
    return "same area"


@case(
    scored,
    box("performance", **CRITERIA),
    box("compare_curves"),
    of="compare_curves",
    same=same_area,
)
def compare_curves(frame):
    return metrics.roc_curve(frame["label"].cat.codes, frame["confidence(yes)"])


def same_heights(ours, theirs):
    assert np.allclose(ours.panels[0].traces[0].y, theirs)


@case(sales, box("chart", x="weight"), same=same_heights)
def chart(frame):
    return np.histogram(frame["weight"], 30)[0]

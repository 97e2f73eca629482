"""Every learner against scikit-learn or a formula, and on awkward input."""

import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from making import apply, built, cells, chain, numbers, result, table
from scipy.sparse import csr_array
from scipy.special import softmax
from scipy.stats import norm
from sklearn import ensemble, linear_model, naive_bayes, neighbors, neural_network, svm, tree
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel
from sklearn.model_selection import PredefinedSplit
from sklearn.preprocessing import StandardScaler, normalize

from portwire.engine.context import RunContext
from portwire.engine.drawing import draw
from portwire.engine.facets import facets_of
from portwire.engine.views import Canvas
from portwire.operators.catalogue import catalogue
from portwire.operators.learning import polynomial_fitting, svm_fitting, svm_solver
from portwire.operators.learning.calibration import folds_of
from portwire.operators.learning.euclidean_search import EuclideanScorer
from portwire.operators.parameters import specs
from portwire.operators.replaying import operator_of
from portwire.operators.similarity.nearest import nearest_pairs
from portwire.ports import codec
from portwire.ports.chart import Chart
from portwire.ports.errors import PortwireError
from portwire.ports.model import Model
from portwire.ports.table import SetAside
from portwire.process.model import DEFAULT_SEED, ROOT, Process

FEW_TREES = {"number_of_trees": 8}
MULTINOMIAL = {"distribution": "multinomial"}
LEARNERS = {
    "naive_bayes": {},
    "k_nn": {},
    "logistic_regression": {},
    "linear_svm": {},
    "svm": {},
    "sgd": {},
    "decision_tree": {},
    "random_forest": FEW_TREES,
    "gradient_boosted_trees": FEW_TREES,
    "neural_net": {"hidden_layers": "8"},
    "linear_regression": {},
}
CLASSIFIERS = [key for key in LEARNERS if "classes" in catalogue()[key].learns]
REGRESSORS = [key for key in LEARNERS if "numbers" in catalogue()[key].learns]
each_classifier = pytest.mark.parametrize("key", CLASSIFIERS)
each_kind = pytest.mark.parametrize("kind", ["words", "columns"])
each_label = pytest.mark.parametrize("classes", [0, 2, 3])


class Problem:
    """Seeded rows to train on and to test on, as tables and as scikit-learn takes them."""

    def __init__(self, kind, classes, weighted=True, seed=0):
        random, self.classes = np.random.default_rng(seed), classes
        if kind == "words":
            values = random.random((160, 25)) * (random.random((160, 25)) < 0.3)
            values = normalize(values + 0.1 * np.eye(25)[np.arange(160) % 25])
        else:
            values = random.normal(size=(160, 4)) * [1, 10, 100, 0.1] + [0, 5, -300, 1]
        signal = StandardScaler().fit_transform(values)[:, :3] + random.normal(0, 0.5, (160, 3))
        y = signal[:, :classes].argmax(axis=1) if classes else 50 * signal.sum(axis=1) + 200
        y[:classes] = range(classes)  # so that the classes are in scikit-learn's order
        weights = random.integers(1, 4, 160).astype(float)
        columns = {"y:nominal:label": [f"c{c}" for c in y]} if classes else {"y:real:label": y}
        columns |= {"weight:real:weight": weights} if weighted else {}
        if kind == "words":
            whole, matrix = table(columns, values), csr_array(values)
            self.scaled, self.scaled_test = matrix[:120], matrix[120:]
        else:
            plain = {f"x{place}:real": own for place, own in enumerate(values.T)}
            whole, matrix = table(columns | plain), values
            scaled = StandardScaler().fit(values[:120]).transform(values)
            self.scaled, self.scaled_test = scaled[:120], scaled[120:]
        self.whole, self.training, self.test = whole, whole.page(0, 120), whole.page(120, 160)
        self.raw, self.raw_test = matrix[:120], matrix[120:]
        self.y, self.weights = y[:120], weights[:120] if weighted else None
        self.mean, self.spread = (0, 1) if classes else (self.y.mean(), self.y.std())
        self.target = self.y if classes else (self.y - self.mean) / self.spread

    def ours(self, key, **parameters):
        """Confidences, or numbers."""
        scored = applied(learned(key, self.training, **parameters), self.test)
        if not self.classes:
            return np.array(cells(scored, "prediction(y)"))
        return np.transpose([cells(scored, f"confidence(c{c})") for c in range(self.classes)])

    def theirs(self, model, scaled=True, weights=None):
        rows, test = (self.scaled, self.scaled_test) if scaled else (self.raw, self.raw_test)
        model.fit(rows, self.target, sample_weight=self.weights if weights is None else weights)
        if not self.classes:
            return model.predict(test) * self.spread + self.mean
        if hasattr(model, "predict_proba"):
            return model.predict_proba(test)
        margins = model.decision_function(test)
        return softmax(margins if margins.ndim > 1 else np.c_[0 * margins, margins], axis=1)


def learned(key, training, context=None, **parameters):
    return apply(key, LEARNERS.get(key, {}) | parameters, context, tra=training)["mod"]


def applied(model, rows, context=None, **parameters):
    return apply("apply_model", parameters, context, unl=rows, mod=model)["lab"]


def predicted(model, rows):
    return cells(applied(model, rows), "prediction(y)")


def margins(model, rows, context=None):
    step = model.steps[0]
    return operator_of(step).scores(rows, step.fitted, context or RunContext())


def credits(model, rows, chosen):
    step = model.steps[0]
    return operator_of(step).contributions(rows, step.fitted, chosen, RunContext()).toarray()


def stored(model, folder):
    file = {"file": str(folder / "model.pwdata")}
    apply("store", file, inp=model)
    return apply("retrieve", file)["out"]


@each_kind
@pytest.mark.parametrize("classes", [2, 3])
def test_logistic_regression(kind, classes):
    problem = Problem(kind, classes)
    expected = problem.theirs(linear_model.LogisticRegression(C=10, max_iter=1000))
    assert np.allclose(problem.ours("logistic_regression"), expected, atol=1e-6)


def test_balanced_classes_are_scikit_learns():
    problem = Problem("columns", 3, weighted=False)
    expected = problem.theirs(linear_model.LogisticRegression(C=10, class_weight="balanced"))
    assert np.allclose(problem.ours("logistic_regression", balance_classes=True), expected)
    assert not {"balance_classes", "calibrate"} & set(specs(catalogue()["linear_regression"]))


def test_linear_regression_is_least_squares_and_on_words_a_ridge():
    problem = Problem("columns", 0)
    exact = linear_model.LinearRegression().fit(problem.raw, problem.y, problem.weights)
    assert np.allclose(problem.ours("linear_regression"), exact.predict(problem.raw_test))
    shown = facets_of(learned("linear_regression", problem.training))["Coefficients"]()
    assert np.allclose(cells(shown, "coefficient"), [exact.intercept_, *exact.coef_])
    problem = Problem("words", 0)
    assert np.allclose(problem.ours("linear_regression"), problem.theirs(linear_model.Ridge()))


@each_kind
@pytest.mark.parametrize("degree", [1, 2, 5])
def test_polynomial_regression_is_least_squares_on_powers(kind, degree, monkeypatch):
    monkeypatch.setattr(polynomial_fitting, "SLAB_CELLS", 1)
    monkeypatch.setattr(polynomial_fitting, "FEWEST_ROWS_AT_ONCE", 30)
    problem = Problem(kind, 0)

    def terms(rows):
        if kind == "words":
            return rows.toarray()
        scaled = StandardScaler().fit(problem.raw).transform(rows)
        return np.hstack([scaled**power for power in range(1, degree + 1)])

    exact = linear_model.LinearRegression().fit(terms(problem.raw), problem.y, problem.weights)
    found = problem.ours("polynomial_regression", max_degree=degree)
    assert np.allclose(found, exact.predict(terms(problem.raw_test)))


@each_kind
@each_label
@pytest.mark.parametrize(("seed", "cost"), [(0, 1), (1, 0.01), (2, 5)])
def test_linear_svm(kind, classes, seed, cost):
    problem, exact = Problem(kind, classes, seed=seed), {"C": cost, "dual": False, "tol": 1e-8}
    loss = "squared_epsilon_insensitive"
    model = svm.LinearSVC(**exact) if classes else svm.LinearSVR(loss=loss, **exact)
    found = problem.ours("linear_svm", C=cost)
    assert np.allclose(found, problem.theirs(model), atol=2e-3 * problem.spread)


@each_kind
@each_label
def test_sgd(kind, classes):
    problem = Problem(kind, classes)
    weights = problem.weights / problem.weights.mean()
    step = 1 / (((problem.scaled**2).sum(axis=1) + 1) * weights).max()
    regressor = linear_model.SGDRegressor(learning_rate="adaptive", eta0=step)
    model = linear_model.SGDClassifier() if classes else regressor
    expected = problem.theirs(model.set_params(random_state=DEFAULT_SEED), weights=weights)
    assert np.allclose(problem.ours("sgd", alpha=0.0001), expected)


@each_kind
@each_label
def test_decision_tree(kind, classes):
    problem, options = Problem(kind, classes), {"min_samples_leaf": 2, "random_state": 0}
    model = (tree.DecisionTreeClassifier if classes else tree.DecisionTreeRegressor)(**options)
    unpruned = {"pruning": "by minimal gain", "minimal_gain": 0}
    assert np.allclose(problem.ours("decision_tree", **unpruned), problem.theirs(model, False))
    ranking = facets_of(learned("decision_tree", problem.training, **unpruned))["Importances"]()
    expected = np.sort(model.feature_importances_[model.feature_importances_ > 0])[::-1]
    assert np.allclose(cells(ranking, "importance"), expected)


@each_kind
@each_label
def test_random_forest(kind, classes):
    problem = Problem(kind, classes)
    forest = ensemble.RandomForestClassifier if classes else ensemble.RandomForestRegressor
    model = forest(8, max_features="sqrt", random_state=DEFAULT_SEED)
    assert np.allclose(problem.ours("random_forest"), problem.theirs(model, False))


def towns(classes, rows=3000, count=300):
    """The label follows from the town. The ticket's number says nothing."""
    random = np.random.default_rng(0)
    places = random.integers(count, size=rows)
    y = random.integers(classes or 2, size=count)[places]
    label = {"y:nominal:label": [f"c{own}" for own in y]} if classes else {"y:real:label": y}
    names = {"town:nominal": places, "ticket:nominal": range(rows)}
    return table(label | {name: [f"t{n}" for n in own] for name, own in names.items()}), places, y


@each_label
@pytest.mark.parametrize("key", ["decision_tree", "random_forest", "gradient_boosted_trees"])
def test_trees_learn_from_a_column_with_many_values(key, classes):
    rows = towns(classes)[0]
    model = learned(key, rows.page(0, 2500), **{"learning_rate": 0.5} if "boost" in key else {})
    codec.write(model, stream := io.BytesIO())
    scored = applied(codec.read(stream), rows.page(2500, 3000), deciding_words=1)
    figures = apply("performance", lab=scored)["per"].criteria
    assert figures["accuracy" if classes else "r_squared"] > 0.95
    weights = apply("model_weights", mod=model)["wei"]
    assert dict(zip(weights.names, weights.weights, strict=True))["town"] > 0.95


@pytest.mark.parametrize("key", ["decision_tree", "random_forest", "gradient_boosted_trees"])
def test_trees_know_common_values_of_common_and_rare_classes(key):
    random = np.random.default_rng(0)
    places = np.minimum(random.zipf(1.3, 4000), random.integers(300, 600, 4000))
    y = random.choice(8, 600, p=[0.4, 0.3, 0.2, 0.06, 0.01, 0.01, 0.01, 0.01])
    rows = table({"y:nominal:label": y[places].astype(str), "town:nominal": places.astype(str)})
    model = learned(key, rows, **{} if key == "decision_tree" else {"number_of_trees": 30})
    common = np.flatnonzero(np.bincount(places) >= 20)
    found = applied(model, table({"town:nominal": common.astype(str)}))
    assert cells(found, "prediction(y)") == y[common].astype(str).tolist()


@pytest.mark.parametrize("key", ["decision_tree", "random_forest"])
def test_trees_find_values_that_matter_only_with_another_column(key):
    places, sides = np.random.default_rng(0).integers([[210], [2]], size=(2, 9000))
    y = ((places + sides) % 2).astype(str)
    rows = table({"y:nominal:label": y, "town:nominal": places.astype(str), "x:real": sides})
    model = learned(key, rows.page(0, 8000), **{"number_of_trees": 20} if "forest" in key else {})
    scored = applied(model, rows.page(8000, 9000))
    assert apply("performance", lab=scored)["per"].criteria["accuracy"] > 0.85


def test_dates_in_any_year_are_numbers_to_learn_from():
    days = np.array(["0001-01-01", "1500-03-01", "2024-01-01", "9999-12-31"], "M8[us]")
    rows = table({"y:real:label": (days - days[2]) / np.timedelta64(1, "D"), "d:date_time": days})
    found = applied(learned("linear_regression", rows), rows)
    assert np.allclose(cells(found, "prediction(y)"), cells(rows, "y"), atol=1)


def test_a_tree_asks_about_a_values_smoothed_share():
    rows, places, y = towns(2)
    model = learned("decision_tree", rows)
    views, name = facets_of(model), cells(rows, "y")[np.argmax(y != y[0])]
    assert cells(views["Rules"](), "if")[0].startswith(f"share of {name} by town ")
    is_it = y != y[0]
    shares = (np.bincount(places, is_it) + 3 * is_it.mean()) / (np.bincount(places) + 3)
    shown = views["By town"]()
    order = [int(value[1:]) for value in cells(shown, "value")]
    assert np.allclose(cells(shown, f"share of {name}"), shares[order])
    new = table({"town:nominal": ["unheard of", None], "ticket:nominal": ["x", "y"]})
    first, second = cells(applied(model, new), "confidence(c1)")
    assert first == second


@each_kind
@each_label
def test_gradient_boosted_trees(kind, classes):
    problem, name = Problem(kind, classes), "Classifier" if classes else "Regressor"
    if kind == "words":
        model = getattr(ensemble, f"GradientBoosting{name}")(n_estimators=8, max_features=0.1)
    else:
        model = getattr(ensemble, f"HistGradientBoosting{name}")(max_iter=8, max_leaf_nodes=None)
        model.set_params(l2_regularization=problem.weights.mean() if classes else 0.0)
    model.set_params(max_depth=5, min_samples_leaf=10, random_state=DEFAULT_SEED)
    assert np.allclose(problem.ours("gradient_boosted_trees"), problem.theirs(model, False))


@each_kind
@each_label
@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
def test_neural_net(kind, classes):
    problem = Problem(kind, classes)
    problem.scaled = problem.scaled.astype(np.float32)
    model = neural_network.MLPClassifier() if classes else neural_network.MLPRegressor()
    model.set_params(hidden_layer_sizes=(8, 4), alpha=0.001, learning_rate_init=0.01, max_iter=15)
    model.set_params(early_stopping=not classes, n_iter_no_change=20, random_state=DEFAULT_SEED)
    expected = problem.theirs(model, weights=problem.weights / problem.weights.mean())
    found = problem.ours("neural_net", hidden_layers="8, 4", training_cycles=15)
    assert np.allclose(found, expected, atol=1e-4 * problem.spread)


def test_multinomial_bayes():
    problem = Problem("words", 3)
    expected = problem.theirs(naive_bayes.MultinomialNB(alpha=0.1))
    assert np.allclose(problem.ours("naive_bayes", **MULTINOMIAL), expected)
    with pytest.raises(PortwireError, match="has negative ones"):
        Problem("columns", 2).ours("naive_bayes", **MULTINOMIAL)


@each_kind
def test_gaussian_bayes_has_the_sample_deviation(kind):
    problem = Problem(kind, 3)
    rows, test = (csr_array(part).toarray() for part in (problem.raw, problem.raw_test))
    copies = np.repeat(np.arange(120), problem.weights.astype(int))
    groups = [rows[copies][problem.y[copies] == code] for code in range(3)]
    logarithms = [
        norm.logpdf(test, own.mean(axis=0), own.std(axis=0, ddof=1).clip(0.001)).sum(axis=1)
        + np.log(len(own))
        for own in groups
    ]
    assert np.allclose(
        problem.ours("naive_bayes", distribution="gaussian"), softmax(logarithms, axis=0).T
    )


def test_gaussian_bayes_counts_nominal_values_and_skips_missing_numbers():
    training = table(
        {
            "colour:nominal": ["red", "red", None, "blue", "blue"],
            "size:real": [1, 3, None, 2, 6],
            "y:nominal:label": list("aaabb"),
        }
    )
    rows = table({"colour:nominal": ["red", "green"], "size:real": [2, None]})
    added = 1 / 5
    red = [3 * (2 + added) / (3 + 3 * added), 2 * added / (2 + 3 * added)]
    red = red * norm.pdf(2, [2, 4], np.sqrt([2, 8]))
    unseen = [3 * (1 + added) / (3 + 3 * added), 2 * added / (2 + 3 * added)]
    found = cells(applied(learned("naive_bayes", training), rows), "confidence(a)")
    assert np.allclose(found, [red[0] / sum(red), unseen[0] / sum(unseen)])
    strict = learned("naive_bayes", training, laplace_correction=False)
    assert cells(applied(strict, rows), "confidence(a)") == [1, 1]


@pytest.mark.parametrize(("number", "recorded"), [(9, 87.09), (8, 91.92), (7, 89.50)])
def test_naive_bayes_gives_what_rapidminer_recorded(shared, number, recorded):
    path = shared / "data" / "review_vectors" / f"DatosModelo00{number}.xlsx"
    read = {"file": str(path), "columns": [{"column": "Etiqueta", "role": "label"}]}
    process = chain(Process(), ROOT, [("Read", "retrieve", read), ("X", "cross_validation", {})])
    boxes = [("Learn", "naive_bayes", {}), ("Use", "apply_model", {}), ("Rate", "performance", {})]
    wires = ["tra > Learn:tra", "Learn:mod > Use:mod", "tes > Use:unl", "Use:lab > Rate:lab"]
    process = built(process, "X", boxes, *wires, "Rate:per > per 1", "Learn:mod > mod")
    assert round(100 * result(process, "X:per 1").criteria["accuracy"], 2) == recorded


@each_kind
@each_label
@pytest.mark.parametrize("weighted_vote", [False, True])
def test_k_nn(kind, classes, weighted_vote):
    def votes(distances):
        return 1 - distances / distances.sum(axis=1, keepdims=True)

    problem = Problem(kind, classes, weighted=False)
    voters = neighbors.KNeighborsClassifier if classes else neighbors.KNeighborsRegressor
    model = voters(weights=votes if weighted_vote else "uniform").fit(problem.scaled, problem.y)
    expected = (model.predict_proba if classes else model.predict)(problem.scaled_test)
    assert np.allclose(problem.ours("k_nn", weighted_vote=weighted_vote), expected)


@pytest.mark.parametrize("seed", range(10))
def test_the_euclidean_search_finds_what_a_full_sort_does(seed):
    random = np.random.default_rng(seed)
    points = random.normal(size=(90, 1 + seed)).round(seed % 3) * 10.0 ** (seed - 5) + seed
    scorer, k = EuclideanScorer(points[:20], points[20:]), int(random.integers(1, 71))
    found = nearest_pairs(scorer, None, False, k, RunContext()).pairs
    expected = np.sort(scorer.scores(range(20), range(70)))[:, :k]
    assert np.allclose(found.scores.reshape(20, k), expected, rtol=1e-12, atol=1e-11)


def test_k_nn_votes_by_angle_for_cosine_and_by_share_for_other_similarities():
    training = table({"y:nominal:label": list("ab")}, np.array([[3, 0], [1, 1]]))
    row = table({}, np.array([[2, 1]]))
    angles = np.arctan2(1, 2), np.pi / 4 - np.arctan2(1, 2)
    for measure, share in (("Cosine", angles[1] / sum(angles)), ("InnerProduct", 6 / 9)):
        chosen = {"measure_types": "NumericalMeasures", "numerical_measure": f"{measure}Similarity"}
        found = applied(learned("k_nn", training, **chosen), row)
        assert cells(found, "confidence(a)") == pytest.approx([share])


def test_k_nn_heeds_weights_ties_and_empty_texts():
    rows = {"x:real": [0, 2, 2], "y:nominal:label": list("abc"), "w:real:weight": [1, 3, 9]}
    found = applied(learned("k_nn", table(rows), k=2), table({"x:real": [1]}))
    assert [cells(found, f"confidence({c})")[0] for c in "abc"] == pytest.approx([0.25, 0.75, 0])
    texts = table({"y:nominal:label": list("ab")}, np.array([[0, 0, 0], [0.6, 0.8, 0]]))
    row = table({}, np.array([[0.6, 0, 0.8]]))
    assert predicted(learned("k_nn", texts, k=1), row) == ["b"]
    assert predicted(learned("k_nn", texts, k=1, standardise=False), row) == ["a"]


@each_kind
@each_label
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({}, {}),
        ({"kernel_type": "dot"}, {"kernel": "linear"}),
        ({"kernel_type": "polynomial", "offset": 1}, {"kernel": "poly", "coef0": 1}),
        ({"kernel_type": "sigmoid", "gamma": 0.05}, {"kernel": "sigmoid", "gamma": 0.05}),
        (
            {"kernel_type": "exponential", "power": 1, "sigma": 2},
            {"kernel": lambda left, right: np.exp(-0.25 * euclidean_distances(left, right))},
        ),
    ],
    ids=["radial", "dot", "polynomial", "sigmoid", "exponential"],
)
def test_kernel_svm(kind, classes, ours, theirs):
    problem = Problem(kind, classes)
    model = (svm.SVC if classes else svm.SVR)(**theirs)
    model.fit(problem.scaled, problem.target, problem.weights)
    found = margins(learned("svm", problem.training, **ours), problem.test)
    if classes:
        expected = model.decision_function(problem.scaled_test)
        assert np.allclose(found[:, 1] if classes == 2 else found, expected, atol=0.01)
    else:
        expected = model.predict(problem.scaled_test) * problem.spread + problem.mean
        assert np.allclose(found, expected, atol=0.01 * problem.spread)


def test_kernel_svm_agrees_on_both_paths(monkeypatch):
    problem = Problem("words", 3)
    with_matrix = problem.ours("svm")
    monkeypatch.setattr(svm_fitting, "MOST_MATRIX_ROWS", 10)
    assert np.allclose(problem.ours("svm"), with_matrix, atol=0.002)


@pytest.mark.parametrize("seed", range(25))
def test_the_svm_solver_reaches_libsvms_optimum(seed):
    random = np.random.default_rng(seed)
    points = random.normal(size=(80, 3)).round(seed % 3)  # some rows are equal
    gram = rbf_kernel(points, gamma=10 ** random.uniform(-2, 1))
    rows = random.permutation(80)[: random.integers(2, 80)]
    signs = np.append([1.0, -1.0], random.choice([1.0, -1.0], len(rows) - 2))
    costs = 10 ** random.uniform(-2, 2) * random.uniform(0.5, 2, len(rows))
    own = gram[np.ix_(rows, rows)]
    found, intercept = svm_solver.solve(gram, rows, signs, costs)
    exact = svm.SVC(kernel="precomputed", tol=1e-7).fit(own, signs, costs)
    best = np.zeros(len(rows))
    best[exact.support_] = exact.dual_coef_[0]
    assert abs(found.sum()) < 1e-9 and ((found * signs >= 0) & (found * signs <= costs)).all()
    values = [signs @ point - point @ own @ point / 2 for point in (found, best)]
    assert values[0] == pytest.approx(values[1], rel=1e-4)
    assert np.allclose(own @ found + intercept, exact.decision_function(own), atol=0.02)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_fold_that_shares_the_kernel_matrix_has_a_plain_tables_margins(classes, monkeypatch):
    whole, held_out = Problem("words", classes).whole, np.arange(160) % 4 == 3
    plain = learned("svm", whole.take(np.flatnonzero(~held_out)))
    expected = margins(plain, whole.take(np.flatnonzero(held_out)))
    context = RunContext()
    model = learned("svm", SetAside(whole, ~held_out), context)
    assert np.allclose(margins(model, SetAside(whole, held_out)), expected)
    monkeypatch.delattr(svm_fitting, "_kernel_sums")  # so only the shared matrix can answer
    assert np.allclose(margins(model, SetAside(whole, held_out), context), expected)


def test_calibration_of_well_shaped_scores_is_close_to_platts():
    problem = Problem("columns", 2, weighted=False)
    folds = PredefinedSplit(folds_of(problem.y, DEFAULT_SEED))
    model = CalibratedClassifierCV(svm.LinearSVC(dual=False), cv=folds, ensemble=False)
    found = problem.ours("linear_svm", calibrate=True)
    assert np.abs(found - problem.theirs(model)).mean() < 0.02


@pytest.mark.parametrize("key", ["naive_bayes", "decision_tree", "linear_svm"])
def test_calibrated_confidences_match_the_accuracy(key):
    random = np.random.default_rng(0)
    y = random.integers(3, size=3000)
    signal = np.eye(3)[y] + random.normal(size=(3000, 3))
    copies = {f"x{place}:real": signal[:, place % 3] for place in range(15)}
    rows = table(copies | {"y:nominal:label": list(map(str, y))})

    def excess(calibrate):
        model = learned(key, rows.page(0, 1000), calibrate=calibrate)
        scored = applied(model, rows.page(1000, 3000)).frame
        sure = scored.filter(like="confidence").max(axis=1)
        return sure.mean() - (scored["y"] == scored["prediction(y)"]).mean()

    assert abs(excess(True)) < 0.05 < abs(excess(False))


@pytest.mark.parametrize("key", LEARNERS)
@each_kind
def test_a_model_is_the_same_stored_on_any_threads_and_row_by_row(key, kind, tmp_path):
    problem = Problem(kind, 3 if key in CLASSIFIERS else 0)

    def trained(threads):
        return learned(key, problem.training, RunContext(threads=threads))

    with ThreadPoolExecutor(3) as folds:
        first, *others = folds.map(trained, (1, 1, 3))
    expected = applied(first, problem.test, deciding_words=2).frame
    for model in (*others, stored(first, tmp_path)):
        assert applied(model, problem.test, deciding_words=2).frame.equals(expected)
    alone = applied(first, problem.test.page(0, 1), deciding_words=2).frame
    pd.testing.assert_frame_equal(alone, expected[:1])


def test_boosting_on_many_rows_does_not_depend_on_the_threads():
    values = np.random.default_rng(0).normal(size=(30_000, 8))
    rows = numbers(values)
    rows = rows.with_schema(rows.schema.assigning("c0", "label"))
    found = [learned("gradient_boosted_trees", rows, RunContext(threads=n)) for n in (1, 2)]
    assert np.array_equal(*(model.steps[0].fitted["values"] for model in found))


def test_applying_a_stored_model_needs_no_scikit_learn(tmp_path):
    for key in LEARNERS:
        problem = Problem("words", 2 if key in CLASSIFIERS else 0)
        with (tmp_path / key).open("wb") as stream:
            codec.write((learned(key, problem.training), problem.test), stream)
    script = """
import sys
from portwire.engine.context import RunContext
from portwire.operators.replaying import Asked, applied
from portwire.ports import codec
for path in sys.argv[1:]:
    model, rows = codec.read(open(path, "rb"))
    assert len(applied(model, Asked(0, 2), rows, RunContext())) == 40
assert "sklearn" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, *tmp_path.iterdir()], check=True)


@pytest.mark.parametrize(
    ("key", "names"),
    [("decision_tree", ("children", "features", "outputs")), ("k_nn", ("answers",))],
)
def test_damaged_positions_are_refused(key, names):
    problem = Problem("columns", 2)
    step = learned(key, problem.training).steps[0]
    for name in names:
        damaged = replace(step, fitted={**step.fitted, name: step.fitted[name] + 1000})
        with pytest.raises(PortwireError, match="damaged"):
            applied(Model((damaged,)), problem.test)


def telling_words(label):
    """w0 marks the first answer and w1 the second. The other words are noise."""
    random = np.random.default_rng(0)
    words = np.c_[np.eye(2)[np.arange(80) % 2], random.random((80, 6)) < 0.3]
    return table(label, words * random.uniform(0.8, 1, words.shape))


@each_classifier
def test_the_deciding_word_is_the_one_that_marks_the_class(key):
    rows = telling_words({"y:nominal:label": list("ab") * 40})
    model = learned(key, rows, **{"number_of_trees": 40} if "trees" in key else {})
    scored = applied(model, rows.page(0, 10), deciding_words=1)
    assert scored.schema.find("deciding words").role == "metadata"
    found = cells(scored, "deciding words")
    if key == "decision_tree":  # it asks about one of the two words
        assert found in (["w0", None] * 5, [None, "w1"] * 5)
    else:
        assert found == ["w0", "w1"] * 5


def test_a_word_in_two_blocks_decides_once():
    rows = telling_words({"y:nominal:label": list("ab") * 40})
    rows = rows.with_blocks([*rows.blocks, replace(rows.blocks[0], name="title")])
    scored = applied(learned("logistic_regression", rows), rows, deciding_words=2)
    found = [cell.split(", ") for cell in cells(scored, "deciding words")]
    assert [words[0] for words in found] == ["w0", "w1"] * 40
    assert all(len(set(words)) == len(words) for words in found) and max(map(len, found)) == 2


def test_a_row_without_a_prediction_has_no_deciding_words():
    rows = telling_words({"y:nominal:label": list("ab") * 40})
    scored = applied(
        learned("logistic_regression", rows), rows, deciding_words=3, least_confidence=1
    )
    assert set(cells(scored, "deciding words")) == {None}


@pytest.mark.parametrize(
    ("key", "kind"),
    [
        ("logistic_regression", "words"),
        ("naive_bayes", "words"),
        ("naive_bayes", "columns"),
        ("random_forest", "columns"),
        ("gradient_boosted_trees", "columns"),
    ],
)
def test_contributions_add_up_to_the_score_less_a_constant(key, kind):
    problem = Problem(kind, 3)
    model = learned(key, problem.training)
    scores = margins(model, problem.test)
    total = credits(model, problem.test, np.ones(40, int)).sum(axis=1)
    total /= model.steps[0].fitted.get("divisor", 1)
    rest = scores[:, 1] - scores.mean(axis=1) - total
    assert np.ptp(rest) < 1e-6 < np.ptp(total)


def test_the_nets_contributions_are_slope_times_value():
    problem = Problem("words", 0)
    model, rows = learned("neural_net", problem.training), problem.raw_test.toarray()
    nudged = table({}, rows * np.where(np.arange(25) == 2, 1 + 1e-6, 1))
    change = (margins(model, nudged) - margins(model, problem.test)) / 1e-6
    assert np.allclose(credits(model, problem.test, np.zeros(40, int))[:, 2], change, atol=1e-4)


def mixed(label, name="y:nominal:label"):
    size = len(label)
    columns = {
        "größe:real": [None if row % 7 == 3 else 1000.0 * (row % 2) + row for row in range(size)],
        "colour:nominal": [None if row % 9 == 4 else ("red", "青")[row % 2] for row in range(size)],
        "when:date_time": pd.date_range("2020-01-01", periods=size),
        "count:integer": [7] * size,
        "empty:real": [None] * size,
        "note:text": ["made up"] * size,
    }
    return table(columns | {name: label})


@each_classifier
def test_mixed_columns_gaps_and_unseen_values(key):
    model = learned(key, mixed(list("ab") * 20))
    rows = {"größe:integer": [5, 1020, None], "colour:text": ["red", "青", "new"]}
    rows |= {"when:date_time": [pd.Timestamp("2020-01-20")] * 2 + [None], "count:real": [7, 7, 7.0]}
    scored = applied(model, table(rows | {"empty:real": [None] * 3}), deciding_words=2)
    assert cells(scored, "prediction(y)")[:2] == ["a", "b"]
    assert np.allclose(scored.frame.filter(like="confidence").sum(axis=1), 1)
    with pytest.raises(PortwireError, match="Wrong columns: the model needs"):
        applied(model, table({"other:real": [1]}))
    for make in facets_of(model).values():
        make()


@each_classifier
def test_one_class_or_a_class_with_one_row(key):
    context, rows = RunContext(), mixed(["a"] * 4)
    model = learned(key, rows, context, calibrate=True)
    assert cells(applied(model, rows, deciding_words=1), "confidence(a)") == [1] * 4
    assert any("Only one class" in warning.message for warning in context.warnings)
    assert list(facets_of(model)) == ["Steps"]
    rows = mixed([*"ab" * 10, "c"])
    assert predicted(learned(key, rows, calibrate=True), rows)[:3] == list("aba")
    assert len(predicted(learned(key, mixed(list("ab")), context, calibrate=True), rows)) == 21
    assert "Too few rows to calibrate" in context.warnings[-1].message


@pytest.mark.parametrize("key", REGRESSORS)
def test_numbers_in_any_unit_and_a_single_row(key):
    values = np.random.default_rng(0).normal(size=(150, 2))
    for unit in (1e-9, 1e9):
        y = (values @ [1, 2] + 10) * unit
        rows = table({"a:real": values[:, 0] * 1e4, "b:real": values[:, 1], "y:real:label": y})
        model = learned(key, rows, **{"number_of_trees": 30} if "trees" in key else {})
        assert np.std(predicted(model, rows) - y) < 0.4 * y.std()
        assert any(cells(applied(model, rows, deciding_words=1), "deciding words"))
    one = mixed([5.0], "y:real:label")
    assert predicted(learned(key, one), one) == pytest.approx([5], abs=0.2)


@each_classifier
def test_no_words_or_huge_values_get_an_answer_or_a_clear_message(key):
    label = {"y:nominal:label": list("abab")}
    huge = table(label | {"x:real": [1e200, -1e200] * 2})
    for rows in (table(label, np.zeros((4, 0))), table(label, np.zeros((4, 2))), huge):
        try:
            scored = applied(learned(key, rows), rows, deciding_words=1)
        except PortwireError as error:
            assert "Nothing to learn from" in str(error) or "too large" in str(error)
        else:
            assert np.allclose(scored.frame.filter(like="confidence").sum(axis=1), 1)


def test_word_vectors_as_plain_columns_are_learned_as_a_block_is():
    random = np.random.default_rng(0)
    words = normalize(random.random((60, 150)) < 0.1)
    label = {"y:nominal:label": list("ab") * 30}
    plain = table(label | {f"w{place}:real": own for place, own in enumerate(words.T)})
    found = [margins(learned("sgd", rows), rows) for rows in (plain, table(label, words))]
    assert np.allclose(*found)


@pytest.mark.parametrize(
    ("key", "limit"),
    [
        ("logistic_regression", "max_iterations"),
        ("linear_svm", "max_iterations"),
        ("sgd", "max_iterations"),
        ("neural_net", "training_cycles"),
    ],
)
def test_an_unfinished_fit_gets_a_note_and_no_library_warning(key, limit, recwarn):
    context, training = RunContext(), Problem("words", 2).training
    learned(key, training, context)
    assert not context.warnings
    learned(key, training, context, **{limit: 1})
    assert [warning.parameter for warning in context.warnings] == [limit] and not recwarn


@pytest.mark.parametrize("layers", ["", "0", "4, x", "-1", "1.5"])
def test_wrong_layers_are_named(layers):
    with pytest.raises(PortwireError, match="no sizes of layers"):
        learned("neural_net", mixed(list("ab")), hidden_layers=layers)


@pytest.mark.parametrize(
    ("key", "parameters"), [("linear_svm", {}), ("naive_bayes", {}), ("naive_bayes", MULTINOMIAL)]
)
def test_the_heaviest_words_of_each_class(key, parameters):
    rows = telling_words({"y:nominal:label": list("ab") * 40})
    views = facets_of(learned(key, rows, **parameters))
    chart, listed = views["Heaviest words"](), views["Weights"]().frame
    assert [(panel.title, panel.labels[0]) for panel in chart.panels] == [("a", "w0"), ("b", "w1")]
    assert listed.groupby("class")["word"].first().to_dict() == {"a": "w0", "b": "w1"}


def test_a_tree_is_drawn_and_listed_with_its_names_as_text():
    rows = table({"$a$ <b>:real": [1, 2, 5, 6, 7], "y:nominal:label": ["$x$"] * 2 + ["no\nt"] * 3})
    views = facets_of(learned("decision_tree", rows))
    assert views["Rules"]().frame.to_numpy().tolist() == [
        ["$a$ <b> > 3.5", "no\nt", 1, 3],
        ["$a$ <b> ≤ 3.5", "$x$", 1, 2],
    ]
    picture = draw(views["Tree"](), Canvas(1050, 260, format="svg")).decode()
    for text in ("$a$ &lt;b&gt; &gt; 3.5", "$x$", "no t", "100% of 3 rows"):
        assert f"<!-- {text} -->" in picture
    assert picture.index("<!-- $x$ -->") < picture.index("<!-- no t -->")


def test_a_large_tree_shows_as_much_as_fits():
    unpruned = {"pruning": "by minimal gain", "minimal_gain": 0, "minimal_leaf_size": 1}
    chart = facets_of(learned("decision_tree", Problem("words", 0).whole, **unpruned))["Tree"]()
    assert isinstance(chart, Chart)
    sizes = [(120, 90), (1050, 260), (1050, 600)]
    asked = [draw(chart, Canvas(*size, format="svg")).count(b"<!-- yes -->") for size in sizes]
    assert asked[0] == 0 and 3 < asked[1] < asked[2] < 20


def test_a_polynomial_is_fitted_in_spite_of_a_far_row():
    x = np.append(np.random.default_rng(0).uniform(0, 10, 1999), 1000)
    rows = table({"x:real": x, "y:real:label": (y := np.sin(np.minimum(x, 10)))})
    found = applied(learned("polynomial_regression", rows, max_degree=5), rows)
    assert np.allclose(
        cells(found, "prediction(y)"), np.polynomial.Chebyshev.fit(x, y, 5)(x), atol=1e-3
    )

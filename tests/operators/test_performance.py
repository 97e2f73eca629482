from typing import get_args

import numpy as np
import pytest
from making import apply, numbers, table
from scipy import stats
from sklearn import metrics

from portwire.engine.context import RunContext
from portwire.engine.facets import facets_of
from portwire.operators.evaluation.performance import Criterion
from portwire.operators.similarity import all_pairs
from portwire.ports import curves
from portwire.ports.errors import PortwireError
from portwire.ports.performance import averaged, criterion_text, is_loss

EVERY = dict.fromkeys(get_args(Criterion)[: get_args(Criterion).index("AUC")], True)


def measured(columns, **parameters):
    return apply("performance", parameters, lab=table(columns))["per"]


@pytest.mark.parametrize("seed", range(4))
def test_every_criterion(seed):
    rng = np.random.default_rng(seed)
    true = np.append(range(4), rng.integers(4, size=200))
    predicted = np.where(rng.random(204) < 0.6, true, rng.integers(4, size=204))
    confidences, weights = (
        rng.dirichlet(np.ones(4), 204),
        rng.integers(1, 4 if seed % 2 else 2, 204),
    )
    names = np.array(["d", "a", "c", "b"])
    columns = {
        "y:nominal:label": names[true],
        "p:nominal:prediction": names[predicted],
        "w:real:weight": weights,
    }
    found = measured(
        columns | {f"c{n}:real:confidence_{n}": confidences[:, i] for i, n in enumerate(names)},
        **EVERY,
    )
    p = np.repeat(confidences[np.arange(204), true], weights)
    true, predicted = np.repeat(true, weights), np.repeat(predicted, weights)
    r, offset = stats.pearsonr(true, predicted)[0], abs(1 - true.mean())
    assert found.criteria == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(true, predicted),
            "classification_error": metrics.zero_one_loss(true, predicted),
            "kappa": metrics.cohen_kappa_score(true, predicted),
            "weighted_mean_recall": metrics.recall_score(true, predicted, average="macro"),
            "weighted_mean_precision": metrics.precision_score(true, predicted, average="macro"),
            "spearman_rho": stats.spearmanr(true, predicted)[0],
            "kendall_tau": stats.kendalltau(true, predicted)[0],
            "correlation": r,
            "squared_correlation": r * r,
            **dict.fromkeys(
                ("absolute_error", "relative_error", "relative_error_lenient", "soft_margin_loss"),
                np.mean(1 - p),
            ),
            "relative_error_strict": np.mean((1 - p) / p),
            "normalized_absolute_error": np.mean(1 - p) / offset,
            "squared_error": np.mean((1 - p) ** 2),
            "root_mean_squared_error": np.mean((1 - p) ** 2) ** 0.5,
            "root_relative_squared_error": np.mean((1 - p) ** 2) ** 0.5 / offset,
            "cross-entropy": -np.mean(np.log2(p)),
            "margin": p.min(),
            "logistic_loss": np.mean(np.log(1 + np.exp(-p))),
        }
    )
    assert found.confusion.classes == tuple(names)
    np.testing.assert_equal(
        found.confusion.matrix(np.arange(4)), metrics.confusion_matrix(true, predicted).T
    )


def test_missing_rows_unseen_classes_and_class_weights():
    columns = {
        "y:nominal:label": ["a", "a", "b", "c", None],
        "p:nominal:prediction": ["a", "z", "b", None, "a"],
    }
    found = measured(
        columns,
        weighted_mean_recall=True,
        margin=True,
        main_criterion="kappa",
        class_weights=[{"label": "b", "weight": 2}],
    )
    assert found.rows == 3 and found.confusion.classes == ("a", "b", "z")
    assert next(iter(found.criteria)) == "kappa" and found.criteria["margin"] is None
    assert found.criteria["weighted_mean_recall"] == pytest.approx((0.5 + 2 * 1 + 0) / 4)
    with pytest.raises(PortwireError, match="2 rows lack"):
        measured(columns, skip_undefined_labels=False)


@pytest.mark.parametrize("seed", range(3))
def test_classes_that_a_filter_has_emptied_change_nothing(seed):
    true, predicted = np.random.default_rng(seed).choice(list("abcde"), (2, 200))
    true[:5] = predicted[:5] = list("abcde")
    kept = np.flatnonzero(np.isin(true, list("ace")) & np.isin(predicted, list("acde")))
    rows = table({"y:nominal:label": true, "p:nominal:prediction": predicted}).take(kept)
    true, predicted = true[kept], predicted[kept]
    asked = EVERY | {"f_measure": True}
    found = apply("performance", asked, lab=rows)["per"]
    assert found.confusion.classes == tuple("acde")
    np.testing.assert_equal(
        found.confusion.matrix(np.arange(4)), metrics.confusion_matrix(true, predicted).T
    )
    recall = metrics.recall_score(true, predicted, average="macro", zero_division=0)
    assert found.criteria["weighted_mean_recall"] == pytest.approx(recall)
    places = (np.searchsorted(list("acde"), side) for side in (true, predicted))
    assert found.criteria["correlation"] == pytest.approx(max(stats.pearsonr(*places)[0], 0))
    counted = apply("performance", asked | {"count_absent_classes": True}, lab=rows)["per"]
    assert counted.criteria["weighted_mean_recall"] == pytest.approx(recall * 4 / 5)
    assert counted.confusion.classes == tuple("acde")


def test_criteria_at_the_per_input_are_kept():
    data = table({"y:integer:label": [1, 2], "p:nominal:prediction": ["1", "1"]})
    earlier = apply("performance", {"kappa": True, "accuracy": False}, lab=data)["per"]
    assert apply("performance", lab=data, per=earlier)["per"].criteria == {
        "accuracy": 0.5,
        "kappa": 0,
    }


def test_a_pair_table_in_batches_equals_the_same_rows_in_memory(monkeypatch):
    monkeypatch.setattr(all_pairs, "BATCH_PAIRS", 300)
    sim = apply("data_to_similarity_data", exa=numbers(np.arange(70)[:, None] % 5))["sim"]
    sim = apply("change_type", {"attributes": ["DISTANCE"], "target_type": "integer"}, exa=sim)[
        "exa"
    ]
    roles = {
        "attribute_name": "FIRST_ID",
        "set_additional_roles": [{"column": "DISTANCE", "role": "prediction"}],
    }
    labelled = apply("set_role", roles, exa=sim)["exa"]
    streamed, whole = (
        apply("performance", EVERY, lab=rows)["per"] for rows in (labelled, labelled.whole())
    )
    assert streamed.criteria == pytest.approx(whole.criteria) and streamed.rows == 4900


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"y:nominal": ["a"]}, "No label column"),
        ({"y:real:label": [1], "p:nominal:prediction": ["1"]}, "classes are needed"),
        ({"y:nominal:label": [None], "p:nominal:prediction": ["a"]}, "No row has both"),
        (
            {"y:nominal:label": ["a"], "p:nominal:prediction": ["a"], "w:real:weight": [-1]},
            "negative",
        ),
    ],
)
def test_input_that_cannot_be_measured(columns, message):
    with pytest.raises(PortwireError, match=message):
        measured(columns)


def classified(true, confidences, names, weights=None, kind="nominal"):
    names = np.array(names)
    columns = {
        f"y:{kind}:label": names[true],
        "p:nominal:prediction": names[confidences.argmax(axis=1)].astype(str),
        **{f"c{n}:real:confidence_{n}": confidences[:, i] for i, n in enumerate(names)},
    }
    return table(columns if weights is None else columns | {"w:real:weight": weights})


def made_up_scores(seed, classes, rows=300, decimals=1):
    rng = np.random.default_rng(seed)
    true = np.append(range(classes), rng.integers(classes, size=rows - classes))
    raw = rng.random((rows, classes)) + 0.4 * np.eye(classes)[true]
    return true, (raw / raw.sum(axis=1, keepdims=True)).round(decimals), rng.integers(1, 4, rows)


def performance(rows, **parameters):
    return apply("performance", parameters, lab=rows)["per"]


@pytest.mark.parametrize("seed", range(3))
def test_every_criterion_of_two_classes(seed):
    true, confidences, weights = made_up_scores(seed, 2)
    rows = classified(true, confidences, ["ham", "spam"], weights)
    true, confidences = true.repeat(weights), confidences.repeat(weights, axis=0)
    predicted, score = confidences.argmax(axis=1), confidences[:, 1]
    tn, fp, fn, tp = metrics.confusion_matrix(true, predicted).ravel()
    (npv, precision), (specificity, recall), (_, f), _ = metrics.precision_recall_fscore_support(
        true, predicted
    )
    expected = {
        "AUC": metrics.roc_auc_score(true, score),
        "AUC (optimistic)": metrics.roc_auc_score(true, score + 1e-6 * true),
        "AUC (pessimistic)": metrics.roc_auc_score(true, score - 1e-6 * true),
        "average_precision": metrics.average_precision_score(true, score),
        **dict.fromkeys(("precision", "positive_predictive_value"), precision),
        **dict.fromkeys(("recall", "sensitivity"), recall),
        "f_measure": f,
        "specificity": specificity,
        "negative_predictive_value": npv,
        "fallout": 1 - specificity,
        "lift": precision / true.mean(),
        "youden": recall + specificity - 1,
        "psep": precision + npv - 1,
        "true_positive": tp,
        "false_positive": fp,
        "true_negative": tn,
        "false_negative": fn,
    }
    found = performance(rows, accuracy=False, **dict.fromkeys(expected, True))
    assert found.criteria == pytest.approx(expected)
    assert found.summary == "on 300 rows · positive class: spam"
    (roc,) = facets_of(found)["ROC"]().panels[0].traces
    np.testing.assert_allclose(
        [roc.x, roc.y], metrics.roc_curve(true, score, drop_intermediate=False)[:2]
    )
    (steps,) = facets_of(found)["Precision-recall"]().panels[0].traces
    assert np.trapezoid(steps.y, steps.x) == pytest.approx(expected["average_precision"])


def test_what_the_defaults_give():
    true, confidences, _ = made_up_scores(0, 2)
    rows = classified(true, confidences, ["a", "b"])
    assert list(performance(rows).criteria) == [
        "accuracy",
        "AUC",
        "precision",
        "recall",
        "f_measure",
    ]
    lean = performance(rows, usual_criteria=False)
    assert list(lean.criteria) == ["accuracy"] and list(facets_of(lean)) == ["Overview"]
    bare = rows.with_schema(rows.schema.only(["y", "p"]))
    assert list(performance(bare).criteria) == ["accuracy"]
    assert performance(bare, task="two classes").criteria["recall"] > 0.5


@pytest.mark.parametrize(
    ("names", "kind", "positive"),
    [
        (["b", "a"], "nominal", "a"),
        (["Yes", "No"], "nominal", "Yes"),
        (["1", "-1"], "nominal", "1"),
        (["b", "a"], "text", "b"),
        ([10, 9], "integer", "10"),
        ([1, 2], "integer", "2"),
    ],
)
def test_which_class_is_positive(names, kind, positive):
    true, confidences, _ = made_up_scores(0, 2)
    assert performance(classified(true, confidences, names, kind=kind)).positive == positive


def test_classes_that_a_filter_left_in_the_dictionary_do_not_count():
    true, confidences, _ = made_up_scores(0, 3)
    rows = classified(true, confidences * [1, 1, 0], list("abc")).take(np.flatnonzero(true < 2))
    assert performance(rows).positive == "b"


def test_many_classes_each_against_the_rest():
    true, confidences, _ = made_up_scores(0, 4, decimals=12)
    rows, predicted = classified(true, confidences, list("abcd")), confidences.argmax(axis=1)
    found = performance(rows, AUC=True, f_measure=True)
    assert [found.criteria["AUC"], found.criteria["f_measure"]] == pytest.approx(
        [
            metrics.roc_auc_score(true, confidences, multi_class="ovr"),
            metrics.f1_score(true, predicted, average="macro"),
        ]
    )
    assert len(facets_of(found)["ROC"]().panels[0].traces) == 4
    assert performance(rows, positive_class="c").criteria["AUC"] == pytest.approx(
        metrics.roc_auc_score(true == 2, confidences[:, 2])
    )
    for parameters, message in (
        ({"task": "two classes"}, "4 classes"),
        ({"positive_class": "A"}, "Did you mean 'a'"),
        ({"main_criterion": "silhouette"}, "does not measure classes"),
    ):
        with pytest.raises(PortwireError, match=message):
            performance(rows, **parameters)


def test_curves_are_pooled_over_folds_and_stay_small():
    true, confidences, _ = made_up_scores(0, 2, 30_000, 12)
    rows = classified(true, confidences, ["a", "b"])
    found = averaged([performance(rows.take(slice(fold, None, 3))) for fold in range(3)])
    assert found.nbytes < 20_000 and found.positive == "b"
    exact = metrics.roc_auc_score(true, confidences[:, 1])
    assert curves.area(found.scored["b"], 0.5) == pytest.approx(exact, abs=2e-3)


def test_leaving_one_out_takes_the_criteria_of_two_classes_from_all_rows():
    true, confidences, _ = made_up_scores(0, 2, 30)
    rows = classified(true, confidences, ["a", "b"])
    found = averaged([performance(rows.take(slice(row, row + 1))) for row in range(30)])
    assert found.criteria == pytest.approx(performance(rows).criteria)


@pytest.mark.parametrize(("kind", "value"), [("nominal", "a"), ("real", 1)])
def test_rows_without_a_prediction_are_reported(kind, value):
    context = RunContext()
    rows = {f"y:{kind}:label": [value, value, None], f"p:{kind}:prediction": [value, None, None]}
    found = apply("performance", {}, context, lab=table(rows))["per"]
    assert "without a prediction" in context.warnings[0].message
    assert averaged([found, found]).summary == "on 2 rows · 2 rows without a prediction left out"


@pytest.mark.parametrize("seed", range(3))
def test_every_criterion_of_numbers(seed):
    rng = np.random.default_rng(seed)
    true = rng.integers(1, 40, 100) * rng.choice([-1, 1], 100)
    predicted, weights = true + rng.normal(0, 9, 100), rng.integers(1, 4, 100)
    rows = table(
        {"y:integer:label": true, "p:real:prediction": predicted, "w:integer:weight": weights}
    )
    expected = {
        "spearman_rho": stats.spearmanr(true, predicted)[0],
        "kendall_tau": stats.kendalltau(true, predicted)[0],
    }
    pair = true, predicted = true.repeat(weights), predicted.repeat(weights)
    errors, r = abs(true - predicted), stats.pearsonr(*pair)[0]
    expected |= {
        "root_mean_squared_error": metrics.root_mean_squared_error(*pair),
        "squared_error": metrics.mean_squared_error(*pair),
        "absolute_error": metrics.mean_absolute_error(*pair),
        "relative_error": metrics.mean_absolute_percentage_error(*pair),
        "relative_error_lenient": np.mean(errors / np.abs(pair).max(axis=0)),
        "relative_error_strict": np.mean(errors / np.abs(pair).min(axis=0)),
        "normalized_absolute_error": errors.sum() / abs(true - true.mean()).sum(),
        "root_relative_squared_error": (1 - metrics.r2_score(*pair)) ** 0.5,
        "r_squared": metrics.r2_score(*pair),
        "correlation": r,
        "squared_correlation": r * r,
        "prediction_average": predicted.mean(),
    }
    assert performance(rows, **dict.fromkeys(expected, True)).criteria == pytest.approx(expected)
    assert next(iter(performance(rows).criteria)) == "root_mean_squared_error"
    assert performance(rows.take(slice(1))).criteria["r_squared"] is None


@pytest.mark.parametrize("is_words", [False, True])
def test_every_criterion_of_clusters(is_words):
    rng = np.random.default_rng(0)
    clusters, labels = rng.integers(4, size=(2, 200))
    points = rng.random((200, 12)) * (rng.random((200, 12)) < 0.2) + np.eye(12)[clusters]
    columns = {
        "c:nominal:cluster": np.array(["a", "b", "c", "noise"])[clusters],
        "y:integer:label": labels,
    }
    if is_words:
        found = performance(table(columns, points))
        points /= np.linalg.norm(points, axis=1, keepdims=True)
    else:
        found = performance(table(columns | {f"x{i}:real": x for i, x in enumerate(points.T)}))
        points = stats.zscore(points)
    points, labels, clusters = (own[clusters < 3] for own in (points, labels, clusters))
    centres = np.array([points[clusters == place].mean(axis=0) for place in range(3)])
    assert found.criteria == pytest.approx(
        {
            "silhouette": metrics.silhouette_score(
                points, clusters, metric="cosine" if is_words else "euclidean"
            ),
            "davies_bouldin": metrics.davies_bouldin_score(points, clusters),
            "within_centroid_distance": ((points - centres[clusters]) ** 2).sum(axis=1).mean(),
            "normalized_mutual_information": metrics.normalized_mutual_info_score(labels, clusters),
            "adjusted_rand_index": metrics.adjusted_rand_score(labels, clusters),
            "purity": sum(np.bincount(labels[clusters == c]).max() for c in range(3)) / len(labels),
        }
    )
    assert f"{200 - len(labels)} rows without a cluster" in found.summary


def test_one_cluster_has_no_silhouette():
    found = performance(table({"c:nominal:cluster": ["a", "a"], "x:real": [1, 3]}))
    assert list(found.criteria.values()) == [None, None, 1]


def test_texts_and_directions():
    assert criterion_text("hamming_loss", 0.0031) == "0.00310"
    assert criterion_text("precision_at_5", 0.5) == "50.00%"
    assert all(map(is_loss, ("davies_bouldin", "relative_error_strict", "Test error")))
    assert not any(map(is_loss, ("silhouette", "r_squared", "AUC", "gloss")))

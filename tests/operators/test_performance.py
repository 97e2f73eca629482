from typing import get_args

import numpy as np
import pytest
from making import apply, numbers, table
from scipy import stats
from sklearn import metrics

from portwire.operators.evaluation.performance import Criterion
from portwire.operators.similarity import all_pairs
from portwire.ports.errors import PortwireError

EVERY = dict.fromkeys(get_args(Criterion), True)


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
    assert found.rows == 3 and found.confusion.classes == ("a", "b", "c", "z")
    assert next(iter(found.criteria)) == "kappa" and found.criteria["margin"] is None
    assert found.criteria["weighted_mean_recall"] == pytest.approx((0.5 + 2 * 1 + 0) / 4)
    with pytest.raises(PortwireError, match="2 rows lack"):
        measured(columns, skip_undefined_labels=False)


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
        ({"y:real:label": [1], "p:real:prediction": [1]}, "classes are needed"),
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

import numpy as np
import pytest
from making import apply, built, cells, chain, result, table, wired
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB

from portwire.ports.errors import PortwireError
from portwire.process.model import ROOT, Process


def rows_of(points, target, kind="nominal"):
    columns = {f"c{place}:real": own for place, own in enumerate(points.T)}
    return table({**columns, f"y:{kind}:label": target})


def reading(rows, folder):
    apply("store", {"file": str(folder / "rows.pwdata")}, inp=rows)
    return "Read", "retrieve", {"file": str(folder / "rows.pwdata")}


def holding(process, learner):
    return built(process, "Many", [("Learn", *learner)], "tra > Learn:tra", "Learn:mod > mod 1")


def model_of(rows, folder, learner, **parameters):
    process = chain(Process(), ROOT, [reading(rows, folder), ("Many", "ensemble", parameters)])
    return result(holding(process, learner))


@pytest.mark.parametrize("classes", [2, 3])
def test_boosting_is_scikit_learns(classes, tmp_path):
    points, target = make_classification(
        3000, 6, n_informative=4, n_redundant=0, n_classes=classes, random_state=1
    )
    rows = rows_of(points, target, "integer")
    model = model_of(rows, tmp_path, ("naive_bayes", {}), method="boosting", iterations=3)
    peer = AdaBoostClassifier(GaussianNB(), n_estimators=3).fit(points, target)
    assert cells(model.steps[0].fitted["members"], "say") == pytest.approx(
        peer.estimator_weights_, abs=0.02
    )
    found = cells(apply("apply_model", unl=rows, mod=model)["lab"], "prediction(y)")
    assert np.mean(np.array(found, int) == peer.predict(points)) > 0.99


def test_bagging_averages_numbers_of_different_samples(tmp_path):
    points = np.random.default_rng(0).normal(size=(40, 2))
    rows = rows_of(points[:, :1], points[:, 1], "real")
    model = model_of(rows, tmp_path, ("linear_regression", {}), method="bagging", iterations=4)
    whole, *parts = (
        cells(apply("apply_model", unl=rows, mod=own)["lab"], "prediction(y)")
        for own in (model, *model.steps[0].inner)
    )
    assert len({own[0] for own in parts}) == 4 and whole == pytest.approx(np.mean(parts, axis=0))


def test_boosted_stumps_beat_one_inside_a_validation(tmp_path):
    points = np.random.default_rng(0).normal(size=(400, 2))
    read = reading(rows_of(points, np.where(points.sum(axis=1) > 0, "a", "b")), tmp_path)
    process = chain(Process(), ROOT, [read, ("Test", "cross_validation", {"number_of_folds": 2})])
    boxes = [
        ("Many", "ensemble", {"method": "boosting", "iterations": 15}),
        ("Apply", "apply_model", {}),
        ("Judge", "performance", {}),
    ]
    process = built(
        process, "Test", boxes, "tra > Many:tra", "Many:mod > Apply:mod", "tes > Apply:unl"
    )
    process = wired(process, "Apply:lab > Judge:lab", "Judge:per > per 1", level="Test")
    stump = "decision_tree", {"maximal_depth": 1}
    assert result(holding(process, stump)).criteria["accuracy"] > 0.88  # one cut can reach 0.75


def scored(seed):
    random = np.random.default_rng(seed)
    shares = random.random(60).round(1)
    truth = random.random(60) < shares
    columns = {
        "y:nominal:label": np.where(truth, "yes", "no"),
        "p:nominal:prediction": np.where(shares > 0.5, "yes", "no"),
        "cy:real:confidence_yes": shares,
        "cn:real:confidence_no": 1 - shares,
    }
    return table(columns), shares, truth


@pytest.mark.parametrize("cost", [0.01, 0.5, 1, 4, 100])
def test_the_found_threshold_has_the_least_cost(cost):
    rows, shares, truth = scored(1)

    def costs(said):
        return (said & ~truth).sum() + cost * (~said & truth).sum()

    found = apply("threshold", {"choose": "least cost", "false_negative_cost": cost}, lab=rows)
    said = np.array(cells(found["lab"], "p")) == "yes"
    assert costs(said) == min(costs(shares > cut) for cut in (-1, *shares))
    assert cells(apply("apply_model", unl=rows, mod=found["mod"])["lab"], "p") == cells(
        found["lab"], "p"
    )


def test_curves_of_several_performances():
    cases = [scored(seed) for seed in (1, 2)]
    inputs = {f"per {n}": apply("performance", lab=c[0])["per"] for n, c in enumerate(cases, 1)}
    found = apply("compare_curves", {"curve": "lift", "names": ["first"]}, **inputs)
    assert cells(found["are"], "curve") == ["first", "per 2"]
    assert cells(found["are"], "AUC") == pytest.approx([roc_auc_score(t, s) for _, s, t in cases])
    lifts, (_, shares, truth) = found["cha"].panels[0].traces[0].y, cases[0]
    assert lifts[[0, -1]] == pytest.approx([truth[shares == shares.max()].mean() / truth.mean(), 1])
    bare = apply("performance", {"usual_criteria": False}, lab=cases[0][0])["per"]
    with pytest.raises(PortwireError, match="has no curve"):
        apply("compare_curves", **{"per 1": bare})


def test_the_second_class_can_be_made_positive():
    rows = table({"y:nominal:label": ["yes", "no"], "p:nominal:prediction": ["yes", "yes"]})
    for is_second, positive in ((False, "yes"), (True, "no")):
        found = apply("performance", {"recall": True, "second_is_positive": is_second}, lab=rows)
        assert found["per"].positive == positive


def test_label_sets_are_sent_to_the_operators_for_tags():
    rows = table({"x:real": [1], "y:label_set:label": ["a b"], "p:label_set:prediction": ["b a"]})
    with pytest.raises(PortwireError, match=r"Performance \(Tags\)"):
        apply("performance", lab=rows)
    with pytest.raises(PortwireError, match="Linear Tagger"):
        apply("naive_bayes", tra=rows)

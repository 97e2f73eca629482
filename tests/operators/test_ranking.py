"""Performance (Ranking) against scikit-learn and the formulas; Group Duplicates against scipy."""

import numpy as np
import pytest
from making import apply, cells, numbers, table
from pairing import crossed, filtered, pairs
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.metrics import average_precision_score, ndcg_score, precision_recall_curve

from portwire.engine.context import RunContext
from portwire.operators.similarity import all_pairs
from portwire.operators.similarity.choice import COSINE
from portwire.ports.errors import PortwireError

RANDOM = np.random.default_rng(0)
POINTS = RANDOM.normal(size=(40, 3))
TAGS = [set(RANDOM.choice(list("abcdefgh"), RANDOM.integers(3))) for _ in POINTS]
SUITES = RANDOM.integers(9, size=40)
SOURCE = table(
    {
        "tags:label_set:label": [" ".join(sorted(tags)) or None for tags in TAGS],
        "suite:integer:metadata": SUITES,
    },
    POINTS,
)
SHARING = np.array([[bool(a & b) for b in TAGS] for a in TAGS])
CATEGORIES = {"matches": "shared categories", "group_column": "suite"}
LINE = table({"id:nominal:id": list("abcde"), "x:real": [0, 1, 3, 7, 15]})


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(all_pairs, "BATCH_PAIRS", 300)
    monkeypatch.setattr(all_pairs, "SEARCH_PAIRS", 300)


def judged(sim, parameters=None, context=None, **known):
    return apply("performance_ranking", parameters, context, sim=sim, **known)["per"]


def known(*links):
    return table({"a:nominal": [link[0] for link in links], "b:text": [link[1] for link in links]})


@pytest.mark.parametrize("k", [1, 5, 40])
@pytest.mark.parametrize("kept", [{}, {"each_pair_once": True}, {"only_top_k": True, "k": 40}])
@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_categories_outside_the_group(metric, kept, k):
    scores, outside = -cdist(POINTS, POINTS, metric), SUITES[:, None] != SUITES
    sim = pairs(SOURCE, COSINE if metric == "cosine" else {}, **kept)
    found = judged(sim, CATEGORIES | {"k": k})
    expected = []
    for own, right, allowed in zip(scores, SHARING, outside, strict=True):
        own, right = own[allowed], right[allowed]
        if right.any():
            top = right[np.argsort(-own)][:k]
            precisions = [top[: rank + 1].mean() for rank in np.flatnonzero(top)]
            mean = sum(precisions) / min(k, right.sum())
            expected.append(
                {
                    "precision_at_k": top.sum() / k,
                    "recall_at_k": top.sum() / right.sum(),
                    "hit_rate": top.any(),
                    "mrr": top.any() / (top.argmax() + 1),
                    "map": average_precision_score(right, own) if k == 40 else mean,
                    "ndcg": ndcg_score([right], [own], k=k),
                }
            )
    assert found.rows == len(expected) == len(found.findings["Queries"])
    for key in expected[0]:
        assert found.criteria[key] == pytest.approx(np.mean([query[key] for query in expected]))
    counted = np.triu(outside)
    precision, recall, limits = precision_recall_curve(SHARING[counted], scores[counted])
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-9)
    best = f1.argmax()
    limit = 1 + limits[best] if metric == "cosine" else -limits[best]
    keys = ("best_f1", "best_threshold", "precision_at_best", "recall_at_best")
    assert [found.criteria[key] for key in keys] == pytest.approx(
        [f1[best], limit, precision[best], recall[best]]
    )


def test_known_pairs_count_once_in_either_order_and_lacking_ones_as_missed():
    context = RunContext()
    sim = pairs(LINE, {}, only_top_k=True, k=1, self_pairs=False)
    found = judged(sim, {"k": 1}, context, kno=known("ba", "ab", "ea", "cd", "az"))
    assert cells(found.findings["Queries"], "recall at k") == [0.5, 1, 0, 1, 0]
    assert found.findings["Thresholds"].frame.to_numpy(float) == pytest.approx(
        np.array([[1, 1, 1, 1, 1 / 3, 0.5], [4, 3, 2, 2 / 3, 2 / 3, 2 / 3]])
    )
    assert [warning.message[:24] for warning in context.warnings] == ["1 of the 5 known pairs a"]


@pytest.mark.parametrize("links", [("ax", "by"), ("xa", "yb")])
def test_two_tables(links):
    others = table({"id:nominal:id": list("xy"), "x:real": [0.2, 5]})
    found = judged(crossed(LINE, others, {}), {"k": 2, "main_criterion": "mrr"}, kno=known(*links))
    assert next(iter(found.criteria.items())) == ("mrr", 0.75)
    assert (found.criteria["best_f1"], found.criteria["best_threshold"]) == (2 / 3, 0.2)


def test_too_few_nearest_are_pointed_out_and_no_pair_scores_nothing():
    context = RunContext()
    judged(pairs(SOURCE, COSINE, only_top_k=True, k=5), CATEGORIES | {"k": 5}, context)
    assert "fewer than 5 answers" in context.warnings[0].message
    nothing = filtered(pairs(SOURCE, COSINE), ("SIMILARITY", "gt", "1"))["exa"]
    assert set(judged(nothing, CATEGORIES).criteria.values()) == {0, None}


@pytest.mark.parametrize(
    ("parameters", "inputs", "message"),
    [
        ({}, {}, "No known pairs"),
        ({}, {"kno": known("12")}, "their ids are like 'a', 'b'"),
        ({}, {"kno": known("aa")}, "nothing to find"),
        ({}, {"kno": numbers([[1]])}, "two columns"),
        ({}, {"kno": known("ab"), "sim": LINE}, "no pair table"),
        ({"group_column": "y"}, {"kno": known("ab")}, "no column 'y'"),
        ({"matches": "shared categories"}, {}, "no label"),
        ({"matches": "shared categories", "category_column": "x"}, {}, "'x' is real"),
    ],
)
def test_what_cannot_be_judged(parameters, inputs, message):
    with pytest.raises(PortwireError, match=message):
        apply("performance_ranking", parameters, **{"sim": pairs(LINE, {})} | inputs)


@pytest.mark.parametrize("limit", [-1, 0.5, 0.8, 9])
def test_groups_are_the_connected_components(limit):
    close = filtered(pairs(SOURCE, {}), ("DISTANCE", "le", str(limit)))["exa"]
    found = apply("group_duplicates", sim=close)["exa"]
    groups = connected_components(cdist(POINTS, POINTS) <= limit)[1].tolist()
    assert cells(found, "group") == [group + 1 for group in groups]
    assert cells(found, "group size") == list(map(groups.count, groups))
    assert cells(found, "first of group") == [
        str(groups.index(group) == row).lower() for row, group in enumerate(groups)
    ]
    assert cells(found, "suite") == SUITES.tolist()


def test_groups_need_chosen_pairs_of_one_table():
    for sim, message in ((pairs(LINE, {}), "makes one group"), (crossed(LINE, LINE, {}), "Append")):
        with pytest.raises(PortwireError, match=message):
            apply("group_duplicates", sim=sim)

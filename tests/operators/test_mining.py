from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from making import apply, cells, numbers, table
from scipy.stats import spearmanr
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors

from portwire.operators.mining import item_sets, rules
from portwire.ports.errors import PortwireError


def as_sets(column):
    return [frozenset(cell.split(", ")) for cell in column]


def counted_plainly(marks):
    baskets = ([f"w{place}" for place in np.flatnonzero(row)] for row in marks)
    return Counter(
        frozenset(c) for b in baskets for size in range(1, 9) for c in combinations(b, size)
    )


def sets_of(rows, **parameters):
    return apply("fp_growth", parameters, exa=rows)["fre"]


@pytest.mark.parametrize("seed", range(25))
def test_item_sets_are_those_of_plain_counting(seed, monkeypatch):
    monkeypatch.setattr(item_sets, "WORDS_AT_ONCE", 7)
    random = np.random.default_rng(seed)
    marks = random.random((random.integers(1, 200), 8)) < random.random(8)
    fewest, low, high = (int(random.integers(1, top)) for top in (12, 4, 9))
    needed = ["w3", "w5"][: seed % 3]
    found = sets_of(
        table({}, marks * 0.5),
        min_requirement="frequency",
        min_frequency=fewest,
        min_items_per_itemset=low,
        max_items_per_itemset=high,
        must_contain=needed,
    )
    expected = [
        (items, count)
        for items, count in counted_plainly(marks).items()
        if count >= fewest and low <= len(items) <= high and items >= set(needed)
    ]
    listed = zip(as_sets(cells(found, "items")), cells(found, "frequency"), strict=True)
    assert Counter(listed) == Counter(expected)


@pytest.mark.parametrize("seed", range(5))
def test_rules_are_those_of_plain_counting(seed, monkeypatch):
    monkeypatch.setattr(rules, "CANDIDATES_AT_ONCE", 11)
    marks = np.random.default_rng(seed).random((40, 6)) < 0.7
    counts = counted_plainly(marks)
    found = apply("create_association_rules", ite=sets_of(table({}, marks), min_support=0.1))["rul"]
    expected = {
        (part, whole - part): count / counts[part]
        for whole, count in counts.items()
        for part in counts
        if count >= 4 and part < whole and 5 * count >= 4 * counts[part]
    }
    sides = zip(as_sets(cells(found, "premises")), as_sets(cells(found, "conclusion")), strict=True)
    assert dict(zip(sides, cells(found, "confidence"), strict=True)) == pytest.approx(expected)
    assert found.frame["confidence"].is_monotonic_decreasing and len(found) == len(expected)


def test_items_come_from_any_kind_of_column():
    rows = table(
        {
            "sex:nominal": ["f", "m", None],
            "paid:nominal": ["Yes", "no", "Yes"],
            "new:integer": [1, 0, None],
            "age:integer": [30, 40, 50],
            "tags:label_set": ["é", None, "é"],
            "town:nominal": ["Paris, TX", None, None],
            "id:nominal:id": list("abc"),
        }
    )
    found = sets_of(rows, max_items_per_itemset=1)
    expected = {"paid": 2, "é": 2, "new": 1, "sex = f": 1, "sex = m": 1, "town = Paris,\u00a0TX": 1}
    assert dict(zip(cells(found, "items"), cells(found, "frequency"), strict=True)) == expected


def test_output_is_bounded():
    with pytest.raises(PortwireError, match="Too many sets"):
        sets_of(table({}, np.ones((3, 300))), max_number_of_itemsets=50_000)
    sets = sets_of(table({}, np.ones((3, 8))))
    with pytest.raises(PortwireError, match="Too many rules"):
        apply("create_association_rules", {"most_rules": 100}, ite=sets)
    with pytest.raises(PortwireError, match="lack their subsets"):
        apply("create_association_rules", ite=sets.take(slice(1, None)))


@pytest.mark.parametrize("has_gaps", [False, True])
@pytest.mark.parametrize("method", ["Pearson", "Spearman"])
def test_correlations_of_columns_and_words(method, has_gaps):
    values = np.random.default_rng(0).random((50, 5)).round(1)
    values[:, 0] += 1e9
    values[:5, 1] = np.nan if has_gaps else 1
    columns = {"a:real": values[:, 0], "b:real": values[:, 1], "flat:real": [0.1] * 50}
    found = apply("correlation_matrix", {"method": method}, exa=table(columns, values[:, 2:]))
    known = values[~np.isnan(values[:, 1])]
    expected = spearmanr(known)[0] if method == "Spearman" else np.corrcoef(known.T)
    row = cells(found["mat"], "b")
    assert row.pop(2) is None and row == pytest.approx(expected[1], abs=1e-6)
    assert found["pai"].frame["correlation"].abs().dropna().is_monotonic_decreasing


def scores(rows, **parameters):
    found = apply("detect_outliers", {"standardise": False, **parameters}, exa=rows)["exa"]
    return cells(found, "outlier score")


def test_outlier_scores_are_scikit_learns():
    points = np.random.default_rng(0).normal(size=(300, 3))
    factors = [-LocalOutlierFactor(k).fit(points).negative_outlier_factor_ for k in (10, 11, 12)]
    found = scores(numbers(points), method="local outlier factor", up_to_neighbors=12)
    assert found == pytest.approx(np.max(factors, axis=0))
    words = np.maximum(points, 0)
    has_words = words.any(axis=1)
    search = NearestNeighbors(n_neighbors=80, metric="cosine").fit(words[has_words])
    found = pd.Series(scores(table({}, words), number_of_neighbors=80))
    assert found[has_words].tolist() == pytest.approx(search.kneighbors()[0][:, -1], abs=1e-9)
    assert found[~has_words].isna().all()


@pytest.mark.parametrize("method", ["distance", "local outlier factor", "isolation forest"])
def test_copies_do_not_hide_the_outlier(method):
    values = [0.0] * 30 + [*np.linspace(0.1, 2, 30), 50]
    assert np.argmax(scores(table({"x:real": values}), method=method)) == 60

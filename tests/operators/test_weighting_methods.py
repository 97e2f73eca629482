import numpy as np
import pytest
from making import apply, table
from scipy.stats import entropy


def merit(method, side, target):
    def impurity(own):
        shares = np.bincount(own) / len(own)
        return 1 - shares @ shares if method == "Gini index" else entropy(shares, base=2)

    if side.all() or not side.any():
        return 0
    gain = impurity(target) - sum(own.mean() * impurity(target[own]) for own in (side, ~side))
    return gain / impurity(side.astype(int)) if method == "gain ratio" else gain


def weights(rows, **parameters):
    return apply("weight_columns", parameters, exa=rows)["wei"].weights


@pytest.mark.parametrize("method", ["information gain", "gain ratio", "Gini index"])
def test_cuts_are_the_best_of_all(method):
    random = np.random.default_rng(0)
    values = random.integers(0, 6, (50, 12)) * (random.random((50, 12)) < np.linspace(0, 1, 12))
    target = random.integers(0, 3, 50)
    label = {"y:nominal:label": target.astype(str)}
    best = [max(merit(method, own > cut, target) for cut in range(6)) for own in values.T]
    columns = {f"c{place}:real": own for place, own in enumerate(values.T)}
    found = weights(table(columns | label, values), method=method, word_values=True)
    assert found == pytest.approx(best * 2)
    by_presence = [merit(method, own > 0, target) for own in values.T]
    assert weights(table(label, values), method=method) == pytest.approx(by_presence)


def test_relief_finds_columns_that_tell_only_together():
    marks = np.random.default_rng(0).integers(0, 2, (200, 6))
    label = {"y:nominal:label": (marks[:, 0] ^ marks[:, 1]).astype(str)}
    columns = {
        f"c{at}:{'nominal' if at % 2 else 'real'}": own.astype(str if at % 2 else float)
        for at, own in enumerate(marks.T)
    }
    found = weights(table(columns | label), method="relief")
    assert found[:2].min() > 0.2 > found[2:].max()
    assert weights(table(label, marks), method="relief")[:2].min() > 0.2


def test_tfidf_of_words_is_that_of_columns():
    counts = np.array([[1, 0, 3], [0, 0, 0], [2, 2, 1]])
    found = apply("generate_tfidf", exa=table({}, counts))["exa"].blocks[0].matrix.toarray()
    assert found == pytest.approx(counts / [[4], [1], [5]] * np.log(3 / np.array([2, 1, 2])))

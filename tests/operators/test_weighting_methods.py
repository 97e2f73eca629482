from dataclasses import replace

import numpy as np
import pytest
from making import apply, table
from scipy.stats import entropy

from portwire.ports.errors import PortwireError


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


def test_relief_weighs_a_word_in_each_of_its_blocks():
    marks = np.random.default_rng(0).integers(0, 2, (60, 4))
    label = {"y:nominal:label": marks[:, 2].astype(str)}
    titles, bodies = (table(label, own).blocks[0] for own in (marks[:, :2], marks[:, 2:]))
    rows = table(label).with_blocks([titles, replace(bodies, name="word (2)")])
    in_one_block = weights(table(label, marks), method="relief")
    assert weights(rows, method="relief") == pytest.approx(in_one_block)


@pytest.mark.parametrize("learner", ["neural_net", "k_nn"])
def test_a_model_without_a_weight_for_each_column_is_refused(learner):
    model = apply(learner, tra=table({"y:nominal:label": list("abab")}, np.eye(4)))["mod"]
    with pytest.raises(PortwireError, match="has no weights"):
        apply("model_weights", mod=model)


def test_a_word_weighs_most_for_the_tag_that_it_tells():
    words = np.array([[1, 1, 0], [0, 1, 0]] * 10)
    tagged = table({"tags:label_set:label": ["a b", "b"] * 10}, words)
    model = apply("linear_tagger", {"stacking": False}, tra=tagged)["mod"]
    found = apply("model_weights", mod=model)["wei"].weights
    assert found[0] > found[1] > found[2] == 0


def test_a_word_in_two_blocks_is_selected_by_its_weight_in_each():
    label = {"y:nominal:label": list("abab")}
    noise, telling = (table(label, np.c_[own]).blocks[0] for own in ([1, 1, 0, 0], [1, 0, 1, 0]))
    rows = table(label).with_blocks([noise, replace(telling, name="word (2)")])
    weighed = apply("weight_columns", exa=rows)["wei"]
    kept = apply("select_by_weights", {"k": 1}, exa=rows, wei=weighed)["exa"]
    assert [len(block.columns) for block in kept.blocks] == [0, 1]

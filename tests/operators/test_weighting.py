import numpy as np
import pandas as pd
import pytest
from making import apply, table
from scipy import stats
from sklearn.metrics import mutual_info_score

from portwire.operators.weighting import relevance
from portwire.ports.errors import PortwireError
from portwire.ports.weights import Weights

METHODS = ("information gain", "chi-squared", "correlation")


def weights_of(source, method, **parameters):
    found = apply("weight_columns", {"method": method, **parameters}, exa=source)["wei"]
    return dict(zip(found.names, found.weights, strict=True))


def bits(a, b):
    return mutual_info_score(a, b) / np.log(2)


def chi_squared(a, b):
    return stats.chi2_contingency(pd.crosstab(a, b), correction=False)[0]


def eta(values, groups):
    return np.sqrt(pd.Series(values).groupby(groups).transform("mean").var() / values.var(ddof=1))


def made_up(seed, classes):
    random = np.random.default_rng(seed)
    label = random.integers(classes, size=200)
    words = random.random((200, 6)) * (random.random((200, 6)) < 0.15 + 0.1 * label[:, None])
    return label, words, random.normal(label) + 1e9, (label + random.integers(3, size=200)) % 4


@pytest.mark.parametrize("classes", [2, 3, 5])
def test_weights_equal_the_libraries(classes, monkeypatch):
    monkeypatch.setattr(relevance, "CELLS_AT_ONCE", 12)
    label, words, number, kind = made_up(classes, classes)
    columns = {"y:nominal:label": label.astype(str), "x:real": number}
    source = table(columns | {"n:nominal": kind.astype(str), "t:text": ["a"] * 200}, words)
    gain, chi, correlation = (list(weights_of(source, method).values()) for method in METHODS)
    best = max(bits(number > cut, label) for cut in number)
    assert gain == pytest.approx([best, bits(kind, label), *(bits(w > 0, label) for w in words.T)])
    groups = [pd.qcut(number, 10).codes, kind, *(words.T > 0)]
    assert chi == pytest.approx([chi_squared(own, label) for own in groups])
    v = stats.contingency.association(pd.crosstab(kind, label).to_numpy())
    assert correlation == pytest.approx(
        [eta(number - 1e9, label), v, *(eta(w, label) for w in words.T)]
    )


def test_a_numeric_label():
    _, words, number, kind = made_up(0, 3)
    source = table({"y:real:label": number, "n:nominal": kind.astype(str)}, words)
    expected = [eta(number - 1e9, kind), *(abs(stats.pearsonr(w, number)[0]) for w in words.T)]
    assert list(weights_of(source, "correlation").values()) == pytest.approx(expected, abs=1e-6)
    gain = weights_of(source, "information gain", number_of_bins=4)["n"]
    assert gain == pytest.approx(bits(kind, pd.qcut(number, 4).codes))


@pytest.mark.parametrize("method", METHODS)
def test_a_rows_weight_counts_as_its_copies(method):
    label, words, number, _ = made_up(1, 3)
    copies = 1 + np.arange(200) % 3
    columns = {"y:nominal:label": label.astype(str), "x:real": number.round()}
    weighted = weights_of(table(columns | {"w:real:weight": copies}, words), method)
    copied = table(columns, words).take(np.repeat(np.arange(200), copies))
    assert weighted == pytest.approx(weights_of(copied, method))


@pytest.mark.parametrize("method", METHODS)
def test_what_never_varies_weighs_nothing_and_signed_blocks_count_by_value(method):
    columns = {"y:nominal:label": ["a", "a", "é", "é", None], "same:real": 0.1, "gone:real": None}
    columns = {name: np.broadcast_to(np.array(own, object), 5) for name, own in columns.items()}
    words = np.array([[1, 0, -1], [1, 0, -1], [1, 0, 2], [1, 0, 2], [0, 1, 2]])
    found = weights_of(table(columns, words), method, normalize_weights=True)
    assert found == pytest.approx({"same": 0, "gone": 0, "w0": 0, "w1": 0, "w2": 1}, abs=1e-7)


GIVEN = Weights(pd.Index(["a", "w0", "w1", "w2", "other"]), np.array([0.5, 0.1, -0.9, 0.5, 7]))
WIDE = table(
    {"y:nominal:label": ["p", "q"], "t:text": ["", ""], "a:real": [1, 2], "b:real": [3, 4]},
    np.array([[1, 2, 3], [4, 0, 6]]),
)


@pytest.mark.parametrize(
    ("parameters", "kept"),
    [
        ({"k": 2}, "a w1"),
        ({"k": 2, "use_absolute_weights": False}, "a w2"),
        ({"k": 1, "deselect_unknown": False}, "b w1"),
        ({"k": 99}, "a w0 w1 w2"),
        ({"weight_relation": "bottom k", "k": 1}, "w0"),
        ({"weight_relation": "top p%", "p": 0.75}, "a w1 w2"),
        ({"weight_relation": "greater", "weight": 0.5}, "w1"),
        ({"weight_relation": "less equals", "weight": 0.5}, "a w0 w2"),
    ],
)
def test_selection_and_its_model(parameters, kept):
    found = apply("select_by_weights", parameters, exa=WIDE, wei=GIVEN)
    for rows in (WIDE, WIDE.take(slice(1)), WIDE.take(slice(0))):
        again = apply("apply_model", unl=rows, mod=found["mod"])["lab"]
        assert again.schema == found["exa"].schema
        assert [*again.schema.names, *again.blocks[0].columns] == ["y", "t", *kept.split()]
        assert all(again.series(name).equals(rows.series(name)) for name in kept.split())


def test_weights_of_other_columns_are_refused():
    with pytest.raises(PortwireError, match="none of this table's"):
        apply("select_by_weights", exa=table({"z:real": [1]}), wei=GIVEN)

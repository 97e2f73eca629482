"""Two tables against the same rows in one, which test_similarity checks against the formulas."""

import numpy as np
import pandas as pd
import pytest
from making import apply, cells, numbers, table
from pairing import (
    crossed,
    embeddings,
    filtered,
    nearest_by_sorting,
    numerical,
    pairs,
    rows,
    word_vectors,
)
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from portwire.engine.context import RunContext
from portwire.operators.similarity import all_pairs, nearest
from portwire.operators.similarity.choice import COSINE, JACCARD, SET_JACCARD, ChoosesMeasure
from portwire.ports.block import Block
from portwire.ports.errors import PortwireError
from portwire.ports.runner import INLINE

PRODUCT = numerical("InnerProductSimilarity")
RANDOM = np.random.default_rng(0)
NOMINAL = table({f"n{i}:nominal": RANDOM.choice(["a", "b", None], 90).tolist() for i in range(4)})
CASES = {
    "cosine": (table({}, word_vectors(0, 200)), COSINE),
    "product": (table({}, word_vectors(1, 200)), PRODUCT),
    "embeddings": (table({}, embeddings(2, 120)), COSINE),
    "sets": (table({}, word_vectors(3, 90)), SET_JACCARD),
    "manhattan": (table({}, word_vectors(4, 90)), numerical("ManhattanDistance")),
    "warping": (numbers(RANDOM.normal(size=(50, 4))), numerical("DynamicTimeWarpingDistance")),
    "nominal": (NOMINAL, JACCARD),
    "mixed": (NOMINAL, {}),
}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(all_pairs, "BATCH_PAIRS", 700)
    monkeypatch.setattr(all_pairs, "SEARCH_PAIRS", 2000)
    monkeypatch.setattr(nearest, "SEARCH_PAIRS", 2000)


def words(names, values):
    block = Block("word", pd.Index(names, dtype="str"), csr_array(np.array(values, float)))
    return table({}, np.array(values)).with_blocks([block])


@pytest.mark.parametrize("case", CASES)
def test_all_pairs_a_page_a_bound_and_the_nearest(case):
    source, measure = CASES[case]
    sides = source.page(0, 30), source.page(30, len(source))
    sim = crossed(*sides, measure)
    within = rows(pairs(source, measure))
    everything = within[(within[:, 0] <= 30) & (within[:, 1] > 30)] - [0, 30, 0]
    np.testing.assert_array_equal(rows(sim), everything)
    np.testing.assert_array_equal(rows(sim.page(333, 555)), everything[333:555])
    score, scores = sim.schema.names[2], everything[:, 2]
    comparator, share = ("ge", 0.9) if score == "SIMILARITY" else ("le", 0.1)
    limit = float(np.nanquantile(scores, share, method="nearest"))
    kept = filtered(sim, (score, comparator, repr(limit)))["exa"]
    assert kept.selection.source.bound
    np.testing.assert_array_equal(
        rows(kept), everything[getattr(scores, f"__{comparator}__")(limit)]
    )
    for k in (1, 7, 1000):
        found = crossed(*sides, measure, only_top_k=True, k=k)
        np.testing.assert_array_equal(rows(found), nearest_by_sorting(sim, k))


@pytest.mark.parametrize("scale", [1e-9, 1, 1e30])
def test_the_search_by_inner_product_equals_a_sort_of_all_products(scale):
    rng = np.random.default_rng(5)
    held = (rng.random((9000, 60)) < 0.9 / np.arange(1, 61) ** 1.7) * rng.random((9000, 60)) ** 4
    asked = (rng.random((25, 60)) < rng.random((25, 1)) ** 3) * rng.integers(1, 4, (25, 60))
    sides = table({}, asked), table({}, held * scale)
    np.testing.assert_allclose(
        rows(crossed(*sides, PRODUCT))[:, 2], (asked @ held.T).ravel() * scale, atol=1e-12
    )
    found = crossed(*sides, PRODUCT, only_top_k=True)
    np.testing.assert_array_equal(rows(found), nearest_by_sorting(crossed(*sides, PRODUCT), 10))


def test_columns_go_by_name_and_nominal_values_by_their_text():
    requests = table({"size:integer": [1], "city:text": ["Lyon"], "no:integer:id": [7]})
    references = table(
        {"key:nominal:id": ["a", "b"], "city:nominal": ["Oslo", "Lyon"], "size:real": [1, 3]}
    )
    carried = {"carry_request": ["size"], "carry_reference": [{"column": "city"}]}
    assert crossed(requests, references, carried).whole().frame.to_dict("list") == {
        "FIRST_ID": [7, 7],
        "SECOND_ID": ["a", "b"],
        "DISTANCE": [1, 2],
        "FIRST_size": [1, 1],
        "SECOND_city": ["Oslo", "Lyon"],
    }


def test_words_go_by_name_and_weights_from_two_word_lists_are_pointed_out():
    references = words(["pear", "plum"], [[0.6, 0.8], [0, 1]])
    for values, is_warned in (([4, 3], False), ([0.8, 0.6], True)):
        context = RunContext()
        sim = crossed(words(["apple", "plum"], [values]), references, COSINE, context)
        assert cells(sim, "SIMILARITY") == [0.48, 0.6]
        assert bool(context.warnings) == is_warned


@pytest.mark.parametrize(
    ("key", "parameters"),
    [
        ("svd", {}),
        ("svd", {"dimensionality_reduction": "fixed number", "dimensions": 2}),
        ("extract_topics", {"number_of_topics": 2}),
    ],
)
def test_sides_that_were_fitted_apart_are_refused(key, parameters):
    counts = np.random.default_rng(0).integers(0, 4, (2, 12, 5))
    asked, held = (table({}, own) for own in counts)
    fitted = apply(key, parameters, exa=held)
    with pytest.raises(PortwireError, match="Fitted apart"):
        crossed(apply(key, parameters, exa=asked)["exa"], fitted["exa"], COSINE)
    applied = apply("apply_model", unl=asked, mod=fitted["mod"])["lab"]
    assert crossed(applied, fitted["exa"], COSINE).count() == 144


def test_label_sets_with_different_labels():
    references = table({"tags:label_set": ["b c", "", "d"]})
    sim = crossed(table({"tags:label_set": ["a b", ""]}), references, SET_JACCARD)
    assert cells(sim, "SIMILARITY") == pytest.approx([1 / 3, 0, 0, 0, 0, 0])


def test_mahalanobis_takes_its_spread_from_the_references():
    asked, held = np.split(np.random.default_rng(1).normal(size=(23, 3)), [3])
    measure = {"measure_types": "BregmanDivergences", "divergence": "MahalanobisDistance"}
    expected = cdist(9 * asked, held, "mahalanobis", VI=np.linalg.inv(np.cov(held.T)))
    found = crossed(numbers(9 * asked), numbers(held), measure)
    np.testing.assert_allclose(rows(found)[:, 2], expected.ravel())


def test_the_search_as_a_function():
    measure, line = ChoosesMeasure(), numbers([[0], [1], [5]])
    assert nearest.nearest_rows(measure, numbers([[4]]), line, 2, INLINE).second.tolist() == [2, 1]
    assert nearest.nearest_rows(measure, line, None, 1, INLINE).second.tolist() == [1, 0, 1]
    assert not len(nearest.nearest_rows(measure, line.page(0, 0), line, 1, INLINE).first)


@pytest.mark.parametrize(
    ("requests", "message"),
    [
        (numbers([[1, 2]]), "only the requests have 'c1'"),
        (table({"c0:real": [1]}, np.eye(1)), "only the requests have 'word columns'"),
        (table({"c0:nominal": ["1"]}), "'c0' holds strings in the requests, but numbers"),
        (table({"c0:real": []}), "req has no rows"),
    ],
)
def test_sides_that_do_not_fit(requests, message):
    with pytest.raises(PortwireError, match=message):
        crossed(requests, numbers([[1]]), {})

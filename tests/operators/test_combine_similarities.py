"""Combined similarities against whole matrices from scikit-learn, and what explains a pair."""

import io
from dataclasses import replace

import numpy as np
import pytest
from making import apply, cells, table
from pairing import (
    combined,
    crossed,
    embeddings,
    filtered,
    nearest_by_sorting,
    numerical,
    pairs,
    rows,
    word_vectors,
)
from scipy.optimize import minimize
from sklearn.metrics.pairwise import cosine_similarity

from portwire.engine.details import match_details
from portwire.operators.similarity import all_pairs, nearest
from portwire.operators.similarity.choice import COSINE, SET_JACCARD
from portwire.operators.similarity.neighbours import items, neighbours
from portwire.ports import codec
from portwire.ports.errors import PortwireError
from portwire.ports.runner import INLINE

COUNT = 90
DATA = [word_vectors(0, COUNT), embeddings(1, COUNT), word_vectors(2, COUNT)[::-1]]
MATRICES = np.array(list(map(cosine_similarity, DATA)))
FILLED = np.array([data.any(axis=1) for data in DATA])
OTHERS = ~np.eye(COUNT, dtype=bool)
FIXED = {
    "method": "fixed weights",
    "sources": [{"name": "a", "weight": 3}, {"name": "b", "weight": 1}, {"name": "c", "weight": 2}],
}
DESCENT = {"method": "gradient descent", "scale_rows": True}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(all_pairs, "BATCH_PAIRS", 2000)
    monkeypatch.setattr(nearest, "SEARCH_PAIRS", 2000)


def stored(value):
    stream = io.BytesIO()
    codec.write(value, stream)
    return codec.read(stream)


@pytest.fixture(scope="module")
def sims():
    """Which kept only their nearest, and lost their scorers on disk."""
    return [stored(pairs(table({}, data), COSINE, only_top_k=True, k=2)) for data in DATA]


def scaled(matrices):
    positive = np.maximum(matrices, 0)
    return positive / np.maximum(positive.sum(axis=2, keepdims=True), 1e-300)


def text(passage):
    return "".join(piece for piece, _ in passage).replace("\u00a0", " ")


@pytest.mark.parametrize("self_pairs", [False, True])
@pytest.mark.parametrize("scale_rows", [False, True])
@pytest.mark.parametrize(("method", "given"), [({}, [1, 1, 1]), (FIXED, [3, 1, 2])])
def test_a_weighted_sum_of_the_whole_measures(sims, method, given, scale_rows, self_pairs):
    found = combined(sims, method | {"scale_rows": scale_rows, "self_pairs": self_pairs})
    wanted = OTHERS | self_pairs
    matrices = scaled(MATRICES * wanted) if scale_rows else MATRICES
    weights = np.array(given)[:, None] * (matrices.any(axis=2) if scale_rows else FILLED)
    weights = weights / np.maximum(weights.sum(axis=0), 1)
    frame = found["sim"].whole().frame.to_numpy(float)
    expected = (weights[:, :, None] * matrices).sum(axis=0)[wanted]
    np.testing.assert_allclose(frame[:, 2], expected, atol=1e-11)
    np.testing.assert_allclose(frame[:, 3:].T, MATRICES[:, wanted], atol=1e-11)
    np.testing.assert_allclose(found["row"].frame.to_numpy(float)[:, 1:].T, weights)


@pytest.mark.parametrize("parameters", [{}, DESCENT])
@pytest.mark.parametrize("used", [[0, 2], [0, 1, 2]])
def test_a_page_a_bound_and_the_nearest_agree(sims, used, parameters):
    sims = [sims[place] for place in used]
    sim = combined(sims, parameters)["sim"]
    everything = rows(sim)
    np.testing.assert_array_equal(rows(sim.page(2500, 2700)), everything[2500:2700])
    limit = float(np.sort(everything[:, 2])[-200])
    kept = filtered(sim, ("SIMILARITY", "ge", repr(limit)))["exa"]
    np.testing.assert_array_equal(rows(kept), everything[everything[:, 2] >= limit])
    best = combined(sims, parameters | {"only_top_k": True, "k": 6})["sim"]
    np.testing.assert_array_equal(rows(best), nearest_by_sorting(sim, 6))
    for found in (kept, best):
        assert stored(found).whole().frame.equals(found.whole().frame)
        by_source = found.sorted("source 1", True, 10**6, INLINE)
        assert cells(by_source, "source 1") == sorted(cells(found, "source 1"), reverse=True)


def test_the_descent_finds_the_least_loss_of_scaled_rows(sims):
    found = combined(sims, DESCENT)
    matrices, by_row = scaled(MATRICES * OTHERS), found["row"].frame
    # With equal means, the least loss has weights inversely to the sums of squares.
    squares = (matrices**2).sum(axis=2)
    expected = 1 / np.where(squares > 0, squares, np.inf)
    expected /= np.maximum(expected.sum(axis=0), 1e-300)
    np.testing.assert_allclose(by_row.iloc[:, 1:4].to_numpy().T, expected, atol=1e-6)
    losses = ((expected[:, :, None] * matrices - 1) ** 2).mean(axis=(0, 2), where=OTHERS)
    np.testing.assert_allclose(by_row["loss"], losses, rtol=1e-12)
    history = found["los"].frame
    assert history["loss"][0] == history["loss of the average"][0] > history["loss"].iloc[-1]
    assert (np.diff(history["loss"]) < 1e-15).all()
    assert history["gradient"].iloc[-1] < 1e-6 * history["gradient"][0]


def test_the_descent_keeps_weights_from_falling_below_zero(sims):
    weights = combined(sims, {"method": "gradient descent"})["row"].frame.to_numpy(float)[:, 1:4]
    for row in np.flatnonzero(FILLED.all(axis=0))[:12]:
        scores = np.maximum(MATRICES[:, row, OTHERS[row]], 0)
        best = minimize(
            lambda w, scores=scores: ((w[:, None] * scores - 1) ** 2).mean(),
            np.ones(3) / 3,
            bounds=[(0, 1)] * 3,
            constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
            tol=1e-14,
        )
        np.testing.assert_allclose(weights[row], best.x, atol=1e-4)


def twins(seed):
    """Rows 2i and 2i + 1 match. The first source knows, the second is loud noise."""
    rng = np.random.default_rng(seed)
    signal = np.repeat(rng.normal(size=(40, 8)), 2, axis=0) + 0.3 * rng.normal(size=(80, 8))
    sources = [pairs(table({}, data), COSINE) for data in (signal, rng.normal(size=(80, 2)))]
    return sources, table({"a:integer": range(1, 80, 2), "b:integer": range(2, 81, 2)})


def test_learned_weights_help_on_other_data():
    sources, links = twins(0)
    learned = combined(sources, {"method": "learned"}, kno=links)
    assert learned["wei"].weights[0] > 0.9 and learned["los"].frame["loss"].is_monotonic_decreasing
    sources, links = twins(1)
    reused = combined(sources, {"method": "fixed weights"}, wei=learned["wei"])["sim"]
    hits = [
        apply("performance_ranking", {"k": 1}, sim=sim, kno=links)["per"].criteria["hit_rate"]
        for sim in (combined(sources)["sim"], reused, sources[0])
    ]
    assert (
        hits[1] - hits[0] > 0.9 * (hits[2] - hits[0]) > 0.4
    )  # nearly as good as without the noise


@pytest.mark.parametrize("folds", [1, 2])
def test_a_rows_weights_do_not_depend_on_its_own_match(folds):
    rng = np.random.default_rng(2)
    sides = [[table({}, rng.random((12, 3))) for _ in range(2)] for _ in range(3)]
    sources = [crossed(*pair, COSINE) for pair in sides]
    found = []
    for partner in (1, 12):
        links = table({"a:integer": range(1, 12), "b:integer": [partner, *range(2, 12)]})
        weights = combined(sources, {"method": "learned", "folds": folds}, kno=links)["row"]
        found.append(weights.frame.to_numpy(float)[:, 1:])
    assert np.allclose(found[0][0], found[1][0]) == (folds > 1)
    assert not np.allclose(found[0], found[1])


def test_a_combination_can_be_combined_again(sims):
    inner = combined(sims[:2], {"only_top_k": True})["sim"]
    is_filled = np.repeat(FILLED.all(axis=0), COUNT - 1)
    expected = np.tensordot([0.25, 0.25, 0.5], MATRICES, 1)[OTHERS]
    found = rows(combined([stored(inner), sims[2]])["sim"])[:, 2]
    np.testing.assert_allclose(found[is_filled], expected[is_filled], atol=1e-11)


def named(*ids, measure=COSINE):
    return pairs(table({"id:nominal:id": ids}, np.eye(len(ids))), measure)


@pytest.mark.parametrize(
    ("other", "parameters", "message"),
    [
        (named("a", "b", "c"), {}, "same rows: one has 2 and the other 3"),
        (named("b", "a"), {}, "same rows: row 1 is 'a' and 'b'"),
        (crossed(*[table({}, np.eye(2))] * 2, COSINE), {}, "between two"),
        (named("a", "b", measure={}), {}, "sim 2 has no SIMILARITY"),
        (named("a", "b").whole(), {}, "sim 2 is no pair table"),
        (named("a", "b"), FIXED, "2 wired, 3 listed"),
        (named("a", "b"), FIXED | {"sources": [{"weight": 0}] * 2}, "one must be above"),
        (named("a", "b"), {"sources": [{"name": "x"}] * 2}, "'x' is taken"),
        (named("a", "b"), {"method": "learned"}, "No known pairs"),
        (
            named("a", "b"),
            {"method": "learned", "matches": "shared categories", "category_column": "id"},
            "nothing to learn",
        ),
    ],
)
def test_what_cannot_be_combined(other, parameters, message):
    with pytest.raises(PortwireError, match=message):
        combined([named("a", "b"), other], parameters)


def test_rows_without_ids_in_another_order_are_refused():
    source = table({"title:text:metadata": ["x", "y"]}, np.eye(2))
    with pytest.raises(PortwireError, match="'title' in different orders"):
        combined([pairs(source, COSINE), pairs(source.take(np.array([1, 0])), COSINE)])


def test_a_single_row_has_no_pairs():
    found = combined([named("a"), named("a")], DESCENT)
    assert not len(found["sim"].whole()) and cells(found["row"], "source 1") == [0]


def tools():
    titles = {"name:text:metadata": ["w0 w1", "w1 w2", "w3"]}
    counts = table(titles, np.array([[1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 0, 1]]))
    vectors = table({}, np.array([[1.0, 0], [0.6, 0.8], [0.8, 0.6]]))
    vectors = vectors.with_blocks([replace(vectors.blocks[0], name="embedding")])
    formats = table({"formats:label_set": ["bam sam", "bam", ""]})
    sources = [pairs(counts, COSINE), pairs(vectors, COSINE), pairs(formats, SET_JACCARD)]
    return combined(sources, FIXED)["sim"]


def test_a_combined_pair_is_explained_source_by_source():
    details = match_details(tools(), 0, None)
    assert [line.strip() for line in text(details.lead).splitlines()] == [
        "a  score 0.5000, weight 50%, 48% of the sum.   w1 100%",
        "b  score 0.6000, weight 17%, 19% of the sum.  embedding vectors, as a whole, 100%",
        "c  score 0.5000, weight 33%, 32% of the sum.   bam 100%",
    ]
    assert ("w1", "marked") in details.lines[1][1] and text(details.lines[2][2]) == "bam"


def test_a_pair_of_two_tables_is_explained():
    requests = table({"query:text:metadata": ["w1"]}, np.array([[0, 2]]))
    references = table({"body:text:metadata": ["w0", "w0 w1"]}, np.array([[1, 0], [3, 4]]))
    details = match_details(crossed(requests, references, COSINE), 1, None)
    assert details.title.endswith("similarity 0.8000") and "w1 100%" in text(details.lead)
    assert [list(map(text, line)) for line in details.lines] == [
        ["", "Request 1", "Reference 2"],
        ["query", "w1", ""],
        ["body", "", "w0 w1"],
    ]


def test_an_items_neighbours_have_each_sources_score_and_a_reason():
    sim = tools()
    found = neighbours(sim, 0, 1, INLINE)
    assert len(items(sim)) == 3
    assert found.whole().frame.to_dict("records") == [
        {
            "SECOND_ID": 2,
            "SECOND_name": "w1 w2",
            "SIMILARITY": pytest.approx(3.1 / 6),
            "a": 0.5,
            "b": 0.6,
            "c": 0.5,
            "reason": "a: w1; b: embedding vectors; c: bam",
        }
    ]
    assert match_details(found, 0, None) == match_details(sim, 0, None)


@pytest.mark.parametrize("measure", [COSINE, numerical("ManhattanDistance")])
@pytest.mark.parametrize("kept", [{}, {"each_pair_once": True}, {"only_top_k": True, "k": 9}])
def test_neighbours_are_the_best_of_the_tables_own_pairs(kept, measure):
    sim = pairs(table({}, DATA[0]), measure, **kept)
    score = sim.layout.score
    bound = ("ge", "0.2") if score == "SIMILARITY" else ("le", "3")
    sim = filtered(sim, (score, *bound), ("SECOND_ID", "ne", "18"))["exa"]
    everything = rows(sim)
    if "each_pair_once" in kept:
        everything = np.concatenate([everything, everything[:, [1, 0, 2]]])
    for row in (0, 7, 34, COUNT - 1):
        own = everything[(everything[:, 0] == row + 1) & (everything[:, 1] != row + 1)]
        best = own[np.lexsort((own[:, 1], own[:, 2] * (-1 if measure == COSINE else 1)))[:5]]
        found = neighbours(sim, row, 5, INLINE).whole().frame
        np.testing.assert_array_equal(found[["SECOND_ID", score]].to_numpy(float), best[:, 1:])

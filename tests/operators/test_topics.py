import io
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from making import apply, built, cells, result, table, text_process, wired
from scipy.optimize import linear_sum_assignment, nnls
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from portwire.engine.context import RunContext
from portwire.engine.facets import facets_of
from portwire.operators.exploring import nmf, topic_model
from portwire.ports import codec
from portwire.ports.errors import PortwireError
from portwire.ports.model import Model
from portwire.process.model import ROOT

each_method = pytest.mark.parametrize("method", ["LDA", "NMF"])
STEPS = [(key, {}) for key in ("transform_cases", "tokenize", "filter_stopwords", "stem")]
SIZES = (90, 60, 30)
TRUTH = np.repeat(np.arange(3), SIZES)


def drawn(shares, length):
    """Counts from topics with twelve words each, and eight words that all of them use."""
    topics = shares.shape[1]
    own = np.kron(np.eye(topics), 0.8 * np.arange(12, 0, -1) / 78)
    chances = np.hstack([own, np.full((topics, 8), 0.2 / 8)])
    return np.random.default_rng(0).multinomial(length, shares @ chances)


COUNTS = drawn(np.eye(3)[TRUTH], 10)


def tf_idf(counts):
    weights = counts * np.log(len(counts) / (counts > 0).sum(axis=0))
    return weights / np.linalg.norm(weights, axis=1, keepdims=True)


def topics(words=COUNTS, context=None, columns=None, **parameters):
    rows = table(columns or {}, words)
    return apply("extract_topics", {"number_of_topics": 3, **parameters}, context, exa=rows)


def shares(rows):
    return rows.frame.filter(regex=r"^topic \d").to_numpy()


@each_method
def test_planted_topics_are_found_and_ordered_by_size(method):
    found = topics(method=method)
    assert found["exa"].frame["topic"].cat.codes.tolist() == TRUTH.tolist()
    assert np.allclose(shares(found["exa"]).sum(axis=1), 1)
    assert cells(found["sum"], "rows") == list(SIZES)
    for number, own in found["top"].frame.groupby("number"):
        assert {int(word[1:]) // 12 for word in own["word"][:8]} == {number - 1}
        assert own["rank"].tolist() == list(range(1, 11)) and own["weight"].is_monotonic_decreasing
        assert set(own["topic"]) == {", ".join(own["word"][:3])}


@each_method
def test_the_shares_of_mixed_rows_are_recovered(method):
    true = np.random.default_rng(1).dirichlet([0.3] * 4, 600)
    found = shares(topics(drawn(true, 40), number_of_topics=4, method=method)["exa"])
    errors = np.abs(true[:, :, None] - found[:, None]).mean(axis=0)
    assert errors[linear_sum_assignment(errors)].max() < 0.08


@each_method
def test_the_weighting_makes_no_difference(method):
    expected = shares(topics(method=method)["exa"])
    for weights in (tf_idf(COUNTS), COUNTS / np.linalg.norm(COUNTS, axis=1, keepdims=True)):
        assert np.allclose(shares(topics(weights, method=method)["exa"]), expected, atol=1e-4)


def test_rows_may_be_filtered_after_they_were_weighed():
    kept = TRUTH > 0
    found = topics(tf_idf(COUNTS)[kept], number_of_topics=2)["exa"]
    assert adjusted_rand_score(cells(found, "topic"), TRUTH[kept]) == 1


@each_method
def test_a_stored_model_gives_a_row_the_same_result_alone(method):
    weights = np.vstack([tf_idf(COUNTS), np.zeros(44)])
    found = topics(weights, method=method, names=[{"number": 2, "name": "Second"}])
    codec.write(found["mod"], stream := io.BytesIO())
    model = codec.read(stream)
    for rows in (slice(None), slice(100, 101), slice(180, 181), slice(0)):
        again = apply("apply_model", unl=table({}, weights[rows]), mod=model)["lab"]
        assert again.frame.equals(found["exa"].take(rows).frame)


def test_a_damaged_model_is_refused():
    [step] = topics(tf_idf(COUNTS))["mod"].steps
    damaged = replace(step, fitted={**step.fitted, "totals": step.fitted["totals"][:, :1]})
    with pytest.raises(PortwireError, match="damaged"):
        apply("apply_model", unl=table({}, tf_idf(COUNTS)), mod=Model((damaged,)))


@each_method
def test_a_sample_and_batches_on_any_threads(method, monkeypatch):
    monkeypatch.setattr(topic_model, "SAMPLE_ROWS", 80)
    monkeypatch.setattr(topic_model, "BATCH_ENTRIES", 100)
    one, three = (topics(context=RunContext(threads=n), method=method)["exa"] for n in (1, 3))
    assert one.frame.equals(three.frame)
    assert adjusted_rand_score(cells(one, "topic"), TRUTH) == 1


def test_naming_does_not_fit_again_and_equal_names_merge(monkeypatch):
    rows = table({}, COUNTS)
    apply("extract_topics", {"number_of_topics": 3}, exa=rows)
    monkeypatch.delattr(topic_model, "first_groups")
    names = [{"number": n, "name": name} for n, name in enumerate(["A", "B", "B", "unused"], 1)]
    context = RunContext()
    found = apply("extract_topics", {"number_of_topics": 3, "names": names}, context, exa=rows)
    assert cells(found["exa"], "topic") == ["A"] * 90 + ["B"] * 90
    assert context.warnings[0].fixes[0].parameters == {"names": names[:3]}


def test_typical_rows_are_distinct_and_of_their_topic():
    found = topics(np.vstack([COUNTS, COUNTS]), columns={"rank:integer": range(360)})["typ"].frame
    assert found["number"].tolist() == np.repeat([1, 2, 3], 5).tolist()
    assert (found["rank (2)"] == found["row"] - 1).all() and found["row"].max() <= 180
    assert (TRUTH[found["row"] - 1] == found["number"] - 1).all() and found["share"].min() > 0.9


def test_a_column_called_topic_is_kept():
    found = topics(columns={"topic:integer": TRUTH})["exa"]
    assert cells(found, "topic") == TRUTH.tolist()
    assert found.schema.with_role("cluster").name == "topic (2)"


def test_coherence_is_the_mean_npmi_of_the_first_words():
    found, scores = topics(), []
    for _, own in found["top"].frame.groupby("number"):
        for a, b in combinations((COUNTS[:, int(word[1:])] > 0 for word in own["word"]), 2):
            both = (a & b).mean()
            scores.append(np.log(both / a.mean() / b.mean()) / -np.log(both) if both else -1)
    assert found["per"].criteria["coherence"] == pytest.approx(np.mean(scores))
    assert [
        len(make().panels) for t, make in facets_of(found["mod"]).items() if t == "First words"
    ] == [3]


@pytest.mark.parametrize("planted", [3, 5])
def test_optimize_parameters_finds_the_number(planted, tmp_path):
    counts = drawn(np.eye(planted)[np.arange(400) % planted], 14)
    words = [f"w{place}" for place in range(counts.shape[1])]
    texts = [" ".join(np.repeat(words, row)) for row in counts]
    pd.DataFrame({"text": texts}).to_parquet(tmp_path / "a.parquet")
    process = text_process(tmp_path / "a.parquet", [("tokenize", {"mode": "regular expression"})])
    grid = {"parameters": [{"name": "Topics.number_of_topics", "values": "2 to 8"}]}
    process = built(process, ROOT, [("Choose", "optimize_parameters", grid)])
    inside = "inp 1 > Topics:exa", "Topics:per > per", "Topics:sum > out 1"
    process = built(process, "Choose", [("Topics", "extract_topics", {})], *inside)
    assert len(result(wired(process, "Words:exa > Choose:inp 1"), "Choose:out 1")) == planted


@each_method
def test_a_row_that_shares_no_word_has_no_topic(method):
    counts = np.pad(COUNTS, ((0, 3), (0, 1)))
    counts[-2, -1] = counts[-1, 30] = 1
    found = topics(counts, method=method)
    assert cells(found["exa"], "topic")[-3:] == [None, None, cells(found["sum"], "topic")[2]]
    assert np.isnan(shares(found["exa"])[-3:-1]).all()


@each_method
def test_one_word_answers_keep_apart(method):
    found = topics(np.eye(4)[np.repeat(range(4), [30, 4, 3, 2])], number_of_topics=4, method=method)
    assert cells(found["sum"], "rows") == [30, 4, 3, 2]
    assert cells(found["sum"], "topic") == ["w0", "w1", "w2", "w3"]


@each_method
def test_more_topics_than_the_rows_bear_get_a_fix(method):
    context = RunContext()
    found = topics(np.eye(2)[[0, 0, 0, 1, 1]], context, number_of_topics=6, method=method)
    assert cells(found["sum"], "rows") == [3, 2, 0, 0, 0, 0]
    assert context.warnings[0].fixes[0].parameters == {"number_of_topics": 2}


@each_method
@pytest.mark.filterwarnings("error")
def test_any_small_table_gets_shares(method):
    random = np.random.default_rng(0)
    for _ in range(40):
        counts = random.poisson(0.6, random.integers(3, 12, size=2))
        counts[:2, 0], counts[2:, 0] = 1, 0
        found = topics(counts, number_of_topics=int(random.integers(1, 7)), method=method)
        sums = shares(found["exa"]).sum(axis=1)
        assert np.allclose(sums[found["exa"].frame["topic"].notna()], 1)
        assert -1 <= found["per"].criteria["coherence"] <= 1 + 1e-9


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (None, "Process Documents"),
        (np.eye(2), "No word stands in several rows"),
        (np.zeros((2, 0)), "No word stands in several rows"),
        (-np.eye(2), "negative"),
    ],
)
def test_faults_are_named(words, message):
    with pytest.raises(PortwireError, match=message):
        topics(words, columns={"text:text": ["a", "b"]})


def test_the_factor_of_nmf_is_the_least_squares_one():
    random = np.random.default_rng(0)
    matrix, other = random.random((2, 30, 30), np.float32) ** 4
    found = nmf.best_factor(csr_array(matrix), other[:, :5])
    assert np.allclose(found, [nnls(other[:, :5], row)[0] for row in matrix], atol=1e-3)


def test_no_topic_dies_when_there_are_many(shared, tmp_path):
    path = shared / "data" / "corpus_imdb" / "reviews.parquet"
    pd.read_parquet(path, columns=["text"])[::100].to_parquet(tmp_path / "a.parquet")
    vectors = result(text_process(tmp_path / "a.parquet", STEPS))
    assert (
        min(cells(apply("extract_topics", {"number_of_topics": 15}, exa=vectors)["sum"], "rows"))
        > 4
    )


def test_short_titles_fall_into_their_sites(shared, tmp_path):
    path = shared / "data" / "stackexchange_questions" / "questions.parquet"
    sites = [("Site", "in", ["cooking", "biology", "crypto", "robotics"])]
    rows = pd.read_parquet(path, columns=["Site", "Title"], filters=sites)
    rows[["Title"]].to_parquet(tmp_path / "a.parquet")
    vectors = result(text_process(tmp_path / "a.parquet", STEPS))
    found = apply("extract_topics", {"number_of_topics": 4}, exa=vectors)["exa"]
    assert normalized_mutual_info_score(rows["Site"], found.frame["topic"].cat.codes) > 0.7

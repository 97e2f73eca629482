"""Every measure against a plain loop over its published definition, or against scipy."""

import math
from itertools import product
from typing import get_args

import numpy as np
import pytest
from making import apply, cells, numbers, table
from pairing import embeddings, filtered, nearest_by_sorting, numerical, pairs, rows, word_vectors
from scipy.spatial.distance import cdist
from scipy.stats import pearsonr

from portwire.operators.similarity import all_pairs, nearest
from portwire.operators.similarity.choice import COSINE, JACCARD, SET_JACCARD, ChoosesMeasure
from portwire.ports import pair_table
from portwire.ports.errors import PortwireError
from portwire.ports.pair_table import PairTable
from portwire.ports.runner import INLINE

NAN = math.nan
PRODUCT = numerical("InnerProductSimilarity")
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def warped(x, y):
    cost = {}
    for i, j in product(range(len(x)), range(len(y))):
        before = [cost[cell] for cell in ((i - 1, j - 1), (i - 1, j), (i, j - 1)) if cell in cost]
        cost[i, j] = (x[i] - y[j]) ** 2 + min(before, default=0)
    path = [(len(x) - 1, len(y) - 1)]
    while sum(path[-1]) > 2:
        i, j = path[-1]
        path.append(
            min(
                (cell for cell in ((i - 1, j - 1), (i - 1, j), (i, j - 1)) if cell in cost),
                key=cost.get,
            )
        )
    return math.sqrt(sum(map(cost.get, path))) / len(path)


NUMERICAL = {
    "EuclideanDistance": lambda x, y: np.linalg.norm(x - y),
    "CamberraDistance": lambda x, y: np.sum(abs(x - y) / abs(x + y)),
    "ChebychevDistance": lambda x, y: abs(x - y).max(),
    "CorrelationSimilarity": lambda x, y: pearsonr(x, y)[0],
    "CosineSimilarity": lambda x, y: x @ y / (np.linalg.norm(x) * np.linalg.norm(y) or 1),
    "DiceSimilarity": lambda x, y: 2 * x @ y / (x.sum() + y.sum()),
    "DynamicTimeWarpingDistance": warped,
    "InnerProductSimilarity": lambda x, y: x @ y,
    "JaccardSimilarity": lambda x, y: x @ y / (x.sum() + y.sum() - x @ y),
    "KernelEuclideanDistance": lambda x, y: 2 - 2 * np.exp(-np.sum((x - y) ** 2)),
    "ManhattanDistance": lambda x, y: abs(x - y).sum(),
    "MaxProductSimilarity": lambda x, y: (x * y).max() if (x * y).max() > 0 else NAN,
    "OverlapSimilarity": lambda x, y: np.minimum(x, y).sum() / min(x.sum(), y.sum()),
}
DIVERGENCES = {
    "GeneralizedIDivergence": lambda x, y: np.sum(x * np.log(x / y)) - np.sum(x - y),
    "KLDivergence": lambda x, y: np.sum(x * np.log2(x / y)),
    "SquaredEuclideanDistance": lambda x, y: np.sum((x - y) ** 2),
    "ItakuraSaitoDistance": lambda x, y: (x / y - np.log(x / y) - 1)[0],
    "LogarithmicLoss": lambda x, y: (x * np.log(x / y) - (x - y))[0],
    "LogisticLoss": lambda x, y: (x * np.log(x / y) + (1 - x) * np.log((1 - x) / (1 - y)))[0],
    "SquaredLoss": lambda x, y: ((x - y) ** 2)[0],
}
NOMINAL = {
    "DiceSimilarity": lambda e, u, z: 2 * e / (2 * e + u),
    "JaccardSimilarity": lambda e, u, z: e / (e + u),
    "KulczynskiSimilarity": lambda e, u, z: e / u,
    "RogersTanimotoSimilarity": lambda e, u, z: (e + z) / (e + z + 2 * u),
    "RussellRaoSimilarity": lambda e, u, z: e / (e + u + z),
    "SimpleMatchingSimilarity": lambda e, u, z: (e + z) / (e + u + z),
}
SETS = {
    "JaccardSimilarity": lambda a, b: len(a & b) / len(a | b),
    "DiceSimilarity": lambda a, b: 2 * len(a & b) / (len(a) + len(b)),
    "OverlapSimilarity": lambda a, b: len(a & b) / min(len(a), len(b)),
}


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(all_pairs, "BATCH_PAIRS", 700)
    monkeypatch.setattr(all_pairs, "SEARCH_PAIRS", 30_000)
    monkeypatch.setattr(nearest, "SEARCH_PAIRS", 30_000)


def matrix(data, measure):
    return rows(pairs(data, measure))[:, 2].reshape(len(data), -1)


def assert_scores(found, formula, data):
    np.testing.assert_allclose(
        found, [[formula(x, y) for y in data] for x in data], rtol=1e-9, atol=1e-11
    )


def nominal_table(seed, count=60, missing=True):
    rng = np.random.default_rng(seed)
    values = ["a", "b", "c", None][: 3 + missing]
    columns = {f"n{i}:nominal": rng.choice(values, count).tolist() for i in range(3)}
    columns |= {
        f"b{i}:binominal": ["no", *rng.choice(["no", "yes", *values[3:]], count - 1).tolist()]
        for i in range(2)
    }
    return table(columns), list(zip(*columns.values(), strict=True))


@pytest.mark.parametrize(
    ("name", "metric"),
    [
        ("DiceSimilarity", "dice"),
        ("JaccardSimilarity", "jaccard"),
        ("RogersTanimotoSimilarity", "rogerstanimoto"),
        ("RussellRaoSimilarity", "russellrao"),
        ("SimpleMatchingSimilarity", "hamming"),
    ],
)
def test_nominal_measures_equal_scipys_on_yes_and_no(name, metric):
    data = np.random.default_rng(0).random((20, 12)) < 0.5
    data[0] = False  # the first value of a column is its negative one
    source = table({f"b{i}:binominal": np.where(data[:, i], "yes", "no") for i in range(12)})
    found = matrix(source, {"measure_types": "NominalMeasures", "nominal_measure": name})
    np.testing.assert_allclose(found[1:], 1 - cdist(data[1:], data, metric), atol=1e-11)


def test_no_measure_is_left_untested():
    def options(name):
        return set(get_args(ChoosesMeasure.model_fields[name].annotation))

    assert options("numerical_measure") == set(NUMERICAL)
    assert options("divergence") == {*DIVERGENCES, "MahalanobisDistance"}
    assert options("set_measure") == set(SETS)
    assert options("nominal_measure") == {*NOMINAL, "NominalDistance"}


@pytest.mark.parametrize("name", NUMERICAL)
@pytest.mark.parametrize("dense_columns", [7, 2, 0])
def test_numerical_measures_on_columns_and_words(name, dense_columns):
    rng = np.random.default_rng(1)
    data = rng.normal(1, 2, (14, 7)) * (rng.random((14, 7)) < 0.7)
    data[3], data[5] = 0, data[4]
    columns = {f"c{i}:real": data[:, i] for i in range(dense_columns)}
    source = table(columns, data[:, dense_columns:] if dense_columns < 7 else None)
    assert_scores(matrix(source, numerical(name) | {"words_alone": False}), NUMERICAL[name], data)


@pytest.mark.parametrize("name", NUMERICAL)
def test_missing_numbers_are_skipped(name):
    rng = np.random.default_rng(2)
    data = np.where(rng.random((12, 5)) < 0.25, NAN, rng.normal(1, 2, (12, 5)))
    data[0] = NAN

    def expected(x, y):
        known = ~np.isnan(x + y)
        if name == "DynamicTimeWarpingDistance":
            x, y = x[~np.isnan(x)], y[~np.isnan(y)]
            return warped(x, y) if len(x) and len(y) else NAN
        is_defined = known.all() if name == "CorrelationSimilarity" else known.any()
        return NUMERICAL[name](x[known], y[known]) if is_defined else NAN

    assert_scores(matrix(numbers(data), numerical(name)), expected, data)


@pytest.mark.parametrize(
    ("kind", "kernel"),
    [("dot", lambda p: p), ("polynomial", lambda p: p**3), ("sigmoid", np.tanh)],
)
def test_other_kernels(kind, kernel):
    data = np.random.default_rng(3).normal(size=(8, 3))
    found = matrix(numbers(data), numerical("KernelEuclideanDistance") | {"kernel_type": kind})
    assert_scores(found, lambda x, y: kernel(x @ x) + kernel(y @ y) - 2 * kernel(x @ y), data)


@pytest.mark.parametrize("name", DIVERGENCES)
def test_divergences(name):
    width = 4 if name.endswith(("Divergence", "EuclideanDistance")) else 1
    data = np.random.default_rng(4).uniform(0.05, 0.95, (9, width))
    data[2, 0] = 0.5 if name == "SquaredEuclideanDistance" else NAN
    found = matrix(numbers(data), {"measure_types": "BregmanDivergences", "divergence": name})
    assert_scores(found, DIVERGENCES[name], data)


def test_mahalanobis():
    data = np.random.default_rng(5).normal(size=(20, 3)) @ [[1, 2, 0], [0, 1e3, 3], [1, 0, 1]]
    measure = {"measure_types": "BregmanDivergences", "divergence": "MahalanobisDistance"}
    expected = cdist(data, data, "mahalanobis", VI=np.linalg.inv(np.cov(data.T)))
    np.testing.assert_allclose(matrix(numbers(data), measure), expected, atol=1e-9)
    with pytest.raises(PortwireError, match="constant or follows from others"):
        pairs(numbers(data[:, [0, 0, 1]]), measure)


@pytest.mark.parametrize("name", NOMINAL)
def test_nominal_measures(name):
    def expected(x, y):
        same = [a for a, b in zip(x, y, strict=True) if a == b and a is not None]
        z = same.count("no")
        return NOMINAL[name](*np.array([len(same) - z, len(x) - len(same), z], float))

    source, data = nominal_table(6)
    assert_scores(
        matrix(source, {"measure_types": "NominalMeasures", "nominal_measure": name}),
        expected,
        data,
    )


def test_nominal_and_mixed_distance_skip_missing_cells():
    columns = {"a:nominal": ["x", "y", None], "b:nominal": ["x", None, None]}
    found = matrix(table(columns), {"measure_types": "NominalMeasures"})
    np.testing.assert_equal(found, [[0, 1, NAN], [1, 0, NAN], [NAN] * 3])
    found = matrix(table(columns | {"c:real": [0, 3, NAN]}), {})
    np.testing.assert_allclose(found, [[0, 10**0.5, NAN], [10**0.5, 0, NAN], [NAN] * 3])


@pytest.mark.parametrize("name", SETS)
def test_sets_are_labels_values_and_words_kept_apart_by_column(name):
    inputs, outputs = ["bam sam", "sam", "", None, "bäd"], ["sam", "sam w0", "", None, "bam"]
    kinds, words = ["a", "a", None, None, "b"], np.array([[2, 0], [0.5, 7], [0, 0], [0, 0], [0, 1]])
    source = table({"in:label_set": inputs, "out:label_set": outputs, "kind:nominal": kinds}, words)
    sets = [
        {(place, member) for place, cell in enumerate(row) for member in (cell or "").split()}
        | set(np.flatnonzero(own))
        for *row, own in zip(inputs, outputs, kinds, words, strict=True)
    ]
    found = matrix(
        source, {"measure_types": "SetMeasures", "set_measure": name, "words_alone": False}
    )
    assert_scores(found, lambda a, b: SETS[name](a, b) if a and b else 0, sets)


@pytest.mark.parametrize("name", ["CosineSimilarity", "InnerProductSimilarity"])
def test_full_vectors(name):
    data = embeddings(0, 20)
    assert_scores(matrix(table({}, data), numerical(name)), NUMERICAL[name], data)


CASES = {
    "cosine": lambda seed: (table({}, word_vectors(seed)), COSINE),
    "signed cosine": lambda seed: (table({}, word_vectors(seed, signed=True)), COSINE),
    "dense cosine": lambda seed: (numbers(word_vectors(seed, 150)[:, :20]), COSINE),
    "embeddings": lambda seed: (table({}, embeddings(seed, 150)), COSINE),
    "product": lambda seed: (table({}, word_vectors(seed, 400)), PRODUCT),
    "signed product": lambda seed: (table({}, word_vectors(seed, 100, signed=True)), PRODUCT),
    "dense product": lambda seed: (table({}, embeddings(seed, 100)), PRODUCT),
    "sets": lambda seed: (table({}, word_vectors(seed, 100)), SET_JACCARD),
    "euclidean": lambda seed: (table({}, word_vectors(seed, 200)), numerical("EuclideanDistance")),
    "jaccard": lambda seed: (nominal_table(seed, 250)[0], JACCARD),
    "nominal distance": lambda seed: (
        nominal_table(seed, 250, seed % 2)[0],
        {"measure_types": "NominalMeasures"},
    ),
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("case", CASES)
def test_a_bound_gives_exactly_the_plain_loops_rows(case, seed):
    source, measure = CASES[case](seed)
    sim = pairs(source, measure, self_pairs=bool(seed), each_pair_once=case == "signed cosine")
    everything, score = rows(sim), sim.schema.names[2]
    scores = everything[:, 2]
    exact = np.random.default_rng(seed).choice(scores[scores > 0], 3).tolist()
    for limit, comparator in product(
        [-0.1, 0, 0.05, 0.5, 0.9, 1, 2, *exact],
        ["ge", "gt"] if score == "SIMILARITY" else ["le", "lt"],
    ):
        outputs = filtered(sim, (score, comparator, repr(limit)))
        passes = getattr(scores, f"__{comparator}__")(limit)
        assert outputs["exa"].selection.source.bound and not outputs["exa"].selection.filters
        np.testing.assert_array_equal(rows(outputs["exa"]), everything[passes])
    np.testing.assert_array_equal(rows(outputs["unm"]), everything[~passes])


@pytest.mark.parametrize(
    ("k", "self_pairs"), [(1, True), (3, False), (10, True), (40, False), (10**9, False)]
)
@pytest.mark.parametrize("case", CASES)
def test_the_nearest_are_those_of_a_stable_sort(case, k, self_pairs):
    source, measure = CASES[case](k % 7)
    sim = pairs(source, measure, self_pairs=self_pairs)
    found = pairs(source, measure, self_pairs=self_pairs, only_top_k=True, k=k)
    np.testing.assert_array_equal(rows(found), nearest_by_sorting(sim, k))


@pytest.mark.parametrize("groups", [2, 30])
@pytest.mark.parametrize("case", ["cosine", "embeddings", "euclidean"])
def test_the_nearest_outside_a_rows_group(case, groups):
    source, measure = CASES[case](0)
    numbers = np.random.default_rng(0).integers(groups + 1, size=len(source))
    suites = table({"suite:nominal": [f"s{number}" if number else None for number in numbers]})
    grouped = suites.with_blocks(source.blocks)
    found = rows(pairs(grouped, measure, only_top_k=True, k=4, group_column="suite"))
    scores = matrix(source, measure) * (1 if case == "euclidean" else -1)
    scores[(numbers[:, None] == numbers) & (numbers > 0) | np.eye(len(source), dtype=bool)] = np.inf
    assert (found[:, 1] - 1).tolist() == scores.argsort(kind="stable")[:, :4].ravel().tolist()


def test_nearest_pairs_once_keeps_a_pair_that_only_the_later_row_names():
    found = pairs(
        numbers([[0], [1], [5]]), {}, only_top_k=True, k=1, self_pairs=False, each_pair_once=True
    )
    assert rows(found).tolist() == [[1, 2, 1], [3, 2, 4]]


@pytest.mark.parametrize(("self_pairs", "once"), list(product([True, False], repeat=2)))
def test_any_page_equals_that_part_of_the_whole(self_pairs, once, monkeypatch):
    monkeypatch.setattr(pair_table, "KEPT_BYTES", 2000)
    sim = pairs(table({}, word_vectors(0, 60)), COSINE, self_pairs=self_pairs, each_pair_once=once)
    wanted = [
        [i, j] for i in range(1, 61) for j in range(i if once else 1, 61) if self_pairs or i != j
    ]
    assert rows(sim)[:, :2].tolist() == wanted
    rng = np.random.default_rng(0)
    for shown in (sim, filtered(sim, ("FIRST_ID", "ne", "2"), ("SIMILARITY", "gt", "0.1"))["exa"]):
        whole = rows(shown)
        for start, length in zip(
            rng.integers(len(whole) + 5, size=40), rng.integers(150, size=40), strict=True
        ):
            np.testing.assert_array_equal(
                rows(shown.page(start, start + length)), whole[start : start + length]
            )


def test_identical_rows_pass_at_least_one_and_self_pairs_go_by_position():
    source = table(
        {"id:nominal:id": ["a", "a", "b"], "title:text:metadata": ["x", "y", "z"]},
        np.array([[0.1, 0.7, 0.3]] * 2 + [[1, 0, 0]]),
    )
    kept = filtered(
        pairs(source, COSINE, self_pairs=False, carry_columns=["title"]), ("SIMILARITY", "ge", "1")
    )["exa"]
    assert kept.schema.names == [
        "FIRST_ID",
        "SECOND_ID",
        "SIMILARITY",
        "FIRST_title",
        "SECOND_title",
    ]
    assert cells(kept, "FIRST_title") == ["x", "y"] and cells(kept, "SECOND_ID") == ["a", "a"]


def test_a_bound_reaches_the_measure_through_row_wise_steps():
    sim = pairs(table({}, word_vectors(1, 50)), COSINE)
    step = apply("set_role", {"attribute_name": "FIRST_ID"}, exa=sim)["exa"]
    step = apply("change_type", {"attributes": ["FIRST_ID"], "target_type": "nominal"}, exa=step)[
        "exa"
    ]
    step = filtered(step, ("FIRST_ID", "eq", "4"))["exa"]
    step = filtered(step, ("SIMILARITY", "ge", "0.5"), filters_logic_and=False)["exa"]
    assert isinstance(step, PairTable) and step.selection.source.bound.limit == 0.5
    assert cells(step, "SECOND_ID") == [j for i, j, score in rows(sim) if i == 4 and score >= 0.5]
    either = filtered(
        sim, ("SIMILARITY", "ge", "0.5"), ("FIRST_ID", "eq", "1"), filters_logic_and=False
    )["exa"]
    assert either.count() == sum(i == 1 or score >= 0.5 for i, _, score in rows(sim))


def test_a_retyped_score_stays_on_demand():
    sim = pairs(numbers([[0], [1], [3]] * 20), {})
    texts = apply("change_type", {"attributes": ["DISTANCE"], "target_type": "nominal"}, exa=sim)[
        "exa"
    ]
    assert cells(texts.page(59, 62), "DISTANCE") == ["3", "1", "0"]
    assert filtered(texts, ("DISTANCE", "eq", "2"))["exa"].count() == 800


@pytest.mark.parametrize("most", [7, 10**6])
@pytest.mark.parametrize(("name", "descending"), [("SIMILARITY", True), ("SECOND_ID", False)])
def test_sorting_keeps_the_row_positions(name, descending, most):
    sim = pairs(table({}, word_vectors(2, 50)), COSINE)
    ordered = sim.sorted(name, descending, most, INLINE)
    expected = (
        sim.whole()
        .frame.sort_values(name, ascending=not descending, kind="stable")
        .to_numpy(float)[:most]
    )
    np.testing.assert_array_equal(rows(ordered), expected)
    assert ordered.pair_at(5) == (expected[5, 0] - 1, expected[5, 1] - 1, expected[5, 2])


def test_a_pair_table_too_large_for_memory_is_refused_whole_but_pages():
    sim = pairs(numbers(np.arange(400_000.0)[:, None]), {})
    assert rows(sim.page(sim.count() - 2, sim.count())).tolist() == [
        [400_000, 399_999, 1],
        [400_000, 400_000, 0],
    ]
    with pytest.raises(PortwireError, match=r"160,000,000,000 input rows at once: about .* GB"):
        sim.whole()


@pytest.mark.parametrize(
    ("source", "measure", "message"),
    [
        (numbers([[1]]), JACCARD, "compares nominal columns, not 'c0'"),
        (table({}, np.eye(2)), JACCARD, "has word columns"),
        (table({"a:nominal": ["x"]}), COSINE, "compares numeric columns, not 'a'"),
        (table({"a:integer:id": [1]}), {}, "no regular column"),
        (numbers([[1], [0]]), {"measure_types": "BregmanDivergences"}, "row 2"),
        (
            numbers([[1, 2]]),
            {"measure_types": "BregmanDivergences", "divergence": "SquaredLoss"},
            "exactly one column",
        ),
    ],
)
def test_a_measure_that_does_not_fit(source, measure, message):
    with pytest.raises(PortwireError, match=message):
        pairs(source, measure)


def test_dates_of_any_year_are_compared_in_milliseconds():
    days = np.array(["1500-03-01", "9999-12-31"], "M8[us]")
    found = matrix(table({"day:date_time": days}), {})
    assert found[0, 1] == pytest.approx((days[1] - days[0]) / np.timedelta64(1, "ms"))

import io
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from making import apply, cells, numbers, table
from scipy.spatial.distance import pdist
from scipy.stats import zscore
from sklearn import cluster, datasets, decomposition
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.preprocessing import normalize

from portwire.engine.context import RunContext
from portwire.engine.facets import facets_of
from portwire.operators.clustering import components, neighbours
from portwire.ports import codec, memory
from portwire.ports.errors import PortwireError

CLUSTERERS = ("k_means", "dbscan", "agglomerative_clustering")
ALL = (*CLUSTERERS, "pca", "svd")
THREE = {"k_means": {"k": 3}, "dbscan": {}, "agglomerative_clustering": {"number_of_clusters": 3}}


def texts(seed=0, rows=150, words=90):
    """Three subjects, each with its own third of the words, and some words from all."""
    random = np.random.default_rng(seed)
    subjects = np.arange(rows) % 3
    chances = 0.02 + 0.3 * (np.arange(words) % 3 == subjects[:, None])
    return random.random((rows, words)) * (random.random((rows, words)) < chances), subjects


def mixed():
    random = np.random.default_rng(0)
    return table(
        {
            "x:real": np.where(random.random(60) < 0.1, np.nan, random.normal(size=60)),
            "kind:nominal": random.choice(np.array(["é", "b", None]), 60),
            "cluster:text": ["kept"] * 60,
        },
        texts(rows=60)[0] * (np.arange(60) != 7)[:, None],
    )


def clusters_of(key, source, **parameters):
    return np.array(cells(apply(key, parameters, exa=source)["exa"], "cluster"))


def scores_of(result):
    return result.blocks[0].matrix.toarray() if result.blocks else result.frame.to_numpy()


def test_k_means_equals_scikit_learns_whatever_the_units():
    points, _ = datasets.make_blobs(300, 3, centers=4, cluster_std=1.5, random_state=1)
    expected = cluster.KMeans(4, n_init=10, random_state=0).fit_predict(zscore(points))
    found = clusters_of("k_means", numbers(points * [1, 1000, 0.01] + 1e6), k=4)
    assert adjusted_rand_score(found, expected) == 1
    assert (np.diff(np.unique(found, return_counts=True)[1]) <= 0).all()


@pytest.mark.parametrize("key", CLUSTERERS)
def test_subjects_are_found_and_named_by_their_words(key):
    words, subjects = texts()
    found = apply(key, THREE[key], exa=table({}, words))
    clusters = np.array(cells(found["exa"], "cluster"))
    inside = clusters != "noise"
    assert inside.mean() > 0.7 and adjusted_rand_score(clusters[inside], subjects[inside]) > 0.9
    for marks in cells(facets_of(found["mod"])["Clusters"](), "stands out by")[:3]:
        assert len({int(word[1:]) % 3 for word in marks.split(", ")}) == 1


@pytest.mark.parametrize("seed", range(3))
def test_each_text_is_nearest_to_the_direction_of_its_own_cluster(seed):
    words = normalize(texts(seed)[0])
    found = clusters_of("k_means", table({}, words), k=7)
    names, codes = np.unique(found, return_inverse=True)
    directions = normalize([words[found == name].sum(axis=0) for name in names])
    assert len(names) == 7 and ((words @ directions.T).argmax(axis=1) == codes).all()


@pytest.mark.parametrize(("is_words", "epsilon"), [(False, 0.08), (False, 0.15), (True, 0.55)])
def test_dbscan_equals_scikit_learns(is_words, epsilon, monkeypatch):
    monkeypatch.setattr(neighbours, "CELLS_AT_ONCE", 1)
    points = (
        texts(rows=400)[0] if is_words else datasets.make_moons(400, noise=0.1, random_state=0)[0]
    )
    points = np.vstack([points, points[:20]])
    source = table({}, points) if is_words else numbers(points)
    found = clusters_of("dbscan", source, epsilon=epsilon, standardise=False)
    expected = cluster.DBSCAN(epsilon, metric="cosine" if is_words else "euclidean").fit(points)
    cores = expected.core_sample_indices_
    assert len(cores) > 20 and ((found == "noise") == (expected.labels_ < 0)).all()
    assert adjusted_rand_score(found[cores], expected.labels_[cores]) == 1


@pytest.mark.parametrize("seed", range(12))
def test_dbscan_links_clusters_of_any_size_and_width(seed):
    random = np.random.default_rng(seed)
    width, least = random.choice([1, 2, 6, 20]), int(random.choice([1, 2, 5, 12]))
    sizes = [200, 100, *random.integers(1, 12, 20)]
    points = datasets.make_blobs(sizes, width, center_box=(-5, 5), random_state=seed)[0]
    epsilon = np.quantile(pdist(points), random.choice([0.01, 0.05, 0.2]))
    found = clusters_of(
        "dbscan", numbers(points), epsilon=epsilon, min_points=least, standardise=False
    )
    expected = cluster.DBSCAN(epsilon, min_samples=least).fit(points)
    cores = expected.core_sample_indices_
    assert ((found == "noise") == (expected.labels_ < 0)).all()
    assert adjusted_rand_score(found[cores], expected.labels_[cores]) == 1


@pytest.mark.parametrize("seed", range(3))
def test_dbscan_finds_its_epsilon(seed):
    points, moons = datasets.make_moons(500, noise=0.05, random_state=seed)
    found = clusters_of("dbscan", numbers(np.vstack([points, [[9, 9]]])))
    assert found[-1] == "noise" and adjusted_rand_score(found[:-1], moons) > 0.9


@pytest.mark.parametrize("mode", ["Ward", "AverageLink", "CompleteLink", "SingleLink"])
def test_agglomerative_clustering_equals_scikit_learns(mode):
    words, linkage = normalize(texts(words=300)[0]), mode.lower().removesuffix("link")
    settings = {"linkage": linkage, "metric": "euclidean" if mode == "Ward" else "cosine"}
    for ours, theirs in (
        ({"number_of_clusters": 9}, {"n_clusters": 9}),
        ({"stop_at": "distance", "distance": 0.7}, {"n_clusters": None, "distance_threshold": 0.7}),
    ):
        found = clusters_of("agglomerative_clustering", table({}, words), mode=mode, **ours)
        expected = cluster.AgglomerativeClustering(**settings, **theirs).fit_predict(words)
        assert adjusted_rand_score(found, expected) == 1


def test_word_vectors_in_plain_columns_are_clustered_as_words():
    words = texts(words=300)[0]
    plain, block = (clusters_of("k_means", own, k=6) for own in (numbers(words), table({}, words)))
    assert (plain == block).all()


@pytest.mark.parametrize("key", CLUSTERERS)
def test_real_titles_do_not_end_in_one_cluster(key, shared):
    path = shared / "data/paper_titles_raw/conference_titles.csv.gz"
    titles = pd.read_csv(path)
    words = TfidfVectorizer(stop_words="english", min_df=2).fit_transform(titles.Title)
    found = clusters_of(key, table({}, words.sorted_indices())).astype(str)
    inside = np.char.startswith(found, "cluster")
    assert (found[inside] == "cluster_0").mean() < 0.5
    assert normalized_mutual_info_score(titles.Conference[inside], found[inside]) > 0.2


@pytest.mark.parametrize("words_alone", [True, False])
@pytest.mark.parametrize("key", ALL)
def test_a_stored_model_gives_a_row_the_same_alone_or_in_a_batch(key, words_alone):
    source, stream = mixed(), io.BytesIO()
    found = apply(key, {"words_alone": words_alone}, exa=source)
    codec.write(found["mod"], stream)
    model = codec.read(stream)
    for rows in (slice(None), slice(3, 4), slice(7, 8), slice(0)):
        again = apply("apply_model", unl=source.take(rows), mod=model)["lab"]
        expected = found["exa"].take(rows)
        assert again.schema == expected.schema and again.frame.equals(expected.frame)
        np.testing.assert_allclose(scores_of(again), scores_of(expected), atol=1e-12)
    assert set(cells(found["exa"], "cluster")) == {"kept"}
    assert all(make() is not None for make in facets_of(model).values())


@pytest.mark.parametrize("rows", [1, 8])
@pytest.mark.parametrize("key", CLUSTERERS)
def test_rows_that_are_all_alike_are_one_group(key, rows):
    for source in (
        numbers(np.full((rows, 2), 0.1)),
        table({}, np.tile([1, 0, 0, 3, 0], (rows, 1))),
    ):
        context = RunContext()
        found = apply(key, {}, context, exa=source)
        assert len(set(cells(found["exa"], "cluster"))) == 1
        assert context.warnings or key == "dbscan"
        assert all(make() is not None for make in facets_of(found["mod"]).values())


@pytest.mark.parametrize("key", ALL)
def test_what_cannot_be_compared(key):
    for source, message in (
        (table({"t:text": ["a", "b"]}), "Process Documents"),
        (table({}, np.zeros((3, 0))), "No words"),
        (table({}, np.zeros((3, 2))), "empty|alike"),
    ):
        with pytest.raises(PortwireError, match=message):
            apply(key, exa=source)


@pytest.mark.parametrize("key", ["k_means", "agglomerative_clustering", "svd"])
def test_what_does_not_fit_in_memory_is_refused(key, monkeypatch):
    monkeypatch.setattr(memory.psutil, "virtual_memory", lambda: SimpleNamespace(available=1000))
    with pytest.raises(PortwireError, match="GB are free"):
        apply(key, exa=table({}, texts()[0]))


@pytest.mark.parametrize("small_side", [1, 500])
@pytest.mark.parametrize("shape", [(150, 90), (60, 120)])
def test_components_of_words_equal_scikit_learns(shape, small_side, monkeypatch):
    monkeypatch.setattr(components, "SMALL_SIDE", small_side)
    words = texts(0, *shape)[0]
    fixed = {"dimensionality_reduction": "fixed number"}
    for key, number, peer in (
        ("pca", "number_of_components", decomposition.PCA(6, svd_solver="full")),
        ("svd", "dimensions", decomposition.TruncatedSVD(6, algorithm="arpack", random_state=0)),
    ):
        found = apply(key, fixed | {number: 6}, exa=table({}, words))["exa"]
        np.testing.assert_allclose(scores_of(found), peer.fit_transform(words), atol=1e-7)
        assert len(found.schema.columns) == 6 and not found.blocks


def test_pca_keeps_a_share_of_the_variance():
    points = datasets.make_low_rank_matrix(80, 12, effective_rank=3, random_state=0) + 5
    found, peer = apply("pca", exa=numbers(points)), decomposition.PCA(0.95)
    np.testing.assert_allclose(
        scores_of(found["exa"]), peer.fit_transform(zscore(points)), atol=1e-9
    )
    shares = cells(facets_of(found["mod"])["Components"](), "share")
    assert shares == pytest.approx(peer.explained_variance_ratio_)


def test_a_share_of_the_singular_values_gives_the_products_of_the_matrix_of_that_rank():
    words = texts(0, 60, 120)[0]
    u, s, v = np.linalg.svd(words, full_matrices=False)
    rank = np.argmax(s.cumsum() >= 0.7 * s.sum()) + 1
    settings = {"dimensionality_reduction": "keep percentage", "percentage_threshold": 0.7}
    scores = scores_of(apply("svd", settings, exa=table({}, words))["exa"])
    rebuilt = u[:, :rank] * s[:rank] @ v[:rank]
    assert scores.shape == (60, rank)
    np.testing.assert_allclose(scores @ scores.T, rebuilt @ rebuilt.T, atol=1e-9)


def test_components_beyond_the_rank_are_zero():
    context = RunContext()
    settings = {"dimensionality_reduction": "fixed number", "number_of_components": 3}
    found = apply("pca", settings, context, exa=numbers([[1, 2], [3, 6]]))["exa"]
    np.testing.assert_allclose(scores_of(found), [[-(2**0.5), 0, 0], [2**0.5, 0, 0]])
    assert "only 1 component" in context.warnings[0].message


@pytest.mark.parametrize("numeric", [0, 30])
def test_many_nominal_values_give_at_most_the_usual_number_of_components(numeric):
    random = np.random.default_rng(0)
    codes, values = np.arange(1400) % 700, random.normal(size=(1400, numeric))
    columns = {f"x{place}:real": own for place, own in enumerate(values.T)}
    rows = table(columns | {"town:nominal": [f"t{code}" for code in codes]})
    found = apply("pca", exa=rows)["mod"].steps[0].fitted["singular values"]
    points = np.c_[(values - values.mean(axis=0)) / values.std(axis=0), np.eye(700)[codes]]
    expected = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    enough = np.argmax(np.cumsum(expected**2) >= 0.95 * expected @ expected) + 1
    assert found == pytest.approx(expected[: min(enough, 100)])

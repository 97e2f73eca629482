import os

import numpy as np
import pandas as pd
import peers
from processes import cosine
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import NearestNeighbors

from operator_cases.case import box, case
from operator_cases.comparing import near, same_groups
from operator_cases.made_tables import blobs
from operator_cases.made_texts import training_and_test, vectors

COSINE = cosine()[2]
HALF_ALIKE = box(
    "filter_examples", filters_list=[{"column": "SIMILARITY", "comparator": "ge", "value": "0.5"}]
)
ALL_PAIRS = box("data_to_similarity_data", **COSINE)


def best_products(words, most, least=None):
    return peers.top_products(words.matrix.astype(np.float32), most, least, os.cpu_count())


def same_scores(ours, theirs):
    """Ties, and the peer's 32 bits, may pick other rows with the same scores."""
    own = np.sort(ours.frame.get("SIMILARITY", ours.frame.get("DISTANCE")))
    own, other = (side[side > 1e-5] for side in (own, np.sort(theirs, axis=None)))
    assert abs(len(own) - len(other)) <= 2, f"{len(own):,} pairs, not {len(other):,}"
    shared = min(len(own), len(other))
    assert np.allclose(own[-shared:], other[-shared:], atol=1e-4), "other scores"
    return "same scores"


@case(vectors, ALL_PAIRS, HALF_ALIKE, same=same_scores, power=2)
def similar_pairs(words):
    return best_products(words, 200, 0.5).data


NEAREST = box("data_to_similarity_data", **COSINE, only_top_k=True)


@case(vectors, NEAREST, same=same_scores, power=2, title="10 nearest")
def nearest(words):
    return best_products(words, 10).data


@case(blobs.at(1500), box("data_to_similarity_data"), same=same_scores, power=2)
def all_distances(frame):
    first, second = np.indices((len(frame), len(frame))).reshape(2, -1)
    distances = pairwise_distances(frame).ravel()
    return pd.DataFrame({"first": first, "second": second, "distance": distances})["distance"]


SEARCH = box("cross_distances", only_top_k=True)


@case(training_and_test(blobs.at(20_000))[::-1], SEARCH, same=same_scores, power=2)
def cross_distances(requests, references):
    search = NearestNeighbors(n_neighbors=10, algorithm="brute", n_jobs=-1).fit(references)
    return search.kneighbors(requests)[0]


def every_other_word(start):
    return vectors.at(3000).derive(
        lambda words: words._replace(matrix=words.matrix[:, start::2], names=words.names[start::2])
    )


SOURCES = [box("data_to_similarity_data", called=name, **COSINE) for name in "AB"]
COMBINING = box(
    "subprocess",
    [*SOURCES, box("combine_similarities", called="C", only_top_k=True)],
    ["inp 1 > A:exa", "inp 2 > B:exa", "A:sim > C:sim 1", "B:sim > C:sim 2", "C:sim > out 1"],
)


@case(
    [*map(every_other_word, (0, 1))],
    COMBINING,
    of="combine_similarities",
    same=same_scores,
    power=2,
)
def combine_similarities(*sources):
    is_filled = np.array([words.matrix.getnnz(axis=1) > 0 for words in sources])
    scores = sum(1 - pairwise_distances(words.matrix, metric="cosine") for words in sources)
    scores /= np.maximum(is_filled.sum(axis=0), 1)[:, None]
    np.fill_diagonal(scores, 0)
    return np.partition(scores, -10)[:, -10:]


@case(
    vectors,
    ALL_PAIRS,
    HALF_ALIKE,
    box("group_duplicates"),
    of="group_duplicates",
    same=same_groups("group"),
    power=2,
)
def group_duplicates(words):
    return connected_components(coo_array(best_products(words, 200, 0.5)), directed=False)[1]


OTHERS = box("data_to_similarity_data", **COSINE, only_top_k=True, self_pairs=False)
JUDGE = box("performance_ranking", matches="shared categories", category_column="label")


@case(vectors, OTHERS, JUDGE, of="performance_ranking", same=near(0.01), power=2)
def performance_ranking(words):
    pairs, topics = best_products(words, 11).tocoo(), words.frame["label"].cat.codes.to_numpy()
    is_right = (topics[pairs.row] == topics[pairs.col]) & (pairs.row != pairs.col)
    right = np.bincount(pairs.row, is_right)
    return {"precision_at_k": right.mean() / 10, "hit_rate": (right > 0).mean()}

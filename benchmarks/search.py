"""Searches between tables, over full vectors, and by several sources at once.

Usage: python benchmarks/search.py [bm25] [dense] [combining] [browsing]
"""

import threading
import time

import corpora
import numpy as np
import pandas as pd
import processes
import psutil

# isort: split
from making import apply, table
from pairing import combined, crossed, numerical, pairs
from reporting import best_of, main, report, report_ratio

import portwire
from portwire.engine.parallel import thread_count
from portwire.operators.similarity.choice import COSINE, SET_JACCARD
from portwire.operators.similarity.neighbours import neighbours
from portwire.ports.runner import INLINE
from portwire.process import edits

ROWS = 40_000
BM25 = {
    "vector_creation": "custom",
    "term_frequency": "BM25",
    "inverse_document_frequency": "BM25",
    "row_scaling": "none",
}


def vectors(path, **parameters):
    process = edits.set_parameters(processes.vectors(path), "Vectors", parameters)
    return portwire.run(process, cache=False).results["res 1"]


def bm25():
    """Both get the same tokens. Our time includes the index; the peer's is built beforehand."""
    import bm25s

    reviews = vectors(corpora.reviews(), **BM25, keep_text=True)
    peer = bm25s.BM25(backend="numba")
    peer.index([text.split() for text in reviews.frame["text"]], show_progress=False)
    texts = pd.read_parquet(corpora.reviews())["text"].sample(10_000, random_state=0)
    for length in (5, 15, 50):
        starts = pd.DataFrame({"text": texts.str.split().str[:length].str.join(" ")})
        queries = vectors(
            corpora.saved(starts, "queries"), vector_creation="Term Occurrences", keep_text=True
        )
        tokens = [text.split() for text in queries.frame["text"]]

        def retrieve(tokens=tokens):
            return peer.retrieve(tokens, k=10, n_threads=thread_count(), show_progress=False)

        def search(queries=queries):
            return crossed(queries, reviews, numerical("InnerProductSimilarity"), only_top_k=True)

        (seconds, found), (peer_seconds, theirs) = best_of(4, search), best_of(4, retrieve)
        scores = found.whole().frame["SIMILARITY"].to_numpy().reshape(-1, 10)
        np.testing.assert_allclose(scores, theirs.scores, rtol=1e-5)
        report_ratio(f"BM25 top 10, 10,000 queries of {length} words", seconds, peer_seconds, 2)


def random_embeddings():
    """Around 400 centres, as topics would lie."""
    rng = np.random.default_rng(0)
    return rng.normal(size=(400, 384))[rng.integers(400, size=ROWS)] + rng.normal(size=(ROWS, 384))


def dense():
    from sklearn.neighbors import NearestNeighbors
    from sklearn.preprocessing import normalize

    data = random_embeddings()
    source = table({}, data)

    def peer():
        """Euclidean distances of unit vectors in 32 bits are its fastest way to cosines."""
        unit = normalize(data.astype(np.float32))
        search = NearestNeighbors(n_neighbors=10, algorithm="brute").fit(unit)
        return 1 - search.kneighbors(unit)[0] ** 2 / 2

    pairs(source.page(0, 100), COSINE, only_top_k=True)
    seconds, found = best_of(1, lambda: pairs(source, COSINE, only_top_k=True))
    peer_seconds, theirs = best_of(1, peer)
    np.testing.assert_allclose(found.whole().frame["SIMILARITY"], theirs.ravel(), atol=1e-5)
    report_ratio("10 nearest by cosine, 40,000 × 384", seconds, peer_seconds, 2)


def with_peak_memory(function):
    """Seconds, and the most bytes that the process held meanwhile."""
    peak, done = 0, threading.Event()

    def watch():
        nonlocal peak
        while not done.wait(0.01):
            peak = max(peak, psutil.Process().memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    seconds, _ = best_of(1, function)
    done.set()
    return seconds, peak


def question_sources():
    """Titles, whole texts and tags."""
    raw = corpora.raw_questions()
    titles = corpora.saved(pd.DataFrame({"text": raw["Title"]}), "titles")
    tags = table({"tags:text": raw["Tags"].tolist()})
    tags = apply("change_type", {"attributes": ["tags"], "target_type": "label_set"}, exa=tags)
    sources = [
        (vectors(titles), COSINE),
        (vectors(corpora.questions()), COSINE),
        (tags["exa"], SET_JACCARD),
    ]
    return [pairs(rows.page(0, ROWS), measure) for rows, measure in sources]


def combining():
    """One matrix of 40,000 × 40,000 scores would take 12.8 GB."""
    sources, nearest = question_sources(), {"only_top_k": True}
    descent = nearest | {"method": "gradient descent", "scale_rows": True}

    def measure(work, parameters):
        seconds, peak = with_peak_memory(lambda: combined(sources, parameters))
        report(f"{work}, 10 nearest of 40,000, in {seconds:.1f} s", peak / 1e9, "GB", 2)

    measure("3 sources averaged", nearest)
    measure("3 sources by descent", descent)
    sources.append(pairs(table({}, random_embeddings()), COSINE))
    measure("those and 384 dimensions by descent", descent)


def browsing():
    sim = pairs(vectors(corpora.reviews()), COSINE)
    times = []
    for row in range(0, 100_000, 5000):
        started = time.perf_counter()
        neighbours(sim, row, 20, INLINE).whole()
        times.append(time.perf_counter() - started)
    report("one of 100,000 reviews: 20 neighbours with reasons, median", np.median(times), "s", 0.3)


if __name__ == "__main__":
    main(bm25, dense, combining, browsing)

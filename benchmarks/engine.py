"""Heavy jobs through the engine, against their peers: same run, cache off, outputs compared.

Usage: python benchmarks/engine.py [text] [threshold] [nearest] [nominal] [page]
"""

import time
from functools import cache

import corpora
import numpy as np
import pandas as pd
import peers
import processes
from reporting import best_of, main, report, report_ratio

from portwire import api
from portwire.engine.parallel import thread_count

CORPORA = {"questions": corpora.questions, "reviews": corpora.reviews}


def ours(process, operators, rounds=3):
    """The fastest time that these operators took together, after one run to warm up."""
    times = []
    for _ in range(rounds + 1):
        outcome = api.run(process, cache=False)
        assert not outcome.failed, outcome.problems
        times.append(sum(outcome.seconds[name] for name in operators))
    return min(times[1:]), outcome.results["res 1"]


def stop_words(language):
    port = "Stop words:lis"
    process = processes.vectors(corpora.questions(), language)
    table = api.run(process, ports=[port], cache=False).results[port]
    return table.frame["stop word"].tolist()


@cache
def peer_matrix(name):
    """In 32 bits, which is the peer's fastest."""
    from scipy.sparse import csr_matrix

    table = api.run(processes.vectors(CORPORA[name]()), cache=False).results["res 1"]
    return csr_matrix(table.blocks[0].matrix, dtype=np.float32)


def text():
    jobs = [(name, path(), "English") for name, path in CORPORA.items()]
    for name, path, language in [
        *jobs,
        ("questions in Cyrillic", corpora.cyrillic_questions(), "Russian"),
    ]:
        seconds, table = ours(processes.vectors(path, language), ["Vectors"])
        texts = corpora.spaced_texts(path)
        settings = peers.word_pattern(texts), stop_words(language), language
        peer, (matrix, words) = best_of(2, peers.tf_idf, texts, *settings)
        block = table.blocks[0]
        assert block.columns.tolist() == words.tolist()
        assert abs(block.matrix - matrix).max() < 1e-12
        report_ratio(f"TF-IDF, {name}", seconds, peer, 10)


def threshold():
    for name, path in CORPORA.items():
        matrix = peer_matrix(name)
        for limit, target in ((0.5, 5), (0.8, 10)):
            process = processes.vectors(
                path(), then=[processes.cosine(), processes.at_least(limit)]
            )
            seconds, table = ours(process, ["Similarity", "Filter"], rounds=2)
            found = table.whole().frame
            first, second = (found[side].to_numpy(int) - 1 for side in ("FIRST_ID", "SECOND_ID"))
            room = int(np.bincount(first).max()) + 8  # the peer needs a most per row
            peer, theirs = best_of(
                1, peers.top_products, matrix, room, limit - 1e-5, thread_count()
            )
            assert np.abs(np.ravel(theirs[first, second]) - found["SIMILARITY"]).max() < 1e-5
            assert np.count_nonzero(theirs.data >= limit + 1e-5) <= len(found) <= theirs.nnz
            report_ratio(f"cosine ≥ {limit}, {name} ({len(found):,} pairs)", seconds, peer, target)


def nearest():
    for name, path in CORPORA.items():
        process = processes.vectors(path(), then=[processes.cosine(only_top_k=True)])
        seconds, table = ours(process, ["Similarity"], rounds=2)
        peer, theirs = best_of(1, peers.top_products, peer_matrix(name), 10, None, thread_count())
        scores = table.whole().frame["SIMILARITY"].to_numpy().reshape(-1, 10)
        assert np.abs(scores.sum(axis=1) - np.ravel(theirs.sum(axis=1))).max() < 1e-4
        report_ratio(f"10 nearest, {name}", seconds, peer, 6)


def nominal():
    path = corpora.nominal_questions()
    operators = ["Similarity", "Roles", "Filter", "Performance"]
    seconds, performance = ours(processes.nominal_study(path), operators)
    peer, (kept, accuracy) = best_of(2, peers.jaccard_accuracy, pd.read_parquet(path), 0.5)
    assert performance.rows == kept
    assert abs(performance.criteria["accuracy"] - accuracy) < 1e-12
    report_ratio(f"nominal Jaccard ≥ 0.5 into Performance ({kept:,} pairs)", seconds, peer, 8)


def page():
    process = processes.vectors(corpora.reviews(), then=[processes.cosine()])
    table = api.run(process, cache=False).results["res 1"]
    times = []
    for start in np.random.default_rng(0).integers(table.count(), size=200).tolist():
        started = time.perf_counter()
        table.page(start, start + 200)
        times.append(time.perf_counter() - started)
    report(f"slowest of 200 pages of {table.count():,} pairs", max(times), "s", 0.2)


if __name__ == "__main__":
    main(text, threshold, nearest, nominal, page)

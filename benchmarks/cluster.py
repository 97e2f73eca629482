"""A Dask cluster on loopback against threads on the same cores, with equal outputs.

python benchmarks/cluster.py [words word_pairs nearest folds trials tags tasks]
"""

import os
from functools import cache

import corpora
import pandas as pd
import processes
import psutil
from dask_cluster import LoopbackCluster
from reporting import best_of, main, report
from subjects import stored

from portwire import api
from portwire.engine.parallel import ThreadRunner, thread_count
from portwire.examples import FOLDER

MOST_OVERHEAD = 25


@cache
def cluster():
    """A worker for each core."""
    (started := LoopbackCluster()).add_workers(thread_count())
    return started


def costs():
    """Processor seconds here, on the scheduler and on the workers, and the bytes sent."""
    groups = [os.getpid()], [cluster().scheduler.pid], [own.pid for own in cluster().workers]
    seconds = [sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids) for pids in groups]
    return pd.Series([*seconds, psutil.net_io_counters().bytes_sent / 1e9])


def compare(work, make, warm_up, size):
    def results(size, address):
        outcome = api.run(make(size), cache=False, cluster=address)
        assert not outcome.failed, outcome.problems
        return outcome.results

    for address in ("", cluster().address, cluster().address):
        results(warm_up, address)
    make(size)
    on_threads, found = best_of(1, results, size, "")
    expected = [hash(tuple(stored(value))) for value in found.values()]
    del found
    before = costs()
    seconds, found = best_of(1, results, size, cluster().address)
    here, scheduler, workers, sent = costs() - before
    assert [hash(tuple(stored(value))) for value in found.values()] == expected
    title = f"{work}: {seconds:.1f} s against {on_threads:.1f} s"
    report(title, 100 * (seconds / on_threads - 1), "%", MOST_OVERHEAD)
    print(
        f"  processor time: {here:.1f} s here, {scheduler:.1f} s scheduler, {workers:.1f} s "
        f"workers; {sent:.2f} GB over all hops"
    )


@cache
def reviews(rows, labelled=False):
    """Repeated, where there are too few."""
    frame = pd.read_parquet(corpora.reviews())
    if labelled:
        frame = frame[frame["label"] != "unsup"]
    frame = frame.sample(rows, replace=rows > len(frame), random_state=0)
    return corpora.saved(frame[["text", "label"]], f"reviews-{rows}-{labelled}")


def words():
    compare("words of a million reviews", lambda n: processes.vectors(reviews(n)), 5000, 1_000_000)


def word_pairs():
    def make(rows):
        return processes.vectors(reviews(rows), last=[("Runs", "generate_n_grams", {})])

    compare("words and pairs of 400,000 reviews", make, 5000, 400_000)


def nearest():
    def make(rows):
        return processes.vectors(reviews(rows), then=[processes.cosine(only_top_k=True, k=10)])

    compare("10 nearest of 120,000 reviews", make, 10_000, 120_000)


def folds():
    def make(rows):
        macros = {"data": reviews(rows, labelled=True), "text": "text", "label": "label"}
        return api.load(FOLDER / "text-classifier.portwire", macros=macros)

    compare("10 folds of a text classifier", make, 1000, 150_000)


def trials():
    def make(repetitions):
        papers = corpora.DATA / "cora" / "networking_vs_ml.csv.gz"
        macros = {"data": papers, "text": "title_stemmed", "label": "label"}
        example = FOLDER / "kernel-comparison.portwire"
        return api.load(example, macros=macros | {"repetitions": repetitions})

    compare("the kernel study's trials", make, 1, 6)


def tags():
    @cache
    def questions(rows):
        return corpora.saved(corpora.raw_questions().sample(rows, random_state=0), f"tags-{rows}")

    def make(rows):
        return api.load(FOLDER / "question-tagging.portwire", macros={"data": questions(rows)})

    compare("500 tags", make, 3000, 44_557)


def tasks():
    runner = ThreadRunner(cluster=cluster().address)
    seconds, _ = best_of(20, lambda: list(runner.map(pow, [2], 2)))
    print(f"a map of one empty chunk: {1000 * seconds:.0f} ms")


if __name__ == "__main__":
    try:
        main(words, word_pairs, nearest, folds, trials, tags, tasks)
    finally:
        cluster().close()

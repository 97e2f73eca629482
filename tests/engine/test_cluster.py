"""The engine's `map` on a real scheduler with worker processes."""

import json
import re
import shlex
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd
import psutil
import pytest
from command import portwire
from dask_cluster import LoopbackCluster
from distributed import Client
from making import at_least, chain, text_process
from sameness import plain
from subjects import around, lay_out_things_to_read, outputs

from portwire import api
from portwire.engine import cluster as reaching
from portwire.engine.evaluation import Evaluation
from portwire.engine.parallel import ThreadRunner
from portwire.engine.status import Stopped
from portwire.examples import FOLDER
from portwire.operators.catalogue import catalogue
from portwire.operators.similarity import all_pairs
from portwire.operators.text import text_columns
from portwire.ports.any_table import AnyTable
from portwire.ports.errors import PortwireError
from portwire.process.model import ROOT, End, Process

REPOSITORY = Path(__file__).parents[2]
TITLES = FOLDER / "made-up-titles.csv"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    started = LoopbackCluster(hidden=[tmp_path_factory.getbasetemp(), FOLDER])
    try:
        started.add_workers(2)
        yield started
    finally:
        started.close()


def sent_by(cluster, process, ports=()):
    """The tasks that a run sends, once its results have proved equal to the local ones."""
    before = cluster.computed()
    here, there = (
        api.run(process, ports=ports, cache=False, cluster=address, allow_scripts=True)
        for address in ("", cluster.address)
    )
    assert set(there.problems) == set(here.problems), [own.traceback for own in there.problems]
    assert (there.results.keys(), there.seconds.keys()) == (
        here.results.keys(),
        here.seconds.keys(),
    )
    for port, value in there.results.items():
        if isinstance(value, AnyTable):
            value = value.whole(ThreadRunner(cluster=cluster.address))
        assert plain(value) == plain(here.results[port]), port
    return Counter(cluster.computed()) - Counter(before), there


def classifier(**parameters):
    """Ten folds, each with its own Process Documents."""
    settings = {f"Process Documents.{name}": value for name, value in parameters.items()}
    return api.load(FOLDER / "text-classifier.portwire", parameters=settings)


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def test_every_operator_gives_its_local_results(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lay_out_things_to_read(tmp_path)
    sent = {key: sent_by(cluster, around(kind), outputs(kind)) for key, kind in catalogue().items()}
    assert not [key for key, (_, outcome) in sent.items() if outcome.failed]
    for key in ("process_documents", "cross_validation", "optimize_parameters", "linear_tagger"):
        assert sent[key][0], key
    assert not sent["retrieve"][0] and not sent["join"][0]


def test_text_batches_and_pairs_travel_with_their_stop_list(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(text_columns, "SMALLEST_BATCH_BYTES", 500)
    monkeypatch.setattr(all_pairs, "SEARCH_PAIRS", 4000)
    (stop_list := tmp_path / "stop.txt").write_text("for\nof\n")
    steps = [("tokenize", {}), ("filter_stopwords", {"source": "file", "file": str(stop_list)})]
    cosine = {"measure_types": "NumericalMeasures", "numerical_measure": "CosineSimilarity"}
    pairs = [("Pairs", "data_to_similarity_data", cosine), at_least(0.3)]
    process = chain(
        text_process(TITLES, steps, add_meta_information=False), ROOT, pairs, End("Words", "exa")
    )
    sent, outcome = sent_by(cluster, process)
    words = set(outcome.results["res 1"].blocks[0].columns)
    assert words and not words & {"for", "of"}
    assert sent["counted"] == 2
    found = outcome.results["res 2"].selection
    assert sent["on_pairs"] and len(found.kept) == len(found.sizes) > 1


def test_rounds_that_read_files_stay_here_and_their_steps_travel(cluster, tmp_path):
    for name in "abc":
        shutil.copy(TITLES, tmp_path / f"{name}.csv")
    loop = ("Loop", "loop", {"over": "files", "folder": str(tmp_path), "macro": "file"})
    inside = [("Read", "retrieve", {"file": "%{file}"}), ("Words", "process_documents", {})]
    process = chain(chain(Process(), ROOT, [loop]), "Loop", inside)
    process = chain(process, "Words", [("Split", "tokenize", {})], End("", "doc"))
    sent, outcome = sent_by(cluster, process)
    assert not outcome.failed and sent["counted"] == 3


def test_a_fold_that_fails_or_warns_says_so_as_it_would_here(cluster):
    sent, outcome = sent_by(cluster, classifier(prune_method="absolute", prune_below_absolute=900))
    assert sent["fresh_round"] and outcome.problems


def test_the_shared_input_reaches_each_worker_once(cluster):
    def count_arrivals(dask_worker):
        from portwire.engine.remote import Parcel

        def counting(*arguments, plain=Parcel.__init__):
            dask_worker.arrivals += 1
            plain(*arguments)

        dask_worker.arrivals, Parcel.__init__ = 0, counting

    cluster.client.run(count_arrivals)
    runner = ThreadRunner(cluster=cluster.address)
    words = pd.Index([f"word {place}" for place in range(10_000)])
    found = list(runner.map(lambda at, own: (own[at], own), range(500), words))
    assert [word for word, _ in found] == words[:500].tolist()
    assert all(own is words for _, own in found), "nor does it travel back"
    assert list(cluster.client.run(lambda dask_worker: dask_worker.arrivals).values()) == [1, 1]
    until(lambda: not any(cluster.client.has_what().values()))


def test_stop_cancels_the_remote_work(cluster):
    """Each of these tasks would hold its thread for many minutes."""
    inner = ("Inner", "loop", {"number_of_iterations": 10_000})
    process = chain(Process(), ROOT, [("Outer", "loop", {"number_of_iterations": 20})])
    process = chain(process, "Outer", [inner])
    make = ("Make", "generate_data", {"number_examples": 1_000_000})
    mean = {"aggregation_attributes": [{"column": "att1", "function": "average"}]}
    process = chain(process, "Inner", [make, ("Mean", "aggregate", mean)])
    evaluation = Evaluation(replace(process, cluster=cluster.address))

    def stop_when_busy():
        until(lambda: cluster.running() == 2)
        evaluation.stop.set()

    threading.Thread(target=stop_when_busy, daemon=True).start()
    with pytest.raises(Stopped):
        evaluation.run()
    until(lambda: not cluster.running() and not any(cluster.client.processing().values()))


def test_a_worker_with_another_version_is_named(cluster):
    def set_version(version):
        from portwire.engine.installation import installation

        before, installation()["Portwire"] = installation()["Portwire"], version
        return before

    worker = min(cluster.client.nthreads())
    reaching.reach(cluster.address, threading.Event())
    [before] = cluster.client.run(set_version, "0.0.1", workers=[worker]).values()
    try:
        called = portwire("run", FOLDER / "topics.portwire", "--cluster", cluster.address)
        assert called.exit_code == 1
        assert f"{worker} has another version of Portwire: 0.0.1" in " ".join(called.stderr.split())
        with pytest.raises(PortwireError, match="another version"):  # as if it had joined late
            list(ThreadRunner(cluster=cluster.address).map(pow, range(60), 2))
    finally:
        cluster.client.run(set_version, before, workers=[worker])


@pytest.mark.parametrize(
    ("address", "cause"),
    [(None, "No Dask scheduler answers at 127.0.0.1"), ("http://a b", "is not the address")],
)
def test_a_scheduler_that_cannot_be_reached_is_named(address, cause, monkeypatch):
    monkeypatch.setattr(reaching, "ANSWER_SECONDS", 0.2)
    example = FOLDER / "task-similarity.portwire"
    called = portwire("run", example, "--json", "--cluster", address or free_address())
    assert called.exit_code == 1 and cause in json.loads(called.stdout)["problems"][0]["message"]


def test_without_an_address_dask_is_not_loaded_and_no_socket_is_made():
    code = """
import sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and print(event))
from portwire import api
assert not api.run(api.load(sys.argv[1]), cache=False).failed and "distributed" not in sys.modules
"""
    command = [sys.executable, "-P", "-c", code, FOLDER / "task-similarity.portwire"]
    assert subprocess.check_output(command) == b""


def test_the_manuals_cluster_outlives_its_workers_but_not_its_scheduler(tmp_path, monkeypatch):
    address = free_address()
    page = (REPOSITORY / "docs" / "cluster.md").read_text("utf-8").replace("8786", address[10:])
    *servers, run = map(shlex.split, re.search(r"```sh\n(.*?)```", page, re.DOTALL)[1].splitlines())
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path))
    scheduler, nannies = (
        psutil.Popen([sys.executable, "-P", "-m", *words], cwd=tmp_path, stderr=subprocess.DEVNULL)
        for words in servers
    )

    def run_while(process, harm):
        def observe(status):
            if status.operator == "Cross Validation" and status.share and harm:
                harm.pop(0)()

        outcome = api.run(process, cache=False, cluster=address, observe=observe)
        assert not harm
        return outcome

    def kill_workers(count):
        for pid in list(client.run(lambda: psutil.Process().pid).values())[:count]:
            psutil.Process(pid).kill()

    try:
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, 60)
            monkeypatch.chdir(REPOSITORY)
            assert portwire(*run[1:]).exit_code == 0
            expected = plain(api.run(classifier(), cache=False).results)
            for count in (1, 2):
                client.wait_for_workers(2, 60)
                outcome = run_while(classifier(), [lambda count=count: kill_workers(count)])
                assert plain(outcome.results) == expected and not outcome.failed
        outcome = run_while(classifier(), [scheduler.kill])
        assert "No Dask scheduler answers" in outcome.problems[0].message
    finally:
        for process in (scheduler, nannies, *nannies.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                process.kill()

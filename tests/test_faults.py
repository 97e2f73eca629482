"""Full disks, killed processes, damaged caches and lack of memory lose nothing."""

import os
import random
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from queue import Empty, SimpleQueue

import numpy as np
import psutil
import pytest
from making import apply, cells, chain, numbers
from sameness import plain

import portwire
from portwire.engine import cache as cache_module
from portwire.engine import client
from portwire.engine.cache import Cache, Result
from portwire.engine.client import Client
from portwire.engine.messages import Request
from portwire.engine.problem import Problem
from portwire.examples import FOLDER
from portwire.operators.access import atomic
from portwire.operators.embedding.vector_cache import VectorCache
from portwire.ports.errors import Fix, PortwireError
from portwire.process import edits
from portwire.process.model import ROOT, Process

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's resource limits")
ROWS = numbers(np.random.default_rng(0).random((4000, 3)))
FEW = ROWS.page(0, 2)


@contextmanager
def full_disk():
    """No file can grow past 20 kB."""
    before = psutil.Process().rlimit(psutil.RLIMIT_FSIZE)
    psutil.Process().rlimit(psutil.RLIMIT_FSIZE, (20_000, before[1]))
    try:
        yield
    finally:
        psutil.Process().rlimit(psutil.RLIMIT_FSIZE, before)


def write(path, rows):
    if path.suffix == ".pwdata":
        apply("store", {"file": str(path)}, inp=rows)
    elif path.suffix == ".sqlite":
        apply("write_database", to_database(path), inp=rows)
    else:
        apply("write_table", {"file": str(path)}, inp=rows)


def to_database(path):
    return {"database": str(path), "table_name": "t", "if_exists": "replace"}


@on_linux
@pytest.mark.parametrize(
    "suffix",
    ["csv", "csv.gz", "csv.zst", "csv.zip", "json", "parquet", "xlsx", "ods", "pwdata", "sqlite"],
)
def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, suffix):
    write(path := tmp_path / f"rows.{suffix}", FEW)
    before = path.read_bytes()
    with full_disk(), pytest.raises(PortwireError, match=r"Nothing .*changed\. Free some space"):
        write(path, ROWS)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def dear(rows=ROWS):
    fixes = (Fix("Mend it", {"names": ["a"]}, fill=("stem",)),)
    return Result({"out": rows}, [Problem("", "warning", "Mind it.", "p", fixes)], {"m": "1"}, 9.0)


@on_linux
def test_a_cache_on_a_full_disk_keeps_nothing_and_says_nothing(tmp_path):
    with full_disk():
        Cache(tmp_path).keep_on_disk("key", dear(), ["out"])
    assert not list(tmp_path.iterdir())


def test_a_damaged_result_is_not_served(tmp_path):
    Cache(tmp_path).keep_on_disk("key", dear(ROWS.page(0, 100)), ["out"])
    (path,), rng = tmp_path.iterdir(), random.Random(0)
    data, whole = path.read_bytes(), Cache(tmp_path).get("key")
    assert plain(whole) == plain(dear(ROWS.page(0, 100)))
    assert whole.warnings[0].fixes == dear().warnings[0].fixes
    in_array = data.index(np.float64(cells(ROWS, "c1")[50]).tobytes())
    for place in (in_array, *rng.sample(range(len(data)), 100)):
        flipped = bytearray(data)
        flipped[place] ^= 1 << rng.randrange(8)
        for damaged in (flipped, data[:place], data[:place].ljust(len(data), b"\0")):
            path.write_bytes(damaged)
            found = Cache(tmp_path).get("key")
            assert found is None or (place != in_array and plain(found) == plain(whole))


def test_a_result_of_other_libraries_is_not_served(tmp_path, monkeypatch):
    Cache(tmp_path).keep_on_disk("key", dear(), ["out"])
    updated = cache_module.installation() | {"scikit-learn": "99"}
    monkeypatch.setattr(cache_module, "installation", lambda: updated)
    assert Cache(tmp_path).get("key") is None


def test_a_damaged_embedding_is_not_served():
    rng = random.Random(0)
    vectors = {rng.randbytes(32): rng.randbytes(400) for _ in range(50)}
    (cache := VectorCache()).keep(vectors)
    data, losses = cache.path.read_bytes(), 0
    for place in rng.sample(range(len(data)), 100):
        flipped = bytearray(data)
        flipped[place] ^= 1 << rng.randrange(8)
        cache.path.write_bytes(flipped)
        found = VectorCache().find(vectors)
        assert found.items() <= vectors.items()
        losses += found != vectors
    assert 20 < losses < 100


def test_two_caches_share_a_folder_that_is_too_small_for_them(tmp_path):
    def use(seed):
        rng, served = random.Random(seed), 0
        for start in (rng.randrange(4) for _ in range(40)):
            cache, rows = Cache(tmp_path, disk_bytes=12_000), ROWS.page(start, start + 5)
            if found := cache.get(str(start)):
                assert plain(found.outputs["out"]) == plain(rows)
                served += 1
            cache.keep_on_disk(str(start), dear(rows), ["out"])
        return served

    with ThreadPoolExecutor(2) as pool:
        assert all(pool.map(use, range(2)))


def test_small_results_do_not_pile_up():
    cache = Cache()
    for key in range(cache_module.MOST_RESULTS + 1):
        cache.put(str(key), Result({"out": FEW}))
    cache.trim()
    assert cache.get("0") is None and cache.get("1")


def test_a_process_file_is_whole_whenever_its_saver_is_killed(tmp_path):
    script = """
import itertools, sys, pathlib, dataclasses, portwire
from portwire.process import file_format
process = portwire.load(sys.argv[1])
for seed in itertools.count():
    file_format.save(dataclasses.replace(process, seed=seed), pathlib.Path("a.portwire"))
    print(seed, flush=True)
"""
    command = [sys.executable, "-c", script, FOLDER / "survey.portwire"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as saver:
        for _ in range(20):  # what a reader sees at any moment is what a kill would leave
            assert int(saver.stdout.readline()) <= portwire.load(tmp_path / "a.portwire").seed
        saver.kill()
        last = max(map(int, [19, *saver.stdout]))
    assert portwire.load(tmp_path / "a.portwire").seed in (last, last + 1)


class Worker:
    """The real one, as the editor starts it."""

    def __init__(self):
        self.messages = SimpleQueue()
        self.client = Client(self.messages.put, lambda _: self.messages.put(None))
        self.process = psutil.Process(self.client.process.pid)

    def start(self, process):
        self.client.send(Request(1, "run", (process,)))

    def problems(self):
        """Of the run that was started. None if the worker ends."""
        said = []
        while message := self.messages.get(timeout=120):
            said += getattr(message.content, "problems", ())
            if message.id == 1 and message.kind != "news":
                return said + [message.content] * (message.kind == "failed")
        return None


@pytest.fixture
def worker():
    yield (worker := Worker())
    worker.client.kill()


def test_a_worker_that_was_started_ahead_is_used_unless_it_has_ended():
    for has_ended in (False, True):
        client.keep_a_worker_ready()
        (ready,) = client._ready
        if has_ended:
            ready.kill()
            ready.communicate()
        (worker := Worker()).start(generating(3))
        assert worker.problems() == [] and (worker.client.process is ready) != has_ended
        worker.client.kill()


def generating(rows, *steps):
    return chain(Process(), ROOT, [("Make", "generate_data", {"number_examples": rows}), *steps])


def kill_when(worker, condition):
    while not condition():
        with suppress(Empty):
            assert (message := worker.messages.get(timeout=0.001)).kind == "news" or not message.id
            assert not getattr(message.content, "problems", ())
    worker.client.kill()
    assert worker.problems() is None


def test_a_killed_writer_leaves_the_old_file_and_its_draft_goes_later(worker, tmp_path):
    write(path := tmp_path / "rows.csv.xz", FEW)
    before = path.read_bytes()
    worker.start(generating(300_000, ("Write", "write_table", {"file": str(path)})))
    kill_when(worker, lambda: any(tmp_path.glob(".*")))
    assert path.read_bytes() == before
    (draft,) = tmp_path.glob(".*")
    for age, left in ((60, [draft]), (2 * atomic.ABANDONED_SECONDS, [])):
        os.utime(draft, (time.time() - age,) * 2)
        atomic._remove_abandoned_drafts.cache_clear()  # as in a new worker
        write(path, FEW)
        assert list(tmp_path.glob(".*")) == left


@on_linux
def test_a_worker_outlives_lack_of_memory_and_a_database_its_killed_writer(worker, tmp_path):
    small = generating(100, ("Mix", "shuffle", {}))
    worker.start(small)
    assert worker.problems() == []
    limit = worker.process.memory_info().vms + (300 << 20)
    worker.process.rlimit(psutil.RLIMIT_AS, (limit, psutil.RLIM_INFINITY))
    worker.start(edits.set_parameters(small, "Make", {"number_examples": 20_000_000}))
    assert "ran out of memory" in worker.problems()[0].message
    worker.start(edits.set_parameters(small, "Make", {"number_examples": 200}))
    assert worker.problems() == []

    worker.process.rlimit(psutil.RLIMIT_AS, (psutil.RLIM_INFINITY,) * 2)
    write(path := tmp_path / "rows.sqlite", FEW)
    worker.start(generating(1_000_000, ("Write", "write_database", to_database(path))))
    kill_when(worker, lambda: path.stat().st_size > 100_000)
    query = {"database": str(path), "query": "select * from t"}
    assert cells(apply("read_database", query)["out"], "c0") == cells(FEW, "c0")
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("pragma integrity_check").fetchall() == [("ok",)]

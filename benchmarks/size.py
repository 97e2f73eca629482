"""Memory and time of whole commands on a large CSV file, at one and at ten times the size.

Usage: python benchmarks/size.py [--folder DIR] [--times 1|10] [NAME ...]

The files are made in the folder and stay there; at ten times, it needs some 25 GB. Each peer is
pyarrow's own reading in batches, in a process of its own.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import processes  # noqa: F401
import psutil
from made_up_questions import write_questions
from making import built, chain

from portwire import api
from portwire.process import file_format
from portwire.process.model import ROOT, End, Process

SIZE = 675_000_000
MOST_GB = 2
PORTWIRE = [sys.executable, "-P", "-m", "portwire"]
PEERS = Path(__file__).with_name("size_peers.py")
SETTINGS = argparse.Namespace()

HTML = "HTML", "extract_html", {"attribute": "Body"}
LENGTH = (
    "Length",
    "generate_attributes",
    {
        "function_descriptions": [
            {"name": "Length", "expression": "length(Body)"},
            {"name": "Group", "expression": "Id % 100"},
        ]
    },
)
TAGS = {"columns": [{"column": "Tags", "type": "label_set", "role": "label"}]}
STEPS = [("Cases", "transform_cases", {}), ("Tokenize", "tokenize", {})]


def having(text):
    condition = {"column": "Title", "comparator": "contains", "value": text}
    return "Filter", "filter_examples", {"filters_list": [condition]}


def questions(size, seed=0):
    if not (path := SETTINGS.folder / f"questions-{size // 10**6}MB.csv").exists():
        write_questions(draft := path.with_suffix(".part"), size, seed)
        draft.replace(path)
    return path


def reading(path, *steps, **retrieve):
    return chain(
        Process(), ROOT, [("Retrieve", "retrieve", {"file": str(path), **retrieve}), *steps]
    )


def measured(arguments):
    """Seconds, CPU seconds, the peak of resident memory in GB, and what it printed."""
    with tempfile.TemporaryFile() as printed:
        started, peak, used = time.perf_counter(), 0, 0
        running = psutil.Popen(arguments, stdout=printed, stderr=subprocess.DEVNULL)
        while running.poll() is None:
            peak, used = max(peak, running.memory_info().rss), sum(running.cpu_times()[:2])
            time.sleep(0.01)
        seconds = time.perf_counter() - started
        printed.seek(0)
        text = printed.read()
    assert running.returncode == 0, text
    return seconds, used, peak / 1e9, json.loads(text)


def command(process, *options):
    file_format.save(process, path := SETTINGS.scratch / "process.portwire")
    return [*PORTWIRE, "run", path, "--no-cache", "--json", *options]


def run(work, arguments, peer=(), most=MOST_GB):
    """Returns the command's first result, and what the peer printed."""
    seconds, used, peak, printed = measured(arguments)
    line = (
        f"{work:<44} {SETTINGS.size / 1e9:5.3g} GB {seconds:6.1f} s ({used:5.1f} s CPU) "
        f"{peak:5.2f} GB"
    )
    line += "" if most is None or peak <= most else f"  MISSED (at most {most} GB)"
    theirs = None
    if peer:
        seconds, used, peak, theirs = measured([sys.executable, PEERS, *peer])
        line += f"  peer {seconds:6.1f} s ({used:5.1f} s CPU) {peak:5.2f} GB"
    print(line, flush=True)
    return printed["results"][0], theirs


def peer_says(*arguments):
    return measured([sys.executable, PEERS, *arguments])[-1]


def show(path):
    table, rows = run("show", [*PORTWIRE, "show", path, "--json"], ["count", path])
    assert table["rows"] == rows


def first_page(path):
    """As the editor asks its worker, once that has started."""
    import threading

    from portwire.engine.job import Job
    from portwire.engine.service import Service
    from portwire.process.model import Outlet

    job = Job(threading.Event(), lambda _: None)
    Service().compute(job, reading(questions(10**7, 1), HTML), Outlet("HTML", "exa"))
    for steps in ([], [having("bace")], [HTML], [HTML, LENGTH, having("bace")]):
        service, started = Service(), time.perf_counter()
        outlet = Outlet(steps[-1][0], "exa") if steps else Outlet("Retrieve", "out")
        view = service.compute(job, reading(path, *steps), outlet)
        assert service.tile(job, view.sheet.handle, range(50), range(4)).labels
        work, seconds = (
            f"first page of {', '.join(s[0] for s in steps) or 'Retrieve'}",
            time.perf_counter() - started,
        )
        print(
            f"{work:<44} {SETTINGS.size / 1e9:5.3g} GB {seconds:6.2f} s{'  MISSED' * (seconds > 1)}"
        )


def filter_out(path):
    ours, theirs = SETTINGS.scratch / "result-1.csv", SETTINGS.scratch / "peer.csv"
    arguments = command(reading(path, having("ba")), "--out", SETTINGS.scratch)
    run("Filter Examples, --out", arguments, ["filtered", path, "ba", theirs])
    assert peer_says("digest", ours) == peer_says("digest", theirs)


def aggregate(path):
    figures = [{"column": "Length", "function": "sum"}, {"column": "Body", "function": "count"}]
    groups = {"group_by_attributes": ["Group"], "aggregation_attributes": figures}
    process = reading(path, LENGTH, ("Aggregate", "aggregate", groups))
    table, rows = run("Generate Attributes, Aggregate", command(process), ["aggregate", path])
    assert table["head"] == rows


def count_tags(path):
    step = "Aggregate", "aggregate", {"group_by_attributes": ["Tags"]}
    process = reading(path, step, columns=[{"column": "Tags", "type": "nominal"}])
    table, groups = run("Aggregate by Tags", command(process), ["groups", path])
    assert table["rows"] == groups


def html(path):
    write = "Write", "write_table", {"file": str(SETTINGS.scratch / "out.csv")}
    text = "Text", "change_type", {"attributes": ["Tags"]}
    role = "Role", "set_role", {"attribute_name": "Id", "target_role": "id"}
    select = "Select", "select_attributes", {"attributes": ["Title", "Body", "Tags"]}
    run(
        "Extract HTML, types, roles, Write CSV",
        command(reading(path, HTML, text, role, select, write)),
    )


def sample(path):
    label = "Label", "set_role", {"attribute_name": "Group"}
    for kind in ("simple", "stratified", "per class", "bootstrap"):
        size = {"sampling": kind, "sample_size": 1000 if kind == "per class" else 100_000}
        steps = [LENGTH, label] * (kind in ("stratified", "per class"))
        table, _ = run(
            f"Sample, {kind}", command(reading(path, *steps, ("Sample", "sample", size)))
        )
        assert table["rows"] == 100_000


def half(path):
    step = "Sample", "sample", {"sample": "relative", "sample_ratio": 0.5}
    run("Sample of half, --out", command(reading(path, step), "--out", SETTINGS.scratch))
    step = "Range", "filter_range", {"first_example": 1001, "last_example": 500_000}
    table, _ = run(
        "Filter Example Range, --out", command(reading(path, step), "--out", SETTINGS.scratch)
    )
    assert table["rows"] == 499_000


def _write(path, name, key="write_table", peer=()):
    target = str(SETTINGS.scratch / name)
    settings = (
        {"database": target, "table_name": "q"} if key == "write_database" else {"file": target}
    )
    run(f"write {name}", command(reading(path, ("Write", key, settings))), peer)
    return target


def parquet(path):
    theirs = SETTINGS.scratch / "peer.parquet"
    ours = _write(path, "out.parquet", peer=["parquet", path, theirs])
    assert peer_says("digest", ours) == peer_says("digest", theirs)
    aggregate_of(ours, path)


def json_lines(path):
    aggregate_of(_write(path, "out.jsonl"), path)


def aggregate_of(copy, path):
    figure = {"aggregation_attributes": [{"column": "Id", "function": "maximum"}]}
    process = reading(copy, ("Aggregate", "aggregate", figure))
    table, _ = run(f"Aggregate of {Path(copy).name}", command(process))
    assert table["head"] == [[peer_says("count", path)]]


def xml(path):
    _write(path, "out.xml")


def arff(path):
    _write(path, "out.arff")


def store(path):
    _write(path, "out.pwdata", "store")


def database(path):
    _write(path, "out.sqlite", "write_database")


def tagging(path):
    """A tagger for 100 tags is trained on a small file in the same command."""
    top = {"keep": "the commonest", "number_of_labels": 100}
    boxes = [
        ("Known", "retrieve", {"file": str(questions(10**7, 1)), **TAGS}),
        ("Top", "select_labels", top),
        ("Words", "process_documents", {}),
        ("Tagger", "linear_tagger", {}),
        ("Both", "group_models", {}),
        ("Retrieve", "retrieve", {"file": str(path), **TAGS}),
        ("Apply", "apply_model", {}),
        ("Performance", "performance_tags", {}),
    ]
    wires = ["Known:out > Top:exa", "Top:exa > Words:exa", "Words:exa > Tagger:tra"]
    wires += ["Words:mod > Both:mod 1", "Tagger:mod > Both:mod 2", "Both:mod > Apply:mod"]
    wires += ["Retrieve:out > Apply:unl", "Apply:lab > Performance:lab", "Performance:per > res 1"]
    process = chain(built(Process(), ROOT, boxes, *wires), "Words", STEPS, End("", "doc"))
    run("Apply Model (words, tagger), Performance", command(process))


def _documents(path, work, **settings):
    """It has no limit but its result: 12 bytes for each distinct word of each row."""
    process = reading(path, HTML, ("Words", "process_documents", settings), **TAGS)
    process = chain(process, "Words", STEPS, End("", "doc"))
    run(f"Extract HTML, Process Documents of {work}", command(process), most=None)
    if SETTINGS.size == SIZE:
        [table] = api.run(process, cache=False).results.values()
        print(f"{'  its word matrix':<78} {table.blocks[0].nbytes / 1e9:5.2f} GB")


def titles(path):
    """The bodies are carried along."""
    chosen = {"select_attributes_and_weights": True, "specify_weights": [{"column": "Title"}]}
    _documents(path, "titles", **chosen)


def documents(path):
    _documents(path, "all text")


WORKS = (
    *(show, first_page, filter_out, aggregate, count_tags, html, sample, half),
    *(parquet, json_lines, xml, arff, store, database, tagging, titles, documents),
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir()))
    parser.add_argument("--times", type=int, choices=(1, 10))
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=", ".join(w.__name__ for w in WORKS)
    )
    parser.parse_args(namespace=SETTINGS)
    for work in WORKS:
        for times in [SETTINGS.times] if SETTINGS.times else (1, 10):
            if work.__name__ in SETTINGS.names or not SETTINGS.names:
                with tempfile.TemporaryDirectory(dir=SETTINGS.folder) as scratch:
                    SETTINGS.size, SETTINGS.scratch = times * SIZE, Path(scratch)
                    os.environ["PORTWIRE_CACHE_DIR"] = scratch
                    work(questions(SETTINGS.size))

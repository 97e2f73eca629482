"""A large CSV file through Retrieve, against the faster of pandas and pyarrow.

Usage: python benchmarks/reading.py [MEGABYTES]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from reporting import best_of, report

from portwire import api
from portwire.engine.context import RunContext
from portwire.process import edits
from portwire.process.model import ROOT, End, Process, Wire

BATCH_ROWS = 100_000


def generate(path, size):
    """Ids, counts, prices, times, categories and sentences, some of which need quotes."""
    rng = np.random.default_rng(0)
    words = np.array(["the", "order", "came", "late,", "café", "works", "well", "again", "broken"])
    sentences = [" ".join(rng.choice(words, rng.integers(3, 12))) for _ in range(BATCH_ROWS)]
    rest = pd.DataFrame(
        {
            "count": rng.integers(0, 5000, BATCH_ROWS),
            "price": rng.normal(100, 50, BATCH_ROWS).round(2),
            "score": np.where(rng.random(BATCH_ROWS) < 0.05, np.nan, rng.random(BATCH_ROWS)).round(
                6
            ),
            "time": pd.to_datetime(rng.integers(10**9, 17 * 10**8, BATCH_ROWS), unit="s"),
            "city": rng.choice([f"City {n}" for n in range(200)], BATCH_ROWS),
            "comment": sentences,
        }
    )
    header, *lines = rest.to_csv(index=False).encode().splitlines(keepends=True)
    with path.open("wb") as file:
        file.write(b"id," + header)
        first = 1
        while file.tell() < size:
            file.write(b"".join([b"%d,%b" % row for row in enumerate(lines, first)]))
            first += BATCH_ROWS


def ours(path):
    node = edits.new_node("Read", "retrieve", {"file": str(path), "encoding": "UTF-8"})
    process = edits.add(Process(), ROOT, node)
    process = edits.connect(process, ROOT, Wire(End("Read", "out"), End("", "res 1")))
    outcome = api.run(process, cache=False, counts_files=False)  # one pass, as for a Sort
    assert not outcome.problems, outcome.problems
    return outcome.results["res 1"].whole(RunContext()).frame


def with_pyarrow(path):
    """To the same end: a DataFrame with typed columns, the categories among them."""
    types = {"city": pa.dictionary(pa.int32(), pa.string()), "time": pa.timestamp("us")}
    options = pa.csv.ConvertOptions(column_types=types)
    return pa.csv.read_csv(path, convert_options=options).to_pandas()


def with_pandas(path):
    return pd.read_csv(path, encoding="utf-8", parse_dates=["time"], dtype={"city": "category"})


def reading(megabytes):
    with tempfile.TemporaryDirectory() as folder:
        generate(path := Path(folder, "large.csv"), megabytes * 10**6)
        pandas_seconds = best_of(1, with_pandas, path)[0]
        times = {with_pyarrow: [], ours: []}
        for _ in range(5):  # by turns, so that both meet the same machine
            for read, seconds in times.items():
                seconds.append(best_of(1, read, path)[0])
        found, expected = ours(path), with_pyarrow(path)
        assert found.columns.tolist() == expected.columns.tolist()
        for name in expected:
            assert found[name].equals(expected[name].astype(found[name].dtype)), name
    seconds, arrow_seconds = min(times[ours]), min(times[with_pyarrow])
    print(f"Retrieve {seconds:.2f} s, pyarrow {arrow_seconds:.2f} s, pandas {pandas_seconds:.2f} s")
    work = f"CSV of {megabytes:,} MB ({len(found):,} rows), time over the faster peer's"
    report(work, seconds / min(arrow_seconds, pandas_seconds), "×", 1.2)


if __name__ == "__main__":
    reading(int(sys.argv[1]) if sys.argv[1:] else 1000)

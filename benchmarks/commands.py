"""Whole commands, start-up included, with the cache off.

Usage: python benchmarks/commands.py [whole] [memory] [small]
"""

import json
import subprocess
import sys
import time
from pathlib import Path

import corpora
import pandas as pd
import peers
import processes
import psutil
from engine import stop_words
from reporting import best_of, main, report, report_ratio

from portwire.examples import FOLDER
from portwire.process import file_format


def command(process):
    file_format.save(process, path := Path(corpora.SCRATCH.name) / "process.portwire")
    return [sys.executable, "-P", "-m", "portwire", "run", path, "--no-cache", "--json"]


def output_of(arguments):
    return subprocess.run(arguments, capture_output=True, check=True).stdout


def whole():
    path = corpora.reviews()
    seconds, printed = best_of(4, output_of, command(processes.vectors(path)))
    settings = Path(corpora.SCRATCH.name) / "peer.json"
    pattern = peers.word_pattern(pd.read_parquet(path)["text"])
    settings.write_text(json.dumps([pattern, stop_words("English"), "English"]))
    peer, shape = best_of(2, output_of, [sys.executable, peers.__file__, path, settings])
    table = json.loads(printed)["results"][0]
    assert [table["rows"], table["words"]] == list(map(int, shape.split()))
    report_ratio("file to TF-IDF, reviews, whole command", seconds, peer, 4)


def memory():
    steps = [processes.cosine(), processes.at_least(0.5)]
    arguments = command(processes.vectors(corpora.reviews(), then=steps))
    output_of(arguments)  # so that compiling is not measured
    running, peak = psutil.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
    while running.poll() is None:
        peak = max(peak, running.memory_info().rss)
        time.sleep(0.005)
    assert running.returncode == 0
    report("100,000 reviews to pairs with cosine ≥ 0.5, peak memory", peak / 1e9, "GB", 2)


def small():
    example = file_format.loads((FOLDER / "task-similarity-text.portwire").read_bytes(), FOLDER)
    seconds = best_of(4, output_of, command(example))[0]
    print(f"{'the text example, whole command':<62} {seconds:6.2f} s")


if __name__ == "__main__":
    main(whole, memory, small)

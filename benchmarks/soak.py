"""An hour of edits and runs in the real editor, on a virtual screen: does anything leak?

Usage: python benchmarks/soak.py [MINUTES] [SHARE_OF_A_CORE]

Every lap changes the data files, so all is computed anew, and ends in the same state. The clock
starts when the caches are full, so what grows after that is no cache that is filling.
"""

import gc
import math
import os
import shutil
import sys
import time
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import processes  # noqa: F401  (it puts the driver on the path)
import psutil
from driver import Driver, pause
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication
from reporting import report
from screen import start_virtual_screen

import portwire
from portwire.engine.cache import MOST_RESULTS
from portwire.examples import FOLDER
from portwire.gui import session
from portwire.gui.inspector.pane import CHART, STATISTICS, TABLE
from portwire.gui.start import open_window
from portwire.operators.macros import substituted
from portwire.process import edits, fragments, layout
from portwire.process.model import ROOT

PORTS = [
    "Retrieve:out",
    "Process Documents:exa",
    "Process Documents:wor",
    "Data to Similarity Data:sim",
    "Filter Examples:exa",
    "Performance:per",
    "Cross Validation:per 1",
    "Cross Validation:mod",
    "Chart:cha",
]
VISITED = ["keywords", "common-words", "tag-exploration", "find-duplicates"]
WARMING_LAPS = len(VISITED)
MOST_GROWTH = {"MB": 10, "Qt objects": 0, "objects": 500, "threads": 1, "files": 1, "processes": 0}


def three_studies(folder):
    """In one process, so that one worker lives through pairs, folds, topics and charts."""
    process = portwire.load(folder / "task-similarity-text.portwire")
    for name in ("text-classifier", "survey"):
        other = portwire.load(folder / f"{name}.portwire")
        for box, node in other.nodes.items():  # their macros have the same names
            values = {key: substituted(v, other.macros, key) for key, v in node.parameters.items()}
            other = edits.set_parameters(other, box, values)
        part = fragments.copied(other, ROOT, other.graph.by_name, ())
        process, _ = fragments.pasted(process, ROOT, part, (0, 0))
    return edits.move(process, ROOT, layout.tidied(process.graph, 8))


def run_anew(user, folder):
    for name in ("made-up-tasks.csv", "made-up-titles.csv", "made-up-survey.xlsx"):
        (folder / name).touch()
    user.run()
    assert user.window.status.text().startswith("Done"), user.bench.session.problems


def lap(user, folder, number):
    run_anew(user, folder)
    for port in PORTS:
        user.look_at(port)
    user.look_at("Retrieve:out")
    for tab in (STATISTICS, CHART, TABLE):
        user.click(user.tab(user.pane.tabs, tab))
        user.settle()
    user.click(user.box("Cross Validation"))
    user.fill(user.field("number_of_folds"), str(2 + number % 3))
    user.enter("Process Documents")
    user.look_at("Stem:doc")
    user.click(user.box("Stem"))
    user.press("Ctrl+E", "Escape", "Escape")
    user.click(user.box("Set Role"))
    user.type("shuffle")
    user.press("Return")
    user.run()
    user.press("Del")
    while user.bench.document.history.undo_label:
        user.press("Ctrl+Z")
    user.press("Escape", "Ctrl+0")
    user.settle()


def visit(user, path):
    user.press("Ctrl+Shift+H")
    user.open(path)
    user.run()
    user.press("Ctrl+W")
    user.click(user.tab(user.window.tabs, 1))


def measured(user):
    pause(0.3)
    gc.collect()
    editor, worker = psutil.Process(), psutil.Process(user.bench.session.link.client.process.pid)
    figures = {
        ("Qt objects of the editor", "Qt objects"): len(user.window.findChildren(QObject)),
        ("widgets of the editor", "Qt objects"): len(QApplication.allWidgets()),
        ("Python objects of the editor", "objects"): len(gc.get_objects()),
        ("children of the editor", "processes"): len(editor.children()),
    }
    for name, process in (("editor", editor), ("worker", worker)):
        handles = getattr(process, "num_fds", None) or process.num_handles
        figures[f"memory of the {name}", "MB"] = process.memory_info().rss / 1e6
        figures[f"threads of the {name}", "threads"] = process.num_threads()
        figures[f"open files of the {name}", "files"] = handles()
    return figures


def cpu_seconds():
    editor = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in (editor, *editor.children()))


def soak(folder, minutes, share):
    session.MOST_STATUSES = MOST_RESULTS  # so that they fill together
    user = Driver(open_window(), (1900, 1100))
    user.open(folder / "soak.portwire", three_studies(folder))
    for _ in range(MOST_RESULTS // len(user.graph.nodes) + 1):
        run_anew(user, folder)
    samples, end = [], math.inf
    for number in count():
        started, spent = time.monotonic(), cpu_seconds()
        lap(user, folder, number)
        if number % 4 == 0 or number < WARMING_LAPS:
            visit(user, folder / f"{VISITED[(number + number // 4) % len(VISITED)]}.portwire")
        figures = measured(user)
        print(number, *(f"{value:.0f}" for value in figures.values()), file=sys.stderr, flush=True)
        if number < WARMING_LAPS:
            end = time.monotonic() + 60 * minutes
            continue
        samples.append(figures)
        if time.monotonic() > end:
            break
        pause_until = started + (cpu_seconds() - spent) / share
        while time.monotonic() < pause_until:
            time.sleep(0.2)
            pause(0)
    third = max(len(samples) // 3, 1)
    print(f"{len(samples)} laps. Growth from the median of the first third to that of the last:")
    for what, unit in samples[0]:
        values = [sample[what, unit] for sample in samples]
        first, last = np.median(values[:third]), np.median(values[-third:])
        report(f"{what}, from {first:,.0f}", last - first, unit, MOST_GROWTH[unit])
    user.bench.close_down()


if __name__ == "__main__":
    given = [float(argument) for argument in sys.argv[1:]]
    with TemporaryDirectory() as scratch:
        os.environ.update(PORTWIRE_STATE_DIR=scratch, PORTWIRE_CACHE_DIR=scratch)
        start_virtual_screen()
        application = QApplication(["portwire"])
        soak(shutil.copytree(FOLDER, Path(scratch) / "work"), *given, *(60, 0.1)[len(given) :])

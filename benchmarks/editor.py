"""The editor's waiting times, with real events on a virtual screen.

Usage: python benchmarks/editor.py [start] [large] [responsive] [stop] [scrolling]
"""

import os
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import corpora
import numpy as np
import processes
from driver import Driver, pause, wait_until
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication
from reporting import best_of, main, report
from screen import start_virtual_screen

from portwire.examples import FOLDER
from portwire.gui.start import open_window
from portwire.process import edits, file_format, layout
from portwire.process.model import ROOT, Process

SCRATCH = Path(corpora.SCRATCH.name)
FIRST_PAINT = """
import os
from portwire import cli
from portwire.gui.canvas.view import Canvas

Canvas.drawForeground = lambda *_: os._exit(0)
cli.main()
"""


@cache
def user():
    return Driver(open_window())


def opened(process, name):
    """Seconds from dropping the file on the window until the canvas is painted."""
    file_format.save(process, path := SCRATCH / f"{name}.portwire")
    user().press("Ctrl+Shift+H")
    started = time.perf_counter()
    user().drop_files([path], user().window.start)
    user().canvas.viewport().repaint()
    return time.perf_counter() - started


class Watch(QTimer):
    """The longest time for which the window did not get to its events."""

    def __enter__(self):
        self.longest, self.last = 0.0, time.perf_counter()
        self.timeout.connect(self.tick)
        self.setTimerType(Qt.PreciseTimer)
        self.start(2)
        return self

    def tick(self):
        now = time.perf_counter()
        self.longest, self.last = max(self.longest, now - self.last), now

    def __exit__(self, *_):
        self.stop()


def start():
    command = [sys.executable, "-P", "-c", FIRST_PAINT, FOLDER / "task-similarity.portwire"]
    report(
        "command to painted window, on an example",
        best_of(3, subprocess.check_call, command)[0],
        "s",
        1.5,
    )


def large():
    steps = [("Read", "retrieve", {"file": str(FOLDER / "made-up-tasks.csv")})]
    steps += [(f"Step {number}", "filter_examples", {}) for number in range(299)]
    process = processes.chain(Process(), ROOT, steps)
    process = edits.move(process, ROOT, layout.tidied(process.graph, 24))
    report("opening 300 boxes", opened(process, "large"), "s", 1)
    user().settle()
    with Watch() as watch:
        user().run()
    report("longest wait of the window while they run", watch.longest, "s", 0.1)
    for what, selecting in (("one box", "Escape"), ("all boxes", "Ctrl+A")):
        user().click(user().box("Step 100"))
        user().press(selecting)
        started = time.perf_counter()
        user().drag(user().box("Step 100"), user().in_view(0.6, 0.6), steps=60)
        report(
            f"a frame of dragging {what}, all 300 in view",
            (time.perf_counter() - started) / 60,
            "s",
            0.033,
        )
        user().press("Ctrl+Z")


def reviews():
    steps = [processes.cosine(), processes.at_least(0.5)]
    return edits.move(
        process := processes.vectors(corpora.reviews(), then=steps),
        ROOT,
        layout.tidied(process.graph, 5),
    )


def responsive():
    opened(reviews(), "responsive")
    with Watch() as watch:
        user().click(user().window.run_button)
        wait_until(lambda: user().canvas.mirror.boxes["Vectors"].state.phase == "done")
        user().click(user().output("Vectors:exa"))
        user().click(user().box("Similarity"))
        user().settle()
    report("longest wait of the window, reviews to pairs ≥ 0.5", watch.longest, "s", 0.1)


def stop():
    opened(edits.set_parameters(reviews(), "Filter", processes.at_least(0.3)[2]), "stop")
    times = []
    for delay in (0.3, 1, 2, 4):  # while starting, reading, counting words and comparing
        user().click(user().window.run_button)
        pause(delay)
        started = time.perf_counter()
        user().click(user().window.stop_button)
        wait_until(user().window.run_button.isEnabled)
        times.append(time.perf_counter() - started)
    report("slowest of four Stops", max(times), "s", 1)


def scrolling():
    opened(reviews(), "scrolling")
    for port in ("Vectors:exa", "Similarity:sim"):
        user().look_at(port)
        grid, times, rng = user().grid, [], np.random.default_rng(0)
        for _ in range(40):
            top, left = (
                int(rng.integers(grid.sheet.rows - 20)),
                int(rng.integers(grid.sheet.columns)),
            )
            started = time.perf_counter()
            grid.scroll_to(top, left)
            wait_until(lambda grid=grid: grid.link.is_idle)
            grid.viewport().repaint()
            times.append(time.perf_counter() - started)
        report(
            f"slowest of 40 jumps in {grid.sheet.rows:,} × {grid.sheet.columns:,} cells",
            max(times),
            "s",
            0.2,
        )


if __name__ == "__main__":
    os.environ.update(PORTWIRE_STATE_DIR=str(SCRATCH), PORTWIRE_CACHE_DIR=os.devnull)
    start_virtual_screen()
    application = QApplication(["portwire"])
    main(start, large, responsive, stop, scrolling)
    for bench in user().window.benches:
        bench.close_down()

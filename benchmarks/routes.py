"""The three ways to run a process, each with the cache off. Each gives seconds and a result."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from corpora import SCRATCH
from operator_cases.case import READER

import portwire
from portwire.engine.context import RunContext
from portwire.operators.scripting.trust import trust
from portwire.ports.any_table import AnyTable
from portwire.process import file_format
from portwire.process.model import Process

PATIENCE = 120
"""Seconds, after which the editor and the command line count as failed."""


def in_python(process, clock):
    """With the seconds that leave out reading the inputs."""
    starts = {}
    started = clock()
    outcome = portwire.run(
        process,
        cache=False,
        allow_scripts=True,
        observe=lambda status: starts.setdefault(status.operator, clock()),
    )
    assert not outcome.failed, next(str(p) for p in outcome.problems if p.severity == "error")
    result = outcome.results["res 1"]
    if isinstance(result, AnyTable):
        result = result.whole(RunContext())
        result.frame  # noqa: B018  (some tables put it together only now)
    own_start = next(time for name, time in starts.items() if not name.startswith(READER))
    return clock() - started, clock() - own_start, result


def on_command_line(process):
    """With the result's rows, if it is a table."""
    file_format.save(process, path := Path(SCRATCH.name) / "process.portwire")
    command = [sys.executable, "-P", "-m", "portwire", "run", path]
    started = time.perf_counter()
    ended = subprocess.run(
        [*command, "--no-cache", "--json", "--allow-scripts"],
        capture_output=True,
        timeout=PATIENCE,
        check=False,
    )
    seconds = time.perf_counter() - started
    assert ended.returncode == 0, (ended.stderr or ended.stdout).decode()[-300:]
    return seconds, json.loads(ended.stdout)["results"][0].get("rows")


class InEditor:
    """The real window, off the screen. A tab has one worker, which serves case after case."""

    def __init__(self):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        from driver import Driver
        from PySide6.QtWidgets import QApplication

        from portwire.gui.start import open_window

        self._application = QApplication.instance() or QApplication(["portwire"])
        self.user = Driver(open_window())

    def close_tab(self):
        """That ends its worker, with all the results that it holds."""
        if self.user.bench:
            self.user.bench.document.save(Path(SCRATCH.name) / "closed.portwire")
            self.user.window.close_bench(self.user.bench)

    def __call__(self, process):
        """From the click on Run until the result is painted. With its rows, if it is a table."""
        from driver import wait_until

        user = self.user
        if not user.bench:
            user.open(Path(SCRATCH.name) / "editor.portwire", Process())
        for node in process.nodes.values():
            if node.name.startswith(READER):
                os.utime(node.parameters["file"])  # so that the worker knows no result
            if node.operator == "execute_python":
                trust(node.parameters["script"])
        # Run follows at once, before the editor would refresh a cheap result by itself.
        user.bench.document.edit("Next case", process)
        started = time.perf_counter()
        user.click(user.window.run_button)
        wait_until(lambda: user.bench.session.is_settled, PATIENCE)
        user.pane.repaint()
        seconds = time.perf_counter() - started
        errors = [str(p) for p in user.bench.session.problems if p.severity == "error"]
        assert not errors, errors[0]
        assert user.pane.view, "no result is shown"
        return seconds, user.grid.sheet.rows if user.grid.isVisible() else None

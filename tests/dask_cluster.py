"""A real Dask scheduler and worker processes, on loopback."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from distributed import Client

LOOPBACK = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard")
BLIND = """
import os, sys

def refuse(event, arguments):
    if event in ("open", "os.scandir", "os.listdir") and not isinstance(arguments[0], int):
        path = os.path.abspath(os.fsdecode(arguments[0] or "."))
        if path.startswith({hidden!r}) and ".py" not in path:
            raise PermissionError(f"a worker looked at {{path}}")

sys.addaudithook(refuse)
"""


class LoopbackCluster:
    def __init__(self, hidden=()):
        """Its workers cannot open the data in the `hidden` folders."""
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._preload = BLIND.format(hidden=tuple(map(str, hidden))) if hidden else ""
        self.workers = []
        self.scheduler = self._start("scheduler", "--port", "0")
        card = Path(self._folder.name, "scheduler.json")
        while not (card.exists() and card.read_text().endswith("}")):
            assert self.scheduler.poll() is None, "the scheduler did not start"
            time.sleep(0.05)
        self.address = json.loads(card.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)

    def add_workers(self, count, threads=1, preload=""):
        options = ("--nthreads", str(threads), "--no-nanny", "--memory-limit", "0")
        if script := self._preload + preload:
            options += ("--preload", script + "\n")
        self.workers += [self._start("worker", *options) for _ in range(count)]
        self.client.wait_for_workers(len(self.workers), 120)

    def kill(self, worker):
        worker.kill()
        worker.wait()
        self.workers.remove(worker)

    def computed(self):
        """How many tasks have ended so far, by the name of their function."""
        return self.client.run_on_scheduler(
            lambda dask_scheduler: {
                name: own.state_counts["memory"]
                for name, own in dask_scheduler.task_prefixes.items()
            }
        )

    def running(self):
        """The tasks that hold a thread, cancelled ones too."""
        return sum(self.client.run(lambda dask_worker: len(dask_worker.active_threads)).values())

    def close(self):
        self.client.close()
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()
        self._folder.cleanup()

    def _start(self, role, *options):
        command = [sys.executable, "-P", "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *options]
        with Path(self._folder.name, "log").open("a") as log:
            return subprocess.Popen(
                [*command, "--scheduler-file", "scheduler.json"],
                cwd=self._folder.name,
                env=os.environ | {"DASK_TEMPORARY_DIRECTORY": self._folder.name},
                stderr=log,
            )

"""Workers for the editor's tests, each a fresh process, forked from one that has done the imports.

Importing takes longer than most of those tests. The fixture `real_workers` turns this off.
"""

import gc
import multiprocessing
import os
from contextlib import suppress
from functools import cache

import psutil

IMPORTED = [
    "matplotlib.figure",
    "portwire.engine.worker",
    "portwire.operators.kernel",
    "portwire.operators.learning",
    "portwire.operators.mining",
    "portwire.operators.similarity",
    "portwire.operators.text",
    "sklearn.linear_model",
]


@cache
def forking_start():
    """What the client takes for `start_module`."""
    multiprocessing.set_forkserver_preload(IMPORTED)
    first = multiprocessing.get_context("forkserver").Process()
    first.start()  # waits for the imports, which a window must not
    first.join()
    return ForkedWorker


class ForkedWorker:
    def __init__(self, module, **_):
        assert module == "portwire.engine.worker"
        context = multiprocessing.get_context("forkserver")
        (requests, stdin), (stdout, answers) = context.Pipe(False), context.Pipe(False)
        with requests, stdin, stdout, answers:
            process = context.Process(
                target=_serve, args=(requests, answers, dict(os.environ)), daemon=True
            )
            process.start()
            self.stdin = os.fdopen(os.dup(stdin.fileno()), "wb")
            self.stdout = os.fdopen(os.dup(stdout.fileno()), "rb")
        self._process = psutil.Process(process.pid)
        self.pid, self.wait = process.pid, self._process.wait

    def kill(self):
        with suppress(psutil.NoSuchProcess):
            self._process.kill()


def _serve(requests, answers, environment):
    from portwire.engine import worker

    gc.freeze()  # collecting would copy every page
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(requests.fileno(), 0)
    os.dup2(answers.fileno(), 1)
    worker.main()

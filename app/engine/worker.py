"""The worker process. It reads requests on standard input and answers on standard output."""

import os
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from io import BufferedReader
from typing import Any, BinaryIO

from portwire.engine.job import Job
from portwire.engine.messages import LANES, Cancel, Message, Request
from portwire.engine.problem import Problem
from portwire.engine.service import Service
from portwire.engine.status import Stopped
from portwire.engine.views import Gone
from portwire.operators.catalogue import catalogue
from portwire.operators.compiling import compiling


class Worker:
    """Each lane works through its requests in order, so a long run never holds up a page."""

    def __init__(self, answers: BinaryIO) -> None:
        self._answers = answers
        self._lock = threading.Lock()
        self._service = Service()
        self._lanes = {lane: ThreadPoolExecutor(1) for lane in {*LANES.values(), "disk"}}
        self._stops: dict[int, threading.Event] = {}
        compiling.announce = partial(self._send, 0, "compiling")

    def serve(self, requests: BufferedReader) -> None:
        while requests.peek(1):
            request: Request | Cancel = pickle.load(requests)
            if isinstance(request, Request):
                self._stops[request.id] = threading.Event()
                self._lanes[LANES[request.method]].submit(self._work, request)
            elif stop := self._stops.get(request.id):
                stop.set()

    def _work(self, request: Request) -> None:
        send = partial(self._send, request.id)
        job = Job(self._stops[request.id], partial(send, "news"), cluster=self._service.cluster)
        try:
            if job.stop.is_set():
                raise Stopped
            send("answer", getattr(self._service, request.method)(job, *request.arguments))
        except Stopped:
            send("stopped", None)
        except Gone:
            send("gone", None)
        except Exception as error:
            send("failed", Problem.of("", error))
        del self._stops[request.id]
        self._lanes["disk"].submit(job.afterwards)

    def _send(self, request: int, kind: Any, content: object) -> None:
        data = pickle.dumps(Message(request, kind, content))
        with self._lock:
            self._answers.write(data)
            self._answers.flush()


def main() -> None:
    # Whatever a library prints must not get into the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # Nor may it read the requests. On Windows, loading one would hang while we wait for them.
    requests = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    try:
        if "--ahead" in sys.argv:  # nobody waits yet
            for module in ("kernel", "access.reading", "access.delimited"):
                import_module(f"portwire.operators.{module}")
            catalogue()
        Worker(answers).serve(requests)
    finally:
        os._exit(0)  # the editor is gone, so running work is of no use


if __name__ == "__main__":
    main()

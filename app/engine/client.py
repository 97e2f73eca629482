"""Starts a worker process and talks to it, without ever blocking the caller."""

import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from subprocess import PIPE, Popen

from portwire.engine.messages import Cancel, Message, Request
from portwire.operators.child_python import start_module

WORKER = "portwire.engine.worker"
_ready: list[Popen[bytes]] = []


def keep_a_worker_ready() -> None:
    """For the next client, which then need not wait a second for its imports."""
    if not _ready:
        _ready.append(start_module(WORKER, "--ahead", stdin=PIPE, stdout=PIPE))


def _worker() -> Popen[bytes]:
    if _ready and (process := _ready.pop()).poll() is None:
        return process
    return start_module(WORKER, stdin=PIPE, stdout=PIPE)


class Client:
    def __init__(
        self, on_message: Callable[[Message], None], on_exit: Callable[["Client"], None]
    ) -> None:
        """Both are called on a thread of the client's."""
        self.process = _worker()
        self._outbox: SimpleQueue[Request | Cancel | None] = SimpleQueue()
        threading.Thread(target=self._write, daemon=True).start()
        threading.Thread(target=self._read, args=(on_message, on_exit), daemon=True).start()

    def send(self, request: Request | Cancel) -> None:
        self._outbox.put(request)

    def kill(self) -> None:
        self.process.kill()

    def _write(self) -> None:
        assert self.process.stdin
        with suppress(OSError), self.process.stdin as stream:
            while request := self._outbox.get():
                pickle.dump(request, stream)
                stream.flush()

    def _read(
        self, on_message: Callable[[Message], None], on_exit: Callable[["Client"], None]
    ) -> None:
        assert self.process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError), self.process.stdout as stream:
            while True:
                on_message(pickle.load(stream))
        self._outbox.put(None)
        self.kill()
        self.process.wait()
        on_exit(self)

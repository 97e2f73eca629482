"""Starts a worker process and talks to it, without ever blocking the caller."""

import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from subprocess import PIPE

from portwire.engine.messages import Cancel, Message, Request
from portwire.operators.child_python import start_module


class Client:
    def __init__(
        self, on_message: Callable[[Message], None], on_exit: Callable[["Client"], None]
    ) -> None:
        """Both are called on a thread of the client's."""
        self.process = start_module("portwire.engine.worker", stdin=PIPE, stdout=PIPE)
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

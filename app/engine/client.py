"""Starts a worker process and talks to it, without ever blocking the caller."""

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue

from portwire.engine.messages import Cancel, Message, Request


class Client:
    def __init__(
        self, on_message: Callable[[Message], None], on_exit: Callable[["Client"], None]
    ) -> None:
        """Both are called on a thread of the client's."""
        # -P keeps the working directory off the path, where a user's `csv.py` would shadow ours.
        command = [sys.executable, "-P", "-m", "portwire.engine.worker"]
        hidden = getattr(subprocess, "CREATE_NO_WINDOW", 0)
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, creationflags=hidden
        )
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

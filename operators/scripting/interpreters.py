"""Scripts run in Python processes of their own, which are kept for the next script.

So a script cannot touch the engine's values or its output, and Stop can always end it.
"""

from __future__ import annotations

import atexit
import pickle
import subprocess
import sys
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from io import BufferedReader
from pathlib import Path

import psutil

from portwire.operators.contract import Context
from portwire.operators.scripting.messages import END_OF_PRINTING, Call, Reply
from portwire.ports.errors import PortwireError

MOST_PRINTED_BYTES = 20_000
STOP_CHECK_SECONDS = 0.05

_idle: deque[_Interpreter] = deque()


def run_script(call: Call, context: Context) -> tuple[Reply, str]:
    """With what it printed."""
    interpreter = _interpreter_for(call)
    with ThreadPoolExecutor(1) as thread:
        try:
            answer = thread.submit(interpreter.answer, call)
            while not wait([answer], STOP_CHECK_SECONDS).done:
                context.progress(0)
            outcome = answer.result()
        except BaseException:
            interpreter.end()
            raise
    _idle.append(interpreter)
    return outcome


@atexit.register
def end_idle_interpreters() -> None:
    while _idle:
        _idle.pop().end()


def _interpreter_for(call: Call) -> _Interpreter:
    with suppress(IndexError):
        while not (interpreter := _idle.pop()).can_take(call):
            interpreter.end()
        return interpreter
    return _Interpreter()


class _Interpreter:
    def __init__(self) -> None:
        # -P keeps the process's folder off the path, so no file there runs without being trusted.
        command = [sys.executable, "-P", "-u", "-m", "portwire.operators.scripting.serving"]
        pipe, hidden = subprocess.PIPE, getattr(subprocess, "CREATE_NO_WINDOW", 0)
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, creationflags=hidden
        )
        self._script = ""
        self._modules: dict[str, int | None] = {}
        self._printed = b""
        self._has_printed_all = threading.Event()
        threading.Thread(target=self._listen, daemon=True).start()

    def can_take(self, call: Call) -> bool:
        """A module of the user's that it holds may have changed, or be another script's."""
        is_current = all(_changed_at(path) == time for path, time in self._modules.items())
        is_free = not self._modules or call.script == self._script
        return self._process.poll() is None and is_current and is_free

    def answer(self, call: Call) -> tuple[Reply, str]:
        assert self._process.stdin and self._process.stdout
        self._printed = b""
        self._has_printed_all.clear()
        try:
            pickle.dump(call, self._process.stdin, pickle.HIGHEST_PROTOCOL)
            self._process.stdin.flush()
            reply: Reply = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._process.kill()
            message = (
                f"Python ended in mid-script, with status {self._process.wait()}. A library may "
                "have crashed, or memory run out: give it fewer rows."
            )
            reply = Reply(error=PortwireError(message))
        self._script = call.script
        self._modules = {path: _changed_at(path) for path in reply.own_modules}
        self._has_printed_all.wait(1)
        printed = self._printed.replace(END_OF_PRINTING, b"")
        cut = "[earlier output is left out]\n" * (len(printed) > MOST_PRINTED_BYTES)
        text = printed[-MOST_PRINTED_BYTES:].decode(errors="replace")
        return reply, cut + text.replace("\r\n", "\n").rstrip()

    def end(self) -> None:
        """With the programs that the script has started."""
        if self._process.poll() is None:
            with suppress(psutil.Error):
                for child in psutil.Process(self._process.pid).children(recursive=True):
                    child.kill()
        self._process.kill()
        self._process.wait()
        for stream in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                stream.close()

    def _listen(self) -> None:
        assert isinstance(self._process.stderr, BufferedReader)
        with self._process.stderr as stream:
            while piece := stream.read1():
                self._printed = self._printed[-2 * MOST_PRINTED_BYTES :] + piece
                if END_OF_PRINTING in self._printed[-len(piece) - len(END_OF_PRINTING) :]:
                    self._has_printed_all.set()
        self._has_printed_all.set()


def _changed_at(path: str) -> int | None:
    with suppress(OSError):
        return Path(path).stat().st_mtime_ns
    return None

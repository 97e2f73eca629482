"""Scripts run in Python processes of their own, which are kept for the next script.

So a script cannot touch the engine's values or its output, and Stop can always end it.
"""

from __future__ import annotations

import atexit
import pickle
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from io import BufferedReader
from pathlib import Path
from subprocess import PIPE

import psutil

from portwire.operators.child_python import start_module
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
        module = "portwire.operators.scripting.serving"
        self._process = start_module(module, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        self._last: Call | None = None
        """Without its tables."""
        self._modules: dict[str, int | None] = {}
        self._printed = b""
        self._has_printed_all = threading.Event()
        threading.Thread(target=self._listen, daemon=True).start()

    def can_take(self, call: Call) -> bool:
        """A module of the user's that it holds may have changed, or not be the one meant now."""
        is_current = all(_changed_at(path) == time for path, time in self._modules.items())
        is_free = not self._modules or self._finds_the_same_modules(call)
        return self._process.poll() is None and is_current and is_free

    def _finds_the_same_modules(self, call: Call) -> bool:
        """Other macros make no difference, unless one named a module or its folder."""
        last = self._last
        assert last
        names = {Path(part).stem for path in self._modules for part in Path(path).parts}
        changed = (text for name, text in last.macros.items() if call.macros.get(name) != text)
        is_renamed = any(Path(text).stem in names for text in changed)
        return (call.script, call.folder) == (last.script, last.folder) and not is_renamed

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
        self._last = replace(call, tables=[])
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

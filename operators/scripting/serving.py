"""The interpreter for scripts. It reads calls on standard input and replies on standard output."""

import importlib
import io
import linecache
import os
import pickle
import random
import signal
import sys
import sysconfig
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue
from types import ModuleType
from typing import Any, BinaryIO, NoReturn

import numpy as np

from portwire.operators.scripting.frames import Frames
from portwire.operators.scripting.messages import END_OF_PRINTING, Call, Reply
from portwire.operators.scripting.source import FILE_NAME, MAIN, compiled, fault_at, without_main
from portwire.operators.scripting.write_guard import Refused, WriteGuard, is_installed
from portwire.ports.errors import PortwireError


def main() -> None:
    # The script gets other streams: whatever it prints goes to standard error.
    requests, replies, printing = (
        os.fdopen(os.dup(number), mode) for number, mode in enumerate(("rb", "wb", "wb"))
    )
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the engine decides when it ends
    calls: SimpleQueue[Call] = SimpleQueue()
    threading.Thread(target=_receive, args=(requests, calls), daemon=True).start()
    guard = WriteGuard()
    while True:
        reply = _answer(calls.get(), guard)
        printing.write(END_OF_PRINTING)
        printing.flush()
        pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()
        del reply


def _receive(requests: BinaryIO, calls: "SimpleQueue[Call]") -> None:
    try:
        while True:
            calls.put(pickle.load(requests))
    finally:
        os._exit(1)  # the engine is gone, so a running script is of no use


def _answer(call: Call, guard: WriteGuard) -> Reply:
    reply, frames, macros = Reply(), Frames(call.tables), dict(call.macros)
    try:
        with _surroundings(call) as module, guard.holding(not call.may_write):
            exec(compiled(call.script, call.macros), vars(module))
            if not callable(function := vars(module).get(MAIN)):
                raise without_main()
            returned = function(*frames.given(), **{"macros": macros} if call.passes_macros else {})
        reply.tables = frames.taken(returned, reply)
        for name, value in macros.items():
            if str(value) != call.macros.get(name):
                reply.set_macro(str(name), str(value))
    except BaseException as error:
        reply.error = _explained(error)
    reply.own_modules = list(_own_modules())
    return reply


@contextmanager
def _surroundings(call: Call) -> Iterator[ModuleType]:
    """As the script would find them in a new interpreter."""
    module = sys.modules["script"] = ModuleType("script")
    vars(module)["input"] = _no_input
    linecache.cache[FILE_NAME] = 0, None, call.script.splitlines(keepends=True), FILE_NAME
    random.seed(call.seed)
    np.random.seed(call.seed % 2**32)
    os.environ.clear()
    os.environ.update(call.environment, MPLBACKEND="Agg")  # a chart's window would wait for ever
    importlib.invalidate_caches()  # or "." on the path would still mean an earlier script's folder
    path, folder = sys.path[:], Path.cwd()
    printing = io.FileIO(2, "w", closefd=False)  # a new one, since a script may close it
    sys.stdout = sys.stderr = io.TextIOWrapper(
        printing, "utf-8", "backslashreplace", write_through=True
    )
    if call.folder.is_dir():
        os.chdir(call.folder)
    try:
        yield module
    finally:
        sys.path[:], sys.stdout, sys.stderr = path, sys.__stdout__, sys.__stderr__
        os.chdir(Path(folder.anchor))  # Windows cannot rename a folder that a process is in
        del sys.modules["script"]


def _no_input(prompt: object = "") -> NoReturn:
    raise Refused("waits for input, which nobody can type here. Use a macro for the value.")


def _explained(error: BaseException) -> PortwireError:
    steps = traceback.extract_tb(error.__traceback__)
    line = next((step.lineno for step in reversed(steps) if step.filename == FILE_NAME), None)
    if isinstance(error, PortwireError) and not line:
        return PortwireError(str(error), line=error.line)
    if isinstance(error, Refused):
        message = str(error)
    elif isinstance(error, SystemExit):
        message = f"calls exit({error.code!r}). Let {MAIN} return its tables, or raise an error."
    else:
        message = f"failed: {type(error).__name__}: {str(error)[:600]}".rstrip(".: ") + "."
        if isinstance(error, ModuleNotFoundError):
            message += f" Install its package with: {sys.executable} -m pip install NAME"
    explained = fault_at(line, message)
    explained.add_note("".join(traceback.format_exception(error)))
    return explained


def _own_modules() -> Iterator[str]:
    standard = sysconfig.get_path("stdlib")
    for name, module in list(sys.modules.items()):
        path: Any = getattr(module, "__dict__", {}).get("__file__")
        is_ours = name.partition(".")[0] in ("portwire", "__main__", "__mp_main__")
        if isinstance(path, str) and not (is_ours or is_installed(path) or standard in path):
            yield path


if __name__ == "__main__":
    main()

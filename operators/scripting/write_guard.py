"""Only Run writes. When a port is merely looked at, a script is stopped where it would write.

It prevents accidents, and is no sandbox: what a compiled library does by itself is not seen.
"""

import os
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Any

import pandas as pd
import platformdirs

from portwire.operators.scripting.source import FILE_NAME

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_CHANGES = {"os.remove", "os.rmdir", "os.truncate", "os.chmod", "shutil.rmtree"}
_SCRATCH = ("__pycache__", "joblib_memmapping_folder")
_MOVES = {"os.rename", "os.link", "os.symlink"}
_PROGRAMS = {"subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.startfile"}


class Refused(BaseException):
    """No `Exception`, so that a script's own `except` lets it pass."""


def is_installed(path: str) -> bool:
    return "site-packages" in path or "dist-packages" in path


class WriteGuard:
    def __init__(self) -> None:
        self._is_on = False
        self._refusal: Refused | None = None
        self._harmless = {Path(os.devnull), platformdirs.user_cache_path()}
        tempfile.gettempdir()  # finding it writes a file
        sys.addaudithook(self._hear)
        pd.DataFrame.to_parquet = _announced(pd.DataFrame.to_parquet)  # type: ignore[method-assign]

    @contextmanager
    def holding(self, is_on: bool) -> Iterator[None]:
        self._is_on, self._refusal = is_on, None
        try:
            yield
        finally:
            self._is_on = False
        if self._refusal:  # the script went on without what it meant to do
            raise self._refusal

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not (self._is_on and (deed := self._deed(event, arguments))):
            return
        files = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe(1)))
        called = list(takewhile(FILE_NAME.__ne__, files))
        # Libraries fill caches when they are imported, and ask programs about the machine.
        is_import = any(file.startswith("<frozen importlib") for file in called)
        if not (is_import or (event in _PROGRAMS and any(map(is_installed, called)))):
            self._refusal = Refused(
                f"waits for Run: it {deed}. Only Run writes; looking at a port does not. If this "
                "changes nothing, set 'When a port is looked at' to 'run it'."
            )
            raise self._refusal

    def _deed(self, event: str, arguments: tuple[Any, ...]) -> str:
        paths: list[Path] = []
        if event in ("tempfile.mkstemp", "tempfile.mkdtemp"):
            self._harmless.add(Path(os.fsdecode(arguments[0])).absolute())
        elif event in _PROGRAMS:
            return "starts a program"
        elif event == "socket.connect":
            return "connects to a server"
        elif event == "sqlite3.connect" and arguments[0] != ":memory:":
            return "opens a database"
        elif event == "os.mkdir" or (event == "open" and arguments[2] & _WRITING):
            paths = [path for path in _named(arguments[:1]) if not path.is_dir()]
        elif event in _MOVES:
            paths = _named(arguments[:2])
        elif event in _CHANGES and not _is_inside_tree(event, arguments):
            paths = _named(arguments[:1])
        changed = (path for path in paths if not self._is_harmless(path))
        return next((f"changes '{path.name}'" for path in changed), "")

    def _is_harmless(self, path: Path) -> bool:
        is_scratch = any(part.startswith(_SCRATCH) for part in path.parts)
        return is_scratch or not self._harmless.isdisjoint((path, *path.parents))


def _announced(write: Callable[..., Any]) -> Callable[..., Any]:
    """`to_parquet` opens its file in compiled code, where Python does not hear of it."""

    def announcing(frame: object, path: object = None, **named: Any) -> Any:
        if isinstance(path, str | os.PathLike):
            sys.audit("open", Path(path, "part") if Path(path).is_dir() else path, "w", os.O_WRONLY)
        return write(frame, path, **named)

    return announcing


def _named(paths: tuple[Any, ...]) -> list[Path]:
    return [Path(os.fsdecode(path)).absolute() for path in paths if not isinstance(path, int)]


def _is_inside_tree(event: str, arguments: tuple[Any, ...]) -> bool:
    """`rmtree`, which has been judged already, names each entry relative to an open folder."""
    return event in ("os.remove", "os.rmdir") and arguments[1] != -1

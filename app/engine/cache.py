"""Results by key: all recent ones in memory, and the dear ones on disk. Both are bounded."""

from __future__ import annotations

import os
import shutil
import threading
import time
from collections import OrderedDict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import astuple, dataclass, field, replace
from pathlib import Path

import psutil

from portwire.engine.reports import Problem
from portwire.operators.access.atomic import replacing
from portwire.operators.cache_folder import cache_root
from portwire.ports import codec
from portwire.ports.errors import PortwireError
from portwire.ports.values import Value

DEAR_SECONDS = 0.5
DISK_BYTES = 4 << 30
ABANDONED_SECONDS = 3600


@dataclass
class Result:
    outputs: dict[str, Value]
    warnings: list[Problem] = field(default_factory=list)
    """Its own have no operator name, since the name is no part of the key."""
    macros: dict[str, str | None] = field(default_factory=dict)
    seconds: float = 0.0
    kept: dict[str, Value | None] = field(default_factory=dict)
    """What it remembered, or forgot. Such a result stays out of the disk cache."""


def cache_folder() -> Path:
    return cache_root() / "results"


class Cache:
    def __init__(
        self,
        folder: Path | None = None,
        memory_bytes: int | None = None,
        disk_bytes: int = DISK_BYTES,
    ) -> None:
        """Without a folder, nothing goes to disk."""
        self.folder = folder
        self.memory_bytes = (
            psutil.virtual_memory().total // 4 if memory_bytes is None else memory_bytes
        )
        self.disk_bytes = disk_bytes
        self._recent: OrderedDict[str, Result] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> Result | None:
        """It may lack the outputs that nobody wanted then."""
        if result := self._recent.get(key) or self._read(key):
            self.put(key, result)
        return result

    def put(self, key: str, result: Result) -> None:
        with self._lock:
            self._recent[key] = result
            self._recent.move_to_end(key)

    def trim(self) -> None:
        """Forget the oldest results until the rest fit. A value that is handed on counts once."""
        with self._lock:
            seen: set[int] = set()
            total = 0
            for key, result in reversed(list(self._recent.items())):
                total += sum(
                    value.nbytes for value in result.outputs.values() if id(value) not in seen
                )
                if total > self.memory_bytes and seen:
                    del self._recent[key]
                seen.update(map(id, result.outputs.values()))

    def keep_on_disk(self, key: str, result: Result, ports: Collection[str]) -> None:
        """If it was dear. The cache is only a help: when it cannot be written, it is not."""
        outputs = {p: v for p, v in result.outputs.items() if p in ports and codec.can_write(v)}
        if self.folder is None or result.seconds < DEAR_SECONDS or result.kept or not outputs:
            return
        size = sum(value.nbytes for value in outputs.values())
        with suppress(OSError, PortwireError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if size < min(self.disk_bytes, shutil.disk_usage(self.folder).free) // 2:
                warnings = [astuple(replace(problem, fixes=())) for problem in result.warnings]
                with replacing(self.folder / f"{key}.result", durable=False) as stream:
                    codec.write((outputs, warnings, result.macros, result.seconds), stream)
                self._trim_disk(self.folder)

    def _read(self, key: str) -> Result | None:
        if self.folder is None:
            return None
        path = self.folder / f"{key}.result"
        try:
            with path.open("rb") as stream:
                outputs, warnings, macros, seconds = codec.read(stream)
            os.utime(path)
            return Result(outputs, [Problem(*problem) for problem in warnings], macros, seconds)
        except Exception:  # absent or damaged: it is computed again
            return None

    def _trim_disk(self, folder: Path) -> None:
        for draft in folder.glob(".*.part"):
            if draft.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                draft.unlink(missing_ok=True)
        files = [(path.stat(), path) for path in folder.glob("*.result")]
        size = 0
        for found, path in sorted(files, key=lambda file: -file[0].st_mtime):
            size += found.st_size
            if size > self.disk_bytes:
                path.unlink(missing_ok=True)

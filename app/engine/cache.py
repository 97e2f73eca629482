"""Results by key: all recent ones in memory, and the dear ones on disk. Both are bounded."""

from __future__ import annotations

import json
import os
import shutil
import threading
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import psutil

from portwire.engine.installation import installation
from portwire.engine.problem import Problem
from portwire.engine.readings import Reading
from portwire.operators.access.atomic import replacing
from portwire.operators.own_folders import cache_root
from portwire.ports import codec
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.values import Value

DEAR_SECONDS = 0.5
DISK_BYTES = 4 << 30
MOST_RESULTS = 1000
"""In memory. Even the smallest has a weight that its `nbytes` does not tell."""


@dataclass
class Result:
    outputs: dict[str, Value]
    warnings: list[Problem] = field(default_factory=list)
    """Its own have no operator name, since the name is no part of the key."""
    macros: dict[str, str | None] = field(default_factory=dict)
    seconds: float = 0.0
    kept: dict[str, Value | None] = field(default_factory=dict)
    """What it remembered, or forgot. Such a result stays out of the disk cache."""
    read: frozenset[Reading] = frozenset()
    """By it, or by the boxes inside it."""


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
        self.share = 1.0
        """Of `memory_bytes`, that it may use for now."""
        self.disk_bytes = disk_bytes
        self._recent: OrderedDict[str, Result] = OrderedDict()
        self._sizes: dict[str, dict[int, int]] = {}
        """By key, the bytes of each value. Measuring is slow, so only a use has it done again."""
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
            self._sizes.pop(key, None)

    def trim(self) -> None:
        """Forget the oldest results until the rest fit. A value that is handed on counts once."""
        with self._lock:
            newest_first = list(reversed(self._recent.items()))
        seen: set[int] = set()
        totals = [0]
        for key, result in newest_first:
            if (sizes := self._sizes.get(key)) is None:
                values = (*result.outputs.values(), *result.kept.values())
                sizes = self._sizes[key] = {id(v): v.nbytes for v in values if v is not None}
            totals.append(totals[-1] + sum(n for value, n in sizes.items() if value not in seen))
            seen.update(sizes)
        # Other programs, or a second editor, may have taken the rest.
        spare = (totals[-1] + psutil.virtual_memory().available) // 2
        fitting = bisect_right(totals, min(self.share * self.memory_bytes, spare)) - 1
        with self._lock:
            for key, _ in newest_first[min(max(fitting, self.share == 1), MOST_RESULTS) :]:
                self._recent.pop(key, None)
                self._sizes.pop(key, None)

    def keep_on_disk(self, key: str, result: Result, ports: Collection[str]) -> None:
        """If it was dear. The cache is only a help: when it cannot be written, it is not."""
        outputs = {p: v for p, v in result.outputs.items() if p in ports and codec.can_write(v)}
        if self.folder is None or result.seconds < DEAR_SECONDS or result.kept or not outputs:
            return
        size = sum(value.nbytes for value in outputs.values())
        warnings = json.dumps(list(map(asdict, result.warnings)), default=str)
        record = outputs, warnings, result.macros, result.seconds, tuple(result.read)
        with suppress(OSError, MemoryError, PortwireError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if size < min(self.disk_bytes, shutil.disk_usage(self.folder).free) // 2:
                with replacing(self.folder / f"{key}.result", durable=False) as stream:
                    stream.write(_signature())
                    codec.write(record, stream)
                self._trim_disk(self.folder)

    def _read(self, key: str) -> Result | None:
        if self.folder is None:
            return None
        path = self.folder / f"{key}.result"
        try:
            with path.open("rb") as stream:
                if stream.read(len(_signature())) != _signature():
                    return None
                outputs, warnings, macros, seconds, read = codec.read(stream)
            os.utime(path)
            problems = list(map(_problem, json.loads(warnings)))
            readings = frozenset(map(Reading._make, read))
            return Result(outputs, problems, macros, seconds, read=readings)
        except Exception:  # absent or damaged: it is computed again
            return None

    def _trim_disk(self, folder: Path) -> None:
        files = [(path.stat(), path) for path in folder.glob("*.result")]
        size = 0
        for found, path in sorted(files, key=lambda file: -file[0].st_mtime):
            size += found.st_size
            if size > self.disk_bytes:
                path.unlink(missing_ok=True)


def _signature() -> bytes:
    """Starts each file, since other code or another library may give another result."""
    return json.dumps(installation()).encode()


def _problem(record: dict[str, Any]) -> Problem:
    fixes = (
        Fix(**fix | {name: tuple(fix[name]) for name in ("fill", "move_inside")})
        for fix in record.pop("fixes")
    )
    return Problem(**record, fixes=tuple(fixes))

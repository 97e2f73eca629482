"""The context that the engine hands to an operator's `run`."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

import numpy as np

from portwire.engine.parallel import ThreadRunner
from portwire.engine.reports import Problem
from portwire.operators.contract import Derived, InnerProcess
from portwire.ports.errors import Fix
from portwire.process.model import DEFAULT_SEED


class Memo:
    """Each entry is made once, also when several threads ask at the same time."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, Any] = {}
        self._lock = threading.RLock()

    def get(self, key: Hashable, make: Callable[[], Derived]) -> Derived:
        with self._lock:
            if key not in self._entries:
                self._entries[key] = make()
            return cast(Derived, self._entries[key])


@dataclass
class RunContext(ThreadRunner):
    key: str = ""
    seed: int = DEFAULT_SEED
    shared: Memo = field(default_factory=Memo)
    subprocess: InnerProcess | None = None
    warnings: list[Problem] = field(default_factory=list)
    macros: dict[str, str] = field(default_factory=dict)
    guesses: dict[str, object] = field(default_factory=dict)

    @cached_property
    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    @property
    def inner(self) -> InnerProcess:
        assert self.subprocess, "this operator has no inner sinks"
        return self.subprocess

    def warn(self, message: str, parameter: str | None = None, fixes: Iterable[Fix] = ()) -> None:
        self.warnings.append(Problem("", "warning", message, parameter, tuple(fixes)))

    def set_macro(self, name: str, value: str) -> None:
        self.macros[name] = value

    def guessed(self, parameter: str, value: object) -> None:
        self.guesses[parameter] = value

    def memo(self, key: Hashable, make: Callable[[], Derived]) -> Derived:
        return self.shared.get((self.key, key), make)

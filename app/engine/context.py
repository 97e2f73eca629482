"""The context that the engine hands to an operator's `run`."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np

from portwire.engine.news_collector import NewsCollector
from portwire.engine.parallel import ThreadRunner
from portwire.engine.problem import Problem
from portwire.engine.readings import Reading
from portwire.operators.contract import Derived, InnerProcess, Values
from portwire.ports.errors import Fix
from portwire.process.model import DEFAULT_SEED

MOST_WARNINGS = 20


class Memo:
    """Each entry is made once, also when several threads ask at the same time."""

    def __init__(self) -> None:
        self._entries: dict[int, dict[Hashable, list[Any]]] = {}

    def get(self, key: Hashable, make: Callable[[], Derived], owner: object = None) -> Derived:
        """An entry goes when its owner does."""
        if (entries := self._entries.get(id(owner))) is None:
            entries = self._entries.setdefault(id(owner), {})
            if owner is not None:
                weakref.finalize(owner, Memo._forget, weakref.ref(self), id(owner))
        entry = entries.setdefault(key, [threading.Lock()])
        with entry[0]:
            if len(entry) == 1:
                entry.append(make())
        return cast(Derived, entry[1])

    def __reduce__(self) -> tuple[Any, ...]:
        return Memo, ()  # each worker of a cluster derives its own

    def clear(self) -> None:
        self._entries.clear()

    @staticmethod
    def _forget(memo: weakref.ref[Memo], owner: int) -> None:
        if alive := memo():
            alive._entries.pop(owner, None)


@dataclass
class RunContext(ThreadRunner, NewsCollector):
    key: str = ""
    seed: int = DEFAULT_SEED
    shared: Memo = field(default_factory=Memo)
    subprocess: InnerProcess | None = None
    warnings: list[Problem] = field(default_factory=list)
    macros: dict[str, str | None] = field(default_factory=dict)
    kept: dict[str, Any] = field(default_factory=dict)
    read: set[Reading] = field(default_factory=set)
    recalled: Any = None
    runs_processes: Callable[[Path, Values, Mapping[str, str], RunContext], Values] | None = None
    wanted: Collection[str] | None = None
    """The outputs that are used. None stands for all."""
    guesses: dict[str, object] = field(default_factory=dict)
    folder: Path = field(default_factory=Path)
    may_write: bool = False
    allows_scripts: bool = False
    caches: bool = True

    @cached_property
    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    @property
    def inner(self) -> InnerProcess:
        assert self.subprocess, "this operator has no inner sinks"
        return self.subprocess

    def warn(self, message: str, parameter: str | None = None, fixes: Iterable[Fix] = ()) -> None:
        self.warnings.append(Problem("", "warning", message, parameter, tuple(fixes)))

    def show_printed(self, text: str) -> None:
        self.warnings.append(Problem.of_printed(text))

    def set_macro(self, name: str, value: str | None) -> None:
        self.macros[name] = value

    def guessed(self, parameter: str, value: object) -> None:
        self.guesses[parameter] = value

    @contextmanager
    def stage(self, start: float, end: float) -> Iterator[None]:
        whole = self.on_progress
        self.on_progress = lambda share: whole(start + share * (end - start))
        try:
            yield
        finally:
            self.on_progress = whole

    def memo(self, key: Hashable, make: Callable[[], Derived], owner: object = None) -> Derived:
        return self.shared.get((self.key, key) if owner is None else key, make, owner)

    def run_process(self, path: Path, inputs: Values, macros: Mapping[str, str]) -> Values:
        assert self.runs_processes
        return self.runs_processes(path, inputs, macros, self)

    def wants(self, port: str) -> bool:
        return self.wanted is None or any(
            port in (own, own.partition(" ")[0]) for own in self.wanted
        )

    def __getstate__(self) -> dict[str, Any]:
        """On a cluster's worker it has one thread, and has said nothing yet."""
        kept = ("stop", "key", "seed", "shared", "subprocess", "wanted", "caches")
        return {name: getattr(self, name) for name in kept}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(RunContext(threads=1, **state)))

    def news(self) -> list[Problem]:
        return self.warnings.copy()

    def hear(self, news: list[Problem]) -> None:
        for problem in news:
            alike = [own for own in self.warnings if own.severity == problem.severity]
            if len(alike) < MOST_WARNINGS and problem not in alike:
                self.warnings.append(problem)

    def hear_from(self, inner: str, problems: list[Problem]) -> None:
        self.hear([replace(problem, operator=problem.operator or inner) for problem in problems])

    def detached(self) -> RunContext:
        return RunContext(threads=1, key=self.key, seed=self.seed, wanted=(), caches=self.caches)

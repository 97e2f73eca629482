"""How an operator fares during a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from portwire.engine.problem import Problem


class State(StrEnum):
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


@dataclass(frozen=True)
class Status:
    """News of one operator during a run."""

    operator: str
    key: str
    """Names the result. The news holds for as long as a check gives the operator this key."""
    state: State
    share: float | None = None
    seconds: float = 0.0
    cached: bool = False
    rows: Mapping[str, int] = field(default_factory=dict)
    problems: tuple[Problem, ...] = ()


class Stopped(Exception):
    """The user pressed Stop."""

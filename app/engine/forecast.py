"""What a check finds. Plain data, so the editor needs no heavy library for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from portwire.engine.problem import Problem
from portwire.operators.contract import Round
from portwire.ports.port import PortType
from portwire.ports.schema import Schema
from portwire.process.model import Outlet


@dataclass(frozen=True)
class Forecast:
    """What will be at a port."""

    type: PortType
    schema: Schema
    key: str
    """Changes whenever the value would."""


@dataclass(frozen=True)
class Learned:
    """What only a run could tell of a step, or of the start of a round."""

    macros: Mapping[str, str | None]
    rounds: Sequence[Round] = ()


@dataclass
class Report:
    problems: list[Problem] = field(default_factory=list)
    forecasts: dict[Outlet, Forecast] = field(default_factory=dict)
    keys: dict[str, str] = field(default_factory=dict)
    """Each operator's `Status.key`, if it can run."""
    rounds: dict[str, list[str] | None] = field(default_factory=dict)
    """The titles of each holder's rounds. None while only its rows could tell."""
    guesses: dict[str, Mapping[str, object]] = field(default_factory=dict)
    """By operator, what it found for the parameters that are left to it."""

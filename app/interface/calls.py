"""A call of an operator, and the boxes that stand for one that has not run."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeAlias

from portwire.interface.result import NoValue, Result
from portwire.interface.session import Session
from portwire.interface.signatures import first_name
from portwire.operators.catalogue import catalogue
from portwire.operators.contract import Operator
from portwire.ports.port import Port, PortType
from portwire.process.wiring import port_number

if TYPE_CHECKING:
    from portwire.interface.data import Origin
    from portwire.ports.values import Value

Steps: TypeAlias = Callable[..., Any] | Result | Sequence[Callable[..., Any] | Result]
"""A function from a sub-process's inputs to its results, or steps that follow each other."""


@dataclass(frozen=True)
class Call:
    kind: type[Operator]
    parameters: Mapping[str, Any] = field(default_factory=dict)
    inputs: Mapping[str, Any] = field(default_factory=dict)
    steps: Steps | None = None
    name: str = ""

    def fed(self, value: Any) -> Call:
        return replace(self, inputs={self.kind.inputs[0].name: value, **self.inputs})


class _WithoutValue:
    reason: str

    def value_at(self, port: str) -> Value:
        raise NoValue(self.reason)

    @property
    def origin(self) -> Origin:
        raise NoValue(self.reason)

    @property
    def session(self) -> Session:
        raise NoValue(self.reason)


class Waiting(_WithoutValue):
    """A call without its first input: a step for a list."""

    ports = ()

    def __init__(self, call: Call) -> None:
        self.call = call
        settings = ", ".join(f"{name}={value!r}" for name, value in call.parameters.items())
        self.reason = f"op.{call.kind.key}({settings}) is a step without its input"


class Drawn(_WithoutValue):
    """A box inside a sub-process, or that sub-process's left edge."""

    reason = (
        "Inside steps, a port has no value yet: the function only wires operators. Look at the "
        "result outside, or use op.execute_python"
    )

    def __init__(self, sheet: object, name: str, outputs: Sequence[Port]) -> None:
        self.sheet, self.name, self.outputs = sheet, name, outputs
        self.ports = list(map(first_name, outputs))

    def type_at(self, name: str) -> PortType:
        stem = name.rpartition(" ")[0] if port_number(name) else name
        return next(port.type for port in self.outputs if port.name == stem)


def step(key: str, steps: Steps | None = None, /, **parameters: Any) -> Result:
    return Result(Waiting(Call(catalogue()[key], parameters, steps=steps)))

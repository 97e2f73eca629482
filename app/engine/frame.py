"""What holds for the boxes of one level in one round: macros, parameters and the seed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from zlib import crc32

from portwire.engine.schedule import ANY_MACRO, KEPT
from portwire.operators.contract import Operator, Round
from portwire.process.model import Node, Process


@dataclass
class Frame:
    macros: dict[str, str]
    seed: int
    parameters: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By operator: values that stand in for those typed."""
    unknown: set[str] = field(default_factory=set)
    """Macros that only a run can tell."""
    kept: dict[str, Any] = field(default_factory=dict)
    """Remembered values, or in a check their forecasts. The macro of that name holds their key."""

    @classmethod
    def of(cls, process: Process) -> Frame:
        return cls(dict(process.macros), process.seed)

    def define(self, macros: Mapping[str, str | None]) -> None:
        for name, value in macros.items():
            if value is None:
                self.macros.pop(name, None)
                self.unknown.add(name)
            else:
                self.macros[name] = value
                self.unknown.discard(name)

    def value_of(self, macro: str) -> object:
        return frozenset(self.macros.items()) if macro == ANY_MACRO else self.macros.get(macro)

    def keep(self, values: Mapping[str, Any], key: str) -> None:
        self.kept |= values
        self.define(dict.fromkeys(values, key))

    def recalled_key(self, operator: Operator) -> str | None:
        return self.macros.get(kept_name(operator)) if operator.recalls else None

    def entering(self, round: Round) -> Frame:
        parameters = dict(self.parameters)
        for address, value in round.parameters.items():
            name, _, parameter = address.rpartition(".")
            parameters[name] = {**parameters.get(name, {}), parameter: value}
        seed = crc32(f"{self.seed} {round.index}".encode()) if round.draws_anew else self.seed
        frame = Frame(dict(self.macros), seed, parameters, set(self.unknown), dict(self.kept))
        frame.define({**round.parameters, **round.macros})
        return frame

    def node(self, node: Node) -> Node:
        if node.name not in self.parameters:
            return node
        return replace(node, parameters={**node.parameters, **self.parameters[node.name]})

    def seed_for(self, operator: Operator, process: Process) -> int:
        return self.seed if operator.draws else process.seed


def kept_name(operator: Operator) -> str:
    return KEPT + str(getattr(operator, "name", ""))

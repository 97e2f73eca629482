"""A graph as a list of steps in run order, with Subprocesses and disabled boxes wired through."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from portwire.operators.macros import MACRO, mentioned
from portwire.operators.parameters import file_parameters
from portwire.ports.port import Port
from portwire.process.model import EDGE, End, Graph, Node, Outlet
from portwire.process.wiring import port_number, ports_of, run_order


@dataclass(frozen=True)
class Step:
    node: Node
    ports: list[Port]
    outputs: list[Port]
    inputs: dict[str, Outlet]
    """Where each wired input's value arises."""
    after: frozenset[str]
    """The steps that it needs: by wires, and by the hidden wires of macros and files."""


@dataclass
class Plan:
    steps: dict[str, Step] = field(default_factory=dict)
    sinks: dict[str, Outlet] = field(default_factory=dict)
    relays: dict[Outlet, Outlet | None] = field(default_factory=dict)
    """Ports that only hand on a value from elsewhere, or nothing."""
    macro_writers: dict[str, str] = field(default_factory=dict)
    file_writers: dict[str, str] = field(default_factory=dict)

    def origin(self, outlet: Outlet) -> Outlet | None:
        return self.relays.get(outlet, outlet)

    def needed_for(self, names: Iterable[str]) -> set[str]:
        needed = set(names)
        for name, step in reversed(self.steps.items()):
            if name in needed:
                needed |= step.after
        return needed


def schedule(graph: Graph, level: str) -> Plan:
    plan = Plan()
    _add_level(plan, graph, level)
    sinks = _fed(plan, graph, level, EDGE)
    plan.sinks = dict(sorted(sinks.items(), key=lambda sink: port_number(sink[0])))
    return plan


def _add_level(plan: Plan, graph: Graph, level: str) -> None:
    for node in run_order(graph):
        ports, inputs = ports_of(graph, node.name, None), _fed(plan, graph, level, node.name)
        if node.disabled:
            plan.relays |= {Outlet(node.name, port.name): None for port in ports.outputs}
            if through := ports.through():
                plan.relays[Outlet(node.name, through[1].name)] = inputs.get(through[0].name)
        elif node.kind and node.kind.inlined:
            inner = node.subprocesses[0]
            plan.relays |= {
                Outlet(node.name, p.name, True): inputs.get(p.name) for p in ports.inputs
            }
            _add_level(plan, inner, node.name)
            sinks = _fed(plan, inner, node.name, EDGE)
            plan.relays |= {Outlet(node.name, p.name): sinks.get(p.name) for p in ports.outputs}
        else:
            wired = {outlet.node for outlet in inputs.values() if not outlet.inside}
            plan.steps[node.name] = Step(
                node,
                ports.inputs,
                ports.outputs,
                inputs,
                frozenset({*wired, *_writers(plan, node)}),
            )
            if node.kind and node.kind.writes:
                plan.file_writers |= dict.fromkeys(_paths(node), node.name)
            if node.kind and node.kind.macro_parameter:
                plan.macro_writers[str(node.parameters.get(node.kind.macro_parameter))] = node.name


def _fed(plan: Plan, graph: Graph, level: str, name: str) -> dict[str, Outlet]:
    wired: Iterator[tuple[End, End]] = (w for w in graph.wires_at[name] if w.target.node == name)
    origins = {target.port: plan.origin(Outlet.of(source, level)) for source, target in wired}
    return {port: origin for port, origin in origins.items() if origin}


def _paths(node: Node) -> list[str]:
    names = file_parameters(node.kind) if node.kind else []
    return [str(path) for name in names if (path := node.parameters.get(name))]


def _writers(plan: Plan, node: Node) -> set[str]:
    """The earlier steps that last set the macros, or wrote the files, that a node uses."""
    nodes = [inner for _, inner in Graph((node,)).walk()]
    read = {name for inner in nodes for name in mentioned(inner.parameters)}
    # A writer whose macro's name is itself made of macros may set any of them.
    of_macros = {
        w for name, w in plan.macro_writers.items() if name in read or (read and MACRO.search(name))
    }
    paths = {path for inner in nodes for path in _paths(inner)}
    return of_macros | {plan.file_writers[path] for path in paths & plan.file_writers.keys()}

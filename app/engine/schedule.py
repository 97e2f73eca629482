"""A graph as a list of steps in run order, with Subprocesses and disabled boxes wired through."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from portwire.operators.macros import MACRO, mentioned
from portwire.operators.parameters import file_parameters
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.process.model import EDGE, End, Graph, Node, Outlet
from portwire.process.wiring import port_number, ports_of, run_order

KEPT = "{kept} "
"""Starts the name of a remembered value among the macros, which no text can then mention."""
ANY_MACRO = "%{any}"
"""Stands for every macro, among those that a box reads or sets."""


@dataclass(frozen=True)
class Step:
    node: Node
    ports: list[Port]
    outputs: list[Port]
    inputs: dict[str, Outlet]
    """Where each wired input's value arises."""
    after: frozenset[str]
    """The steps that it needs: by wires, and by the hidden wires of macros and files."""
    fault: str = ""
    """Why it cannot run."""

    @property
    def makes_model(self) -> bool:
        """The step of a Subprocess does nothing else, and runs only if someone asks."""
        return _is_wired_through(self.node)

    @cached_property
    def nodes(self) -> list[Node]:
        """Itself, and the enabled boxes that it runs."""
        return [self.node] if self.makes_model else list(self.node.enabled())

    @cached_property
    def macros(self) -> tuple[str, ...]:
        return tuple({name for node in self.nodes for name in macros_read_by(node)})

    @cached_property
    def writes(self) -> bool:
        return any(n.kind and (n.kind.writes or n.kind.may_write) for n in self.nodes)

    @cached_property
    def draws(self) -> bool:
        return any(node.kind and node.kind.draws for node in self.nodes)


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

    @property
    def everything(self) -> set[str]:
        """The steps of a whole run."""
        own = (name for name, step in self.steps.items() if not step.makes_model)
        return self.needed_for([*own, *(at.node for at in self.sinks.values() if not at.inside)])

    def runs_inside(self, name: str) -> bool:
        """Whether a box is a step that stands for all that is inside it, unlike a Subprocess."""
        return name in self.steps and not self.steps[name].makes_model

    def wanted(self, names: Collection[str], asked: Iterable[Outlet]) -> dict[str, set[str]]:
        """For each of some steps, in run order, the outputs that are used."""
        wanted: dict[str, set[str]] = {name: set() for name in self.steps if name in names}
        for outlet in (*asked, *(at for n in wanted for at in self.steps[n].inputs.values())):
            if outlet.node in wanted and not outlet.inside:
                wanted[outlet.node].add(outlet.port)
        return wanted

    def pipeline(self, end: Outlet, among: Container[str]) -> tuple[Outlet, list[Outlet]]:
        """Where the path to a port starts, and the model of each step on it."""
        models: list[Outlet] = []
        while not end.inside and end.node in among and (step := self.steps[end.node]).inputs:
            kind = step.node.kind
            if kind and kind.in_model != "skipped" and end.port not in kind.handed_on:
                if kind.in_model == "never":
                    raise PortwireError(
                        f"'{end.node}' cannot be part of a model, as it does not treat each row "
                        "by itself. Move it out of this box."
                    )
                models.insert(0, Outlet(end.node, "mod"))
            first = next(port.name for port in step.ports if port.name in step.inputs)
            end = step.inputs[
                end.port if port_number(end.port) and end.port in step.inputs else first
            ]
        return end, models


def schedule(graph: Graph, level: str) -> Plan:
    plan = Plan()
    _add_level(plan, graph, level)
    sinks = _fed(plan, graph, level, EDGE)
    plan.sinks = dict(sorted(sinks.items(), key=lambda sink: port_number(sink[0])))
    return plan


def _is_wired_through(node: Node) -> bool:
    """With an obstacle, a Subprocess stays one step, which then stops on it."""
    return bool(node.kind and node.kind.inlined and not node.obstacle)


def _add_level(plan: Plan, graph: Graph, level: str) -> None:
    for node in run_order(graph):
        ports, inputs = ports_of(graph, node.name, None), _fed(plan, graph, level, node.name)
        if node.disabled:
            plan.relays |= {Outlet(node.name, port.name): None for port in ports.outputs}
            if through := ports.through():
                plan.relays[Outlet(node.name, through[1].name)] = inputs.get(through[0].name)
        elif _is_wired_through(node):
            inner = node.subprocesses[0]
            plan.relays |= {
                Outlet(node.name, p.name, True): inputs.get(p.name) for p in ports.inputs
            }
            _add_level(plan, inner, node.name)
            sinks = _fed(plan, inner, node.name, EDGE)
            plan.relays |= {
                Outlet(node.name, p.name): sinks.get(p.name) for p in ports.outputs[:-1]
            }
            plan.steps[node.name] = _model_step(plan, node, ports.outputs[-1], sinks.get("out 1"))
        else:
            wired = {outlet.node for outlet in inputs.values() if not outlet.inside}
            plan.steps[node.name] = Step(
                node,
                ports.inputs,
                ports.outputs,
                inputs,
                frozenset({*wired, *_writers(plan, node)}),
            )
            for inner_node in plan.steps[node.name].nodes:
                if inner_node.kind and inner_node.kind.writes:
                    plan.file_writers |= dict.fromkeys(_paths(inner_node), node.name)
            plan.macro_writers |= dict.fromkeys(macros_set_in(node), node.name)


def _model_step(plan: Plan, holder: Node, output: Port, end: Outlet | None) -> Step:
    try:
        if end is None:
            raise PortwireError(
                "Nothing reaches out 1, so it has no model. Wire its last step there."
            )
        start, models = plan.pipeline(end, {node.name for node in holder.enabled()})
    except PortwireError as error:
        return Step(holder, [], [output], {}, frozenset(), str(error))
    inputs = {"inp": start} | {f"mod {place}": at for place, at in enumerate(models, 1)}
    ports = [Port(name, PortType.ANY, name, streams=True) for name in inputs]
    after = frozenset(at.node for at in inputs.values() if not at.inside)
    return Step(holder, ports, [output], inputs, after)


def macros_set_in(node: Node) -> list[str]:
    """By the box itself, or at any depth inside it. Remembered values count as macros."""
    names = []
    for box in node.enabled():
        if box.kind and box.kind.macro_parameter:
            names.append(str(box.parameters.get(box.kind.macro_parameter)))
        if box.kind and box.kind.remembers:
            names.append(KEPT + str(box.parameters.get("name")))
        names += _any_macro(box)
    return names


def macros_read_by(node: Node) -> list[str]:
    recalled = [KEPT + str(node.parameters.get("name"))] * bool(node.kind and node.kind.recalls)
    return [*mentioned(node.parameters), *recalled, *_any_macro(node)]


def _any_macro(node: Node) -> list[str]:
    switch = getattr(node.kind, "all_macros_switch", None)
    return [ANY_MACRO] if switch and node.parameters.get(switch, False) is not False else []


def _fed(plan: Plan, graph: Graph, level: str, name: str) -> dict[str, Outlet]:
    wired: Iterator[tuple[End, End]] = (w for w in graph.wires_at[name] if w.target.node == name)
    origins = {target.port: plan.origin(Outlet.of(source, level)) for source, target in wired}
    return {port: origin for port, origin in origins.items() if origin}


def _paths(node: Node) -> list[str]:
    names = file_parameters(node.kind) if node.kind else []
    return [str(path) for name in names if (path := node.parameters.get(name))]


def _writers(plan: Plan, node: Node) -> set[str]:
    """The earlier steps that last set the macros, or wrote the files, that a node uses."""
    nodes = node.with_insides()
    read = {name for inner in nodes for name in macros_read_by(inner)}
    if node.subprocesses:  # it may leave them as they were
        read.update(macros_set_in(node))
    is_open = any(MACRO.search(name) for name in read)  # it may recall anything
    # A writer whose macro's name is itself made of macros may set any of them.
    of_macros = {
        writer
        for name, writer in plan.macro_writers.items()
        if name in read
        or ANY_MACRO in read
        or (read and MACRO.search(name))
        or (is_open and name.startswith(KEPT))
    }
    paths = {path for inner in nodes for path in _paths(inner)}
    return of_macros | {plan.file_writers[path] for path in paths & plan.file_writers.keys()}

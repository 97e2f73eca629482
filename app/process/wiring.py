"""Which ports a box has, which wires are legal, and the order that wires impose."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from portwire.ports.errors import PortwireError, quoted
from portwire.ports.port import Port, PortType
from portwire.process.model import EDGE, Graph, Node, Process, Wire

PROCESS_INPUT = Port("inp", PortType.ANY, "process input", many=True)
PROCESS_RESULT = Port("res", PortType.ANY, "result", optional=True, many=True)
MOST_NUMBERED_PORTS = 500


class Ports(NamedTuple):
    inputs: list[Port]
    outputs: list[Port]

    def find(self, name: str, is_input: bool) -> Port | None:
        return next(
            (p for p in (self.inputs if is_input else self.outputs) if p.name == name), None
        )

    def through(self) -> tuple[Port, Port] | None:
        """The main input and output, if what leaves could have been what entered."""
        if self.inputs and self.outputs and self.inputs[0].type is self.outputs[0].type:
            return self.inputs[0], self.outputs[0]
        return None


def ports_of(graph: Graph, name: str, owner: Node | None) -> Ports:
    """A box's ports. For the edge, outputs are on the canvas's left and inputs on its right."""
    used = _wired_ports(graph, name)
    if name == EDGE:
        if owner is None:
            return _numbered((PROCESS_RESULT,), (PROCESS_INPUT,), *used)
        if owner.kind:
            return _numbered(owner.kind.inner_sinks, owner.kind.inner_sources, *used)
    elif kind := (node := graph.by_name[name]).kind:
        inputs, outputs = used
        if kind.inlined:
            sinks, sources = _wired_ports(node.subprocesses[0], EDGE)
            inputs, outputs = inputs + sources, outputs + sinks
        return _numbered(
            kind.inputs, kind.outputs_for(node.parameters), inputs + outputs, inputs + outputs
        )
    # A placeholder has whichever ports its wires name.
    return Ports(
        *([Port(p, PortType.ANY, p, optional=True) for p in dict.fromkeys(side)] for side in used)
    )


def visible_ports(process: Process, level: str, name: str) -> Ports:
    """Like `ports_of`; the edge of a Subprocess also shows the ports that are wired outside."""
    owner = process.nodes.get(level)
    if name == EDGE and owner and owner.kind and owner.kind.inlined:
        inputs, outputs = ports_of(process.graph_at(process.levels[level]), level, None)
        return Ports([port for port in outputs if port.many], inputs)
    return ports_of(process.graph_at(level), name, owner)


def port_number(name: str) -> int:
    """3 for `res 3`, and 0 for a port without a number."""
    number = name.rpartition(" ")[2]
    return int(number) if number.isascii() and number.isdigit() and len(number) < 9 else 0


def _wired_ports(graph: Graph, name: str) -> tuple[list[str], list[str]]:
    wires = graph.wires_at[name]
    inputs = [wire.target.port for wire in wires if wire.target.node == name]
    return inputs, [wire.source.port for wire in wires if wire.source.node == name]


def _numbered(
    inputs: Sequence[Port], outputs: Sequence[Port], used_inputs: list[str], used_outputs: list[str]
) -> Ports:
    def expand(port: Port, used: Iterable[str]) -> list[Port]:
        if not port.many:
            return [port]
        last = max((port_number(name) for name in used if name.startswith(port.name)), default=0)
        numbers = range(1, min(max(last + 1, port.least), MOST_NUMBERED_PORTS) + 1)
        return [replace(port, name=f"{port.name} {number}") for number in numbers]

    return Ports(
        [numbered for port in inputs for numbered in expand(port, used_inputs)],
        [numbered for port in outputs for numbered in expand(port, used_outputs)],
    )


def mismatch(graph: Graph, wire: Wire, owner: Node | None, is_stored: bool = False) -> str | None:
    """Why the ends of a wire in the graph do not go together, if they do not."""
    found = []
    for end, is_input in ((wire.source, False), (wire.target, True)):
        port = ports_of(graph, end.node, owner).find(end.port, is_input)
        if port is None:
            where = f"'{end.node}'" if end.node else "The edge of the canvas"
            return f"{where} has no {'input' if is_input else 'output'} '{end.port}'."
        found.append(port)
    source, target = found
    # A port whose type follows a parameter may have had another when it was wired.
    if target.type.accepts(source.type) or (is_stored and source.varies):
        return None
    given, taken = source.type.with_article, target.type.with_article
    return f"{source.name} gives {given}, but {target.name} takes {taken}."


def refusal(graph: Graph, wire: Wire, owner: Node | None) -> str | None:
    """Why a new wire is not legal, or None. It would replace any wire into the same input."""
    start, finish = wire.source.node, wire.target.node
    if start != EDGE and start == finish:
        return "An operator cannot feed itself."
    if start != EDGE and finish != EDGE and start in descendants(graph, finish):
        return f"That would make a cycle: '{finish}' already feeds '{start}'."
    return mismatch(connected(graph, wire), wire, owner)


def connected(graph: Graph, wire: Wire) -> Graph:
    return replace(graph, wires=(*(w for w in graph.wires if w.target != wire.target), wire))


def descendants(graph: Graph, name: str) -> set[str]:
    return _reached(graph, name, forwards=True)


def ancestors(graph: Graph, name: str) -> set[str]:
    return _reached(graph, name, forwards=False)


def _reached(graph: Graph, name: str, forwards: bool) -> set[str]:
    found = {EDGE}
    waiting = [name]
    while waiting:
        current = waiting.pop()
        ends = (wire if forwards else wire[::-1] for wire in graph.wires_at[current])
        further = {far.node for near, far in ends if near.node == current}
        waiting += further - found
        found |= further
    return found - {EDGE}


def run_order(graph: Graph) -> list[Node]:
    """Each node after those that feed it; ties go by the order in the file."""
    places = {node.name: place for place, node in enumerate(graph.nodes)}
    unmet = dict.fromkeys(places, 0)
    for wire in graph.wires:
        if wire.source.node and wire.target.node:
            unmet[wire.target.node] += 1
    ready = [places[name] for name, count in unmet.items() if not count]
    order = []
    while ready:
        order.append(node := graph.nodes[heapq.heappop(ready)])
        for source, target in graph.wires_at[node.name]:
            if source.node == node.name and target.node:
                unmet[target.node] -= 1
                if not unmet[target.node]:
                    heapq.heappush(ready, places[target.node])
    if stuck := [name for name, count in unmet.items() if count]:
        raise PortwireError(f"The wires form a cycle among {quoted(stuck)}.")
    return order


def require_sound(graph: Graph, owner: Node | None = None) -> None:
    """Refuse a graph from a file that could not have been drawn."""
    fed = set()
    for wire in graph.wires:
        for end in wire:
            if end.node and end.node not in graph.by_name:
                raise PortwireError(f"A wire names the operator '{end.node}', which is not there.")
        if wire.target in fed:
            raise PortwireError(f"Two wires lead into '{wire.target}'.")
        fed.add(wire.target)
    for node in graph.nodes:  # first, as a box's ports follow the wires inside it
        for inner in node.subprocesses:
            require_sound(inner, node)
    for wire in graph.wires:
        if reason := mismatch(graph, wire, owner, is_stored=True):
            raise PortwireError(
                f"The wire from '{wire.source}' to '{wire.target}' is wrong: {reason}"
            )
    run_order(graph)

"""The edits that a user can make. Each takes a process and returns the changed one."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from portwire.operators.catalogue import catalogue
from portwire.operators.parameters import Kind, defaults, specs
from portwire.ports.errors import PortwireError
from portwire.process.model import ROOT, End, Graph, Node, Note, Position, Process, Wire
from portwire.process.wiring import connected, refusal


def new_node(
    name: str, key: str, parameters: Mapping[str, Any] | None = None, position: Position = (0, 0)
) -> Node:
    """With every parameter spelled out, so that a later change of a default leaves it alone."""
    kind = catalogue()[key]
    subprocesses = (Graph(),) if kind.inner_sinks else ()
    return Node(name, key, {**defaults(kind), **(parameters or {})}, position, subprocesses)


def add(process: Process, level: str, node: Node) -> Process:
    _require_free(process, node.name)
    graph = process.graph_at(level)
    return process.with_graph(level, replace(graph, nodes=(*graph.nodes, node)))


def remove(
    process: Process, level: str, names: Collection[str] = (), wires: Collection[Wire] = ()
) -> Process:
    graph = process.graph_at(level)
    nodes = tuple(node for node in graph.nodes if node.name not in names)
    kept = (w for w in graph.wires if w not in wires and not any(end.node in names for end in w))
    return process.with_graph(level, replace(graph, nodes=nodes, wires=tuple(kept)))


def connect(process: Process, level: str, wire: Wire) -> Process:
    graph = process.graph_at(level)
    if wire in graph.wires:
        return process
    if reason := refusal(graph, wire, process.nodes.get(level)):
        raise PortwireError(reason)
    return process.with_graph(level, connected(graph, wire))


def move(process: Process, level: str, positions: Mapping[str, Position]) -> Process:
    graph = process.graph_at(level)
    nodes = (
        replace(n, position=positions[n.name]) if n.name in positions else n for n in graph.nodes
    )
    return process.with_graph(level, replace(graph, nodes=tuple(nodes)))


def set_parameters(process: Process, name: str, values: Mapping[str, Any]) -> Process:
    node = process.nodes[name]
    return process.with_node(replace(node, parameters={**node.parameters, **values}))


def set_disabled(process: Process, names: Collection[str], disabled: bool) -> Process:
    for name in names:
        process = process.with_node(replace(process.nodes[name], disabled=disabled))
    return process


def rename(process: Process, old: str, new: str) -> Process:
    new = " ".join(new.split())
    if new == old:
        return process
    _require_free(process, new)
    return process.with_graph(ROOT, renamed(process.graph, {old: new}))


def renamed(graph: Graph, names: Mapping[str, str]) -> Graph:
    """At any depth."""

    def end(old: End) -> End:
        return End(names.get(old.node, old.node), old.port)

    nodes = (
        replace(
            node,
            name=names.get(node.name, node.name),
            parameters=_readdressed(node, names),
            subprocesses=tuple(renamed(inner, names) for inner in node.subprocesses),
        )
        for node in graph.nodes
    )
    wires = (Wire(end(source), end(target)) for source, target in graph.wires)
    return replace(graph, nodes=tuple(nodes), wires=tuple(wires))


def _readdressed(node: Node, names: Mapping[str, str]) -> Mapping[str, Any]:
    """Its parameters, where they name those of boxes inside it."""

    def address(text: str) -> str:
        name, dot, parameter = text.rpartition(".")
        return names.get(name, name) + dot + parameter

    parameters = dict(node.parameters)
    for name, spec in specs(node.kind).items() if node.kind and node.subprocesses else ():
        for field in (f.name for f in spec.fields if f.kind is Kind.INNER_PARAMETER):
            if isinstance(rows := parameters.get(name), list):
                parameters[name] = [
                    {**row, field: address(str(row.get(field, "")))} for row in rows
                ]
    return parameters


def _require_free(process: Process, name: str) -> None:
    if not name:
        raise PortwireError("An operator needs a name.")
    if name in process.nodes:
        raise PortwireError(f"Another operator is already called '{name}'. Choose another name.")


def set_notes(process: Process, level: str, changes: Mapping[int, Note | None]) -> Process:
    """By position in the list: None removes a note, and a position past the end adds one."""
    graph = process.graph_at(level)
    notes = {**dict(enumerate(graph.notes)), **changes}
    return process.with_graph(level, replace(graph, notes=tuple(filter(None, notes.values()))))

"""Edits that rewire: splicing a box into a wire, healing, wiring a new box, and one-click fixes."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from portwire.operators.catalogue import catalogue
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import unused_name
from portwire.process import edits
from portwire.process.layout import COLUMN, ROW, free_position, kept_tidy, tidied
from portwire.process.leaks import moved_inside
from portwire.process.model import EDGE, End, Position, Process, Wire
from portwire.process.wiring import descendants, refusal, visible_ports


def add_operator(
    process: Process,
    level: str,
    key: str,
    parameters: Mapping[str, Any],
    position: Position,
    title: str = "",
) -> tuple[Process, str]:
    """Returns the process and the name that the new box got."""
    name = unused_name(title or catalogue()[key].title, process.nodes)
    return edits.add(process, level, edits.new_node(name, key, parameters, position)), name


def port_at(process: Process, level: str, end: End, is_input: bool) -> Port | None:
    return visible_ports(process, level, end.node).find(end.port, is_input)


def legal_wires(
    process: Process, level: str, end: End, is_input: bool, other: str
) -> Iterator[Wire]:
    """Between a port and the ports of another box; those of exactly its type first."""
    graph, own = process.graph_at(level), port_at(process, level, end, is_input)
    ports = visible_ports(process, level, other)
    candidates = ports.outputs if is_input else ports.inputs
    for port in sorted(candidates, key=lambda port: own is None or port.type is not own.type):
        wire = Wire(End(other, port.name), end) if is_input else Wire(end, End(other, port.name))
        if not refusal(graph, wire, process.nodes.get(level)):
            yield wire


def attach(process: Process, level: str, end: End, is_input: bool, other: str) -> Process:
    """Wire a port to the best fitting free port of another box."""
    taken = process.graph_at(level).sources
    for wire in legal_wires(process, level, end, is_input, other):
        if is_input or wire.target not in taken:
            return edits.connect(process, level, wire)
    where = f"'{other}'" if other else "The edge"
    raise PortwireError(f"{where} has no free port that can be wired to {end.port}.")


def splice(process: Process, level: str, wire: Wire, name: str) -> Process:
    """Put a box into a wire. The boxes that follow move right if it needs their room."""
    process = attach(
        attach(process, level, wire.source, False, name), level, wire.target, True, name
    )
    graph = process.graph_at(level)
    x, y = graph.by_name[name].position
    if (before := graph.by_name.get(wire.source.node)) and _crowded(before.position, (x, y)):
        x, y = before.position[0] + COLUMN, before.position[1]
    moves = {name: (x, y)}
    if (after := graph.by_name.get(wire.target.node)) and _crowded(after.position, (x, y)):
        shift = x + COLUMN - after.position[0]
        following = (graph.by_name[other] for other in descendants(graph, name))
        moves |= {
            n.name: (n.position[0] + shift, n.position[1])
            for n in following
            if n.position[0] >= after.position[0] and abs(n.position[1] - y) < ROW
        }
    return edits.move(process, level, moves)


def _crowded(one: Position, other: Position) -> bool:
    return abs(one[0] - other[0]) < COLUMN and abs(one[1] - other[1]) < 80


def remove_healing(process: Process, level: str, names: Collection[str]) -> Process:
    """What a removed box fed from its main output is fed by what fed its main input."""
    for name in sorted(names):
        graph, through = process.graph_at(level), visible_ports(process, level, name).through()
        process = edits.remove(process, level, [name])
        if through and (source := graph.sources.get(End(name, through[0].name))):
            for wire in graph.wires_at[name]:
                if wire.source == End(name, through[1].name):
                    with suppress(PortwireError):
                        process = edits.connect(process, level, Wire(source, wire.target))
    return process


def add_result(
    process: Process, level: str, source: End, key: str, parameters: Mapping[str, Any]
) -> tuple[Process, str]:
    """Add a box that takes a port's value, and wire it on to the edge if that takes anything."""
    graph = process.graph_at(level)
    x, y = graph.by_name[source.node].position if source.node else (0, 0)
    process, name = add_operator(
        process, level, key, parameters, free_position(graph, (x + COLUMN, y))
    )
    process = attach(process, level, source, False, name)
    sink = visible_ports(process, level, EDGE).inputs[-1]
    if sink.type is PortType.ANY:
        process = attach(process, level, End(EDGE, sink.name), True, name)
    return process, name


def apply_fix(process: Process, name: str, fix: Fix) -> Process:
    if fix.insert:
        return _inserted(process, name, fix.insert, fix)
    if fix.fill:
        return _filled(edits.set_parameters(process, name, fix.parameters), name, fix.fill)
    if fix.accepts:
        node = process.nodes[name]
        return process.with_node(
            replace(node, obstacle="") if fix.accepts == "obstacle" else replace(node, caveat="")
        )
    if fix.move_inside:
        return as_tidy_as(process, moved_inside(process, name, fix.move_inside), name)
    return edits.set_parameters(process, name, fix.parameters)


def as_tidy_as(before: Process, after: Process, name: str) -> Process:
    """On the level of that box."""
    level = after.levels[name]
    return edits.move(after, level, kept_tidy(before.graph_at(level), after.graph_at(level)))


def _inserted(before: Process, name: str, key: str, fix: Fix) -> Process:
    """What a validation's training rows lack, its test rows lack too. So it goes ahead of it."""
    level = before.levels[name]
    target = End(name, visible_ports(before, level, name).inputs[0].name)
    source = before.graph_at(level).sources[target]
    holder = before.nodes[level].kind if level else None
    if holder and holder.validates and (not source.node or key == "set_role"):
        if End(level, "exa") not in before.graph_at(before.levels[level]).sources:
            raise PortwireError(f"Wire a table to '{level}' first.")
        process = _inserted(before, level, key, fix)
        (added,) = (
            n
            for n in process.nodes.keys() - before.nodes
            if process.levels[n] == before.levels[level]
        )
        if fix.fill:  # it learns from the rows
            return apply_fix(process, level, Fix("", move_inside=(added,)))
        return process
    process, added = add_operator(before, level, key, fix.parameters, before.nodes[name].position)
    process = splice(process, level, Wire(source, target), added)
    return as_tidy_as(before, _filled(process, added, fix.fill) if fix.fill else process, added)


def _filled(process: Process, level: str, keys: Sequence[str]) -> Process:
    """Each input gets the latest box's result of its type, or else the next source on the edge."""
    sinks, sources = visible_ports(process, level, EDGE)
    results: dict[PortType, End] = {}
    for key in keys:
        process, added = add_operator(process, level, key, {}, (0, 0))
        inputs, outputs = visible_ports(process, level, added)
        for port in (port for port in inputs if not port.optional):
            source = results.get(port.type) or End(EDGE, sources.pop(0).name)
            process = edits.connect(process, level, Wire(source, End(added, port.name)))
        results[outputs[0].type] = End(added, outputs[0].name)
    for port in sinks:
        if port.type in results:
            process = edits.connect(process, level, Wire(results[port.type], End(EDGE, port.name)))
    return edits.move(process, level, tidied(process.graph_at(level), len(keys)))

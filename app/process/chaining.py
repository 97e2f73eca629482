"""Wiring a box that was typed after another, as far as there is only one way to do it."""

from collections.abc import Iterator

from portwire.ports.port import Port, PortType
from portwire.process import edits
from portwire.process.gestures import attach, port_at, splice
from portwire.process.model import EDGE, End, Process, Wire
from portwire.process.wiring import descendants, port_number, visible_ports


def chained(process: Process, level: str, source: End, name: str) -> Process:
    """Into the source's wire if the box's main output can carry it on; else as a branch."""
    fed = [wire for wire in process.graph_at(level).wires if wire.source == source]
    outputs = visible_ports(process, level, name).outputs
    target = port_at(process, level, fed[0].target, True) if len(fed) == 1 else None
    if target and outputs and _is_made_for(outputs[0], target):
        process = splice(process, level, fed[0], name)
    else:
        process = attach(process, level, source, False, name)
    return completed(process, level, name)


def completed(process: Process, level: str, name: str) -> Process:
    """Its other inputs get what lies unused, and the right edge gets what it waits for."""
    inputs, outputs = visible_ports(process, level, name)
    outputs = [port for port in outputs if port_number(port.name) <= 1]
    for port in inputs:
        target = End(name, port.name)
        if not (port.optional or port.many or target in process.graph_at(level).sources):
            choices = next(filter(None, _unused(process, level, name, port.type)), [])
            if len(choices) == 1:
                process = edits.connect(process, level, Wire(choices[0], target))
    kind = process.nodes[name].kind
    has_two_results = bool(kind and kind.validates)  # its performance and its model
    for port in outputs[: 1 + has_two_results] if level else ():
        if sink := _waiting_for(process, level, port):
            process = edits.connect(process, level, Wire(End(name, port.name), sink))
    return process


def _is_made_for(output: Port, target: Port) -> bool:
    """A performance can be read as a table, but is not what a table's wire should go on with."""
    return output.type is target.type or PortType.ANY in (output.type, target.type)


def _unused(process: Process, level: str, name: str, wanted: PortType) -> Iterator[list[End]]:
    """Groups of outputs that feed no box, the likeliest group first."""
    graph = process.graph_at(level)
    feeding = {wire.source for wire in graph.wires if wire.target.node}
    if level and wanted is PortType.TABLE:
        outside = process.graph_at(process.levels[level]).sources
        yield [
            End(EDGE, port.name)
            for port in visible_ports(process, level, EDGE).outputs
            if End(EDGE, port.name) not in feeding
            and (End(level, port.name) in outside if port.many else port.type is wanted)
        ]
    main: list[End] = []
    others: list[End] = []
    busy = {end.node for end in feeding}
    for other in graph.by_name.keys() - descendants(graph, name) - {name}:
        for place, port in enumerate(visible_ports(process, level, other).outputs):
            if port.type is not wanted or (end := End(other, port.name)) in feeding:
                continue
            is_part = port.many and port_number(port.name) <= port.least
            if is_part or (place == 0 and other not in busy):
                main.append(end)
            elif wanted is not PortType.TABLE:  # most boxes hand on a table that nobody wants
                others.append(end)
    yield from (main, others)


def _waiting_for(process: Process, level: str, output: Port) -> End | None:
    """Beyond the edge's first port, a table could be any table, unless it holds predictions."""
    taken = process.graph_at(level).sources
    is_telling = output.type not in (PortType.TABLE, PortType.ANY) or output.name == "lab"
    for place, sink in enumerate(visible_ports(process, level, EDGE).inputs):
        fits = (is_telling and output.type is sink.type) if place else _is_made_for(output, sink)
        if fits and End(EDGE, sink.name) not in taken and port_number(sink.name) <= 1:
            return End(EDGE, sink.name)
    return None

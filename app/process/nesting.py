"""Wrapping boxes in a Subprocess, and unwrapping one."""

from collections.abc import Collection
from dataclasses import replace

from portwire.ports.errors import PortwireError
from portwire.ports.schema import unused_name
from portwire.process import edits
from portwire.process.layout import COLUMN, ROW
from portwire.process.model import DEEPEST, EDGE, End, Graph, Process, Wire, shifted
from portwire.process.wiring import mismatch, run_order


def wrap(process: Process, level: str, names: Collection[str]) -> tuple[Process, str]:
    """Returns the process and the name of the new Subprocess."""
    graph = process.graph_at(level)
    name = unused_name("Subprocess", process.nodes)
    inputs: dict[End, str] = {}
    outputs: dict[End, str] = {}
    outer: list[Wire] = []
    inner: list[Wire] = []
    for source, target in graph.wires:
        if source.node in names and target.node in names:
            inner.append(Wire(source, target))
        elif target.node in names:
            port = inputs.setdefault(source, f"inp {len(inputs) + 1}")
            outer.append(Wire(source, End(name, port)))
            inner.append(Wire(End(EDGE, port), target))
        elif source.node in names:
            port = outputs.setdefault(source, f"out {len(outputs) + 1}")
            inner.append(Wire(source, End(EDGE, port)))
            outer.append(Wire(End(name, port), target))
        else:
            outer.append(Wire(source, target))
    inside = tuple(node for node in graph.nodes if node.name in names)
    holder = edits.new_node(name, "subprocess", position=min(node.position for node in inside))
    holder = replace(holder, subprocesses=(Graph(inside, tuple(dict.fromkeys(inner))),))
    nodes = (
        holder if n is inside[0] else n
        for n in graph.nodes
        if n is inside[0] or n.name not in names
    )
    wrapped = replace(graph, nodes=tuple(nodes), wires=tuple(dict.fromkeys(outer)))
    try:
        run_order(wrapped)
    except PortwireError:
        raise PortwireError(
            "A box outside the selection lies between two in it. Select it too."
        ) from None
    return within_depth(process.with_graph(level, wrapped)), name


def within_depth(process: Process) -> Process:
    if any(
        len(process.path_to(n)) > DEEPEST for n, node in process.nodes.items() if node.subprocesses
    ):
        raise PortwireError(f"Sub-processes cannot nest more than {DEEPEST} deep.")
    return process


def unwrap(process: Process, name: str) -> tuple[Process, list[str]]:
    """Returns the process and the names of the boxes that came out."""
    holder, level = process.nodes[name], process.levels[name]
    if not (holder.kind and holder.kind.inlined):
        raise PortwireError("Only a Subprocess can be unwrapped.")
    graph, inner = process.graph_at(level), holder.subprocesses[0]

    def from_outside(source: End | None) -> End | None:
        return (
            graph.sources.get(End(name, source.port)) if source and source.node == EDGE else source
        )

    joined = [(from_outside(source), target) for source, target in inner.wires if target.node]
    for source, target in graph.wires:
        if target.node != name:
            origin = (
                from_outside(inner.sources.get(End(EDGE, source.port)))
                if source.node == name
                else source
            )
            joined.append((origin, target))
    xs, ys = ([node.position[axis] for node in inner.nodes] or [0] for axis in (0, 1))
    dx, dy = holder.position[0] - min(xs), holder.position[1] - min(ys)
    freed = [
        replace(shifted(n, dx, dy), disabled=n.disabled or holder.disabled) for n in inner.nodes
    ]
    notes = (shifted(n, dx, dy) for n in inner.notes)
    nodes = (new for node in graph.nodes for new in (freed if node is holder else [node]))
    flat = Graph(tuple(nodes), tuple(Wire(s, t) for s, t in joined if s), (*graph.notes, *notes))
    # A Subprocess's ports take anything, so they may have hidden a wire of the wrong type.
    flat = replace(
        flat, wires=tuple(w for w in flat.wires if not mismatch(flat, w, process.nodes.get(level)))
    )
    band = range(holder.position[1] - ROW + 1, holder.position[1] + max(ys) - min(ys) + ROW)
    after = [n for n in graph.nodes if n.position[0] > holder.position[0] and n.position[1] in band]
    needed = holder.position[0] + max(xs) - min(xs) + COLUMN
    shift = max(0, needed - min((node.position[0] for node in after), default=needed))
    moves = {node.name: (node.position[0] + shift, node.position[1]) for node in after}
    return edits.move(process.with_graph(level, flat), level, moves), [node.name for node in freed]

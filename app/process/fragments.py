"""Parts of a process, as they are copied and pasted. A fragment is itself a process."""

import re
from collections.abc import Collection
from dataclasses import replace

from portwire.operators.macros import mentioned
from portwire.ports.schema import unused_name
from portwire.process import edits
from portwire.process.model import Graph, Position, Process, shifted
from portwire.process.nesting import within_depth
from portwire.process.paths import located, with_paths


def copied(process: Process, level: str, names: Collection[str], notes: Collection[int]) -> Process:
    """With the macros that it uses, and absolute paths, so that it works in any other process."""
    graph = process.graph_at(level)
    part = Graph(
        tuple(node for node in graph.nodes if node.name in names),
        tuple(wire for wire in graph.wires if all(end.node in names for end in wire)),
        tuple(note for place, note in enumerate(graph.notes) if place in notes),
    )
    used = {macro for _, node in part.walk() for macro in mentioned(node.parameters)}
    macros = {name: value for name, value in process.macros.items() if name in used}
    return with_paths(
        replace(process, graph=part, macros=macros), lambda path: located(path, process.folder)
    )


def pasted(
    process: Process, level: str, fragment: Process, corner: Position
) -> tuple[Process, list[str]]:
    """Returns the process and the names of the new boxes. A macro that exists keeps its value."""
    taken = {*process.nodes, *fragment.nodes}
    names = {}
    for name in fragment.nodes:
        if name in process.nodes:
            names[name] = unused_name(re.sub(r" \(\d+\)$", "", name), taken)
            taken.add(names[name])
    part = edits.renamed(fragment.graph, names)
    places = [node.position for node in part.nodes] + [note.position for note in part.notes]
    dx, dy = (corner[axis] - min((place[axis] for place in places), default=0) for axis in (0, 1))
    nodes = [shifted(n, dx, dy) for n in part.nodes]
    notes = [shifted(n, dx, dy) for n in part.notes]
    wires = [wire for wire in part.wires if all(end.node for end in wire)]
    graph = process.graph_at(level)
    merged = Graph((*graph.nodes, *nodes), (*graph.wires, *wires), (*graph.notes, *notes))
    macros = {**fragment.macros, **process.macros}
    return within_depth(replace(process.with_graph(level, merged), macros=macros)), [
        n.name for n in nodes
    ]

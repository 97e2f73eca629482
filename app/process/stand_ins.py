"""Rewiring a process so that a remembered value stands in for what a port would carry."""

from collections.abc import Collection
from dataclasses import replace

from portwire.ports.schema import unused_name
from portwire.process import edits
from portwire.process.model import EDGE, End, Node, Process, Wire
from portwire.process.wiring import connected


def recall_of(kept: str, name: str) -> Node:
    return edits.new_node(name, "recall", {"name": kept})


def with_stand_in(
    process: Process, level: str, targets: Collection[End], kept: str, title: str
) -> tuple[Process, End]:
    """With a Recall wired into each of these inputs; and that Recall's output."""
    source = End(unused_name(title, process.nodes), "out")
    graph = process.graph_at(level)
    graph = replace(graph, nodes=(recall_of(kept, source.node), *graph.nodes))
    for target in targets:
        graph = connected(graph, Wire(source, target))
    return process.with_graph(level, graph), source


def without_idle(
    process: Process, level: str, names: Collection[str], needed: Collection[str]
) -> Process:
    """Without those of the boxes that now serve nothing, nor what fed only them."""
    waiting = list(names)
    while waiting:
        graph, name = process.graph_at(level), waiting.pop()
        if name == EDGE or name in needed or name not in graph.by_name:
            continue
        wires = graph.wires_at[name]
        if all(wire.source.node != name for wire in wires) and not _has_effect(graph.by_name[name]):
            waiting += [wire.source.node for wire in wires]
            process = edits.remove(process, level, [name])
    return process


def _has_effect(node: Node) -> bool:
    kinds = (inner.kind for inner in node.enabled() if inner.kind)
    return any(kind.writes or kind.remembers or kind.macro_parameter for kind in kinds)

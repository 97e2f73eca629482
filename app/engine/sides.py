"""The part of a sub-process that runs when some ports on its edge are left out."""

from collections.abc import Collection
from typing import NamedTuple

from portwire.engine.schedule import Plan
from portwire.process.model import EDGE, Graph, Node, Outlet
from portwire.process.wiring import ancestors, descendants


class Side(NamedTuple):
    wanted: dict[str, set[str]]
    """The steps in run order, each with its outputs that are used."""
    sinks: dict[str, Outlet]


def side_of(holder: Node, plan: Plan, without: Collection[str]) -> Side:
    """Boxes stay out if they are fed from such a port, or lead only to such ports."""
    graph = holder.subprocesses[0]

    def is_out(port: str) -> bool:
        return port.partition(" ")[0] in without

    starved: set[str] = set()
    feeding: dict[bool, set[str]] = {True: set(), False: set()}
    for source, target in graph.wires_at[EDGE]:
        if target.node and is_out(source.port):
            starved |= {target.node, *descendants(graph, target.node)}
        elif source.node:
            feeding[is_out(target.port)] |= {source.node, *ancestors(graph, source.node)}
    idle = starved | (feeding[True] - feeding[False])
    kept = Graph(tuple(node for node in graph.nodes if node.name not in idle))
    names = {node.name for _, node in kept.walk()} & plan.everything
    names = plan.needed_for(names) - starved
    sinks = {port: at for port, at in plan.sinks.items() if not is_out(port)}
    return Side(plan.wanted(names, sinks.values()), sinks)

"""The part of a sub-process that runs when some ports on its edge are left out."""

from typing import NamedTuple

from portwire.engine.schedule import Plan, macros_set_in
from portwire.operators.contract import Round
from portwire.process.model import EDGE, Graph, Node, Outlet
from portwire.process.wiring import ancestors, descendants


class Side(NamedTuple):
    wanted: dict[str, set[str]]
    """The steps in run order, each with its outputs that are used."""
    sinks: dict[str, Outlet]


def side_of(holder: Node, plan: Plan, round: Round) -> Side:
    """Boxes stay out if they are fed from such a port, or lead only to such ports."""
    graph = holder.subprocesses[0]

    def is_out(port: str) -> bool:
        is_other = bool(round.only) and port not in round.only and not port.startswith("inp")
        return is_other or port.partition(" ")[0] in round.without

    starved: set[str] = set()
    feeding: dict[bool, set[str]] = {True: set(), False: set()}
    for source, target in graph.wires_at[EDGE]:
        if target.node and is_out(source.port):
            starved |= {target.node, *descendants(graph, target.node)}
        elif source.node:
            feeding[is_out(target.port)] |= {source.node, *ancestors(graph, source.node)}
    idle = starved | (feeding[True] - feeding[False])
    assert holder.kind
    is_choice = round.only or any(is_out(p.name) for p in holder.kind.inner_sources)
    if not (is_choice or round.is_extra):
        # Only some results are not needed, but what a box sets or logs still is.
        idle -= {node.name for node in graph.nodes if macros_set_in(node)}
    kept = Graph(tuple(node for node in graph.nodes if node.name not in idle))
    names = {node.name for _, node in kept.walk()} & plan.everything
    # A box on a side that is not taken stays out, even if the other side reads a macro it sets.
    barred = idle if is_choice and not round.is_extra else starved
    off = Graph(tuple(node for node in graph.nodes if node.name in barred))
    names = plan.needed_for(names) - {node.name for _, node in off.walk()}
    sinks = {port: at for port, at in plan.sinks.items() if not is_out(port)}
    return Side(plan.wanted(names, sinks.values()), sinks)

"""Finding the box behind a port that made its words or its topics."""

from collections.abc import Iterator

from portwire.process.model import EDGE, Outlet, Process


def nearest(process: Process, outlet: Outlet, operator: str) -> str | None:
    """The closest enabled box of a kind: upstream, inside what is upstream, or around the port."""
    if outlet.node not in process.nodes:
        return None
    enabled = (
        n
        for n in _behind(process, outlet)
        if not any(process.nodes[h].disabled for h in process.path_to(n))
    )
    return next((name for name in enabled if process.nodes[name].operator == operator), None)


def _behind(process: Process, outlet: Outlet) -> Iterator[str]:
    for start in reversed(process.path_to(outlet.node)):
        graph, waiting = process.graph_at(process.levels[start]), [start]
        for name in waiting:
            is_around = name == start and (outlet.inside or start != outlet.node)
            inside = [node.name for node in graph.by_name[name].with_insides()]
            yield from inside[:1] if is_around else inside
            feeders = (w.source.node for w in graph.wires_at[name] if w.target.node == name)
            waiting += [f for f in dict.fromkeys(feeders) if f != EDGE and f not in waiting]

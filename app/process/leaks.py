"""Finding the boxes ahead of a validation, and moving fitted ones into it."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from portwire.ports.errors import PortwireError
from portwire.ports.port import PortType
from portwire.ports.schema import unused_name
from portwire.process import edits
from portwire.process.layout import tidied
from portwire.process.model import EDGE, End, Graph, Node, Process, Wire
from portwire.process.wiring import ancestors, descendants, ports_of

TIDY_COLUMNS = 6


def entries(process: Process, validation: str) -> Iterator[End]:
    """The input by which its rows come, and then those of the boxes that hand them in to it."""
    end = End(validation, "exa")
    while True:
        yield end
        level = process.levels[end.node]
        source = process.graph_at(level).sources.get(end)
        while source and source.node:
            source = _main_source(process.graph_at(level), source.node)
        if not (source and level and source.port.startswith("inp")):
            return
        _, outputs = ports_of(outer := process.graph_at(process.levels[level]), level, None)
        gives_estimate = any(w.source == End(level, "per") for w in outer.wires_at[level])
        if outputs[0].type is PortType.PERFORMANCE and not gives_estimate:
            return  # it only chooses parameters
        end = End(level, source.port)


def ahead(graph: Graph, entry: End) -> Iterator[Node]:
    """The boxes that made the rows at an input, last first. Subprocesses are looked into."""
    source = graph.sources.get(entry)
    while source and source.node:
        node = graph.by_name[source.node]
        if node.kind and node.kind.inlined and not node.disabled:
            yield from ahead(node.subprocesses[0], End(EDGE, source.port))
        elif node.kind and not node.disabled and source.port not in node.kind.handed_on:
            yield node
        source = _main_source(graph, node.name)


def _main_source(graph: Graph, name: str) -> End | None:
    wired = (graph.sources.get(End(name, port.name)) for port in ports_of(graph, name, None).inputs)
    return next(filter(None, wired), None)


def moved_inside(process: Process, validation: str, fitted: Collection[str]) -> Process:
    """The boxes become a Subprocess on the training rows, whose model prepares the test rows.

    Those that set roles or pick rows stay outside. So do the originals, if others use them.
    """
    holders = {name for box in fitted for name in process.path_to(box)}
    for entry in entries(process, validation):
        level = process.levels[entry.node]
        graph = process.graph_at(level)
        if first := holders & ancestors(graph, entry.node) & graph.by_name.keys():
            break
    else:
        raise _by_hand()
    between = {n for name in first for n in (name, *descendants(graph, name))}
    between &= ancestors(graph, entry.node)
    names = {name for name in between if not _stays_outside(graph.by_name[name])}
    # What works out weights from the same rows belongs to the box that takes them.
    for name in list(names):
        for wire in graph.wires_at[name]:
            port = wire.source.node and ports_of(graph, wire.source.node, None).find(
                wire.source.port, False
            )
            if port and port.type is PortType.WEIGHTS and _main_source(graph, wire.source.node):
                names.add(wire.source.node)
    part = _part(_without(graph, between - names), names, entry)
    is_used = any(
        w.source.node in between | names
        and w.target.node not in between | names
        and w.target != entry
        for w in graph.wires
    )
    if is_used and between - names:
        raise _by_hand()
    outside = _without(graph, names)
    if is_used:
        outside = replace(
            graph,
            wires=(
                *(w for w in graph.wires if w.target != entry),
                Wire(outside.sources[entry], entry),
            ),
        )
        taken = set(process.nodes)
        part = edits.renamed(
            part, {n.name: unused_name(f"{n.name} (inside)", taken) for _, n in part.walk()}
        )
    return _prepared_by(process.with_graph(level, outside), validation, part)


def _by_hand() -> PortwireError:
    return PortwireError("These boxes are wired to others too. Cut and paste them by hand.")


def _stays_outside(node: Node) -> bool:
    return node.operator == "set_role" or not node.kind or node.kind.in_model == "skipped"


def _without(graph: Graph, names: Collection[str]) -> Graph:
    """What the boxes fed is fed by what fed them."""
    wires = []
    for source, target in graph.wires:
        origin: End | None = source
        while origin and origin.node in names:
            origin = _main_source(graph, origin.node)
        if origin and target.node not in names:
            wires.append(Wire(origin, target))
    nodes = tuple(node for node in graph.nodes if node.name not in names)
    return replace(graph, nodes=nodes, wires=tuple(wires))


def _part(graph: Graph, names: Collection[str], entry: End) -> Graph:
    """The boxes as the inside of a Subprocess."""
    into = [wire for wire in graph.wires if wire.target.node in names]
    if len({wire.source for wire in into if wire.source.node not in names}) != 1:
        raise _by_hand()
    wires = [w if w.source.node in names else Wire(End(EDGE, "inp 1"), w.target) for w in into]
    last = Wire(graph.sources[entry], End(EDGE, "out 1"))
    return Graph(tuple(node for node in graph.nodes if node.name in names), (*wires, last))


def _prepared_by(process: Process, level: str, part: Graph) -> Process:
    taken = {*process.nodes, *(node.name for _, node in part.walk())}
    boxes = {
        "Prepare": "subprocess",
        "Prepare test rows": "apply_model",
        "Group Models": "group_models",
    }
    holder, tester, group = (edits.new_node(unused_name(n, taken), key) for n, key in boxes.items())
    graph = process.graph_at(level)
    prepared = {
        End(EDGE, "tra"): End(holder.name, "out 1"),
        End(EDGE, "tes"): End(tester.name, "lab"),
    }
    model = End(holder.name, "mod")
    wires = [
        Wire(End(EDGE, "tra"), End(holder.name, "inp 1")),
        Wire(End(EDGE, "tes"), End(tester.name, "unl")),
        Wire(model, End(tester.name, "mod")),
    ]
    nodes = [replace(holder, subprocesses=(part,)), tester, *graph.nodes]
    for source, target in graph.wires:
        if target == End(EDGE, "mod"):
            nodes.append(group)
            wires += [Wire(model, End(group.name, "mod 1")), Wire(source, End(group.name, "mod 2"))]
            source = End(group.name, "mod")
        wires.append(Wire(prepared.get(source, source), target))
    process = process.with_graph(level, replace(graph, nodes=tuple(nodes), wires=tuple(wires)))
    for name in (level, holder.name):
        process = edits.move(process, name, tidied(process.graph_at(name), TIDY_COLUMNS))
    return process

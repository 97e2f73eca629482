"""Reading a RapidMiner process file."""

from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from portwire.ports.errors import PortwireError
from portwire.ports.schema import unused_name
from portwire.process.edits import new_node
from portwire.process.file_format import MOST_OPERATORS, sound
from portwire.process.model import DEEPEST, DEFAULT_SEED, EDGE, End, Graph, Node, Process, Wire
from portwire.process.wiring import mismatch
from portwire.rapidminer.elements import Settings, Unsupported
from portwire.rapidminer.operators import translate
from portwire.rapidminer.ports import port_name

PLACEHOLDER = "rapidminer:"
"""Starts the key of an operator that stands in for a RapidMiner class."""
SPREAD = 1.35
"""Our boxes are larger than RapidMiner's."""


def is_xml(data: bytes) -> bool:
    return data[:4096].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")


def read_rapidminer(data: bytes | str, folder: Path) -> Process:
    try:
        root = fromstring(data.lstrip(), forbid_dtd=True)
    except DefusedXmlException:
        raise PortwireError("It declares a DTD or entities, which no process needs.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise PortwireError(f"Its XML is broken ({error}).") from None
    main = root.find("operator[@class='process']") if root.tag == "process" else None
    if main is None:
        raise PortwireError("It is XML, but not a RapidMiner process.")
    if sum(1 for _ in main.iter("operator")) > MOST_OPERATORS:
        raise PortwireError(f"It has over {MOST_OPERATORS:,} operators.")
    macros = {
        macro.findtext("key", ""): macro.findtext("value", "")
        for macro in root.iterfind("context/macros/macro")
    }
    seed = Settings.of(main).text("random_seed")
    level = main.find("process")
    graph = Graph() if level is None else _graph(level, None, set(), depth=0)
    return sound(
        Process(graph, macros, int(seed[:18]) if seed.isdecimal() else DEFAULT_SEED, folder)
    )


def _graph(level: Element, owner: Node | None, taken: set[str], depth: int) -> Graph:
    if depth > DEEPEST:
        raise PortwireError(f"Its sub-processes nest more than {DEEPEST} deep.")
    operators = {element.get("name", ""): element for element in level.findall("operator")}
    connections = [
        Wire(
            End(c.get("from_op", EDGE), c.get("from_port", "")),
            End(c.get("to_op", EDGE), c.get("to_port", "")),
        )
        for c in level.findall("connect")
    ]
    multiplies = {
        n
        for n, element in operators.items()
        if element.get("class") == "multiply" and _is_active(element)
    }
    fed_by_file = {wire.target.node for wire in connections if wire.target.port == "file"}
    nodes = {
        name: _node(element, taken, depth, name in fed_by_file)
        for name, element in operators.items()
        if name not in multiplies
    }

    def our_end(end: End) -> End:
        node = nodes[end.node] if end.node else owner
        is_ours = node is None or node.kind is not None
        return End(
            nodes[end.node].name if end.node else EDGE,
            port_name(end.port) if is_ours else end.port.replace(":", " "),
        )

    wires = {}
    for source, target in _without_multiplies(connections, multiplies):
        if all(end.node in nodes or end.node == EDGE for end in (source, target)):
            # Nothing passes a disabled RapidMiner operator, while ours hands its input on.
            is_off = [bool(end.node) and nodes[end.node].disabled for end in (source, target)]
            if is_off != [True, False] and (source.node != target.node or source.node == EDGE):
                wires[our_end(target)] = Wire(our_end(source), our_end(target))
    graph = Graph(tuple(nodes.values()), tuple(wires.values()))
    # RapidMiner too drops a wire that names a port which is not there.
    return replace(graph, wires=tuple(w for w in graph.wires if not mismatch(graph, w, owner)))


def _without_multiplies(wires: list[Wire], multiplies: set[str]) -> list[Wire]:
    """Our outputs feed many inputs, so each wire starts where its value does."""
    feeds = {wire.target.node: wire.source for wire in wires if wire.target.node in multiplies}
    direct = []
    for source, target in wires:
        for _ in multiplies:
            if source.node not in feeds:
                break
            source = feeds[source.node]
        direct.append(Wire(source, target))
    return direct


def _is_active(element: Element) -> bool:
    return element.get("activated", "true").lower() in ("true", "yes")


def _node(element: Element, taken: set[str], depth: int, fed_by_file: bool) -> Node:
    rapidminer_class, settings = element.get("class", ""), Settings.of(element)
    name = unused_name(element.get("name") or rapidminer_class or "Operator", taken)
    taken.add(name)
    try:
        node = new_node(name, *translate(rapidminer_class, settings))
        if fed_by_file:
            raise Unsupported("Portwire has no file ports yet.")
    except Unsupported as obstacle:
        kept: dict[str, Any] = {**settings.values}
        kept |= {key: [list(pair) for pair in pairs] for key, pairs in settings.lists.items()}
        node = Node(name, PLACEHOLDER + rapidminer_class, kept, obstacle=str(obstacle))
    levels = element.findall("process")[: len(node.subprocesses) if node.kind else None]
    inner = tuple(_graph(level, node, taken, depth + 1) for level in levels)
    x, y = (element.get(axis, "") for axis in "xy")
    position = [round(int(text[:6]) * SPREAD) if text.isdecimal() else 0 for text in (x, y)]
    return replace(
        node,
        position=(position[0], position[1]),
        subprocesses=inner or node.subprocesses,
        disabled=not _is_active(element),
    )

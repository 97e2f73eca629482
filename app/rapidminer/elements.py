"""The operators, wires and notes of a file, still in RapidMiner's terms."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from portwire.operators.macros import mentioned
from portwire.ports.errors import PortwireError
from portwire.ports.schema import unused_name
from portwire.process.model import DEEPEST, EDGE, End, Graph, Node, Note, Position, Wire
from portwire.process.wiring import MOST_NUMBERED_PORTS, run_order
from portwire.rapidminer.notes import note_of, position_of
from portwire.rapidminer.settings import Pairs


@dataclass(frozen=True)
class Original:
    """One `<operator>`."""

    name: str
    class_name: str
    values: Mapping[str, str]
    lists: Mapping[str, Pairs]
    levels: tuple[Level, ...]
    version: tuple[int, ...]
    is_active: bool
    position: Position
    note: Note | None

    @property
    def macros(self) -> set[str]:
        """Those that its own parameters use."""
        listed = (text for pairs in self.lists.values() for pair in pairs for text in pair)
        return set(mentioned([*self.values.values(), *listed]))

    def level(self, place: int) -> Level:
        return self.levels[place] if place < len(self.levels) else Level({}, Graph())

    def walk(self, only_active: bool = True) -> Iterator[Original]:
        """Itself and the operators inside it, at any depth, in running order."""
        if self.is_active or not only_active:
            yield self
            for level in self.levels:
                for inner in level.operators.values():
                    yield from inner.walk(only_active)


@dataclass(frozen=True)
class Level:
    """One `<process>`."""

    operators: Mapping[str, Original]
    """By name, in running order."""
    graph: Graph
    """Its wires, between RapidMiner's ports, and its notes."""
    in_cycle: frozenset[str] = frozenset()
    """The operators that lost a wire, so that no cycle is left."""


def original_of(element: Element, taken: set[str], depth: int = 0) -> Original:
    if depth > DEEPEST:
        raise PortwireError(f"Its sub-processes nest more than {DEEPEST} deep.")
    class_name = element.get("class", "")
    name = unused_name(element.get("name") or class_name or "Operator", taken)
    taken.add(name)
    description = element.find("description")
    version = re.findall(r"\d{1,6}", element.get("compatibility", "99"), re.ASCII)
    return Original(
        name,
        class_name,
        dict(_pairs(element)),
        {e.get("key", ""): _pairs(e) for e in element if e.tag in ("list", "enumeration")},
        tuple(_level(level, taken, depth) for level in element.findall("process")),
        tuple(map(int, version)),
        element.get("activated", "true").lower() in ("true", "yes"),
        position_of(element),
        None if description is None else note_of(description),
    )


def _pairs(parent: Element) -> Pairs:
    return [(p.get("key", ""), p.get("value", "")) for p in parent.findall("parameter")]


def _level(element: Element, taken: set[str], depth: int) -> Level:
    found = [(e.get("name"), original_of(e, taken, depth + 1)) for e in element.findall("operator")]
    operators = {original.name: original for _, original in found}
    names = {written: original.name for written, original in found} | {None: EDGE}
    wires = {}
    for connect in element.findall("connect"):
        # RapidMiner too drops a wire to an operator that is not there.
        if connect.get("from_op") in names and connect.get("to_op") in names:
            source, target = (
                End(names[connect.get(f"{side}_op")], connect.get(f"{side}_port", ""))
                for side in ("from", "to")
            )
            # Nothing passes a disabled RapidMiner operator, while ours hands its input on.
            is_off = [bool(e.node) and not operators[e.node].is_active for e in (source, target)]
            if is_off != [True, False]:
                wires[target] = Wire(source, target)
    ends = Counter(end.node for wire in wires.values() for end in wire)
    if max(ends.values(), default=0) > 2 * MOST_NUMBERED_PORTS:
        raise PortwireError(f"An operator in it has over {2 * MOST_NUMBERED_PORTS:,} wires.")
    notes = filter(None, map(note_of, element.findall("description")))
    graph = Graph(tuple(Node(name, "") for name in operators), tuple(wires.values()), tuple(notes))
    try:
        order, backward = run_order(graph), set()
    except PortwireError:  # RapidMiner saves a cycle too, though it cannot run one
        places = {name: place for place, name in enumerate(operators)}
        backward = {
            wire
            for wire in graph.wires
            if wire.target.node and places.get(wire.source.node, -1) >= places[wire.target.node]
        }
        graph = replace(graph, wires=tuple(w for w in graph.wires if w not in backward))
        order = run_order(graph)
    return Level(
        {node.name: operators[node.name] for node in order},
        graph,
        frozenset(t.node for _, t in backward),
    )

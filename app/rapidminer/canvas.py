"""One canvas of ours while it is being filled."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from portwire.ports.errors import PortwireError
from portwire.ports.schema import unused_name
from portwire.process.edits import new_node
from portwire.process.model import DEEPEST, EDGE, End, Graph, Node, Note, Position, Wire, shifted
from portwire.process.wiring import mismatch
from portwire.rapidminer.arranging import arranged, scaled, width_of
from portwire.rapidminer.elements import Level, Original
from portwire.rapidminer.repository import Repository
from portwire.rapidminer.settings import logged_source

if TYPE_CHECKING:
    from portwire.rapidminer.site import Site


class Junction(NamedTuple):
    """A port of RapidMiner's. Wires pass through it, and it is gone from the finished canvas."""

    operator: str
    port: str
    is_input: bool


Point = End | Junction


@dataclass(frozen=True)
class Whole:
    """What all the canvases of one process share."""

    root: Original
    repository: Repository
    taken: set[str]
    """The names that are in use, or kept for operators yet to come."""
    macros: dict[str, str]
    """Those that have a value from the start."""
    varied: dict[str, dict[str, str]] = field(default_factory=dict)
    """By operator and key: the macro that holds a parameter's value inside its loop."""
    handed: dict[str, dict[str, str]] = field(default_factory=dict)
    """By operator: our parameters that a Set Parameters before it decides."""

    @cached_property
    def operators(self) -> dict[str, Original]:
        """The enabled ones, by name."""
        return {original.name: original for original in self.root.walk()}

    @cached_property
    def defined_macros(self) -> set[str]:
        """The names that the file itself gives to macros."""
        names = set(self.macros)
        for original in self.operators.values():
            names |= {value for key, value in original.values.items() if "macro" in key}
            if "macro" in original.class_name:
                names |= {key for pairs in original.lists.values() for key, _ in pairs}
        return names

    @cached_property
    def watched(self) -> dict[str, list[str]]:
        """By operator: its values that some Log reads."""
        found: dict[str, list[str]] = {}
        for log in self.operators.values():
            for _, address in log.lists.get("log", ()) if log.class_name == "log" else ():
                name, kind, value = logged_source(address)
                if kind == "value" and value not in found.setdefault(name, []):
                    found[name].append(value)
        return found


@dataclass
class Canvas:
    whole: Whole
    owner: Site | None = None
    """The operator that it lies inside."""
    nodes: dict[str, Node] = field(default_factory=dict)
    """In running order."""
    feeds: dict[Point, Point] = field(default_factory=dict)
    """For each target, its source."""
    inner: dict[str, list[Canvas]] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    attached: dict[str, Note] = field(default_factory=dict)
    """By the name of the box."""
    parent: Canvas | None = None
    _is_begun: bool = False

    def __post_init__(self) -> None:
        self.depth: int = self.parent.depth + 1 if self.parent else 0
        if self.depth > DEEPEST:
            raise PortwireError(f"Its sub-processes would nest more than {DEEPEST} deep here.")

    def inside(self, box: str, owner: Site) -> Canvas:
        """A new canvas inside one of its boxes."""
        self.inner.setdefault(box, []).append(canvas := Canvas(self.whole, owner, parent=self))
        return canvas

    def lay(self, level: Level, source: Callable[[str], Point | None]) -> dict[str, Point]:
        """Add a sub-process, right of what is there. Returns what reaches each of its sinks.

        `source` gives what enters at each of its source ports.
        """
        from portwire.rapidminer.site import Site

        left = width_of(self.nodes.values(), self.notes) if self._is_begun else 0
        self._is_begun = True
        sinks = {}
        for start, finish in level.graph.wires:
            if not (point := Junction(*start, False) if start.node else source(start.port)):
                continue
            if finish.node:
                self.feeds[Junction(*finish, True)] = point
            else:
                sinks[finish.port] = point
        self.notes += [shifted(scaled(note), left, 0) for note in level.graph.notes]
        for original in level.operators.values():
            Site(original, level, self, left).build()
        return sinks

    def add(
        self,
        name: str,
        operator: str,
        parameters: Mapping[str, Any],
        inputs: Mapping[str, Point],
        position: Position | None = None,
    ) -> str:
        """A box that stands for no operator of the file. Returns the name that it got."""
        name = unused_name(name, self.whole.taken)
        position = position or self._next_place()
        self.whole.taken.add(name)
        self.put(new_node(name, operator, parameters, position), inputs)
        return name

    def put(self, node: Node, inputs: Mapping[str, Point]) -> None:
        self.nodes[node.name] = node
        self.feeds |= {End(node.name, port): source for port, source in inputs.items()}

    def change(self, name: str, **fields: Any) -> None:
        self.nodes[name] = replace(self.nodes[name], **fields)

    def drain(self, sinks: Mapping[str, Point]) -> None:
        """Wire to our ports on the right edge."""
        self.feeds |= {End(EDGE, port): source for port, source in sinks.items()}

    def origin(self, point: Point | None) -> End | None:
        """The port of ours at which a value arises, if any does."""
        while isinstance(point, Junction):
            point = self.feeds.get(point)
        return point

    def finished(self, holder: Node | None = None) -> tuple[Graph, list[str]]:
        """The graph, and the faults of wires that run from edge to edge."""
        for name, canvases in self.inner.items():
            for later in canvases[1:]:  # a box of ours has one set of notes
                loose = (*later.notes, *later.attached.values())
                canvases[0].notes += [replace(note, size=(0, 0)) for note in loose]
            graphs, faults = zip(*(c.finished(self.nodes[name]) for c in canvases), strict=True)
            self.change(name, subprocesses=tuple(replace(g, notes=graphs[0].notes) for g in graphs))
            self._obstruct(name, [fault for own in faults for fault in own])
        ends = ((self.origin(self.feeds[t]), t) for t in self.feeds if isinstance(t, End))
        wires = [Wire(source, target) for source, target in ends if source]
        drawn, kept, at_edge = Graph(tuple(self.nodes.values()), tuple(wires)), [], []
        for wire in wires:
            if not (reason := mismatch(drawn, wire, holder, is_stored=True)):
                kept.append(wire)
                continue
            fault = f"The wire from '{wire.source}' to '{wire.target}' is left out: {reason}"
            if name := wire.target.node or wire.source.node:
                self._obstruct(name, [fault])
            else:
                at_edge.append(fault)
        graph = Graph(tuple(self.nodes.values()), tuple(kept), tuple(self.notes))
        return arranged(graph, self.attached), at_edge

    def _next_place(self) -> Position:
        """That of the rightmost box, beside which the layout then puts it."""
        return max((node.position for node in self.nodes.values()), default=(40, 46))

    def _obstruct(self, name: str, faults: list[str]) -> None:
        self.change(name, obstacle=" ".join([self.nodes[name].obstacle, *faults]).strip())

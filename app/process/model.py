"""A process as immutable data. An edit makes a new one, which shares all that it leaves alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from portwire.operators.catalogue import catalogue
from portwire.operators.contract import Operator
from portwire.operators.parameters import Kind, applies, specs

EDGE = ""
"""In place of an operator's name: the canvas's own edge."""
ROOT = ""
"""In place of a level's name. Any other level is named after the operator that holds it."""
DEFAULT_SEED = 2001
DEEPEST = 40

Position = tuple[int, int]


class End(NamedTuple):
    node: str
    port: str

    def __str__(self) -> str:
        return f"{self.node}:{self.port}" if self.node else self.port

    @classmethod
    def parse(cls, text: str) -> End:
        node, _, port = text.rpartition(":")
        return cls(node, port)


class Wire(NamedTuple):
    source: End
    target: End


class Outlet(NamedTuple):
    """Where a value appears: at an operator's output, or `inside` it, on the left edge."""

    node: str
    port: str
    inside: bool = False

    def __str__(self) -> str:
        return str(End(self.node, self.port))

    @classmethod
    def of(cls, source: End, level: str) -> Outlet:
        return cls(*source) if source.node else cls(level, source.port, inside=True)


@dataclass(frozen=True)
class Note:
    """Text on the canvas. A frame is drawn behind the boxes, and moves those on it."""

    text: str
    position: Position
    size: tuple[int, int]
    colour: str = "yellow"
    is_frame: bool = False

    def covers(self, point: Position) -> bool:
        return all(0 <= point[axis] - self.position[axis] < self.size[axis] for axis in (0, 1))

    def grown(self, dx: int, dy: int) -> Note:
        return replace(self, size=(max(self.size[0] + dx, 80), max(self.size[1] + dy, 40)))


@dataclass(frozen=True)
class Node:
    name: str
    """Unique in the whole process."""
    operator: str
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """As typed: macros are substituted, and values checked, when the operator is about to run."""
    position: Position = (0, 0)
    subprocesses: tuple[Graph, ...] = ()
    disabled: bool = False
    obstacle: str = ""
    """Why an imported operator is only a placeholder, or which of its settings is not honoured."""
    caveat: str = ""
    """How its results differ from those of the operator that it was imported from."""
    imported_as: str = ""
    """That operator's class."""

    @property
    def kind(self) -> type[Operator] | None:
        """None for a placeholder, whose operator is not installed."""
        return catalogue().get(self.operator)

    def with_insides(self) -> list[Node]:
        """Itself and the boxes inside it, at any depth."""
        return [self, *(node for graph in self.subprocesses for _, node in graph.walk())]

    def enabled(self) -> Iterator[Node]:
        """As `with_insides`, but for what is disabled."""
        if not self.disabled:
            yield self
            for graph in self.subprocesses:
                for inner in graph.nodes:
                    yield from inner.enabled()


Placed = TypeVar("Placed", Node, Note)


def shifted(item: Placed, dx: int, dy: int) -> Placed:
    return replace(item, position=(item.position[0] + dx, item.position[1] + dy))


@dataclass(frozen=True)
class Graph:
    nodes: tuple[Node, ...] = ()
    wires: tuple[Wire, ...] = ()
    notes: tuple[Note, ...] = ()

    @cached_property
    def by_name(self) -> dict[str, Node]:
        return {node.name: node for node in self.nodes}

    @cached_property
    def sources(self) -> dict[End, End]:
        """For each wired input, the output that feeds it."""
        return {wire.target: wire.source for wire in self.wires}

    @cached_property
    def wires_at(self) -> dict[str, list[Wire]]:
        touching: dict[str, list[Wire]] = {name: [] for name in (EDGE, *self.by_name)}
        for wire in self.wires:
            for name in {wire.source.node, wire.target.node}:
                touching[name].append(wire)
        return touching

    def with_node(self, node: Node) -> Graph:
        return replace(self, nodes=tuple(node if n.name == node.name else n for n in self.nodes))

    def walk(self, level: str = ROOT) -> Iterator[tuple[str, Node]]:
        """Every node at any depth, with the level that it is on."""
        for node in self.nodes:
            yield level, node
            for inner in node.subprocesses:
                yield from inner.walk(node.name)


def inner_parameters(holder: Node) -> list[str]:
    """As `Operator.parameter`: those inside that count now, and that take a single value."""
    return [
        f"{node.name}.{name}"
        for node in holder.with_insides()[1:]
        if node.kind
        for name, spec in specs(node.kind).items()
        if spec.kind is not Kind.ROWS and applies(spec, node.parameters, specs(node.kind))
    ]


@dataclass(frozen=True)
class Process:
    graph: Graph = Graph()
    macros: Mapping[str, str] = field(default_factory=dict)
    seed: int = DEFAULT_SEED
    folder: Path = field(default_factory=Path.cwd)
    """What relative paths start from."""
    moment: str = field(default="", compare=False)
    """Names one Run. What reads the outside world is cached only for as long as it stays."""
    shown_rounds: Mapping[str, int] = field(default_factory=dict, compare=False)
    """By operator: the round whose values its inner ports show, if not the first."""
    opener: Callable[[Path], Process] | None = field(default=None, compare=False)
    """Reads the files that Execute Process names, in any format that the caller knows."""
    cluster: str = field(default="", compare=False)
    """The address of the Dask scheduler that does the parallel work. No file holds it."""
    allows_scripts: bool = field(default=False, compare=False)
    """Whether the caller vouches for all its scripts. No file holds it."""

    @cached_property
    def nodes(self) -> dict[str, Node]:
        return {node.name: node for _, node in self.graph.walk()}

    @cached_property
    def levels(self) -> dict[str, str]:
        """The level of each node."""
        return {node.name: level for level, node in self.graph.walk()}

    def graph_at(self, level: str) -> Graph:
        return self.nodes[level].subprocesses[0] if level else self.graph

    def path_to(self, level: str) -> list[str]:
        """The operators that hold a level, outermost first."""
        return [*self.path_to(self.levels[level]), level] if level else []

    def with_graph(self, level: str, graph: Graph) -> Process:
        if not level:
            return replace(self, graph=graph)
        owner = self.nodes[level]
        return self.with_node(replace(owner, subprocesses=(graph, *owner.subprocesses[1:])))

    def with_node(self, node: Node) -> Process:
        """With the node of that name replaced."""
        if not (level := self.levels[node.name]):
            return replace(self, graph=self.graph.with_node(node))
        owner = self.nodes[level]
        inside = tuple(graph.with_node(node) for graph in owner.subprocesses)
        return self.with_node(replace(owner, subprocesses=inside))

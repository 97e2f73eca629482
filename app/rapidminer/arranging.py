"""RapidMiner's layout, stretched until our larger boxes and the notes stand clear."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from portwire.process.model import Graph, Node, Note, Position

SPREAD = 1.35


def spread(point: Position) -> Position:
    return round(point[0] * SPREAD), round(point[1] * SPREAD)


def scaled(note: Note) -> Note:
    return replace(note, position=spread(note.position), size=spread(note.size))


def width_of(nodes: Iterable[Node], notes: Iterable[Note]) -> int:
    return max((node.position[0] + 176 for node in nodes), default=0)


def arranged(graph: Graph, attached: Mapping[str, Note]) -> Graph:
    return replace(graph, notes=())

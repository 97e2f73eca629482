"""RapidMiner's layout, stretched until our larger boxes stand clear of each other."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from textwrap import wrap

from portwire.process.geometry import OVERHANG, TITLE_HEIGHT, WIDTH, box_height
from portwire.process.layout import COLUMN
from portwire.process.model import Graph, Node, Note, Position
from portwire.process.wiring import ports_of

SPREAD = 1.35
BOX_WIDTH = WIDTH + 2 * OVERHANG
"""With the room that the title takes at the sides."""
BELOW_BOX = 28
SAME_ROW = 56
LOOSE_WIDTH, LETTER, LINE = 340, 7, 19


def spread(point: Position) -> Position:
    return round(point[0] * SPREAD), round(point[1] * SPREAD)


def scaled(note: Note) -> Note:
    return replace(note, position=spread(note.position), size=spread(note.size))


def width_of(nodes: Iterable[Node], notes: Iterable[Note]) -> int:
    edges = [note.position[0] + note.size[0] for note in notes]
    return max([*edges, *(node.position[0] + COLUMN for node in nodes)], default=0)


@dataclass
class _Stretch:
    """Room that is put in along one axis. All that lies beyond moves, so the picture stays."""

    places: list[int] = field(default_factory=list)
    totals: list[int] = field(default_factory=lambda: [0])

    def moved(self, place: int) -> int:
        return place + self.totals[bisect_right(self.places, place)]

    def at_least(self, place: int, least: int) -> int:
        """Places must come in rising order."""
        if (lacking := least - place - self.totals[-1]) > 0:
            self.places.append(place)
            self.totals.append(self.totals[-1] + lacking)
        return place + self.totals[-1]


def arranged(graph: Graph, attached: Mapping[str, Note]) -> Graph:
    """`attached` notes go under their boxes, and those without a size below everything."""
    labels = {name: _fitted(note, BOX_WIDTH) for name, note in attached.items()}
    heights = {
        node.name: box_height(ports_of(graph, node.name, None)) + BELOW_BOX for node in graph.nodes
    }
    across, xs = _across(graph.nodes)
    down, ys = _Stretch(), {}
    bottoms: dict[int, int] = {}
    for node in sorted(graph.nodes, key=lambda node: node.position[1]):
        x, label = xs[node.name], labels.get(node.name)
        above = (bottoms[at] for at in range(x - BOX_WIDTH + 1, x + BOX_WIDTH) if at in bottoms)
        y = ys[node.name] = down.at_least(node.position[1], max(above, default=0) + TITLE_HEIGHT)
        bottoms[x] = y + heights[node.name] + (label.size[1] + 8 if label else 0)
    nodes = tuple(replace(node, position=(xs[node.name], ys[node.name])) for node in graph.nodes)
    notes = [_stretched(note, across, down) for note in graph.notes if all(note.size)]
    notes += [
        replace(note, position=(xs[n] - OVERHANG, ys[n] + heights[n])) for n, note in labels.items()
    ]
    y = max([*bottoms.values(), *(n.position[1] + n.size[1] for n in notes)], default=0) + 24
    loose = (_fitted(note, LOOSE_WIDTH) for note in graph.notes if note.text and not all(note.size))
    notes += [
        replace(note, position=(24 + n * (LOOSE_WIDTH + 16), y)) for n, note in enumerate(loose)
    ]
    return replace(graph, nodes=nodes, notes=tuple(notes))


def _across(nodes: tuple[Node, ...]) -> tuple[_Stretch, dict[str, int]]:
    """Boxes that share a place, as those made of one operator do, line up in running order."""
    seen: Counter[Position] = Counter()
    order = []
    for node in nodes:
        order.append((node.position[0], seen[node.position], node.position[1], node.name))
        seen[node.position] += 1
    stretch, xs = _Stretch(), {}
    ends: dict[int, int] = {}
    for x, _, y, name in sorted(order):
        before = (ends[at] for at in range(y - SAME_ROW, y + SAME_ROW) if at in ends)
        xs[name] = stretch.at_least(x, max(before, default=x))
        ends[y] = xs[name] + COLUMN
    return stretch, xs


def _stretched(note: Note, across: _Stretch, down: _Stretch) -> Note:
    (x, y), (width, height) = note.position, note.size
    left, top = across.moved(x), down.moved(y)
    size = max(across.moved(x + width) - left, 80), max(down.moved(y + height) - top, 40)
    return replace(note, position=(left, top), size=size)


def _fitted(note: Note, width: int) -> Note:
    lines = sum(len(wrap(line, (width - 20) // LETTER)) or 1 for line in note.text.splitlines())
    return replace(note, size=(width, max(lines * LINE + 16, 40)))

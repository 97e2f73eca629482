"""Where boxes stand: free places, alignment and a tidy arrangement."""

from collections import defaultdict
from collections.abc import Collection
from itertools import accumulate
from typing import Literal

from portwire.process.model import EDGE, End, Graph, Position
from portwire.process.wiring import port_number, ports_of, run_order

GRID = 8
COLUMN = 176
ROW = 144
"""The room that a box needs with its title and status."""
USUAL_COLUMNS = (5, 4, 6, 7, 8, 3, 9, 10, 2)
"""Of a tidy graph, the likeliest first."""
USUAL_ROOM = (900, 400)
MOST_KEPT_TIDY = 40


def snapped(x: float, y: float) -> Position:
    return round(x / GRID) * GRID, round(y / GRID) * GRID


def free_position(graph: Graph, wanted: Position) -> Position:
    """The place itself or the first below it that no box covers."""
    x, y = wanted
    in_line = (node for node in graph.nodes if abs(node.position[0] - x) < COLUMN - 40)
    for top, room in sorted((node.position[1], _room_for(graph, node.name)) for node in in_line):
        if 24 - ROW < y - top < room - 24:
            y = top + room
    return x, y


def aligned(
    graph: Graph, names: Collection[str], along: Literal["row", "column"]
) -> dict[str, Position]:
    """In their present order, moved apart where they would overlap."""
    axis, room = (0, COLUMN) if along == "row" else (1, ROW)
    nodes = sorted(
        (graph.by_name[name] for name in names), key=lambda n: (n.position[axis], n.name)
    )
    level = min(node.position[1 - axis] for node in nodes)
    positions, place = {}, nodes[0].position[axis]
    for node in nodes:
        place = max(place, node.position[axis])
        positions[node.name] = (place, level) if along == "row" else (level, place)
        place += room
    return positions


def tidied(graph: Graph, columns: int) -> dict[str, Position]:
    """Each box right of those that feed it. After so many columns the process wraps, like text."""
    depths: dict[str, int] = {}
    lanes: dict[str, int] = {}
    taken: dict[int, set[int]] = defaultdict(set)
    on_edge = sorted({s.port for s, t in graph.wires_at[EDGE] if t.node}, key=_edge_order)
    for node in run_order(graph):
        ports = ports_of(graph, node.name, None).inputs
        fed = [at for port in ports if (at := graph.sources.get(End(node.name, port.name)))]
        depth = depths[node.name] = max((depths[at.node] + 1 for at in fed if at.node), default=0)
        if not fed:
            lane = max(lanes.values(), default=-1) + 1
        else:  # the main wire runs straight
            lane = lanes[fed[0].node] if fed[0].node else on_edge.index(fed[0].port)
        start = depths[fed[0].node] + 1 if fed and fed[0].node else 0
        while any(lane in taken[passed] for passed in range(start, depth + 1)):
            lane += 1
        lanes[node.name] = lane
        for passed in range(start, depth + 1):
            taken[passed].add(lane)
    rows = sorted({(depths[name] // columns, lanes[name]) for name in depths})
    heights = dict.fromkeys(rows, ROW)
    for name, depth in depths.items():
        row = depth // columns, lanes[name]
        heights[row] = max(heights[row], _room_for(graph, name))
    tops = dict(zip(rows, accumulate(heights.values(), initial=0), strict=False))
    return {
        name: (
            depth % columns * COLUMN,
            tops[depth // columns, lanes[name]] + depth // columns * 24,
        )
        for name, depth in depths.items()
    }


def fitting_columns(graph: Graph, width: float, height: float) -> int:
    """The most columns with which the tidy graph is shown largest, up to its natural size."""
    if not 0 < len(graph.nodes) <= MOST_KEPT_TIDY:
        return int(len(graph.nodes) ** 0.5 * 1.4) + 1

    def zoom(columns: int) -> float:
        xs, ys = zip(*tidied(graph, columns).values(), strict=True)
        return min(1.0, width / (max(xs) + COLUMN), height / (max(ys) + ROW))

    return max(sorted(USUAL_COLUMNS, reverse=True), key=zoom)


def kept_tidy(before: Graph, after: Graph) -> dict[str, Position]:
    """New places after an edit, unless the user has arranged the boxes or put notes among them."""
    if before.notes or len(after.nodes) > MOST_KEPT_TIDY:
        return {}
    for columns in USUAL_COLUMNS:
        places = tidied(before, columns)
        shifts = {
            (n.position[0] - places[n.name][0], n.position[1] - places[n.name][1])
            for n in before.nodes
        }
        if len(shifts) == 1:
            ((dx, dy),) = shifts
            places = tidied(after, columns)
            if max(y for _, y in places.values()) > 3 * ROW:  # its branches have wrapped too
                places = tidied(after, max(columns, fitting_columns(after, *USUAL_ROOM)))
            return {name: (x + dx, y + dy) for name, (x, y) in places.items()}
    return {}


def _room_for(graph: Graph, name: str) -> int:
    """A box with more than four ports on a side is taller."""
    return ROW + 3 * GRID * max(0, max(map(len, ports_of(graph, name, None))) - 4)


def _edge_order(port: str) -> tuple[bool, int]:
    return port.startswith(("tes", "els")), port_number(port)


def folded(graph: Graph) -> dict[str, Position]:
    """New places for a process drawn as one long line, which would fit only in tiny print."""
    is_one_line = len({node.position[1] for node in graph.nodes}) == 1
    return tidied(graph, 4) if is_one_line and 5 < len(graph.nodes) <= 12 else {}

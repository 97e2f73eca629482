"""The shapes of boxes, ports and wires, for the canvas and for drawings alike."""

import math
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from portwire.ports.port import Port, PortType
from portwire.process.wiring import Ports

Point = tuple[float, float]
Route = list[tuple[Point, ...]]
Span = tuple[float, float]
"""A top and a bottom."""

WIDTH = 112
FIRST_PORT = 18
PITCH = 20
PORT_RADIUS = 8
WIRE_GAP = 4
"""Between a box's side and the end of a wire."""
OVERHANG = 28
"""How far the title may reach beyond each side of the box."""
TITLE_HEIGHT = 36
STATUS_HEIGHT = 22
RAIL_WIDTH = 46
RAIL_PITCH = PITCH + 6
FRAME_HEADER = 30
TURN = 14
LEAD = 24
MOST_DETOURS = 6
"""That are tried for one wire."""

PORT_LINES: dict[PortType, list[list[Point]]] = {
    PortType.DOCUMENTS: [[(1.5, -1.8), (5, -1.8)], [(1.5, 1.8), (5, 1.8)]],
    PortType.PERFORMANCE: [[(2, -2.8), (4.8, 0), (2, 2.8)]],
    PortType.MODEL: [[(1.4, -2), (5, 2)], [(1.4, 2), (5, -2)]],
    PortType.CHART: [[(3.2, -3), (3.2, 3)]],
    PortType.WEIGHTS: [[(1.4, 0), (5.2, 0)]],
}
"""The marks that tell port types apart without colour."""
PORT_DOTS: dict[PortType, list[tuple[Point, float]]] = {
    PortType.WORD_LIST: [((3.2, 0), 1.3)],
    PortType.COLLECTION: [((3, -2.4), 0.6), ((3, 2.4), 0.6)],
}


class Obstacle(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


def box_height(ports: Ports) -> int:
    return 2 * FIRST_PORT + PITCH * (max(len(ports.inputs), len(ports.outputs), 2) - 1)


def port_label(port: Port, neighbours: int) -> str:
    if port.many:
        return port.name.replace(" ", "") if neighbours > 1 else port.name.split()[0]
    return port.name[:3]


def wire_type(source: Port, target: Port) -> PortType:
    return target.type if source.type is PortType.ANY else source.type


def lane_between(one: Span, other: Span) -> float:
    """The height at which a wire can run backwards, clear of the two boxes that it joins."""
    upper, lower = sorted((one, other))
    is_apart = lower[0] > upper[1] - 16
    return (upper[1] + lower[0]) / 2 if is_apart else max(upper[1], lower[1]) + 6


def obstacle_at(corner: Point, height: float) -> Obstacle:
    """A box with its title and its status."""
    x, y = corner
    return Obstacle(
        x - PORT_RADIUS, y - 26, x + WIDTH + PORT_RADIUS, y + height + STATUS_HEIGHT + 4
    )


def wire_route(
    start: Point, end: Point, lane: float | None = None, obstacles: Iterable[Obstacle] = ()
) -> Route:
    """From `start` on: one point is a line to it, two are a quadratic curve, three a cubic one."""
    (x, y), (end_x, end_y) = start, end
    if lane is None or end_x > x - 4:
        between = [box for box in obstacles if x < box.left and box.right < end_x]
        return _forwards(start, end, between)
    right, left = x + LEAD, end_x - LEAD - 6
    corners = [(right, y), (right, lane), (left, lane), (left, end_y)]
    route: Route = []
    for before, corner, after in zip([start, *corners], corners, [*corners[1:], end], strict=False):
        route += [(_turning(corner, before),), (corner, _turning(corner, after))]
    return [*route, (end,)]


def _forwards(start: Point, end: Point, obstacles: list[Obstacle]) -> Route:
    """Behind a box, a wire would seem to end there. So it passes above or below, if it can."""
    direct = [_curve(start, end)]
    if not obstacles or not (in_the_way := list(_crossed(start, direct, obstacles))):
        return direct
    left, right = min(box.left for box in in_the_way), max(box.right for box in in_the_way)
    beside = [box for box in obstacles if box.right > left and box.left < right]
    levels = {level for box in beside for level in (box.top, box.bottom)}
    middle = (start[1] + end[1]) / 2
    for level in sorted(levels, key=lambda level: (abs(level - middle), level))[:MOST_DETOURS]:
        detour = [_curve(start, (left, level)), ((right, level),), _curve((right, level), end)]
        if not any(_crossed(start, detour, obstacles)):
            return detour
    return direct


def _curve(start: Point, end: Point) -> tuple[Point, ...]:
    (x, y), (end_x, end_y) = start, end
    reach = max(abs(end_x - x) / 2, min(abs(end_y - y) / 2, 36))
    return (x + reach, y), (end_x - reach, end_y), end


def _crossed(start: Point, route: Route, obstacles: list[Obstacle]) -> Iterator[Obstacle]:
    """A wire may run along the edge of one."""
    points: list[Point] = []
    for piece in route:
        steps = 2 + int(math.dist(start, piece[-1]) / 32)
        points += (point_along((start, *piece), step / steps) for step in range(steps))
        start = piece[-1]
    xs, ys = zip(*sorted(points), strict=True)
    for box in obstacles:
        for y in ys[bisect(xs, box.left + 4) : bisect(xs, box.right - 4)]:
            if box.top + 4 < y < box.bottom - 4:
                yield box
                break


def point_along(controls: Sequence[Point], share: float) -> Point:
    """Of the Bézier curve that they shape."""
    while len(controls) > 1:
        controls = [
            (x + (next_x - x) * share, y + (next_y - y) * share)
            for (x, y), (next_x, next_y) in pairwise(controls)
        ]
    return controls[0]


def _turning(corner: Point, towards: Point) -> Point:
    share = min(TURN / max(math.dist(corner, towards), 1), 0.5)
    (x, y), (other_x, other_y) = corner, towards
    return x + (other_x - x) * share, y + (other_y - y) * share

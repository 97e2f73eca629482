"""One level of a process as SVG. It keeps to the plain kind that any program can draw."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import tostring

from defusedxml.ElementTree import fromstring
from markupsafe import Markup

from portwire.engine.problem import Problem
from portwire.operators.contract import Operator
from portwire.ports.port import Port, PortType
from portwire.process import geometry
from portwire.process.geometry import Point
from portwire.process.model import EDGE, ROOT, End, Node, Note, Outlet, Process
from portwire.process.wiring import visible_ports
from portwire.report.lettering import text_width, wrapped
from portwire.report.look import colour_code, count_text, icon_source, look_of
from portwire.report.rendering import render
from portwire.report.secrets import Secrets

MARGIN = 14
LONGEST_TEXT = 10_000
LINE = 1.36
"""The height of a line, by the size of its letters."""


class Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Socket:
    port: Port
    is_input: bool
    x: float
    y: float
    label: str
    is_faded: bool = False

    @property
    def anchor(self) -> Point:
        return self.x + geometry.WIRE_GAP * (-1 if self.is_input else 1), self.y


@dataclass(frozen=True)
class Box:
    node: Node
    height: int
    title: list[str]
    severity: str
    """Of its gravest problem, if it has one."""

    @property
    def area(self) -> Area:
        (x, y), title = self.node.position, max(geometry.TITLE_HEIGHT, 6 + 15 * len(self.title))
        bottom = y + self.height + geometry.STATUS_HEIGHT + 4
        return Area(
            x - geometry.OVERHANG, y - title, x + geometry.WIDTH + geometry.OVERHANG, bottom
        )


class Paper(NamedTuple):
    note: Note
    area: Area
    size: int
    lines: list[str]


class Line(NamedTuple):
    type: PortType
    points: list[Point]
    path: str
    rows: str
    middle: Point


Sockets = dict[tuple[End, bool], Socket]


def process_svg(
    process: Process,
    level: str = ROOT,
    problems: Iterable[Problem] = (),
    rows: Callable[[Outlet], int | None] = lambda outlet: None,
    secrets: Secrets | None = None,
) -> str:
    """`problems` mark their boxes, and `rows` gives the counts on the wires."""
    hide, graph = (secrets or Secrets.of(process)).hide, process.graph_at(level)
    severities = {
        name: problem.severity
        for problem in sorted(problems, key=lambda problem: -problem.rank)
        if problem.operator in process.nodes
        for name in process.path_to(problem.operator)
    }
    boxes: dict[str, Box] = {}
    sockets: Sockets = {}
    for node in graph.nodes:
        ports, (x, y) = visible_ports(process, level, node.name), node.position
        title = wrapped(hide(node.name)[:200], 13, geometry.WIDTH + 2 * geometry.OVERHANG - 4)
        severity = severities.get(node.name, "")
        boxes[node.name] = Box(node, geometry.box_height(ports), title, severity)
        top = y + geometry.FIRST_PORT
        sockets |= _sockets(node, ports.inputs, True, (x, top))
        sockets |= _sockets(node, ports.outputs, False, (x + geometry.WIDTH, top))
    notes = sorted(graph.notes, key=lambda note: not note.is_frame)
    papers = [_paper(note, hide(note.text)[:LONGEST_TEXT]) for note in notes]
    content = _around([*(box.area for box in boxes.values()), *(paper.area for paper in papers)])
    sides = {True: content.right + MARGIN, False: content.left - MARGIN}
    rails = {}
    for is_right, side in sides.items():
        at = side + (2 * MARGIN if is_right else -2 * MARGIN)
        if own := _rail(process, level, is_right, at, sockets, content):
            rails[is_right] = at - geometry.RAIL_WIDTH * (not is_right)
            sockets |= own
    lines = list(_lines(process, level, boxes, sockets, rows))
    points = [*(p for line in lines for p in line.points), *(s.anchor for s in sockets.values())]
    reach = _around([content, *(Area(x, y - 8, x, y + 8) for x, y in points)])
    page = Area(
        rails.get(False, reach.left - MARGIN),
        reach.top - MARGIN,
        rails[True] + geometry.RAIL_WIDTH if True in rails else reach.right + MARGIN,
        reach.bottom + MARGIN,
    )
    drawn = {"boxes": boxes.values(), "sockets": sockets.values(), "papers": papers, "lines": lines}
    tools = {"geometry": geometry, "icon": icon, "look_of": look_of, "text_width": text_width}
    name = hide(level or "The process")
    return str(
        render("process.svg", name=name, page=page, rails=rails, LINE=LINE, **drawn, **tools)
    )


@cache
def icon(name: str, tint: str) -> Markup:
    """As a group, 24 wide and high."""
    group = fromstring(icon_source(name).replace(b"currentColor", colour_code(tint).encode()))
    for element in group.iter():
        element.tag = element.tag.rpartition("}")[2]  # HTML knows no prefixes
    size = float(group.attrib.pop("viewBox", "0 0 24 24").replace(",", " ").split()[2])
    group.tag = "g"
    group.set("transform", f"scale({24 / size:g})")
    return Markup(tostring(group, "unicode"))


def operator_icon(kind: type[Operator] | None) -> Markup:
    return icon(*look_of(kind))


def _sockets(node: Node | None, ports: list[Port], is_input: bool, first: Point) -> Sockets:
    """Of a box's side, or of a rail."""
    pitch = geometry.PITCH if node else geometry.RAIL_PITCH
    return {
        (End(node.name if node else EDGE, port.name), is_input): Socket(
            port,
            is_input,
            first[0],
            first[1] + place * pitch,
            geometry.port_label(port, len(ports)),
            bool(node and node.disabled),
        )
        for place, port in enumerate(ports)
    }


def _paper(note: Note, text: str) -> Paper:
    """Text that does not fit gets smaller letters, and then more room."""
    (x, y), (width, height) = note.position, note.size
    room = geometry.FRAME_HEADER if note.is_frame else height
    for size in (13, 12, 11, 10):
        lines = wrapped(text, size * (1.06 if note.is_frame else 1), width - 20)
        if (needed := 11 + len(lines) * size * LINE) <= room:
            break
    return Paper(note, Area(x, y, x + width, y + max(height, needed)), size, lines)


def _around(areas: list[Area]) -> Area:
    lefts, tops, rights, bottoms = zip(*areas or [Area(0, 0, 240, 80)], strict=True)
    return Area(min(lefts), min(tops), max(rights), max(bottoms))


def _rail(
    process: Process, level: str, is_right: bool, x: float, sockets: Sockets, content: Area
) -> Sockets:
    """Its first wire runs straight. An edge that nothing is wired to has no rail."""
    wires = process.graph_at(level).wires_at[EDGE]
    far_ends = dict(wire[::-1] if is_right else wire for wire in wires)
    edge = visible_ports(process, level, EDGE)
    ports = edge.inputs if is_right else edge.outputs
    wired = [far_ends[end] for port in ports if (end := End(EDGE, port.name)) in far_ends]
    if not wired:
        return {}
    far = sockets.get((wired[0], not is_right))
    top = far.y if far else content.top + geometry.TITLE_HEIGHT + geometry.FIRST_PORT
    shown = [port for port in ports if not port.many or End(EDGE, port.name) in far_ends]
    return _sockets(None, shown, is_right, (x, top))


def _lines(
    process: Process,
    level: str,
    boxes: dict[str, Box],
    sockets: Sockets,
    rows: Callable[[Outlet], int | None],
) -> Iterator[Line]:
    obstacles = [geometry.obstacle_at(box.node.position, box.height) for box in boxes.values()]
    for wire in process.graph_at(level).wires:
        source, target = sockets.get((wire.source, False)), sockets.get((wire.target, True))
        if not source or not target:
            continue
        areas = [boxes[end.node].area for end in wire if end.node]
        spans = [(area.top, area.bottom) for area in areas]
        lane = geometry.lane_between(*spans) if len(spans) == 2 else None
        x, y = source.anchor
        route = geometry.wire_route(source.anchor, target.anchor, lane, obstacles)
        pieces = (
            "LQC"[len(piece) - 1] + " ".join(f"{x:.1f} {y:.1f}" for x, y in piece)
            for piece in route
        )
        ends, half = [source.anchor, *(piece[-1] for piece in route)], len(route) // 2
        count = rows(Outlet.of(wire.source, level))
        yield Line(
            geometry.wire_type(source.port, target.port),
            [point for piece in route for point in piece],
            f"M{x:.1f} {y:.1f}{''.join(pieces)}",
            "" if count is None else count_text(count),
            geometry.point_along((ends[half], *route[half]), 0.5),
        )

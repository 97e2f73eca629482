"""An operator on the canvas, and the rails that hold the ports of its two edges."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem

from portwire.gui.canvas.library import AbstractNodeItem
from portwire.gui.canvas.sockets import Socket, is_distant
from portwire.gui.icons import paint_icon
from portwire.gui.session import BoxState
from portwire.gui.theme import colour, font
from portwire.process.geometry import (
    FIRST_PORT,
    OVERHANG,
    PITCH,
    RAIL_PITCH,
    RAIL_WIDTH,
    STATUS_HEIGHT,
    TITLE_HEIGHT,
    WIDTH,
    box_height,
    port_label,
)
from portwire.process.model import EDGE, End, Node
from portwire.process.wiring import Ports
from portwire.report.look import look_of

MIDDLE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


class Holder(AbstractNodeItem):
    """Anything with ports."""

    def __init__(self, name: str, ports: Ports, width: float, top: float, pitch: float) -> None:
        super().__init__()
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIsMovable, False)  # a gesture moves it
        self.ports = ports
        self.sockets: dict[tuple[str, bool], Socket] = {}
        for is_input, side in ((True, ports.inputs), (False, ports.outputs)):
            for place, port in enumerate(side):
                socket = self.sockets[port.name, is_input] = Socket(
                    self, End(name, port.name), port, is_input
                )
                socket.setPos(0 if is_input else width, top + place * pitch)

    def paint_labels(self, painter: QPainter, room: int) -> None:
        painter.setFont(font(11))
        painter.setPen(colour("muted"))
        for socket in self.sockets.values():
            text = port_label(
                socket.port, sum(s.is_input == socket.is_input for s in self.sockets.values())
            )
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
            area = QRectF(
                socket.x() + (5 if socket.is_input else -5 - room), socket.y() - 9, room, 17
            )
            side = Qt.AlignmentFlag.AlignLeft if socket.is_input else Qt.AlignmentFlag.AlignRight
            painter.drawText(area, MIDDLE | side, text)


class Box(Holder):
    def __init__(self, node: Node, ports: Ports) -> None:
        self.node, self.state = node, BoxState()
        self.body = QRectF(0, 0, WIDTH, box_height(ports))
        self._bounds = self.body.adjusted(-OVERHANG, -TITLE_HEIGHT, OVERHANG, STATUS_HEIGHT + 4)
        super().__init__(node.name, ports, WIDTH, FIRST_PORT, PITCH)

    def boundingRect(self) -> QRectF:
        return self._bounds

    def shape(self) -> QPainterPath:
        path = QPainterPath()
        path.addRect(self.body.adjusted(0, -20, 0, STATUS_HEIGHT))
        return path

    def show_node(self, node: Node) -> None:
        if node.disabled != self.node.disabled:
            self.update()
        self.node = node
        self.setOpacity(0.45 if node.disabled else 1)
        self.setPos(*node.position)

    def show_state(self, state: BoxState) -> None:
        if state != self.state:
            self.state = state
            self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        problem = self.state.problem
        painter.setPen(Qt.PenStyle.NoPen)
        if self.isSelected():
            painter.setBrush(colour("accent", 0.18))
            painter.drawRoundedRect(self.body.adjusted(-4, -4, 4, 4), 13, 13)
        outline = (
            "accent"
            if self.isSelected()
            else "error"
            if problem and problem.severity == "error"
            else "outline"
        )
        pen = QPen(colour(outline), 1 if outline == "outline" else 1.6)
        if self.node.kind is None or self.node.disabled:
            pen.setStyle(Qt.PenStyle.DashLine)
        painter.setPen(pen)
        painter.setBrush(colour("box"))
        if self.node.subprocesses:  # a second card shows that there is more inside
            painter.drawRoundedRect(self.body.adjusted(6, 4, -6, 4), 8, 8)
        painter.drawRoundedRect(self.body, 9, 9)
        icon_name, tint = look_of(self.node.kind)
        tile = QRectF(WIDTH / 2 - 17, self.body.center().y() - 17, 34, 34)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(tint, 0.13))
        painter.drawRoundedRect(tile, 8, 8)
        paint_icon(painter, tile.adjusted(6, 6, -6, -6), icon_name, tint)
        if not is_distant(painter):
            self.paint_labels(painter, 33)
        self._paint_title(painter)
        self._paint_status(painter)

    def _paint_title(self, painter: QPainter) -> None:
        painter.setFont(font(13))
        painter.setPen(colour("ink"))
        lines = two_lines(self.node.name, painter.fontMetrics(), int(self._bounds.width()) - 4)
        for place, line in enumerate(reversed(lines)):
            area = QRectF(-OVERHANG, -21 - 15 * place, self._bounds.width(), 17)
            painter.drawText(area, MIDDLE | Qt.AlignmentFlag.AlignHCenter, line)

    def _paint_status(self, painter: QPainter) -> None:
        state, top = self.state, self.body.bottom() + 6
        if state.phase == "running":
            painter.setPen(Qt.PenStyle.NoPen)
            for tint, share in (("rule", 1.0), ("accent", max(state.share or 0, 0.06))):
                painter.setBrush(colour(tint))
                painter.drawRoundedRect(QRectF(12, top + 4, (WIDTH - 24) * share, 5), 2.5, 2.5)
            return
        icon_name, tint, text = status_of(self.node, state)
        painter.setFont(font(11))
        text = painter.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideRight, WIDTH + 2 * OVERHANG - 19
        )
        left = (WIDTH - painter.fontMetrics().horizontalAdvance(text) - 17 * bool(icon_name)) / 2
        if icon_name:
            paint_icon(painter, QRectF(left, top + 1, 14, 14), icon_name, tint)
        painter.setPen(colour("muted" if tint == "good" else tint))
        painter.drawText(QRectF(left + 17 * bool(icon_name), top, 2 * WIDTH, 16), MIDDLE, text)


def status_of(node: Node, state: BoxState) -> tuple[str, str, str]:
    """The icon, colour and words below a box."""
    if node.disabled:
        return "", "muted", "disabled"
    if problem := state.problem:
        text = problem.brief if problem.operator == node.name else f"{problem.severity} inside"
        return problem.severity, problem.severity, text
    if state.phase == "done":
        timing = f"{state.seconds:.1f} s" if state.seconds >= 0.1 else "done"
        return "done", "good", "cached" if state.cached else timing
    return ("stale", "faint", "out of date") if state.phase == "stale" else ("", "muted", "")


def two_lines(text: str, metrics: QFontMetrics, width: int) -> list[str]:
    if metrics.horizontalAdvance(text) <= width:
        return [text]
    words = text.split()
    splits = [
        (" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, min(len(words), 12))
    ]
    best = min(splits, key=lambda pair: max(map(metrics.horizontalAdvance, pair)), default=(text,))
    return [metrics.elidedText(line, Qt.TextElideMode.ElideRight, width) for line in best]


class Rail(Holder):
    """Stays at the left or right edge of the view, whatever the zoom."""

    def __init__(self, ports: Ports, is_right: bool) -> None:
        self.is_right = is_right
        super().__init__(EDGE, ports, RAIL_WIDTH, 0, RAIL_PITCH)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIsSelectable, False)
        self.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        self.setZValue(5)

    def boundingRect(self) -> QRectF:
        return QRectF(0, -4000, RAIL_WIDTH, 20000)

    def place(self, view: QRectF, zoom: float, wanted_y: float) -> None:
        """Its first port level with `wanted_y`, as far as that keeps all its ports in view."""
        lowest = view.bottom() - (len(self.sockets) * RAIL_PITCH) / zoom
        y = max(view.top() + 24 / zoom, min(wanted_y, lowest))
        self.setScale(1 / zoom)
        self.setPos(QPointF(view.right() - RAIL_WIDTH / zoom if self.is_right else view.left(), y))

    def paint(self, painter: QPainter, *_: object) -> None:
        area = self.boundingRect()
        painter.fillRect(area, colour("window"))
        painter.fillRect(
            QRectF(0 if self.is_right else RAIL_WIDTH - 1, area.top(), 1, area.height()),
            colour("rule"),
        )
        self.paint_labels(painter, RAIL_WIDTH - 6)

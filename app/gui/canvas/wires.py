"""A wire on the canvas."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPainterPathStroker, QPen
from PySide6.QtWidgets import QGraphicsItem

from portwire.gui.canvas.boxes import Box
from portwire.gui.canvas.library import PipeItem
from portwire.gui.canvas.sockets import Socket, is_distant
from portwire.gui.theme import colour, font
from portwire.ports.port import PortType
from portwire.process.model import Wire

TURN = 14
LEAD = 24


def wire_path(start: QPointF, end: QPointF, lane: float | None = None) -> QPainterPath:
    """A curve. One that must run backwards does so along `lane`, clear of the boxes."""
    path = QPainterPath(start)
    if lane is None or end.x() > start.x() - 4:
        reach = max(abs(end.x() - start.x()) / 2, min(abs(end.y() - start.y()) / 2, 36))
        path.cubicTo(start + QPointF(reach, 0), end - QPointF(reach, 0), end)
        return path
    right, left = start.x() + LEAD, end.x() - LEAD - 6
    corners = [
        QPointF(right, start.y()),
        QPointF(right, lane),
        QPointF(left, lane),
        QPointF(left, end.y()),
    ]
    for before, corner, after in zip([start, *corners], corners, [*corners[1:], end], strict=False):
        lines = QLineF(corner, before), QLineF(corner, after)
        near = [line.pointAt(min(TURN / max(line.length(), 1), 0.5)) for line in lines]
        path.lineTo(near[0])
        path.quadTo(corner, near[1])
    path.lineTo(end)
    return path


def count_text(rows: int) -> str:
    for size, letter in ((10**12, "T"), (10**9, "G"), (10**6, "M"), (10**3, "k")):
        if rows >= max(size, 10_000):
            return f"{rows / size:.{int(rows < 9.95 * size)}f}{letter}"
    return f"{rows:,}"


class WireItem(PipeItem):
    def __init__(self, wire: Wire, source: Socket, target: Socket) -> None:
        self.wire, self.rows, self.is_target = wire, "", False
        self.port_type = target.port.type if source.port.type is PortType.ANY else source.port.type
        self._outline, self._bounds = QPainterPath(), QRectF()
        super().__init__()
        self.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        self.set_connections(source, target)
        self.draw_path()

    def draw_path(self, *_: object) -> None:
        """The library calls this whenever a port moves."""
        source, target = self.output_port, self.input_port
        lane = None
        if isinstance(source.node, Box) and isinstance(target.node, Box):
            upper, lower = sorted(
                (end.node.sceneBoundingRect() for end in (source, target)), key=QRectF.top
            )
            is_apart = lower.top() > upper.bottom() - 16
            lane = (
                (upper.bottom() + lower.top()) / 2
                if is_apart
                else max(upper.bottom(), lower.bottom()) + 6
            )
        path = wire_path(source.anchor(), target.anchor(), lane)
        self.prepareGeometryChange()
        self._outline, self._bounds = QPainterPath(), path.boundingRect().adjusted(-26, -12, 26, 12)
        self.setPath(path)

    def _draw_direction_pointer(self) -> None:
        self._dir_pointer.hide()

    def show_rows(self, rows: int | None) -> None:
        if (text := "" if rows is None else count_text(rows)) != self.rows:
            self.rows = text
            self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def shape(self) -> QPainterPath:
        if self._outline.isEmpty():
            self._outline = QPainterPathStroker(QPen(Qt.GlobalColor.black, 12)).createStroke(
                self.path()
            )
        return self._outline

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.isSelected() or self.is_target:
            painter.strokePath(self.path(), QPen(colour("accent", 0.25), 9))
        painter.strokePath(
            self.path(), QPen(colour(self.port_type, 0.85), 3 if self.active() else 2)
        )
        if self.rows and not is_distant(painter):
            painter.setFont(font(10))
            pill = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(self.rows) + 9, 15)
            pill.moveCenter(self.path().pointAtPercent(0.5))
            painter.setPen(QPen(colour(self.port_type, 0.45), 1))
            painter.setBrush(colour("box"))
            painter.drawRoundedRect(pill, 7.5, 7.5)
            painter.setPen(colour("muted"))
            painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, self.rows)

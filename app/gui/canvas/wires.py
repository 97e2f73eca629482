"""A wire on the canvas."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPainterPathStroker, QPen
from PySide6.QtWidgets import QGraphicsItem

from portwire.gui.canvas.boxes import Box
from portwire.gui.canvas.library import PipeItem
from portwire.gui.canvas.sockets import Socket, is_distant
from portwire.gui.theme import colour, font
from portwire.process.geometry import Obstacle, lane_between, wire_route, wire_type
from portwire.process.model import Wire
from portwire.report.look import count_text


def wire_path(
    start: QPointF, end: QPointF, lane: float | None = None, obstacles: Sequence[Obstacle] = ()
) -> QPainterPath:
    path = QPainterPath(start)
    for piece in wire_route((start.x(), start.y()), (end.x(), end.y()), lane, obstacles):
        match [QPointF(*point) for point in piece]:
            case [to]:
                path.lineTo(to)
            case [corner, to]:
                path.quadTo(corner, to)
            case [first, second, to]:
                path.cubicTo(first, second, to)
    return path


class WireItem(PipeItem):
    def __init__(
        self, wire: Wire, source: Socket, target: Socket, obstacles: Sequence[Obstacle]
    ) -> None:
        self.wire, self.rows, self.is_target = wire, "", False
        self.obstacles = obstacles
        self.port_type = wire_type(source.port, target.port)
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
            areas = (end.node.sceneBoundingRect() for end in (source, target))
            lane = lane_between(*((area.top(), area.bottom()) for area in areas))
        path = wire_path(source.anchor(), target.anchor(), lane, self.obstacles)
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

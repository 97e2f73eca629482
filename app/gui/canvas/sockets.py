"""A port on the canvas: a semicircle whose colour and mark tell its type."""

from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem

from portwire.gui.canvas.library import PortItem, PortTypeEnum
from portwire.gui.theme import colour
from portwire.ports.port import Port, PortType
from portwire.process.geometry import PITCH, PORT_DOTS, PORT_LINES, PORT_RADIUS, WIRE_GAP
from portwire.process.model import End

LABEL_REACH = 26
"""The label beside a port can be clicked too."""
Glow = Literal["", "legal", "dimmed", "shown"]


def is_distant(painter: QPainter) -> bool:
    """Whether the view is zoomed out so far that small print would only be noise."""
    return abs(painter.worldTransform().m11()) < 0.35


class Socket(PortItem):
    """Its origin is the middle of its flat side."""

    def __init__(self, parent: QGraphicsItem, end: End, port: Port, is_input: bool) -> None:
        self.end, self.port, self.is_input = end, port, is_input
        self.glow: Glow = ""
        self._bounds = QRectF(-15 if is_input else -LABEL_REACH, -15, 15 + LABEL_REACH, 30)
        super().__init__(parent)
        self.port_type = (PortTypeEnum.IN if is_input else PortTypeEnum.OUT).value
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def boundingRect(self) -> QRectF:
        return self._bounds

    def shape(self) -> QPainterPath:
        path = QPainterPath()
        path.addRect(self.boundingRect().adjusted(0, 15 - PITCH / 2, 0, PITCH / 2 - 15))
        return path

    def anchor(self) -> QPointF:
        """Where its wires end, in the scene."""
        return QPointF(self.mapToScene(QPointF(-WIRE_GAP if self.is_input else WIRE_GAP, 0)))

    def set_glow(self, glow: Glow) -> None:
        if glow != self.glow:
            self.glow = glow
            self.setOpacity(0.25 if glow == "dimmed" else 1)
            self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.is_input:
            painter.scale(-1, 1)
        tint = colour(self.port.type)
        if self.glow in ("legal", "shown") or self.hovered:
            painter.setPen(QPen(tint, 1.5) if self.glow == "shown" else Qt.PenStyle.NoPen)
            painter.setBrush(colour(self.port.type, 0.28))
            painter.drawChord(QRectF(-13, -13, 26, 26), -90 * 16, 180 * 16)
        is_hollow = self.port.type is PortType.ANY
        painter.setPen(QPen(tint, 1.4))
        painter.setBrush(colour("box") if is_hollow else tint)
        radius = PORT_RADIUS - 0.5
        painter.drawChord(QRectF(-radius, -radius, 2 * radius, 2 * radius), -90 * 16, 180 * 16)
        if is_distant(painter):
            return
        painter.setPen(QPen(colour("box"), 1.3, c=Qt.PenCapStyle.RoundCap))
        painter.setBrush(colour("box"))
        for line in PORT_LINES.get(self.port.type, ()):
            painter.drawPolyline([QPointF(*point) for point in line])
        for middle, size in PORT_DOTS.get(self.port.type, ()):
            painter.drawEllipse(QPointF(*middle), size, size)

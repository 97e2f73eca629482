"""A port on the canvas: a semicircle whose colour and mark tell its type."""

from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem

from portwire.gui.canvas.library import PortItem, PortTypeEnum
from portwire.gui.theme import colour
from portwire.ports.port import Port, PortType
from portwire.process.model import End

RADIUS = 8
PITCH = 20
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
        return QPointF(self.mapToScene(QPointF(-4 if self.is_input else 4, 0)))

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
        painter.drawChord(
            QRectF(-RADIUS + 0.5, -RADIUS + 0.5, 2 * RADIUS - 1, 2 * RADIUS - 1), -90 * 16, 180 * 16
        )
        if is_distant(painter):
            return
        painter.setPen(QPen(colour("box"), 1.3, c=Qt.PenCapStyle.RoundCap))
        painter.setBrush(colour("box"))
        match self.port.type:
            case PortType.DOCUMENTS:
                painter.drawLine(QPointF(1.5, -1.8), QPointF(5, -1.8))
                painter.drawLine(QPointF(1.5, 1.8), QPointF(5, 1.8))
            case PortType.WORD_LIST:
                painter.drawEllipse(QPointF(3.2, 0), 1.3, 1.3)
            case PortType.PERFORMANCE:
                painter.drawPolyline([QPointF(2, -2.8), QPointF(4.8, 0), QPointF(2, 2.8)])
            case PortType.MODEL:
                painter.drawLine(QPointF(1.4, -2), QPointF(5, 2))
                painter.drawLine(QPointF(1.4, 2), QPointF(5, -2))
            case PortType.CHART:
                painter.drawLine(QPointF(3.2, -3), QPointF(3.2, 3))
            case PortType.WEIGHTS:
                painter.drawLine(QPointF(1.4, 0), QPointF(5.2, 0))
            case PortType.COLLECTION:
                painter.drawEllipse(QPointF(3, -2.4), 0.6, 0.6)
                painter.drawEllipse(QPointF(3, 2.4), 0.6, 0.6)

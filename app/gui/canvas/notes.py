"""Notes and coloured frames on the canvas."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem

from portwire.gui.theme import colour, font
from portwire.process.geometry import FRAME_HEADER
from portwire.process.model import Note

GRIP = 18


class NoteItem(QGraphicsItem):
    def __init__(self, place: int, note: Note) -> None:
        super().__init__()
        self.place, self.note = place, note
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIsSelectable)
        self.show_note(note)

    def show_note(self, note: Note) -> None:
        self.prepareGeometryChange()
        self.note = note
        self.setPos(*note.position)
        self.setZValue(-3 if note.is_frame else -2)
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, *self.note.size).adjusted(-1, -1, 1, 1)

    def grip(self) -> QRectF:
        return QRectF(self.note.size[0] - GRIP, self.note.size[1] - GRIP, GRIP, GRIP)

    def text_area(self) -> QRectF:
        width, height = self.note.size
        return QRectF(0, 0, width, FRAME_HEADER if self.note.is_frame else height)

    def shape(self) -> QPainterPath:
        """A frame is held by its heading, so that the boxes on it can still be selected."""
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        path.addRect(self.text_area())
        path.addRect(self.grip())
        return path

    def paint(self, painter: QPainter, *_: object) -> None:
        note, area = self.note, QRectF(0, 0, *self.note.size)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(
            QPen(colour("accent"), 1.6) if self.isSelected() else QPen(colour(note.colour, 0.45), 1)
        )
        painter.setBrush(colour(note.colour, 0.07 if note.is_frame else 0.16))
        painter.drawRoundedRect(area, 8, 8)
        painter.setPen(QPen(colour(note.colour, 0.7), 1))
        for reach in (7, 11):
            painter.drawLine(
                area.bottomRight() - QPointF(reach, 4), area.bottomRight() - QPointF(4, reach)
            )
        painter.setFont(font(13, bold=note.is_frame))
        painter.setPen(colour("ink"))
        painter.drawText(
            self.text_area().adjusted(10, 7, -10, -4), Qt.TextFlag.TextWordWrap, note.text
        )

"""Our icons: line drawings that are painted as vectors, in the theme's colours."""

from functools import cache

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from portwire.gui.theme import colour
from portwire.report.look import icon_source


@cache
def _renderer(name: str, hex_colour: str) -> QSvgRenderer:
    return QSvgRenderer(icon_source(name).replace(b"currentColor", hex_colour.encode()))


def paint_icon(painter: QPainter, area: QRectF, name: str, tint: str) -> None:
    _renderer(name, "#ffffff" if tint == "white" else colour(tint).name()).render(painter, area)


class _Engine(QIconEngine):
    """Paints anew each time, so an icon is sharp at any scale and follows a change of theme."""

    def __init__(self, name: str, tint: str) -> None:
        super().__init__()
        self.name, self.tint = name, tint

    def clone(self) -> QIconEngine:
        return _Engine(self.name, self.tint)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        paint_icon(
            painter,
            QRectF(rect),
            self.name,
            "outline" if mode == QIcon.Mode.Disabled else self.tint,
        )

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return picture


@cache
def icon(name: str, tint: str = "muted") -> QIcon:
    return QIcon(_Engine(name, tint))

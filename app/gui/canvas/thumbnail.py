"""A picture of a process, drawn with the canvas's own items."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene

from portwire.gui.canvas.mirror import Mirror
from portwire.gui.theme import colour
from portwire.process.model import ROOT, Process


def thumbnail(process: Process, size: QSize, pixel_ratio: float) -> QPixmap:
    scene = QGraphicsScene()
    mirror = Mirror(scene)
    mirror.show(process, ROOT, with_rails=False)
    for item in scene.items():
        item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    picture = QPixmap(size * pixel_ratio)
    picture.fill(colour("panel"))
    content, shape = mirror.bounds().adjusted(-20, -10, 20, 10), QRectF(picture.rect())
    seen = QRectF(0, 0, 1, 1)
    seen.setSize(
        shape.size() * max(content.width() / shape.width(), content.height() / shape.height())
    )
    seen.moveCenter(content.center())
    with QPainter(picture) as painter:
        scene.render(painter, shape, seen)
    picture.setDevicePixelRatio(pixel_ratio)
    return picture

"""The canvas's pan and zoom, on NodeGraphQt's viewer."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPainter, QPen, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

from portwire.gui.canvas.library import NodeViewer
from portwire.gui.canvas.mirror import Mirror
from portwire.gui.theme import colour
from portwire.process.geometry import FIRST_PORT, RAIL_WIDTH, TITLE_HEIGHT

LEAST_ZOOM, MOST_ZOOM = 0.1, 2.5
DOTS = 32


class Viewport(NodeViewer):
    def __init__(self) -> None:
        self.zoom = 1.0
        self.mirror: Mirror
        self.follows_content = True
        """Until the user pans or zooms, a resize fits the process into view again."""
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.BoundingRectViewportUpdate)
        # An index only costs time where items keep moving.
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.mirror = Mirror(self.scene())

    def visible_area(self) -> QRectF:
        return QRectF(self._scene_range)

    def free_area(self) -> QRectF:
        """What the rails leave in view."""
        margin = (RAIL_WIDTH + 14) / self.zoom
        return self.visible_area().adjusted(margin, 8, -margin, -8)

    def look_at(self, corner: QPointF, zoom: float) -> None:
        self.zoom = min(max(zoom, LEAST_ZOOM), MOST_ZOOM)
        self._scene_range = QRectF(corner, QSizeF(self.size()) / self.zoom)
        self._update_scene()

    def pan(self, pixels: QPointF) -> None:
        self.follows_content = False
        self.look_at(self.visible_area().topLeft() - pixels / self.zoom, self.zoom)

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        self.follows_content = False
        around = QPointF(self.rect().center()) if around is None else around
        fixed = self.visible_area().topLeft() + around / self.zoom
        zoom = min(max(self.zoom * factor, LEAST_ZOOM), MOST_ZOOM)
        self.look_at(fixed - around / zoom, zoom)

    def fit(self) -> None:
        content = self.mirror.bounds()
        self.follows_content = not content.isEmpty()
        if content.isEmpty():
            self.look_at(QPointF(-RAIL_WIDTH - 56, -96), 1)
            return
        room = QSizeF(self.width() - 2 * RAIL_WIDTH - 40, self.height() - 20)
        zoom = max(
            LEAST_ZOOM, min(1, room.width() / content.width(), room.height() / content.height())
        )
        self.look_at(content.center() - QPointF(self.width(), self.height()) / (2 * zoom), zoom)

    def reveal(self, area: QRectF) -> None:
        """Pan just enough to show it."""
        free = self.free_area()
        dx = max(area.right() - free.right(), 0) or min(area.left() - free.left(), 0)
        dy = max(area.bottom() - free.bottom(), 0) or min(area.top() - free.top(), 0)
        if dx or dy:
            self.pan(-QPointF(dx, dy) * self.zoom)

    def place_rails(self) -> None:
        """Each level with the port that its first wire leads to, so that the wire runs straight."""
        for is_right, rail in self.mirror.rails.items():
            ends = (
                wire.output_port if is_right else wire.input_port
                for socket in rail.sockets.values()
                for wire in socket.connected_pipes
            )
            levels = (end.anchor().y() for end in ends if end.end.node)
            top = min((box.y() for box in self.mirror.boxes.values()), default=0) + FIRST_PORT
            if not self.visible_area().adjusted(0, -1e6, 0, 1e6).contains(self.mirror.bounds()):
                top -= TITLE_HEIGHT  # else a wire that passes beneath would seem to end there
            rail.place(self.visible_area(), self.zoom, next(levels, top))
            for socket in rail.sockets.values():
                socket.redraw_connected_pipes()

    def _update_scene(self) -> None:
        self.setTransform(QTransform.fromScale(self.zoom, self.zoom))
        self.setSceneRect(self._scene_range)
        self.centerOn(self._scene_range.center())
        self.viewport().update()  # the rails stay put, so scrolling the old picture is not enough
        if "mirror" in vars(self):
            self.place_rails()

    def resizeEvent(self, event: QResizeEvent) -> None:
        QGraphicsView.resizeEvent(self, event)
        if self.follows_content:
            self.fit()
        else:
            self.look_at(self.visible_area().topLeft(), self.zoom)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling pans, as a trackpad's two fingers expect; with Ctrl it zooms."""
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(1.0015 ** event.angleDelta().y(), event.position())
            return
        pixels = (
            QPointF(event.pixelDelta())
            if not event.pixelDelta().isNull()
            else QPointF(event.angleDelta()) / 2
        )
        is_sideways = event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not pixels.x()
        self.pan(pixels.transposed() if is_sideways else pixels)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.zoom_by(1 + event.value(), event.position())
            return True
        return QGraphicsView.viewportEvent(self, event)

    def drawBackground(self, painter: QPainter, area: QRectF) -> None:
        painter.fillRect(area, colour("canvas"))
        step = DOTS * (1 if self.zoom > 0.6 else 2 if self.zoom > 0.3 else 8)
        pen = QPen(colour("outline"), 1.6, c=Qt.PenCapStyle.SquareCap)
        pen.setCosmetic(True)
        painter.setPen(pen)
        xs = range(int(area.left()) // step * step, int(area.right()) + 1, step)
        ys = range(int(area.top()) // step * step, int(area.bottom()) + 1, step)
        painter.drawPoints([QPointF(x, y) for x in xs for y in ys])

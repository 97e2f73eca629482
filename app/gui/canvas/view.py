"""The canvas: shows one level of the process, and turns mouse and keys into edits."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from typing import TypeVar

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView

from portwire.gui import OBJECT
from portwire.gui.canvas.boxes import Box, Holder
from portwire.gui.canvas.dragging import Drag, DrawWire, Move, Pan, Resize, RubberBand
from portwire.gui.canvas.notes import NoteItem
from portwire.gui.canvas.sockets import Socket
from portwire.gui.canvas.toast import Toast
from portwire.gui.canvas.viewport import Viewport
from portwire.gui.canvas.wires import WireItem
from portwire.gui.editor import Editor, Selection
from portwire.gui.session import Session
from portwire.gui.theme import colour, font, theme
from portwire.ports.errors import PortwireError
from portwire.process.gestures import splice
from portwire.process.layout import GRID
from portwire.process.model import Outlet, Process

Item = TypeVar("Item")
HOVER_MS = 350
DRAG_PIXELS = 5
LEGIBLE_ZOOM = 0.7
ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
SHIFT, CONTROL, ALT = (
    Qt.KeyboardModifier.ShiftModifier,
    Qt.KeyboardModifier.ControlModifier,
    Qt.KeyboardModifier.AltModifier,
)


class Canvas(Viewport):
    port_clicked = Signal(OBJECT, bool)
    hovered = Signal(OBJECT)
    """The socket or box on which the pointer rests, or None."""
    activated = Signal()
    """The selection was double-clicked, or Enter was pressed."""
    quick_add_asked = Signal(str, OBJECT, OBJECT)
    """With the text typed so far, and perhaps a place and the socket to wire."""
    menu_asked = Signal(QPoint)

    def __init__(self, editor: Editor, session: Session) -> None:
        super().__init__()
        self.editor, self.session = editor, session
        self.toast = Toast(self)
        self.drag: Drag | None = None
        self.shown: set[Outlet] = set()
        self._level = editor.level
        self._looks: dict[str, tuple[QPointF, float, bool]] = {}
        self._hovered: Socket | Box | None = None
        self._hover_timer = QTimer(self, singleShot=True, interval=HOVER_MS)
        self._hover_timer.timeout.connect(lambda: self.hovered.emit(self._hovered))
        self.setAcceptDrops(False)  # the window takes dropped files
        self.setAccessibleName("Canvas")
        editor.changed.connect(self.show_process)
        editor.selection_changed.connect(self._show_selection)
        editor.refused.connect(self.toast.say)
        session.changed.connect(self._show_states)
        theme.changed.connect(self._repaint_all)
        self.show_process()

    def show_process(self) -> None:
        self.drag = None
        self._hover(None)
        level = self.editor.level
        self.mirror.show(self.editor.process, level)
        for item in self.mirror.wires.values():
            item.is_target = False
            item.show()
        self._show_selection()
        self._show_states()
        if level != self._level:
            self._looks[self._level] = (
                self.visible_area().topLeft(),
                self.zoom,
                self.follows_content,
            )
            self._level = level
            corner, zoom, self.follows_content = self._looks.get(level, (QPointF(), 1.0, True))
            self.fit() if self.follows_content else self.look_at(corner, zoom)
        self.place_rails()
        self.viewport().update()

    def mark_shown(self, outlets: set[Outlet]) -> None:
        self.shown = outlets
        self._show_states()

    def _show_states(self) -> None:
        level = self.editor.level
        for name, box in self.mirror.boxes.items():
            box.show_state(self.session.state(name))
        for wire, item in self.mirror.wires.items():
            item.show_rows(self.session.rows(Outlet.of(wire.source, level)))
        if not isinstance(self.drag, DrawWire):
            for socket in self.mirror.sockets():
                socket.set_glow(
                    "shown"
                    if not socket.is_input and Outlet.of(socket.end, level) in self.shown
                    else ""
                )

    def _show_selection(self) -> None:
        selection = self.editor.selection
        for name, box in self.mirror.boxes.items():
            box.setSelected(name in selection.names)
        for wire, item in self.mirror.wires.items():
            item.setSelected(wire in selection.wires)
        for note in self.mirror.notes:
            note.setSelected(note.place in selection.notes)

    def _repaint_all(self) -> None:
        for item in self.scene().items():
            item.update()

    def select_items(self, items: Collection[object]) -> None:
        self.editor.select(
            Selection(
                frozenset(item.node.name for item in items if isinstance(item, Box)),
                frozenset(item.wire for item in items if isinstance(item, WireItem)),
                frozenset(item.place for item in items if isinstance(item, NoteItem)),
            )
        )

    def selection_area(self) -> QRectF:
        area = QRectF()
        for item in self.scene().selectedItems():
            area = area.united(item.sceneBoundingRect())
        return area

    def keep_in_view(self) -> None:
        """After boxes were added: show them, and with them all others while those stay legible."""
        area = self.selection_area()
        if not self.free_area().contains(area if self.zoom > 1 else self.mirror.bounds()):
            corner, zoom = self.visible_area().topLeft(), self.zoom
            self.fit()
            if self.zoom < min(zoom, LEGIBLE_ZOOM):
                self.look_at(corner, zoom)
                self.reveal(area)

    def moving_items(self) -> list[QGraphicsItem]:
        names, notes = self.editor.carried()
        return [
            *(self.mirror.boxes[name] for name in names),
            *(self.mirror.notes[place] for place in notes),
        ]

    def item_at(self, point: QPointF, kind: type[Item]) -> Item | None:
        """The topmost item there, if it is of that kind. A rail hides what lies beneath it."""
        items = (
            i
            for i in self.scene().items(point)
            if isinstance(i, Socket | Holder | WireItem | NoteItem)
        )
        top = next(items, None)
        return top if isinstance(top, kind) else None

    def aim_at_wire(self, area: QRectF, process: Process, name: str) -> WireItem | None:
        """Mark and return the wire in the area into which that box can be spliced."""
        found = None
        for item in self.scene().items(area):
            if isinstance(item, WireItem) and found is None:
                with suppress(PortwireError):
                    splice(process, self.editor.level, item.wire, name)
                    found = item
        for item in self.mirror.wires.values():
            if item.is_target != (item is found):
                item.is_target = item is found
                item.update()
        return found

    def scene_point(self, position: QPointF) -> QPointF:
        return QPointF(self.visible_area().topLeft() + position / self.zoom)

    def view_point(self, point: QPointF) -> QPoint:
        return ((point - self.visible_area().topLeft()) * self.zoom).toPoint()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._hover(None)
        self.toast.hide()
        point, keys = self.scene_point(event.position()), event.modifiers()
        item = self.item_at(point, QGraphicsItem)
        if self.drag:
            self.show_process()  # a second button cancels the drag
        elif event.button() == Qt.MouseButton.MiddleButton or keys & ALT:
            self.drag = Pan(self, point)
        elif isinstance(item, Socket):
            self.drag = (
                DrawWire(self, point, item) if event.button() == Qt.MouseButton.LeftButton else None
            )
        else:
            self._press_on(
                item if isinstance(item, Box | WireItem | NoteItem) else None, point, event
            )

    def _press_on(self, item: QGraphicsItem | None, point: QPointF, event: QMouseEvent) -> None:
        selected = set(self.scene().selectedItems())
        extends = bool(event.modifiers() & (SHIFT | CONTROL))
        if extends:
            self.select_items(selected ^ {item} - {None})
        elif item not in selected:
            self.select_items({item})
        if event.button() != Qt.MouseButton.LeftButton or isinstance(item, WireItem):
            return
        if item is None:
            self.drag = RubberBand(self, point)
        elif isinstance(item, NoteItem) and item.grip().contains(item.mapFromScene(point)):
            self.drag = Resize(self, point, item)
        elif item.isSelected():
            self.drag = Move(self, point, None if extends else item)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.scene_point(event.position())
        if not (drag := self.drag):
            QGraphicsView.mouseMoveEvent(self, event)  # for the items' hover looks
            self._hover(self.item_at(point, Socket) or self.item_at(point, Box))
            return
        drag.point = point
        if not drag.has_begun and (point - drag.start).manhattanLength() * self.zoom > DRAG_PIXELS:
            drag.has_begun, self.follows_content = True, False
            drag.begin()
        if drag.has_begun:
            drag.move()
            if drag.is_painted:
                self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self.drag = self.drag, None
        if drag and drag.has_begun:
            drag.finish()
            self.show_process()
        elif drag:
            drag.click()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.scene_point(event.position())
        item = self.item_at(point, QGraphicsItem)
        if event.button() != Qt.MouseButton.LeftButton or isinstance(item, Socket):
            self.mousePressEvent(event)
        elif isinstance(item, Box | NoteItem):
            self.select_items({item})
            self.activated.emit()
        elif item is None:
            self.quick_add_asked.emit("", point, None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_asked.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, keys = Qt.Key(event.key()), event.modifiers()
        if key == Qt.Key.Key_Escape:
            if self.drag:
                self.show_process()
            elif self.editor.selection:
                self.editor.select(Selection())
            else:
                self.editor.leave()
        elif key in ARROWS:
            self._on_arrow(*ARROWS[key], keys)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.activated.emit()
        elif event.text() and event.text().isprintable() and not keys & CONTROL:
            self.quick_add_asked.emit(event.text().strip(), None, None)
        else:
            event.ignore()

    def _on_arrow(self, dx: int, dy: int, keys: Qt.KeyboardModifier) -> None:
        if keys & ALT:
            self.pan(QPointF(-dx, -dy) * 80)
            return
        if keys & CONTROL:
            (self.editor.resize_notes if keys & SHIFT else self.editor.nudge)(
                2 * GRID * dx, 2 * GRID * dy
            )
        elif neighbour := self._neighbour(dx, dy):
            self.select_items({neighbour, *(self.scene().selectedItems() if keys & SHIFT else ())})
        if self.editor.selection:
            self.reveal(self.selection_area())

    def _neighbour(self, dx: int, dy: int) -> QGraphicsItem | None:
        """The next box or note in that direction; with nothing selected, the first."""
        items = self.mirror.movables()
        selected = [item for item in items if item.isSelected()]
        if not selected:
            return next(iter(items), None)
        origin = max(selected, key=lambda item: item.x() * dx + item.y() * dy).pos()

        def along_and_aside(item: QGraphicsItem) -> tuple[float, float]:
            offset = item.pos() - origin
            return offset.x() * dx + offset.y() * dy, abs(offset.x() * dy + offset.y() * dx)

        ahead = {item: along_and_aside(item) for item in items if along_and_aside(item)[0] > 0}
        return min(ahead, key=lambda item: ahead[item][0] + 4 * ahead[item][1], default=None)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        QGraphicsView.focusInEvent(self, event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def _hover(self, item: Socket | Box | None) -> None:
        if item is not self._hovered:
            self._hovered = item
            self.hovered.emit(None)
            self._hover_timer.start() if item else self._hover_timer.stop()

    def drawForeground(self, painter: QPainter, area: QRectF) -> None:
        if self.drag and self.drag.has_begun and self.drag.is_painted:
            self.drag.paint(painter)
        elif not self.mirror.boxes and not self.mirror.notes:
            start = (
                "Wire them from the left edge to the right."
                if self.editor.level
                else "Or drop a data file here."
            )
            painter.setFont(font(14))
            painter.setPen(colour("faint"))
            hint = f"Drag operators here from the list, or just start typing.\n{start}"
            painter.drawText(
                self.free_area(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, hint
            )

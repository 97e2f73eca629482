"""What happens between a press and a release on the canvas."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem

from portwire.gui.canvas.boxes import Box, Holder
from portwire.gui.canvas.notes import NoteItem
from portwire.gui.canvas.sockets import Socket
from portwire.gui.canvas.wires import WireItem, wire_path
from portwire.gui.theme import colour
from portwire.process import edits
from portwire.process.gestures import attach, splice
from portwire.process.layout import snapped
from portwire.process.model import EDGE, Wire
from portwire.process.wiring import ancestors, descendants, refusal

if TYPE_CHECKING:
    from portwire.gui.canvas.view import Canvas


MOST_MOVED_LIVE = 25
"""Of more boxes, only the outlines follow the pointer, which keeps the drag smooth."""


class Drag:
    """Points are in the scene. Until the pointer has moved a little, it is only a click."""

    is_painted = False
    """Whether it draws something of its own over the canvas."""

    def __init__(self, canvas: Canvas, start: QPointF) -> None:
        self.canvas, self.start, self.point = canvas, start, start
        self.has_begun = False

    def begin(self) -> None:
        pass

    def move(self) -> None:
        pass

    def finish(self) -> None:
        pass

    def click(self) -> None:
        pass

    def paint(self, painter: QPainter) -> None:
        pass


class Pan(Drag):
    def move(self) -> None:
        self.canvas.pan((self.point - self.start) * self.canvas.zoom)


class RubberBand(Drag):
    is_painted = True

    def begin(self) -> None:
        self.earlier = set(self.canvas.scene().selectedItems())

    def move(self) -> None:
        area = QRectF(self.start, self.point).normalized()
        touched = self.canvas.scene().items(area)
        self.canvas.select_items(
            {i for i in touched if isinstance(i, Box | NoteItem)} | self.earlier
        )

    def paint(self, painter: QPainter) -> None:
        painter.setPen(QPen(colour("accent"), 1 / self.canvas.zoom))
        painter.setBrush(colour("accent", 0.08))
        painter.drawRect(QRectF(self.start, self.point).normalized())


class Move(Drag):
    """Of the selection. One unwired box may be dropped into a wire."""

    def __init__(self, canvas: Canvas, start: QPointF, pressed: QGraphicsItem | None) -> None:
        super().__init__(canvas, start)
        self.pressed = pressed

    def begin(self) -> None:
        self.origins = {item: item.pos() for item in self.canvas.moving_items()}
        self.target: WireItem | None = None
        self.is_painted = len(self.origins) > MOST_MOVED_LIVE

    def paint(self, painter: QPainter) -> None:
        painter.translate(*snapped(*(self.point - self.start).toTuple()))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(colour("accent"), 0))
        painter.setBrush(colour("accent", 0.15))
        shapes = (
            (item.body if isinstance(item, Box) else item.boundingRect(), at)
            for item, at in self.origins.items()
        )
        painter.drawRects([shape.translated(at) for shape, at in shapes])

    def move(self) -> None:
        if self.is_painted:
            return
        shift = QPointF(*snapped(*(self.point - self.start).toTuple()))
        for item, origin in self.origins.items():
            item.setPos(origin + shift)
        self.canvas.place_rails()
        box, *others = self.origins
        if (
            not others
            and isinstance(box, Box)
            and not self.canvas.editor.graph.wires_at[box.node.name]
        ):
            self.target = self.canvas.aim_at_wire(
                box.mapRectToScene(box.body), self.canvas.editor.process, box.node.name
            )

    def finish(self) -> None:
        editor, target = self.canvas.editor, self.target
        moved = editor.moved(*snapped(*(self.point - self.start).toTuple()))
        if target:
            box = next(iter(self.origins))
            assert isinstance(box, Box)
            editor.apply(
                "Insert into wire",
                lambda _: splice(moved, editor.level, target.wire, box.node.name),
            )
            self.canvas.keep_in_view()
        else:
            editor.apply("Move", lambda _: moved)

    def click(self) -> None:
        if self.pressed:
            self.canvas.select_items({self.pressed})


class Resize(Drag):
    def __init__(self, canvas: Canvas, start: QPointF, item: NoteItem) -> None:
        super().__init__(canvas, start)
        self.item, self.note = item, item.note

    def move(self) -> None:
        self.item.show_note(self.note.grown(*snapped(*(self.point - self.start).toTuple())))

    def finish(self) -> None:
        editor, change = self.canvas.editor, {self.item.place: self.item.note}
        editor.apply("Resize", lambda process: edits.set_notes(process, editor.level, change))


class DrawWire(Drag):
    """From an output, or from a free input. Dragging a wired input picks its wire up."""

    is_painted = True

    def __init__(self, canvas: Canvas, start: QPointF, pressed: Socket) -> None:
        super().__init__(canvas, start)
        self.pressed = self.fixed = pressed
        self.lifted: WireItem | None = None
        self.over: Socket | None = None

    def begin(self) -> None:
        editor = self.canvas.editor
        self.process = editor.process
        if self.pressed.is_input and self.pressed.connected_pipes:
            self.lifted = lifted = self.pressed.connected_pipes[0]
            self.fixed = lifted.output_port
            self.process = edits.remove(self.process, editor.level, wires=[lifted.wire])
            lifted.hide()
        graph, name = self.process.graph_at(editor.level), self.fixed.end.node
        in_cycle = (
            {name, *(descendants if self.fixed.is_input else ancestors)(graph, name)}
            if name
            else set()
        )
        for socket in self.canvas.mirror.sockets():
            source, target = (socket, self.fixed) if self.fixed.is_input else (self.fixed, socket)
            fits = socket.is_input != self.fixed.is_input and target.port.type.accepts(
                source.port.type
            )
            is_legal = fits and socket.end.node not in in_cycle
            socket.set_glow("legal" if is_legal else "" if socket is self.fixed else "dimmed")

    def move(self) -> None:
        self.over = self.canvas.item_at(self.point, Socket)
        self.canvas.toast.say(
            self._refusal(self.over) if self.over and self.over is not self.pressed else ""
        )

    def _wire(self, other: Socket) -> Wire:
        return (
            Wire(other.end, self.fixed.end)
            if self.fixed.is_input
            else Wire(self.fixed.end, other.end)
        )

    def _refusal(self, other: Socket) -> str:
        if other.is_input == self.fixed.is_input:
            side = "inputs" if other.is_input else "outputs"
            return f"Both are {side}. A wire leads from an output to an input."
        level = self.canvas.editor.level
        return (
            refusal(self.process.graph_at(level), self._wire(other), self.process.nodes.get(level))
            or ""
        )

    def finish(self) -> None:
        editor, over, fixed = self.canvas.editor, self.over, self.fixed
        if over in (self.pressed, fixed):
            return
        if over and (reason := self._refusal(over)):
            self.canvas.toast.say(reason)
        elif over:
            editor.apply(
                "Connect", lambda _: edits.connect(self.process, editor.level, self._wire(over))
            )
        elif holder := self.canvas.item_at(self.point, Holder):
            name = holder.node.name if isinstance(holder, Box) else EDGE
            editor.apply(
                "Connect",
                lambda _: attach(self.process, editor.level, fixed.end, fixed.is_input, name),
            )
        elif self.lifted:
            editor.apply("Disconnect", lambda _: self.process)
        elif self.canvas.visible_area().contains(self.point):
            self.canvas.quick_add_asked.emit("", self.point, fixed)

    def click(self) -> None:
        self.canvas.port_clicked.emit(self.pressed.end, self.pressed.is_input)

    def paint(self, painter: QPainter) -> None:
        ends = [self.fixed.anchor(), self.over.anchor() if self.over else self.point]
        is_refused = self.over and self.over.glow == "dimmed" and self.over is not self.pressed
        pen = QPen(colour("error" if is_refused else self.fixed.port.type), 2, Qt.PenStyle.DashLine)
        start, end = ends[::-1] if self.fixed.is_input else ends
        painter.strokePath(wire_path(start, end), pen)

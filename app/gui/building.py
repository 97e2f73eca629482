"""Adding boxes and wires: from the palette, by quick add, from dropped files, by keyboard."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QPointF, QRectF

from portwire.gui.canvas.sockets import Socket
from portwire.gui.canvas.view import Canvas
from portwire.gui.chooser import Chooser, Option
from portwire.gui.icons import icon
from portwire.gui.offers import Offer, offers
from portwire.operators.access.formats import COMPRESSIONS
from portwire.ports.port import PortType
from portwire.process import edits, gestures
from portwire.process.chaining import chained, completed
from portwire.process.geometry import WIDTH
from portwire.process.layout import COLUMN, free_position, snapped
from portwire.process.model import EDGE, End, Note, Position, Process, Wire
from portwire.process.paths import relative
from portwire.process.wiring import visible_ports
from portwire.report.look import look_of

MOST_WIRED_BOXES = 40
"""Wiring by keyboard offers the ports of so many of the nearest boxes."""


class Builder:
    def __init__(self, canvas: Canvas, chooser: Chooser) -> None:
        self.canvas, self.editor, self.chooser = canvas, canvas.editor, chooser
        canvas.quick_add_asked.connect(self.quick_add)

    def aim(self, offer: Offer, on_screen: QPoint) -> Wire | None:
        """The wire into which a box from the palette would be dropped."""
        point = self._on_canvas(on_screen)
        process, name = self._with(offer, self.editor.process, (0, 0))
        area = (
            QRectF(point.x() - 24, point.y() - 24, 48, 48)
            if point is not None
            else QRectF(1e9, 1e9, 1, 1)
        )
        target = self.canvas.aim_at_wire(area, process, name)
        return target.wire if target else None

    def drop(self, offer: Offer, on_screen: QPoint) -> None:
        wire, point = self.aim(offer, on_screen), self._on_canvas(on_screen)
        if point is not None:
            self.canvas.follows_content = False
            wanted = _centred_at(point)
            position = wanted if wire else free_position(self.editor.graph, wanted)
            self._add(offer, position, into=wire, may_move_view=bool(wire) or position != wanted)

    def add_files(self, paths: Sequence[Path], on_screen: QPoint | None = None) -> None:
        point = self._on_canvas(on_screen) if on_screen else None
        retrieve = next(offer.kind for offer in offers() if offer.kind.key == "retrieve")
        for path in paths:
            written = (
                relative(str(path), self.editor.process.folder)
                if self.editor.document.path
                else str(path)
            )
            position = free_position(
                self.editor.graph, self._first_place() if point is None else _centred_at(point)
            )
            self._add(
                Offer(
                    " ".join(_bare_name(path).split()) or "Retrieve",
                    retrieve,
                    (),
                    {"file": written},
                ),
                position,
            )

    def add_next(self, offer: Offer) -> None:
        """After the selected box, or at the end of a sub-process, and wired if it fits there."""
        source, graph = self._continued(), self.editor.graph
        port = source and gestures.port_at(self.editor.process, self.editor.level, source, False)
        if not (source and port and offer.fits(port.type, is_input=False)):
            self._add(offer, free_position(graph, self._first_place()))
            return
        x, y = graph.by_name[source.node].position if source.node else (-COLUMN, 0)

        def edit(before: Process) -> tuple[Process, str]:
            process, name = self._with(offer, before, free_position(graph, (x + COLUMN, y)))
            process = chained(process, self.editor.level, source, name)
            return gestures.as_tidy_as(before, process, name), name

        self._apply(offer, edit)

    def quick_add(
        self, typed: str = "", point: QPointF | None = None, socket: Socket | None = None
    ) -> None:
        source = self._continued() if point is None else None
        port = (
            socket.port
            if socket
            else source and gestures.port_at(self.editor.process, self.editor.level, source, False)
        )
        wired_to = (socket.end, socket.is_input) if socket else None
        options = []
        is_input = bool(socket and socket.is_input)
        general_first = sorted(offers(), key=lambda offer: "(" in offer.title)
        for offer in sorted(
            general_first, key=lambda offer: offer.remoteness(port, is_input) if port else 0
        ):
            fits = port is None or offer.fits(port.type, is_input)
            act = partial(self.add_next, offer)
            if point is not None:
                corner = snapped(
                    point.x() - WIDTH * (socket.is_input if socket else 0.5), point.y() - 18
                )
                act = partial(self._add, offer, corner, wired_to=wired_to)
            if fits or not socket:
                hidden = offer.is_preset or not fits or (port is None and self._is_misplaced(offer))
                options.append(
                    Option(
                        offer.title,
                        icon(*look_of(offer.kind)),
                        act,
                        offer.kind.help()[0],
                        offer.keywords,
                        hidden,
                    )
                )
        prompt = f"Add an operator for {port.name}" if port else "Add an operator"
        self._open(
            prompt, sorted(options, key=lambda option: option.only_if_searched), point, typed
        )

    def choose_wire(self) -> None:
        """Every wire that the selected box could get, and every one that it could lose."""
        editor = self.editor
        if not (node := editor.node):
            return
        process, level, graph = editor.process, editor.level, editor.graph
        by_distance = sorted(
            graph.nodes, key=lambda other: math.dist(other.position, node.position)
        )
        others = [*(other.name for other in by_distance[:MOST_WIRED_BOXES]), EDGE]
        inputs, outputs = visible_ports(process, level, node.name)
        ends = [(End(node.name, p.name), False) for p in outputs] + [
            (End(node.name, p.name), True) for p in inputs
        ]
        options = []
        for end, is_input in ends:
            for wire in (
                w
                for other in others
                for w in gestures.legal_wires(process, level, end, is_input, other)
            ):
                if wire not in graph.wires:
                    title = (
                        f"{end.port} from {wire.source}"
                        if is_input
                        else f"{end.port} to {wire.target}"
                    )
                    act = partial(
                        editor.apply, "Connect", partial(edits.connect, level=level, wire=wire)
                    )
                    replaces = "Replaces the wire into that input." * (wire.target in graph.sources)
                    options.append(Option(title.replace(":", " · "), icon("add"), act, replaces))
        options.sort(key=lambda option: bool(option.about))
        for wire in graph.wires_at[node.name]:
            act = partial(
                editor.apply, "Disconnect", partial(edits.remove, level=level, wires=[wire])
            )
            title = (
                f"{wire.target.port} from {wire.source}"
                if wire.target.node == node.name
                else f"{wire.source.port} to {wire.target}"
            )
            options.append(Option(f"Disconnect {title}".replace(":", " · "), icon("close"), act))
        self._open("Connect or disconnect", options, None)

    def add_note(self, is_frame: bool) -> None:
        area = self.canvas.selection_area().adjusted(-8, -36, 8, 8)
        if is_frame and self.editor.selection.names:
            self.editor.add_note(
                Note(
                    "Frame",
                    snapped(area.x(), area.y()),
                    snapped(area.width(), area.height()),
                    "blue",
                    True,
                )
            )
        elif is_frame:
            self.editor.add_note(Note("Frame", self.free_place(), (400, 200), "blue", True))
        else:
            self.editor.add_note(Note("Note", self.free_place(), (200, 72)))
        self.canvas.reveal(self.canvas.selection_area())

    def free_place(self) -> Position:
        """For what is pasted or added with no place given: below all that is there."""
        content = self.canvas.mirror.bounds()
        return (
            self._first_place()
            if content.isEmpty()
            else snapped(content.left() + 28, content.bottom() + 48)
        )

    def _first_place(self) -> Position:
        corner = self.canvas.free_area().topLeft()
        return snapped(corner.x() + 40, corner.y() + 88)

    def _continued(self) -> End | None:
        """The output after which a typed operator goes."""
        process, level, graph = self.editor.process, self.editor.level, self.editor.graph
        if node := self.editor.node:
            outputs = visible_ports(process, level, node.name).outputs
            return End(node.name, outputs[0].name) if outputs else None
        if not level or self.editor.selection:
            return None
        inputs, outputs = visible_ports(process, level, EDGE)
        last = graph.sources.get(End(EDGE, inputs[0].name)) if inputs else None
        return last or (End(EDGE, outputs[0].name) if outputs and not graph.nodes else None)

    def _is_misplaced(self, offer: Offer) -> bool:
        holders = (
            self.editor.process.nodes[name].kind
            for name in self.editor.process.path_to(self.editor.level)
        )
        has_documents = any(
            kind and kind.inner_sources[0].type is PortType.DOCUMENTS for kind in holders
        )
        return not has_documents and any(
            port.type is PortType.DOCUMENTS for port in offer.kind.inputs
        )

    def _with(self, offer: Offer, process: Process, position: Position) -> tuple[Process, str]:
        return gestures.add_operator(
            process, self.editor.level, offer.kind.key, offer.parameters, position, offer.title
        )

    def _add(
        self,
        offer: Offer,
        position: Position,
        into: Wire | None = None,
        wired_to: tuple[End, bool] | None = None,
        may_move_view: bool = True,
    ) -> None:
        def edit(process: Process) -> tuple[Process, str]:
            process, name = self._with(offer, process, position)
            if into:
                process = gestures.splice(process, self.editor.level, into, name)
            elif wired_to:
                process = gestures.attach(process, self.editor.level, *wired_to, name)
                process = completed(process, self.editor.level, name)
            return process, name

        self._apply(offer, edit, may_move_view)

    def _apply(
        self,
        offer: Offer,
        edit: Callable[[Process], tuple[Process, str]],
        may_move_view: bool = True,
    ) -> None:
        self.editor.apply_and_select(f"Add {offer.title}", edit)
        if may_move_view:
            self.canvas.keep_in_view()
        self.canvas.setFocus()
        if self._is_misplaced(offer):
            self.canvas.toast.say(
                f"{offer.title} works inside Process Documents. Double-click that box first."
            )

    def _on_canvas(self, on_screen: QPoint) -> QPointF | None:
        position = self.canvas.mapFromGlobal(on_screen)
        return (
            self.canvas.scene_point(QPointF(position))
            if self.canvas.rect().contains(position)
            else None
        )

    def _open(
        self, prompt: str, options: Sequence[Option], point: QPointF | None, typed: str = ""
    ) -> None:
        if point is None:
            area = self.canvas.selection_area()
            point = (
                area.topRight() + QPointF(0, 30)
                if self.editor.node
                else self.canvas.free_area().topLeft() + QPointF(60, 30)
            )
        near = self.canvas.mapTo(self.chooser.parentWidget(), self.canvas.view_point(point))
        self.chooser.open(prompt, options, near, typed)


def _bare_name(path: Path) -> str:
    return (path.with_suffix("") if path.suffix in COMPRESSIONS else path).stem


def _centred_at(point: QPointF) -> Position:
    return snapped(point.x() - WIDTH / 2, point.y() - 24)

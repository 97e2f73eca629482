"""Keeps a scene's items equal to one level of the process. It changes only what differs."""

from collections.abc import Iterator

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene

from portwire.gui.canvas.boxes import Box, Holder, Rail
from portwire.gui.canvas.notes import NoteItem
from portwire.gui.canvas.sockets import Socket
from portwire.gui.canvas.wires import WireItem
from portwire.process.geometry import WIDTH, Obstacle, obstacle_at
from portwire.process.model import EDGE, End, Process, Wire
from portwire.process.wiring import Ports, visible_ports


class Mirror:
    def __init__(self, scene: QGraphicsScene) -> None:
        self.scene = scene
        self.boxes: dict[str, Box] = {}
        self.rails: dict[bool, Rail] = {}
        """By whether their ports are inputs, as those on the right edge are."""
        self.wires: dict[Wire, WireItem] = {}
        self.notes: list[NoteItem] = []
        self._obstacles: list[Obstacle] = []
        """One list, which all wires share."""

    def socket(self, end: End, is_input: bool) -> Socket | None:
        holder = self.boxes.get(end.node) if end.node else self.rails.get(is_input)
        return holder.sockets.get((end.port, is_input)) if holder else None

    def sockets(self) -> Iterator[Socket]:
        for holder in (*self.boxes.values(), *self.rails.values()):
            yield from holder.sockets.values()

    def movables(self) -> list[QGraphicsItem]:
        return [*self.boxes.values(), *self.notes]

    def bounds(self) -> QRectF:
        area = QRectF()
        for item in self.movables():
            area = area.united(item.sceneBoundingRect())
        return area

    def show(self, process: Process, level: str, with_rails: bool = True) -> None:
        graph = process.graph_at(level)
        for wire in self.wires.keys() - set(graph.wires):
            self.wires.pop(wire).delete()
        for name in self.boxes.keys() - graph.by_name.keys():
            self._remove(self.boxes.pop(name))
        for node in graph.nodes:
            ports, old = visible_ports(process, level, node.name), self.boxes.get(node.name)
            if old is None or old.ports != ports or old.node.operator != node.operator:
                was_selected = old is not None and old.isSelected()
                self._remove(old)
                self.scene.addItem(box := Box(node, ports))
                self.boxes[node.name] = box
                box.setSelected(was_selected)
            self.boxes[node.name].show_node(node)
        edge = visible_ports(process, level, EDGE)
        for is_input, ports in ((True, Ports(edge.inputs, [])), (False, Ports([], edge.outputs))):
            if with_rails and (is_input not in self.rails or self.rails[is_input].ports != ports):
                self._remove(self.rails.get(is_input))
                self.rails[is_input] = Rail(ports, is_input)
                self.scene.addItem(self.rails[is_input])
        self._route_around_boxes()
        for wire in graph.wires:
            if wire not in self.wires:
                source, target = self.socket(wire.source, False), self.socket(wire.target, True)
                if source and target:
                    self.wires[wire] = WireItem(wire, source, target, self._obstacles)
                    self.scene.addItem(self.wires[wire])
        while len(self.notes) > len(graph.notes):
            self.scene.removeItem(self.notes.pop())
        for place, note in enumerate(graph.notes):
            if place == len(self.notes):
                self.notes.append(NoteItem(place, note))
                self.scene.addItem(self.notes[place])
            self.notes[place].show_note(note)

    def _route_around_boxes(self) -> None:
        found = [obstacle_at(box.node.position, box.body.height()) for box in self.boxes.values()]
        if found != self._obstacles:
            self._obstacles[:] = found
            for item in self.wires.values():
                if item.path().boundingRect().width() > WIDTH:
                    item.draw_path()

    def _remove(self, holder: Holder | None) -> None:
        if holder is None:
            return
        for socket in holder.sockets.values():
            for item in list(socket.connected_pipes):
                self.wires.pop(item.wire).delete()
        self.scene.removeItem(holder)

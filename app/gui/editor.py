"""The level that is on show, what is selected there, and the edits that act on the selection."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QObject, Signal

from portwire import api
from portwire.gui.document import Document
from portwire.ports.errors import PortwireError
from portwire.process import edits, file_format, fragments, layout, nesting
from portwire.process.gestures import remove_healing
from portwire.process.model import ROOT, Graph, Node, Note, Position, Process, Wire, shifted


@dataclass(frozen=True)
class Selection:
    names: frozenset[str] = frozenset()
    wires: frozenset[Wire] = frozenset()
    notes: frozenset[int] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.names or self.wires or self.notes)


class Editor(QObject):
    changed = Signal()
    """The process or the level changed."""
    selection_changed = Signal()
    refused = Signal(str)

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.selection = Selection()
        self._path: list[str] = []
        document.changed.connect(self._on_change)

    @property
    def process(self) -> Process:
        return self.document.process

    @property
    def level(self) -> str:
        return self._path[-1] if self._path else ROOT

    @property
    def graph(self) -> Graph:
        return self.process.graph_at(self.level)

    @property
    def node(self) -> Node | None:
        """The selected operator, if there is just one."""
        return (
            self.process.nodes[min(self.selection.names)]
            if len(self.selection.names) == 1
            else None
        )

    def select(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def select_names(self, names: Iterable[str]) -> None:
        self.select(Selection(frozenset(names)))

    def select_all(self) -> None:
        self.select(
            Selection(frozenset(self.graph.by_name), notes=frozenset(range(len(self.graph.notes))))
        )

    def enter(self, level: str) -> None:
        if level != self.level:
            self.select(Selection())
            self._path = self.process.path_to(level)
            self.changed.emit()

    def leave(self) -> None:
        if holder := self.level:
            self.go_to(holder)

    def go_to(self, name: str) -> None:
        self.enter(self.process.levels[name])
        self.select_names([name])

    def apply(self, label: str, edit: Callable[[Process], Process], series: object = None) -> bool:
        """Make an edit, or say why it is refused."""
        try:
            self.document.edit(label, edit(self.process), series)
        except PortwireError as error:
            self.refused.emit(str(error))
            return False
        return True

    def apply_and_select(
        self, label: str, edit: Callable[[Process], tuple[Process, str | list[str]]]
    ) -> None:
        """For an edit that also returns the boxes that it made."""
        made: list[str] = []

        def only_process(process: Process) -> Process:
            process, names = edit(process)
            made.extend([names] if isinstance(names, str) else names)
            return process

        if self.apply(label, only_process):
            self.select_names(made)

    def delete(self) -> None:
        selection, level = self.selection, self.level

        def without(process: Process) -> Process:
            process = edits.set_notes(process, level, dict.fromkeys(selection.notes))
            return remove_healing(
                edits.remove(process, level, wires=selection.wires), level, selection.names
            )

        self.select(Selection())
        self.apply("Delete", without)

    def rename(self, old: str, new: str) -> None:
        if old in self.process.nodes and self.apply(
            "Rename", lambda process: edits.rename(process, old, new)
        ):
            self.select(
                self.selection
                or Selection(frozenset({" ".join(new.split())} & self.graph.by_name.keys()))
            )

    def toggle_disabled(self) -> None:
        names = self.selection.names
        off = not all(self.process.nodes[name].disabled for name in names)
        self.apply(
            "Disable" if off else "Enable", lambda process: edits.set_disabled(process, names, off)
        )

    def carried(self) -> tuple[set[str], set[int]]:
        """The boxes and notes that move with the selection: a frame takes along what is on it."""
        frames = [
            self.graph.notes[place]
            for place in self.selection.notes
            if self.graph.notes[place].is_frame
        ]
        names = {
            n.name for n in self.graph.nodes if any(frame.covers(n.position) for frame in frames)
        }
        notes = {
            i
            for i, n in enumerate(self.graph.notes)
            if any(frame.covers(n.position) for frame in frames)
        }
        return names | self.selection.names, notes | self.selection.notes

    def moved(self, dx: int, dy: int) -> Process:
        (names, notes), graph = self.carried(), self.graph
        positions = {name: shifted(graph.by_name[name], dx, dy).position for name in names}
        changes = {place: shifted(graph.notes[place], dx, dy) for place in notes}
        return edits.set_notes(edits.move(self.process, self.level, positions), self.level, changes)

    def nudge(self, dx: int, dy: int) -> None:
        self.apply("Move", lambda _: self.moved(dx, dy), series=("nudge", self.selection))

    def align(self, along: Literal["row", "column"]) -> None:
        positions = layout.aligned(self.graph, self.selection.names, along)
        self.apply("Align", lambda process: edits.move(process, self.level, positions))

    def tidy(self, columns: int) -> None:
        positions = layout.tidied(self.graph, columns)
        self.apply("Tidy", lambda process: edits.move(process, self.level, positions))

    def wrap(self) -> None:
        self.apply_and_select(
            "Wrap", lambda process: nesting.wrap(process, self.level, self.selection.names)
        )

    def unwrap(self) -> None:
        if node := self.node:
            self.apply_and_select("Unwrap", lambda process: nesting.unwrap(process, node.name))

    def add_note(self, note: Note) -> None:
        place = len(self.graph.notes)
        self.apply(
            "Add frame" if note.is_frame else "Add note",
            lambda p: edits.set_notes(p, self.level, {place: note}),
        )
        self.select(Selection(notes=frozenset([place])))

    def change_notes(self, label: str, change: Callable[[Note], Note]) -> None:
        changes = {place: change(self.graph.notes[place]) for place in self.selection.notes}
        series = (label, self.selection)
        self.apply(label, lambda process: edits.set_notes(process, self.level, changes), series)

    def resize_notes(self, dx: int, dy: int) -> None:
        self.change_notes("Resize", lambda note: note.grown(dx, dy))

    def as_text(self) -> str:
        return file_format.dumps(fragments.copied(self.process, self.level, *self.carried()))

    def paste(self, text: str, corner: Position) -> None:
        def edit(process: Process) -> tuple[Process, list[str]]:
            try:
                fragment = api.parse(text.encode(errors="replace"), process.folder)
            except PortwireError as error:
                raise PortwireError(f"The clipboard holds no operators. {error}") from None
            return fragments.pasted(process, self.level, fragment, corner)

        self.apply_and_select("Paste", edit)

    def _on_change(self) -> None:
        nodes = self.process.nodes
        while self._path and not (self.level in nodes and nodes[self.level].subprocesses):
            self._path.pop()
        self._path = self.process.path_to(self.level)
        graph, old = self.graph, self.selection
        notes = old.notes & set(range(len(graph.notes)))
        self.selection = Selection(
            old.names.intersection(graph.by_name), old.wires & set(graph.wires), notes
        )
        self.changed.emit()
        if self.selection != old:
            self.selection_changed.emit()

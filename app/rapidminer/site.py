"""The place of one RapidMiner operator on our canvas, and the boxes that it becomes there."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from portwire.operators.catalogue import catalogue
from portwire.process.edits import new_node
from portwire.process.model import EDGE, End, Node
from portwire.process.wiring import port_number
from portwire.rapidminer import watching
from portwire.rapidminer.arranging import spread
from portwire.rapidminer.canvas import Canvas, Junction, Point
from portwire.rapidminer.classes import entries
from portwire.rapidminer.elements import Level, Original
from portwire.rapidminer.entry import WIRE, Entry
from portwire.rapidminer.our_settings import macro_setting
from portwire.rapidminer.ports import port_name, renamed, split_number
from portwire.rapidminer.translating import close_account, our_parameters, settings_of

PLACEHOLDER = "rapidminer:"
"""Starts the key of an operator that stands in for a RapidMiner class."""


class Unsupported(Exception):
    """Raised by an entry's functions, before any box is added, to get a placeholder instead."""


class Site:
    def __init__(self, original: Original, level: Level, canvas: Canvas, left: int) -> None:
        self.level, self.canvas = level, canvas
        self.original = original = watching.with_own_macros(original, canvas.whole)
        self.entry = entries().get(original.class_name, Entry("", WIRE))
        self.settings = settings_of(
            original, self.entry, canvas.whole.varied.get(original.name, ())
        )
        wires = level.graph.wires_at[original.name]
        self.inputs = _in_order([t.port for _, t in wires if t.node == original.name])
        self.outputs = _in_order([s.port for s, _ in wires if s.node == original.name])
        """Their names for the ports that are wired."""
        self.boxes: list[str] = []
        x, y = spread(original.position)
        self._position = x + left, y
        self._used: set[str] = set()

    def input(self, port: str) -> Point:
        """What arrives at their input, which thereby counts as kept."""
        self._used.add(port)
        return Junction(self.original.name, port, True)

    def give(self, port: str, source: Point) -> None:
        """Say what leaves at their output."""
        self.canvas.feeds[Junction(self.original.name, port, False)] = source

    def feeder(self, port: str) -> tuple[Original, str] | None:
        """The operator of the file that is wired to their input, and its output."""
        source = self.level.graph.sources.get(End(self.original.name, port))
        return (self.level.operators[source.node], source.port) if source and source.node else None

    def add(
        self,
        operator: str,
        parameters: Mapping[str, Any],
        inputs: Mapping[str, Point],
        is_main: bool = False,
    ) -> str:
        """Add a box, in running order. The main one has the operator's name. Returns the name."""
        name = self.original.name
        if is_main:
            parameters = {**parameters, **self.canvas.whole.handed.get(name, {})}
            self.canvas.put(new_node(name, operator, parameters, self._position), inputs)
        else:
            title = f"{catalogue()[operator].title} ({name})"
            name = self.canvas.add(title, operator, parameters, inputs, self._position)
        self.boxes.append(name)
        return name

    def set_macro(self, macro: str, value: str = "", expression: str = "") -> str:
        """Add a box that sets one."""
        return self.add("set_macro", macro_setting(macro, value, expression), {})

    def inside(self, box: str) -> Canvas:
        """The canvas inside one of its boxes."""
        return self.canvas.inside(box, self)

    def parameters(self) -> dict[str, Any]:
        """Ours, by the entry's rules."""
        return our_parameters(self.entry, self.settings)

    def standard(self) -> None:
        """The entry's box, with its chain and its sub-process."""
        if self.entry.operator != WIRE:
            box = self.chain(self.parameters())
            if catalogue()[self.entry.operator].inner_sinks:
                canvas = self.inside(box)
                sinks = canvas.lay(self.original.level(0), self.edge)
                canvas.drain({self.edge(port).port: point for port, point in sinks.items()})
        self.hand_on()

    def edge(self, port: str) -> End:
        """Our port for one on the edge of its sub-process."""
        return End(EDGE, renamed(port, self.entry.inner) or port_name(port))

    def chain(self, parameters: Mapping[str, Any]) -> str:
        """Add the entry's box between its further steps, and wire the ports that it has."""
        entry, kind = self.entry, catalogue()[self.entry.operator]
        before, after = (f(self.settings) if f else () for f in (entry.before, entry.after))
        ours = {p: renamed(p, entry.inputs) or port_name(p) for p in self.inputs}
        known = {port.name for port in kind.inputs}
        inputs = {ours[p]: self.input(p) for p in self.inputs if ours[p].split(" ")[0] in known}
        for step in before:
            port, further = step.port or kind.inputs[0].name, catalogue()[step.operator]
            fed = {further.inputs[0].name: inputs[port]} if port in inputs else {}
            inputs[port] = End(
                self.add(step.operator, step.parameters, fed), further.outputs[0].name
            )
        box = self.add(entry.operator, parameters, inputs, is_main=True)
        ends: dict[str, End] = {}
        for step in after:
            port, further = step.port or kind.outputs[0].name, catalogue()[step.operator]
            fed = {further.inputs[0].name: ends.get(port, End(box, port))}
            ends[port] = End(self.add(step.operator, step.parameters, fed), further.outputs[0].name)
        known = {port.name for port in kind.outputs} - ({"ori"} if before else set())
        for theirs in self.outputs:
            port = renamed(theirs, entry.outputs) or port_name(theirs)
            if port.split(" ")[0] in known and not renamed(theirs, entry.passes):
                self.give(theirs, ends.get(port, End(box, port)))
        return box

    def hand_on(self) -> None:
        """Wire the outputs that only pass an input on, from that input's source."""
        tables = (port for port in self.inputs if port_name(port) == "exa")
        passes = {"original": next(tables, "example set input"), **self.entry.passes}
        handed = self.entry.passes.values()
        self._used |= {p for p in self.inputs if p in handed or split_number(p)[0] in handed}
        for port in self._open_outputs():
            if source := renamed(port, passes):
                self.give(port, self.input(source))

    def build(self) -> None:
        try:
            if not self.entry.classes:
                raise Unsupported(
                    f"Portwire has no operator for RapidMiner's '{self.original.class_name}' yet."
                )
            watching.before(self)
            (self.entry.build or Site.standard)(self)
            watching.after(self)
            close_account(self.entry, self.settings)
            lost = [*(p for p in self.inputs if p not in self._used), *self._open_outputs()]
            self.settings.obstacles += [
                f"RapidMiner's port '{port}' is not supported, so its wire is left out."
                for port in lost
            ]
            if self.settings.obstacles and not self.boxes:
                raise Unsupported(_joined(self.settings.obstacles))
        except Unsupported as obstacle:
            self.settings.obstacles, self.settings.caveats = [str(obstacle)], []
            self._placeholder()
        if self.original.name in self.level.in_cycle:
            self.settings.obstacles.append("A wire into it closed a cycle, and is left out.")
        self._mark()

    def _open_outputs(self) -> list[str]:
        name = self.original.name
        return [
            port for port in self.outputs if Junction(name, port, False) not in self.canvas.feeds
        ]

    def _placeholder(self) -> None:
        def kept(port: str) -> str:
            return port.replace(":", " ")

        original = self.original
        parameters: dict[str, Any] = {**original.values}
        parameters |= {key: list(map(list, pairs)) for key, pairs in original.lists.items()}
        node = Node(original.name, PLACEHOLDER + original.class_name, parameters, self._position)
        self.canvas.put(node, {kept(port): self.input(port) for port in self.inputs})
        self.boxes.append(node.name)
        for port in self.outputs:
            self.give(port, End(node.name, kept(port)))
        for level in original.levels:
            canvas = self.inside(node.name)
            sinks = canvas.lay(level, lambda port: End(EDGE, kept(port)))
            canvas.drain({kept(port): point for port, point in sinks.items()})

    def _mark(self) -> None:
        """Say on its boxes where they came from, and what was lost."""
        original, canvas = self.original, self.canvas
        for box in self.boxes:
            canvas.change(box, imported_as=original.class_name, disabled=not original.is_active)
        if self.boxes:
            main = original.name if original.name in self.boxes else self.boxes[0]
            obstacle, caveat = _joined(self.settings.obstacles), _joined(self.settings.caveats)
            canvas.change(main, obstacle=obstacle, caveat=caveat)
        if original.note and original.note.text:
            if self.boxes:
                canvas.attached[main] = original.note
            else:
                canvas.notes.append(replace(original.note, position=self._position, size=(0, 0)))


def _in_order(ports: list[str]) -> list[str]:
    return sorted(dict.fromkeys(ports), key=port_number)


def _joined(sentences: list[str]) -> str:
    return " ".join(dict.fromkeys(sentences))

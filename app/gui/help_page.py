"""The help for an operator, generated from its class."""

from PySide6.QtWidgets import QLayout, QWidget

from portwire.gui.widgets import STRETCH, column, frame, label, picture, row
from portwire.operators.contract import Operator
from portwire.process.model import Node
from portwire.report.look import look_of

GENERAL = (
    "Drag operators onto the canvas, or type there to search. Wire them from an output, on the "
    "right of a box, to an input, on the left.",
    "Click any port to see what flows there. What you wire to res, on the right edge, is the "
    "result of Run.",
    "Select a box to read about its operator here.",
)


def help_page(node: Node | None) -> QWidget:
    if node is None:
        parts = [label("Getting around", "title"), *(label(text, wrap=True) for text in GENERAL)]
        return frame(column(*parts, STRETCH, margins=12, gap=10), "panel")
    if node.kind is None:
        kept = [
            label(f"{name}: {str(value)[:200]}", "muted", wrap=True)
            for name, value in node.parameters.items()
        ]
        return frame(
            column(label(node.operator, "strong", wrap=True), *kept[:100], STRETCH, margins=12),
            "panel",
        )
    return frame(_about(node.kind), "panel")


def _about(kind: type[Operator]) -> QLayout:
    parts = [label(paragraph, wrap=True) for paragraph in kind.help()]
    parts += [label("EXAMPLE", "section"), label(kind.example, "example", wrap=True)]
    for heading, ports in (("INPUTS", kind.inputs), ("OUTPUTS", kind.outputs)):
        if ports:
            lines = [
                f"{port.name}: {port.title}" + ", optional" * (port.optional and not port.many)
                for port in ports
            ]
            parts += [label(heading, "section"), label("\n".join(lines), wrap=True)]
    title = row(picture(*look_of(kind), 22), label(kind.title, "title", wrap=True), gap=8)
    return column(title, *parts, STRETCH, margins=12, gap=10)

"""Pointing out what is fitted on all rows, ahead of a validation."""

from contextlib import suppress

from portwire.engine.frame import Frame
from portwire.engine.preparing import prepare
from portwire.engine.problem import Problem
from portwire.ports.errors import Fix, PortwireError, quoted
from portwire.process.leaks import ahead, entries, moved_inside
from portwire.process.model import End, Node, Process


def leak_warning(process: Process, validation: str, frame: Frame) -> Problem | None:
    fitted = [
        node.name
        for entry in entries(process, validation)
        for node in ahead(process.graph_at(process.levels[entry.node]), entry)
        if _is_fitted(node, process, frame)
    ][::-1]
    if not fitted:
        return None
    fixes = []
    with suppress(PortwireError):
        moved_inside(process, validation, fitted)
        fixes.append(
            Fix(f"Move {'it' if len(fitted) == 1 else 'them'} inside", move_inside=tuple(fitted))
        )
    message = (
        f"Test rows leak into training: {quoted(fitted)} learned from all rows ahead of this "
        "validation, so its figures may be too good. Fit inside, on the training rows."
    )
    return Problem(validation, "warning", message, fixes=tuple(fixes))


def _is_fitted(node: Node, process: Process, frame: Frame) -> bool:
    graph = process.graph_at(process.levels[node.name])
    if End(node.name, "wor") in graph.sources:  # the words come from elsewhere
        return False
    try:
        return prepare(node, frame.macros, process.folder).is_fitted
    except PortwireError:
        return False

"""What can be said of a process's scripts before anything runs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, cast

from portwire.engine.import_coverage import coverage_of
from portwire.engine.preparing import prepare
from portwire.engine.problem import Problem
from portwire.ports.errors import PortwireError, about_trust
from portwire.process.model import Node, Process

if TYPE_CHECKING:
    from portwire.operators.scripting.execute_python import ExecutePython


def is_script(node: Node) -> bool:
    return node.operator == "execute_python"


def vetted(node: Node, macros: Mapping[str, str], process: Process) -> Iterator[Problem]:
    """Yields that a script is not trusted, and then raises its syntax error, wired or not."""
    script = None
    with suppress(PortwireError):  # the check says so, or only a run can tell its file
        script = cast("ExecutePython", prepare(node, macros, process.folder))
    if script:
        try:
            if not process.allows_scripts:
                script.require_trust()
        except PortwireError as error:
            if about_trust(error.fixes):
                yield Problem.of(node.name, error)
        script.require_syntax()


def require_trusted(process: Process) -> None:
    """Before its scripts are handed to something that would run them without asking."""
    for node in filter(is_script, coverage_of(process).operators):
        try:
            if not process.allows_scripts:
                cast("ExecutePython", prepare(node, process.macros, process.folder)).require_trust()
        except PortwireError as error:
            raise PortwireError(f"{node.name}: {error}", fixes=about_trust(error.fixes)) from None

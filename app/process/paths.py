"""The file paths in a process, which are kept relative to its own file."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from portwire.operators.addresses import is_url
from portwire.operators.macros import MACRO
from portwire.operators.parameters import file_parameters
from portwire.process.edits import set_parameters
from portwire.process.model import Process


def written_paths(process: Process) -> Iterator[tuple[str, str, str]]:
    """Operator, parameter and text of each path that is filled in."""
    for node in process.nodes.values():
        for name in file_parameters(node.kind) if node.kind else ():
            if (text := node.parameters.get(name)) and isinstance(text, str):
                yield node.name, name, text


def path_macros(process: Process) -> set[str]:
    """The macros with which a path starts."""
    return {match[1] for _, _, text in written_paths(process) if (match := MACRO.match(text))}


def located(text: str, folder: Path) -> str:
    """The absolute path that a text means. A separator at its end stays, as more may follow."""
    if not text or is_url(text):
        return text
    path = os.path.abspath(folder / os.path.expanduser(text))  # noqa: PTH100, PTH111
    return path + os.sep * text.endswith(("/", os.sep))


def relative(path: str, folder: Path) -> str:
    """With forward slashes, which work on every system. Absolute if it is on another drive."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix() + "/" * path.endswith(os.sep)
    except ValueError:
        return path


def with_paths(process: Process, change: Callable[[str], str]) -> Process:
    macros = {
        n: change(v) if v and n in path_macros(process) else v for n, v in process.macros.items()
    }
    for node, name, text in list(written_paths(process)):
        if not MACRO.match(text) and change(text) != text:
            process = set_parameters(process, node, {name: change(text)})
    return replace(process, macros=macros)


def moved_to(process: Process, folder: Path) -> Process:
    """The process as it is written in another folder, still meaning the same files."""
    old = process.folder

    def rebase(text: str) -> str:
        if is_url(text):
            return text
        if text.startswith("~") or (folder == old and not Path(text).is_absolute()):
            return text.replace(os.sep, "/")
        return relative(located(text, old), folder)

    return replace(with_paths(process, rebase), folder=folder)

"""Looking near the process for a file that is no longer where it was."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from portwire.engine.problem import Problem
from portwire.operators.access.formats import SUFFIXES, data_suffix
from portwire.operators.macros import substituted
from portwire.ports.errors import Fix, PortwireError
from portwire.process.model import Process
from portwire.process.paths import relative

MOST_ENTRIES = 5000
DEEPEST = 3


def with_found_files(problem: Problem, process: Process, near: Callable[[], list[Path]]) -> Problem:
    """Adds a fix for each file of the same name, or else of that name with a table's suffix."""
    parameter = next((fix.choose_file for fix in problem.fixes if fix.choose_file), None)
    if parameter is None:
        return problem
    name = ""
    with suppress(PortwireError):
        written = substituted(process.nodes[problem.operator].parameters[parameter], process.macros)
        name = Path(str(written).replace("\\", "/")).name.casefold()
    files = near() if name else []
    same = [path for path in files if path.name.casefold() == name]
    stems = {name, Path(name).stem} if data_suffix(name) in SUFFIXES else {name}
    kinds = (
        (".rmp", ".portwire")
        if process.nodes[problem.operator].operator == "execute_process"
        else (*SUFFIXES, ".txt")
    )
    alike = [
        path for path in files if path.stem.casefold() in stems and path.suffix.lower() in kinds
    ]
    found = [relative(str(path), process.folder) for path in dict.fromkeys(same + alike)]
    fixes = (Fix(f"Use {path}", {parameter: path}) for path in found[:3])
    return replace(problem, fixes=(*fixes, *problem.fixes))


def files_near(folder: Path) -> list[Path]:
    """Nearest first: below the folder, then beside it, as in ../data."""
    found = chain(_below(folder, DEEPEST), _below(folder.parent, DEEPEST - 1))
    return list(islice(found, MOST_ENTRIES))


def _below(folder: Path, depth: int) -> Iterator[Path]:
    level = [folder]
    for _ in range(depth):
        deeper = []
        for parent in level[: MOST_ENTRIES // 10]:
            with suppress(OSError), os.scandir(parent) as entries:
                for entry in entries:
                    if entry.is_file():
                        yield Path(entry.path)
                    elif not entry.name.startswith("."):
                        deeper.append(Path(entry.path))
        level = deeper

"""Looking near the process for a file that is no longer where it was."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from portwire.engine.reports import Problem
from portwire.operators.macros import substituted
from portwire.ports.errors import Fix, PortwireError
from portwire.process.model import Process
from portwire.process.paths import relative

MOST_ENTRIES = 5000
DEEPEST = 3


def with_found_files(problem: Problem, process: Process) -> Problem:
    """Adds a fix for each file of the same name. A name without a suffix matches any."""
    parameter = next((fix.choose_file for fix in problem.fixes if fix.choose_file), None)
    if parameter is None:
        return problem
    name = ""
    with suppress(PortwireError):
        written = substituted(process.nodes[problem.operator].parameters[parameter], process.macros)
        name = Path(str(written).replace("\\", "/")).name
    near = islice(_files_near(process.folder), MOST_ENTRIES if name else 0)
    found = [relative(str(path), process.folder) for path in near if name in (path.name, path.stem)]
    fixes = (Fix(f"Use {path}", {parameter: path}) for path in found[:3])
    return replace(problem, fixes=(*fixes, *problem.fixes))


def _files_near(folder: Path) -> Iterator[Path]:
    """Nearest first."""
    level = [folder]
    for _ in range(DEEPEST):
        deeper = []
        for parent in level[: MOST_ENTRIES // 10]:
            with suppress(OSError), os.scandir(parent) as entries:
                for entry in entries:
                    if entry.is_file():
                        yield Path(entry.path)
                    elif not entry.name.startswith("."):
                        deeper.append(Path(entry.path))
        level = deeper

"""What passes between the engine and the interpreter that runs a script."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from portwire.ports.errors import Fix, PortwireError

if TYPE_CHECKING:
    from portwire.ports.table import Table

END_OF_PRINTING = b"\0portwire: the script has ended\0"


@dataclass(frozen=True)
class Call:
    script: str
    tables: list[Table]
    macros: dict[str, str]
    passes_macros: bool
    folder: Path
    seed: int
    may_write: bool
    environment: dict[str, str] = field(default_factory=lambda: dict(os.environ))
    """As it is now, which an interpreter that was started earlier does not know."""


@dataclass
class Reply:
    """It serves as the `Notes` of the script's run."""

    tables: list[Table | None] = field(default_factory=list)
    macros: dict[str, str] = field(default_factory=dict)
    """Those that the script set."""
    error: PortwireError | None = None
    warnings: list[str] = field(default_factory=list)
    own_modules: list[str] = field(default_factory=list)
    """The files of the user's own that the interpreter has imported."""

    def warn(self, message: str, parameter: str | None = None, fixes: Iterable[Fix] = ()) -> None:
        self.warnings.append(message)

    def set_macro(self, name: str, value: str | None) -> None:
        self.macros[name] = str(value)

    def guessed(self, parameter: str, value: object) -> None:
        pass

"""An error, a warning or a note. Plain data, so the editor needs no heavy library for it."""

from __future__ import annotations

import re
import traceback
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from portwire.ports.errors import Fix, PortwireError, counted, quoted

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Problem:
    operator: str
    severity: Severity
    message: str
    parameter: str | None = None
    fixes: tuple[Fix, ...] = field(default=(), compare=False)
    traceback: str = field(default="", compare=False)
    line: int | None = None
    """In the script that `parameter` holds."""
    printed: str = ""
    """What a script wrote."""

    def __str__(self) -> str:
        return f"{self.operator}: {self.message}" if self.operator else self.message

    @property
    def brief(self) -> str:
        """The opening words of the message, which name the cause."""
        return re.split(r"[,.:](?: |$)", re.sub(r"^In '.*?': ", "", self.message))[0]

    @property
    def rank(self) -> int:
        """Sorts the gravest first."""
        return get_args(Severity).index(self.severity)

    @classmethod
    def of(cls, operator: str, error: Exception) -> Problem:
        if isinstance(error, BoxFailure):
            return error.problem
        details = "".join(traceback.format_exception(error))
        if isinstance(error, PortwireError):
            where = error.parameter, error.fixes, details, error.line
            return cls(operator, "error", str(error), *where, error.printed)
        if isinstance(error, MemoryError):
            message = "It ran out of memory. Give it fewer rows or columns."
        elif isinstance(error, OSError) and error.strerror:
            what = quoted([error.filename]) if error.filename else "A file"
            message = (
                f"{what} cannot be used: {error.strerror}. Check the path, your rights to it and "
                "the free space."
            )
        else:
            message = (
                f"It failed unexpectedly ({type(error).__name__}: {str(error)[:300]}). This is a "
                "fault in Portwire: please report it, with the output of portwire run --traceback."
            )
        return cls(operator, "error", message, traceback=details)

    @classmethod
    def of_printed(cls, text: str) -> Problem:
        message = f"Printed {counted(len(text.splitlines()), 'line')}:"
        return cls("", "note", message, "script", printed=text)


class BoxFailure(PortwireError):
    """A problem on its way out, which stays that of the box where it arose."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(str(problem), fixes=problem.fixes)
        self.problem = problem

    def __reduce__(self) -> tuple[Any, ...]:
        return BoxFailure, (self.problem,)

"""The one error that users are meant to read, and helpers for its wording."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any


@dataclass(frozen=True)
class Fix:
    """A one-click remedy: by default, new values for the operator's own parameters."""

    label: str
    parameters: Mapping[str, Any] = field(default_factory=dict)
    insert: str | None = None
    """The key of an operator to put before it, which gets the parameters instead."""
    fill: tuple[str, ...] = ()
    """The keys of operators to put inside it, or inside the one that is inserted."""
    move_inside: tuple[str, ...] = ()
    """The fitted boxes ahead of this validation, which are to be moved into it."""
    accepts: str | None = None
    """What the import noted on the box, and the user now puts up with: `obstacle` or `caveat`."""
    choose_file: str | None = None
    """The parameter for which the user is asked to pick a file."""
    script: str | None = None
    """A script that the user is shown, and asked to trust."""


class PortwireError(Exception):
    """A fault that the user can mend. The message names the cause and what to do."""

    def __init__(
        self,
        message: str,
        parameter: str | None = None,
        fixes: Iterable[Fix] = (),
        *,
        line: int | None = None,
        printed: str = "",
    ):
        """`line` and `printed` are for a script: where it failed, and what it wrote until then."""
        super().__init__(message)
        self.parameter = parameter
        self.fixes = tuple(fixes)
        self.line = line
        self.printed = printed


def about_trust(fixes: Iterable[Fix]) -> list[Fix]:
    return [fix for fix in fixes if fix.script is not None]


def quoted(names: Iterable[object], limit: int = 6) -> str:
    """Names for a message: 'a', 'b' and 3 more."""
    items = list(names)
    shown = ", ".join(f"'{str(item)[:60]}'" for item in items[:limit])
    return f"{shown} and {len(items) - limit:,} more" if len(items) > limit else shown


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that points to the name that was probably meant."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    if close := get_close_matches(name.lower(), by_lower_case, n=1):
        return f"Did you mean '{by_lower_case[close[0]]}'?"
    return f"Choose from {quoted(by_lower_case.values(), 12)}." if by_lower_case else ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")

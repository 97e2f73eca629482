"""What calls of operators share: the seed, the folder, macros and remembered values."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from portwire.engine.problem import Problem
from portwire.ports.errors import PortwireError, about_trust
from portwire.process.model import DEFAULT_SEED

if TYPE_CHECKING:
    from portwire.engine.evaluation import Flow


class PortwireWarning(UserWarning):
    """What the editor shows as a warning on a box."""


@dataclass(eq=False)
class Session:
    folder: Path | None = None
    seed: int = DEFAULT_SEED
    macros: dict[str, str] = field(default_factory=dict)
    """With those that Set Macro and Extract Macro have set."""
    cluster: str = ""
    allow_scripts: bool = False
    imported: bool = False
    remembered: dict[str, Flow] = field(default_factory=dict, repr=False)
    earlier: Session | None = field(default=None, repr=False)
    is_entered: bool = field(default=False, repr=False)

    def settings(self) -> Session:
        """As they are now, without the values that it keeps alive."""
        return replace(
            self, macros=dict(self.macros), remembered={}, earlier=None, is_entered=False
        )

    def __enter__(self) -> Self:
        self.is_entered = True
        return self

    def __exit__(self, *_: object) -> None:
        global _current
        _current = self.earlier or Session()


_current = Session()


def current() -> Session:
    return _current


def session(
    *,
    folder: str | PathLike[str] | None = None,
    seed: int = DEFAULT_SEED,
    macros: Mapping[str, object] | None = None,
    cluster: str = "",
    allow_scripts: bool = False,
    imported: bool = False,
) -> Session:
    """Start afresh: the operators that are called from now on have these settings.

    Paths start from `folder`, or else from the working directory. `allow_scripts` vouches for the
    scripts in files. `imported` is for calls that stem from a RapidMiner file: a network path that
    macros make is then refused. In a `with` statement, the earlier session comes back at the end.
    """
    global _current
    if not _current.is_entered:  # nothing will go back further, so what is there can be freed
        _current.earlier = None
    texts = {name: str(value) for name, value in (macros or {}).items()}
    place = None if folder is None else Path(folder).absolute()
    _current = Session(place, seed, texts, cluster, allow_scripts, imported, earlier=_current)
    return _current


def tell(problems: Iterable[Problem], depth: int) -> None:
    """Print what scripts printed, and warn at the line that is so many calls up."""
    for problem in problems:
        if problem.printed:
            print(problem.printed.removesuffix("\n"))
        if problem.severity == "warning":
            warnings.warn(str(problem), PortwireWarning, stacklevel=depth + 2)


def raise_errors(problems: Iterable[Problem]) -> None:
    if errors := [problem for problem in problems if problem.severity == "error"]:
        error = PortwireError("\n".join(map(str, errors)), errors[0].parameter, errors[0].fixes)
        if about_trust(error.fixes):
            error.add_note("In Python, pass allow_scripts=True to pw.run or pw.session.")
        if "failed unexpectedly" in errors[0].message:
            error.add_note(errors[0].traceback)
        raise error

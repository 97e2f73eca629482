"""What an operator is: one class whose fields are its parameters.

The palette imports every operator's module, so those import no heavy library at the top:
`run` imports what it needs.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeAlias, TypeVar

from portwire.operators.parameters import Kind, Parameters, specs
from portwire.ports.errors import Fix
from portwire.ports.port import Port, PortType
from portwire.ports.runner import Runner
from portwire.ports.schema import Schema

if TYPE_CHECKING:
    from numpy.random import Generator

Values: TypeAlias = dict[str, Any]
"""Port name to the value there."""
Schemas: TypeAlias = dict[str, Schema]
"""Port name to schema. Values that are no table have an empty one."""
Derived = TypeVar("Derived")

TABLE_IN = Port("exa", PortType.TABLE, "example set", streams=True)
WHOLE_TABLE_IN = Port("exa", PortType.TABLE, "example set")
TABLE_OUT = Port("exa", PortType.TABLE, "example set")
ORIGINAL = Port("ori", PortType.TABLE, "original")


class Notes(Protocol):
    """What an operator may say, before a run as well as during one."""

    def warn(
        self, message: str, parameter: str | None = None, fixes: Iterable[Fix] = ()
    ) -> None: ...

    def set_macro(self, name: str, value: str) -> None: ...

    def guessed(self, parameter: str, value: object) -> None:
        """What was found for a parameter that the user left open."""


class InnerProcess(Protocol):
    """An operator's sub-process. It may be run from inside `map`."""

    def run(self, sources: Values) -> Values: ...


class Context(Runner, Notes, Protocol):
    @property
    def threads(self) -> int:
        """How many chunks `map` runs at once. Results must not depend on it."""

    @property
    def random(self) -> Generator:
        """The operator's own generator, started from the process seed."""

    @property
    def seed(self) -> int: ...

    @property
    def inner(self) -> InnerProcess: ...

    def progress(self, share: float) -> None:
        """Report how far the work is, and end it here if Stop was pressed."""

    def memo(self, key: Hashable, make: Callable[[], Derived]) -> Derived:
        """Derived data that all rounds and batches of this operator share during a run."""


class Operator(Parameters):
    """The docstring of a subclass is its help; the first paragraph is its summary."""

    key: ClassVar[str]
    title: ClassVar[str]
    example: ClassVar[str]
    """A small case, in a sentence or two, for the help."""
    version: ClassVar[int] = 1
    """Raise it when results change, so that none is served from a cache."""
    keywords: ClassVar[tuple[str, ...]] = ()
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Further palette entries: a title that people know, and the parameters that it means."""
    inputs: ClassVar[tuple[Port, ...]] = ()
    outputs: ClassVar[tuple[Port, ...]] = ()
    inner_sources: ClassVar[tuple[Port, ...]] = ()
    inner_sinks: ClassVar[tuple[Port, ...]] = ()
    """An operator with inner sinks holds a sub-process."""
    first_steps: ClassVar[tuple[str, ...]] = ()
    """The operators that are offered for an empty sub-process."""
    inlined: ClassVar[bool] = False
    """Its sub-process is scheduled in its place, so it has no `run`."""
    macro_parameter: ClassVar[str | None] = None
    """The parameter that names a macro which this operator sets."""

    writes: ClassVar[bool] = False
    """It changes a file or a database, and hands its inputs on. Only Run runs it, every time."""
    binds_macros: ClassVar[tuple[str, ...]] = ()
    """Parameters that keep their `%{name}`: it takes the values from `macros` itself."""

    macros: dict[str, str] = {}
    """No parameter: the engine fills it in, for `binds_macros`."""

    @classmethod
    def outputs_for(cls, parameters: Mapping[str, Any]) -> tuple[Port, ...]:
        """For an operator whose ports follow its parameters, as they are typed."""
        return cls.outputs

    @property
    def is_volatile(self) -> bool:
        """Whether it reads what has no stamp, such as a database. Each Run then reads anew."""
        return False

    @classmethod
    def group(cls) -> str:
        return cls.__module__.rsplit(".", 2)[-2] if "." in cls.__module__ else "other"

    @classmethod
    def help(cls) -> list[str]:
        """The paragraphs of the help text."""
        return [
            " ".join(part.split()) for part in inspect.cleandoc(cls.__doc__ or "").split("\n\n")
        ]

    def files(self) -> list[Path]:
        """The files that it reads. A change to one makes its results stale."""
        names = (name for name, spec in specs(type(self)).items() if spec.kind is Kind.FILE)
        return [Path(path) for name in names if (path := getattr(self, name))]

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        """The schemas of its table outputs. Raises `PortwireError` if the inputs do not fit.

        It runs after every edit, and again on the real schemas just before `run`.
        """
        return {}

    def run(self, inputs: Values, context: Context) -> Values:
        raise NotImplementedError

    def inner_values(self, inputs: Values) -> Values:
        """What enters the sub-process when someone looks at a port inside it."""
        raise NotImplementedError

"""What an operator is: one class whose fields are its parameters.

The palette imports every operator's module, so those import no heavy library at the top:
`run` imports what it needs.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol, TypeAlias, TypeVar

from portwire.operators.parameters import Kind, Parameters, specs
from portwire.ports.errors import Fix
from portwire.ports.port import Port, PortType
from portwire.ports.runner import Runner
from portwire.ports.schema import Schema

if TYPE_CHECKING:
    from numpy.random import Generator

    from portwire.ports.model import FittedStep, Model
    from portwire.ports.values import Value

Values: TypeAlias = dict[str, Any]
"""Port name to the value there."""
Schemas: TypeAlias = dict[str, Schema]
"""Port name to schema. Values that are no table have an empty one."""
Forecasts: TypeAlias = dict[str, tuple[PortType, Schema]]
Facets: TypeAlias = "dict[str, Callable[[], Value]]"
"""By title, what makes each table or chart."""
Derived = TypeVar("Derived")

TABLE_IN = Port("exa", PortType.TABLE, "example set", streams=True)
WHOLE_TABLE_IN = Port("exa", PortType.TABLE, "example set")
TABLE_OUT = Port("exa", PortType.TABLE, "example set")
MODEL = Port("mod", PortType.MODEL, "model")
ORIGINAL = Port("ori", PortType.TABLE, "original")


class Notes(Protocol):
    """What an operator may say, before a run as well as during one."""

    def warn(
        self, message: str, parameter: str | None = None, fixes: Iterable[Fix] = ()
    ) -> None: ...

    def set_macro(self, name: str, value: str | None) -> None:
        """Before a run, None says that only the run can tell."""

    def guessed(self, parameter: str, value: object) -> None:
        """What was found for a parameter that the user left open."""


@dataclass(frozen=True)
class Round:
    """One run of a sub-process."""

    title: str = ""
    index: int = 0
    macros: Mapping[str, str] = field(default_factory=dict)
    parameters: Mapping[str, str] = field(default_factory=dict)
    """By `Operator.parameter`."""
    draws_anew: bool = False
    """Random operators get a seed of this round's own."""
    is_grid_point: bool = False
    """Its macros and parameters vary each by itself, so other rounds have some of them too."""
    without: tuple[str, ...] = ()
    """Ports on the edge, without their numbers. The boxes that serve only those do not run."""
    only: tuple[str, ...] = ()
    """If there are any, all other sinks are left out."""
    is_extra: bool = False
    """It runs only if an output is wanted, so it leaves no macro or remembered value behind."""


class InnerProcess(Protocol):
    """An operator's sub-process."""

    def run(self, sources: Values) -> Values:
        """On one batch. It may be called from inside `map`."""

    def results(self, rounds: Sequence[Round]) -> Iterator[Values]:
        """In order. Rounds run in parallel unless they carry state, and share what they can."""

    def pipelines(self, sources: Values) -> tuple[Model, ...]:
        """For each sink, the steps that lead to it."""


class Context(Runner, Notes, Protocol):
    @property
    def threads(self) -> int:
        """How many chunks `map` runs at once. Results must not depend on it."""

    @property
    def cores(self) -> int:
        """The threads that it may use on this machine, where `threads` counts a cluster's."""

    @property
    def random(self) -> Generator:
        """The operator's own generator, started from the process seed."""

    @property
    def seed(self) -> int: ...

    @property
    def inner(self) -> InnerProcess: ...

    @property
    def folder(self) -> Path:
        """The process file's."""

    @property
    def may_write(self) -> bool:
        """True during Run, and false when someone only looks at a port."""

    @property
    def allows_scripts(self) -> bool:
        """Whether the caller vouches for all scripts, trusted or not."""

    @property
    def caches(self) -> bool:
        """Whether it may use what earlier runs left on disk."""

    def show_printed(self, text: str) -> None: ...

    def progress(self, share: float) -> None:
        """Report how far the work is, and end it here if Stop was pressed."""

    def stage(self, start: float, end: float) -> AbstractContextManager[None]:
        """Inside it, progress from 0 to 1 shows as this part of the whole."""

    def memo(self, key: Hashable, make: Callable[[], Derived], owner: object = None) -> Derived:
        """Derived data that all rounds and batches of this operator share during a run.

        With an `owner`, such as a table, all operators share it, for as long as that lives.
        """

    @property
    def recalled(self) -> Any:
        """For an operator that `recalls`: the value last kept under its name, or None."""

    def run_process(self, path: Path, inputs: Values, macros: Mapping[str, str]) -> Values:
        """By the names of that process's own ports."""

    def wants(self, port: str) -> bool:
        """Whether anyone asks for an output. One that is dear may be left out if not.

        Without its number, the name stands for all ports of that kind.
        """

    def detached(self) -> Context:
        """For work that outlives the run, such as the batches of an on-demand table."""


class Operator(Parameters):
    """The docstring of a subclass is its help; the first paragraph is its summary."""

    key: ClassVar[str]
    title: ClassVar[str]
    example: ClassVar[str]
    """A small case, in a sentence or two, for the help."""
    version: ClassVar[int] = 1
    """Raise it when results change, so that none is served from a cache."""
    plug_in: ClassVar[str] = ""
    """The package that it comes from, if that is not Portwire. The catalogue sets it."""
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
    usual_group: ClassVar[str] = ""
    """The palette group that comes first inside it."""
    inlined: ClassVar[bool] = False
    """Its sub-process is scheduled in its place, so it has no `run`."""
    macro_parameter: ClassVar[str | None] = None
    """The parameter that names a macro which this operator sets."""
    all_macros_switch: ClassVar[str | None] = None
    """The switch with which it gets every macro in `macros`, and may set any."""
    recalls: ClassVar[bool] = False
    """It reads the remembered value that its parameter `name` names."""
    remembers: ClassVar[bool] = False
    """It keeps under that name what `run` gives as `kept`; without that, the name is forgotten."""
    may_write: ClassVar[bool] = False
    """What it runs may change files, so each Run runs it."""
    stays_here: ClassVar[bool] = False
    """It needs the user's machine, so no sub-process that holds it is sent to a cluster."""
    validates: ClassVar[bool] = False
    """It tests on held-out rows, so nothing should be fitted ahead of it."""
    draws: ClassVar[bool] = False
    """It may use the seed, which each round of a loop then changes."""
    in_model: ClassVar[Literal["never", "replayed", "skipped"]] = "never"
    """What a model does about this step. One that only picks rows is skipped: new rows all stay."""
    handed_on: ClassVar[tuple[str, ...]] = ("ori",)
    """The outputs that give the input unchanged."""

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

    @property
    def is_fitted(self) -> bool:
        """Whether what it makes of a row depends on the other rows."""
        return False

    @classmethod
    def group(cls) -> str:
        if cls.plug_in:
            return f"Plug-in: {cls.plug_in}"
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

    def without_files(self, notes: Notes) -> Operator:
        """With its files' content in its parameters, if that can be, so a cluster can run it."""
        return self

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        """The schemas of its table outputs. Raises `PortwireError` if the inputs do not fit.

        It runs after every edit, and again on the real schemas just before `run`.
        """
        return {}

    def run(self, inputs: Values, context: Context) -> Values:
        raise NotImplementedError

    def as_model(
        self, fitted: Mapping[str, Any] | None = None, inner: Sequence[Model] = ()
    ) -> Model:
        """A model of this one step. The engine asks for it if `run` gives no `mod`."""
        from portwire.ports.model import FittedStep, Model

        return Model((FittedStep(self.key, self.model_dump(), fitted or {}, tuple(inner)),))

    def replay(self, value: Any, step: FittedStep, context: Context) -> Any:
        """Do to new rows, or new documents, what this step of a model stands for."""
        return self.run({self.inputs[0].name: value}, context)[self.outputs[0].name]

    def origins(self, name: str, step: FittedStep, before: Schema) -> set[str]:
        """The columns from which a step makes one of its columns or blocks."""
        if name in (*before.names, *before.blocks):
            return {name}
        written = repr([step.parameters, list(step.fitted), step.fitted.get("columns")])
        return {*before.blocks, *(column for column in before.names if repr(column) in written)}

    def facets(self, step: FittedStep) -> Facets:
        """Ways to look at this step of a model."""
        return {}


class Holder(Operator):
    """An operator that runs a sub-process. Users can look inside any of its rounds."""

    @property
    def round_macros(self) -> Sequence[str]:
        """The macros that its rounds set."""
        return ()

    @property
    def round_parameters(self) -> Sequence[str]:
        """The parameters that its rounds set, as `Operator.parameter`."""
        return ()

    @property
    def carries_results(self) -> bool:
        """Whether what leaves a round at `out 1` enters the next at `inp 1`, and so on."""
        return False

    def offered_steps(self, inputs: Schemas) -> list[Fix]:
        """What fills an empty sub-process at a click. `inputs` are those that are known."""
        return [Fix("Add the usual first steps", fill=self.first_steps)] * bool(self.first_steps)

    def foreseen_rounds(self, inputs: Schemas) -> Sequence[Round] | None:
        """None if only the rows can tell."""
        return [Round()]

    def rounds(self, inputs: Values, context: Context) -> Sequence[Round]:
        schemas = {port: getattr(value, "schema", Schema()) for port, value in inputs.items()}
        return self.foreseen_rounds(schemas) or []

    def sources(self, round: Round, inputs: Values, context: Context) -> Values:
        """What enters a round at the left edge."""
        return inputs

    def inner_schemas(self, inputs: Schemas) -> Schemas:
        return inputs

    def gathered(self, sinks: Forecasts) -> Forecasts:
        """What the outputs will be, given what reaches the right edge. `predict` comes first."""
        return sinks

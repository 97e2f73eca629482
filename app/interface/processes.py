"""Loading a process, and running it on the caller's data."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from html import escape
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from portwire import api
from portwire.engine.line_text import visible
from portwire.engine.status import Status
from portwire.interface.arguments import as_typed
from portwire.interface.result import Held, Result
from portwire.interface.session import Session, raise_errors, tell
from portwire.operators.parameters import specs
from portwire.ports.errors import PortwireError, counted
from portwire.process import model
from portwire.process.overrides import find_node, with_bindings

if TYPE_CHECKING:
    from portwire.interface.data import Origin


@dataclass(frozen=True, eq=False, repr=False)
class Process(model.Process):
    """A process that was loaded. It never changes: `set` gives another one."""

    def set(
        self,
        parameters: Mapping[str, Any] | None = None,
        *,
        macros: Mapping[str, object] | None = None,
    ) -> Process:
        """With other values. `parameters` has keys like `"Sample.sample_size"`."""
        return _of(api.changed(self, macros or {}, _typed(self, parameters or {})))

    def run(self, inputs: Any = None, **options: Any) -> Results:
        """As `portwire.run`."""
        return run(self, inputs, **options)

    def __eq__(self, other: object) -> bool:
        names = [field.name for field in fields(model.Process) if field.compare]
        return isinstance(other, model.Process) and all(
            getattr(self, name) == getattr(other, name) for name in names
        )

    def __repr__(self) -> str:
        lines = [f"Process of {counted(len(self.nodes), 'operator')}"]
        lines += ["  " * (1 + len(self.path_to(level))) + n.name for level, n in self.graph.walk()]
        return "\n".join(map(visible, lines + [f"Macros: {dict(self.macros)}"] * bool(self.macros)))

    def _repr_svg_(self) -> str:
        from portwire.report.process_drawing import process_svg

        return process_svg(self)


def _of(process: model.Process) -> Process:
    return Process(**{field.name: getattr(process, field.name) for field in fields(process)})


def _typed(process: model.Process, parameters: Mapping[str, Any]) -> dict[str, Any]:
    def typed(address: str, value: Any) -> Any:
        operator, _, name = address.rpartition(".")
        kind = find_node(process, operator).kind
        return as_typed(specs(kind)[name], value) if kind and name in specs(kind) else value

    return {address: typed(address, value) for address, value in parameters.items()}


def load(
    path: str | PathLike[str],
    *,
    macros: Mapping[str, object] | None = None,
    parameters: Mapping[str, Any] | None = None,
    bind: Mapping[str, str | Path] | None = None,
) -> Process:
    """Open a `.portwire` or RapidMiner file, without running anything.

    `parameters` has keys like `"Filter Examples.invert_filter"`. `bind` replaces each file whose
    last part is a key. Paths given here are relative to the working directory.
    """
    process = _of(api.load(Path(path))).set(parameters, macros=macros)
    return _of(with_bindings(process, bind or {}))


@dataclass(frozen=True, repr=False)
class Results(api.Outcome):
    """What a run gave: a sequence of results, in which any port can also be found by its name."""

    origin: Origin
    session: Session

    def __getitem__(self, port: str | int) -> Result:
        """Such as `0`, `"res 1"` or `"Tokenize:doc"`. What has not run yet is run now."""
        address = self.ports[port] if isinstance(port, int) else port
        outcome = self if address in self.ports else self.look(address)
        if address not in outcome.results:
            raise_errors(outcome.problems)
            raise PortwireError(f"Nothing reaches {address}. Wire it, and enable what feeds it.")
        return Result(Held(outcome.results[address], self.origin, self.session))

    def __len__(self) -> int:
        return len(self.ports)

    def __bool__(self) -> bool:
        return not self.failed

    def __iter__(self) -> Iterator[Result]:
        return map(self.__getitem__, self.ports)

    def __repr__(self) -> str:
        errors = [visible(f"FAILED: {p}") for p in self.problems if p.severity == "error"]
        shown = [f"{port}: {self[port]!r}" for port in self.results]
        return "\n\n".join([*errors, *shown]) or "Nothing is wired to res, so there is no result."

    def _repr_html_(self) -> str | None:
        errors = [p for p in self.problems if p.severity == "error"]
        parts = [f'<p style="color:#d0342c"><b>Failed:</b> {escape(str(p))}</p>' for p in errors]
        parts += [f"<h4>{escape(port)}</h4>{self[port]._repr_html_()}" for port in self.results]
        return "\n".join(parts) or None


def run(
    process: model.Process | str | PathLike[str],
    inputs: Any = None,
    *,
    macros: Mapping[str, object] | None = None,
    parameters: Mapping[str, Any] | None = None,
    ports: str | Iterable[str] = (),
    rounds: Mapping[str, int] | None = None,
    cache: bool = True,
    keep_going: bool = False,
    observe: Callable[[Status], None] = lambda status: None,
    cluster: str = "",
    allow_scripts: bool = False,
) -> Results:
    """Run a process, or only what `ports` such as `"Retrieve:out"` depend on.

    `inputs` is a dict from ports (`"inp 1"`, `"Retrieve"`, `"Apply Model:unl"`) to the data that
    stands in there. One table, or a tuple, goes to the inp ports, or else to the only Retrieve.
    `rounds` picks the round that a port inside a loop shows, counted from 1.

    A failure raises `PortwireError`. With `keep_going` it stands in `problems` instead.
    """
    from portwire.interface.handing_in import flows_of

    loaded = _of(process) if isinstance(process, model.Process) else load(process)
    loaded = loaded.set(parameters, macros=macros)
    given, origin = flows_of(loaded, inputs, cache)
    outcome = api.run(
        loaded,
        given=given,
        ports=[ports] if isinstance(ports, str) else ports,
        rounds=rounds,
        cache=cache,
        observe=observe,
        cluster=cluster,
        allow_scripts=allow_scripts,
    )
    tell(outcome.problems, depth=1)
    if not keep_going:
        raise_errors(outcome.problems)
    parts = {field.name: getattr(outcome, field.name) for field in fields(outcome)}
    return Results(**parts, origin=origin, session=Session(seed=loaded.seed, cluster=cluster))

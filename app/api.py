"""Portwire from Python. The command line and the editor open processes through here too."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from portwire.engine.imports import caveats
from portwire.engine.reports import Problem, Status
from portwire.ports.errors import PortwireError, suggestion
from portwire.process import file_format
from portwire.process.model import End, Outlet, Process
from portwire.process.overrides import (
    CallError,
    find_node,
    with_bindings,
    with_macros,
    with_parameter,
)
from portwire.process.wiring import visible_ports
from portwire.rapidminer.ports import port_name
from portwire.rapidminer.reader import PARAMETER_ALIASES, is_xml, read_rapidminer

if TYPE_CHECKING:
    from portwire.ports.values import Value


@dataclass(frozen=True)
class Outcome:
    results: dict[str, Value]
    """By port, in order. A port whose operator failed is left out."""
    ports: list[str]
    """All that were asked for."""
    problems: list[Problem]
    seconds: dict[str, float]

    @property
    def failed(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)


def load(
    path: str | Path,
    *,
    macros: Mapping[str, object] | None = None,
    parameters: Mapping[str, Any] | None = None,
    bind: Mapping[str, str | Path] | None = None,
) -> Process:
    """Open a `.portwire` or RapidMiner file, without running anything.

    `parameters` has keys like `"Filter Examples.invert_filter"`. `bind` replaces each file whose
    last part is a key. Paths given here are relative to the working directory.
    """
    path = Path(path).absolute()
    data = file_format.read_process_bytes(path)
    try:
        process = parse(data, path.parent, path.name)
    except PortwireError as error:
        is_newer = isinstance(error, file_format.NewerFormat)
        remedy = (
            "Update Portwire." if is_newer else "Mend it in a text editor, or open an earlier copy."
        )
        raise PortwireError(f"'{path.name}' cannot be opened. {error} {remedy}") from None
    for address, value in (parameters or {}).items():
        operator, _, name = address.rpartition(".")
        process = with_parameter(process, operator, PARAMETER_ALIASES.get(name, name), value)
    return with_bindings(with_macros(process, macros or {}), bind or {})


def parse(data: bytes, folder: Path, name: str = "process.rmp") -> Process:
    return read_rapidminer(data, folder, name) if is_xml(data) else file_format.loads(data, folder)


def run(
    process: Process,
    *,
    ports: Iterable[str] = (),
    rounds: Mapping[str, int] | None = None,
    cache: bool = True,
    observe: Callable[[Status], None] = lambda status: None,
    cluster: str = "",
    allow_scripts: bool = False,
) -> Outcome:
    """Run a process, or only what `ports` such as `"Retrieve:out"` depend on.

    A port inside a loop or a validation shows the first round, or the one that `rounds` gives
    for that operator, counted from 1.

    An operator's failure is not raised: it stands in `problems`, and the other results are kept.
    """
    from portwire.engine.cache import Cache, cache_folder
    from portwire.engine.evaluation import Evaluation

    outlets = {address: _outlet(process, address) for address in ports}
    shown = {find_node(process, name).name: number - 1 for name, number in (rounds or {}).items()}
    if any(place < 0 for place in shown.values()):
        raise CallError("Rounds are counted from 1.")
    evaluation = Evaluation(
        replace(
            process,
            moment=uuid4().hex,
            shown_rounds=shown,
            opener=load,
            cluster=cluster,
            allows_scripts=allow_scripts,
        ),
        Cache(cache_folder()) if cache else None,
        observe,
    )
    if outlets:
        flows = {a: evaluation.compute(outlet) if outlet else None for a, outlet in outlets.items()}
    else:
        flows = {port: evaluation.flows.get(outlet) for port, outlet in evaluation.run().items()}
    evaluation.keep_on_disk()
    results = {address: flow.value for address, flow in flows.items() if flow}
    outcome = Outcome(
        results, list(flows), [*caveats(process), *evaluation.problems], evaluation.seconds
    )
    if not outcome.failed:
        for address in (address for address in flows if address not in results):
            message = (
                f"Nothing reaches {End.parse(address).port}. Wire it, and enable what feeds it."
            )
            outcome.problems.append(Problem(End.parse(address).node, "error", message))
    return outcome


def _outlet(process: Process, address: str) -> Outlet | None:
    """An output by that name, or else what is wired into such an input."""
    name, asked = End.parse(address)
    level = process.levels[find_node(process, name).name] if name else ""
    ports = visible_ports(process, level, name)
    for port in (asked, port_name(asked)):
        if name and ports.find(port, is_input=False) and not asked.endswith(" input"):
            return Outlet(name, port)
        if ports.find(port, is_input=True):
            source = process.graph_at(level).sources.get(End(name, port))
            return source and Outlet.of(source, level)
    known = [port.name for port in (*ports.outputs, *ports.inputs)]
    raise CallError(f"'{name or 'The process'}' has no port '{asked}'. {suggestion(asked, known)}")

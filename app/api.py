"""Opening and running a process, for the Python interface, the command line and the editor."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from uuid import uuid4

from portwire.engine.import_coverage import caveats
from portwire.engine.problem import Problem
from portwire.engine.record import Record, record_of
from portwire.engine.status import Status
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
from portwire.process.stand_ins import with_stand_in, without_idle
from portwire.process.wiring import visible_ports
from portwire.rapidminer.ports import port_name
from portwire.rapidminer.reader import PARAMETER_ALIASES, is_xml, read_rapidminer

if TYPE_CHECKING:
    from portwire.engine.evaluation import Evaluation, Flow
    from portwire.ports.values import Value


@dataclass(frozen=True)
class Outcome:
    results: dict[str, Value]
    """By port, in order. A port whose operator failed is left out."""
    ports: list[str]
    """All that were asked for."""
    problems: list[Problem]
    seconds: dict[str, float]
    record: Record
    look: Callable[[str], Outcome]
    """Delivers a further port of the same run."""
    renewed: Callable[[], Outcome]
    """The same, with the warnings that reading a large file's rows has brought since."""

    @property
    def failed(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)

    def save_report(self, path: str | Path, title: str = "") -> None:
        """One HTML file with the process, its results, and what they were made from."""
        from portwire.report.saving import save_report

        save_report(self.record, Path(path), title)


def load(
    path: str | Path,
    *,
    macros: Mapping[str, object] | None = None,
    parameters: Mapping[str, Any] | None = None,
    bind: Mapping[str, str | Path] | None = None,
) -> Process:
    """As `portwire.load`, but the values in `parameters` are text or plain data."""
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
    return with_bindings(changed(process, macros or {}, parameters or {}), bind or {})


def changed(
    process: Process, macros: Mapping[str, object], parameters: Mapping[str, Any]
) -> Process:
    for address, value in parameters.items():
        operator, _, name = address.rpartition(".")
        process = with_parameter(process, operator, PARAMETER_ALIASES.get(name, name), value)
    return with_macros(process, macros)


def parse(data: bytes, folder: Path, name: str = "process.rmp") -> Process:
    return read_rapidminer(data, folder, name) if is_xml(data) else file_format.loads(data, folder)


def run(
    process: Process,
    *,
    given: Mapping[str, Flow] | None = None,
    ports: Iterable[str] = (),
    rounds: Mapping[str, int] | None = None,
    cache: bool = True,
    observe: Callable[[Status], None] = lambda status: None,
    cluster: str = "",
    allow_scripts: bool = False,
    counts_files: bool = True,
) -> Outcome:
    """Run a process, or only what `ports` such as `"Retrieve:out"` depend on.

    A port inside a loop or a validation shows the first round, or the one that `rounds` gives
    for that operator, counted from 1. `given` are values that stand in at ports.
    Without `counts_files`, a large file is left unscanned, for a caller that will read it all.

    An operator's failure is not raised: it stands in `problems`, and the other results are kept.
    """
    from portwire.engine.cache import Cache, cache_folder
    from portwire.engine.given import GivenEvaluation

    whole = process
    asked = {address: _place(process, address).end.node for address in ports}
    shown = {find_node(process, name).name: number - 1 for name, number in (rounds or {}).items()}
    if any(place < 0 for place in shown.values()):
        raise CallError("Rounds are counted from 1.")
    process, stand_ins = _with_given(process, given or {}, asked.values())
    evaluation = GivenEvaluation(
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
        counts_files=counts_files,
        given={_kept_as(address): flow for address, flow in (given or {}).items()},
    )

    def flow_at(address: str, compute: Callable[[Outlet], Flow | None]) -> Flow | None:
        place = _place(whole, address)
        if place not in stand_ins and place.end.node not in ("", *process.nodes):
            raise CallError(f"'{place.end.node}' has not run: your data stands in for its work.")
        outlet = stand_ins.get(place) or _outlet(process, address)
        return outlet and compute(outlet)

    def look(address: str) -> Outcome:
        return _outcome(evaluation, {address: flow_at(address, evaluation.look)}, look)

    if asked:
        flows = {address: flow_at(address, evaluation.compute) for address in asked}
    else:
        flows = {port: evaluation.flows.get(outlet) for port, outlet in evaluation.run().items()}
    evaluation.keep_on_disk()
    return _outcome(evaluation, flows, look)


def _outcome(
    evaluation: Evaluation, flows: Mapping[str, Flow | None], look: Callable[[str], Outcome]
) -> Outcome:
    results = {address: flow.value for address, flow in flows.items() if flow}
    problems = [*caveats(evaluation.process), *evaluation.problems]
    record = record_of(evaluation, flows)

    def renewed() -> Outcome:
        evaluation.report_remarks()
        return _outcome(evaluation, flows, look)

    outcome = Outcome(results, list(flows), problems, evaluation.seconds, record, look, renewed)
    if not outcome.failed:
        for address in (address for address in flows if address not in results):
            message = (
                f"Nothing reaches {End.parse(address).port}. Wire it, and enable what feeds it."
            )
            outcome.problems.append(Problem(End.parse(address).node, "error", message))
    return outcome


class _Place(NamedTuple):
    level: str
    end: End
    is_input: bool


def _place(process: Process, address: str) -> _Place:
    """An output by that name, or else such an input. A box alone means its first output."""
    name, asked = (address, "") if address in process.nodes else End.parse(address)
    level = process.levels[find_node(process, name).name] if name else ""
    ports = visible_ports(process, level, name)
    for port in (asked, port_name(asked)) if asked else [p.name for p in ports.outputs[:1]]:
        if ports.find(port, is_input=False) and not (name and asked.endswith(" input")):
            return _Place(level, End(name, port), is_input=False)
        if ports.find(port, is_input=True):
            return _Place(level, End(name, port), is_input=True)
    known = [port.name for port in (*ports.outputs, *ports.inputs)]
    hint = suggestion(asked, known if name else [*known, *process.nodes])
    raise CallError(f"'{name or 'The process'}' has no port '{asked}'. {hint}")


def _outlet(process: Process, address: str) -> Outlet | None:
    """Where the value at a port arises."""
    level, end, is_input = _place(process, address)
    source = process.graph_at(level).sources.get(end) if is_input else end
    return source and Outlet.of(source, level)


def _kept_as(address: str) -> str:
    """A name that no Remember has, and that holds no macro."""
    return "given at " + address.encode(errors="replace").hex()


def _with_given(
    process: Process, given: Iterable[str], needed: Collection[str]
) -> tuple[Process, dict[_Place, Outlet]]:
    """With a stand-in at each of these ports, and without the boxes that those make idle."""
    places = {address: _place(process, address) for address in given}
    stand_ins, replaced = {}, []
    for address, (level, end, is_input) in places.items():
        graph = process.graph_at(level)
        wires = [w for w in graph.wires if end == (w.target if is_input else w.source)]
        if not wires and not is_input:
            raise CallError(f"Nothing is wired to '{end}', so data there would not be used.")
        targets = [end] if is_input else [wire.target for wire in wires]
        title = f"Data for {address}"
        process, source = with_stand_in(process, level, targets, _kept_as(address), title)
        stand_ins[places[address]] = Outlet(*source)
        replaced.append((level, [wire.source.node for wire in wires]))
    for level, names in replaced:
        if not level or level in process.nodes:
            process = without_idle(process, level, names, needed)
    return process, stand_ins

"""From a box as typed to an operator that is ready to run, and the key of its result."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from pydantic import ValidationError

from portwire.engine.frame import Frame
from portwire.engine.schedule import KEPT, Plan, Step, macros_set_in
from portwire.operators.addresses import (
    HIDDEN,
    is_network_path,
    names_password,
    query_settings,
    without_password,
)
from portwire.operators.catalogue import plug_ins
from portwire.operators.contract import Holder, Operator, Round, Schemas
from portwire.operators.macros import mentioned, substituted
from portwire.operators.parameters import (
    PATHS,
    applies,
    explain,
    file_parameters,
    specs,
    typed,
    unknown_parameter,
)
from portwire.operators.stamps import stamp_of
from portwire.ports.errors import Fix, PortwireError, suggestion
from portwire.ports.port import Port, PortType
from portwire.process.model import Node, Process, inner_parameters
from portwire.process.paths import located
from portwire.version import VERSION


def prepare(node: Node, macros: Mapping[str, str], folder: Path) -> Operator:
    """Parameters that do not apply keep their defaults, whatever was typed there."""
    kind = node.kind
    if kind is None:
        cause = (
            f"Not supported. {node.obstacle}"
            if node.obstacle
            else " ".join([f"The operator '{node.operator}' is not installed.", *plug_ins().faults])
        )
        raise PortwireError(
            f"{cause} Replace it or disable it; the rest of the process still runs."
        )
    if node.obstacle:
        raise PortwireError(
            f"Not supported. {node.obstacle} Without that, the result may differ from the "
            "original's.",
            fixes=[Fix("Run it without that", accepts="obstacle")],
        )
    known = specs(kind)
    for unknown in node.parameters.keys() - known.keys():
        raise unknown_parameter(unknown, kind)
    values: dict[str, object] = {}
    bound: dict[str, str] = {}
    # Those that decide which others apply come first.
    for name, spec in sorted(known.items(), key=lambda item: bool(item[1].when)):
        if name in node.parameters and applies(spec, values, known):
            if name in kind.binds_macros:
                value = typed(spec, node.parameters[name])
                bound |= {macro: macros[macro] for macro in mentioned(value) if macro in macros}
            else:
                value = typed(spec, substituted(node.parameters[name], macros, name))
            is_path = spec.kind in PATHS and isinstance(value, str)
            values[name] = _path(node, name, value, folder) if is_path else value
    if kind.all_macros_switch and values.get(kind.all_macros_switch):
        bound = {name: text for name, text in macros.items() if not name.startswith(KEPT)}
    try:
        return kind.model_validate({**values, "macros": bound})
    except ValidationError as error:
        raise explain(error, kind) from None


def _path(node: Node, parameter: str, text: str, folder: Path) -> str:
    if node.imported_as and text != node.parameters[parameter] and is_network_path(text):
        raise PortwireError(
            f"Its macros make the network path '{text}'. If you mean that, type it in here.",
            parameter,
        )
    path = without_password(located(text, folder))
    for name, value in (setting.groups() for setting in query_settings(path)):
        if value == HIDDEN and not names_password(name):
            raise PortwireError(
                f"The address lacks its {name}: a secret is never saved. Type it in place of "
                f"{HIDDEN}, or write a macro there and set that with --macro.",
                parameter,
            )
    return path


def require_wired(step: Step) -> None:
    if step.fault:
        raise PortwireError(step.fault)
    for port in step.ports:
        if not port.optional and port.name not in step.inputs:
            raise PortwireError(
                f"{port.name} is not wired. Wire {port.type.with_article} to that input."
            )


def require_type(port: Port, given: PortType) -> None:
    """For what came through a port that takes anything."""
    if not port.type.accepts(given):
        raise PortwireError(
            f"Its input {port.name} takes {port.type.with_article}, but gets {given.with_article}. "
            "Wire another port to it."
        )


def require_steps(holder: Holder, plan: Plan, inputs: Schemas | None = None) -> None:
    """A sub-process must feed the first of its sinks; if that is optional, have some step."""
    sink = holder.inner_sinks[0]
    is_fed = any(port.partition(" ")[0] == sink.name for port in plan.sinks)
    if is_fed or (sink.optional and (plan.steps or plan.sinks)):
        return
    if plan.steps:
        raise PortwireError(
            f"Nothing reaches {sink.name} inside. Double-click it, and wire "
            f"{sink.type.with_article} to that port on the right edge."
        )
    raise PortwireError(
        "No steps inside. Double-click it, add operators, and wire them from the left edge to "
        f"the port '{sink.name}' on the right.",
        fixes=holder.offered_steps(inputs or {}),
    )


def require_varied(holder: Holder, node: Node, frame: Frame) -> None:
    """The parameters that its rounds set must be those of boxes inside, and count there."""
    if not (varied := holder.round_parameters):
        return
    inside = {inner.name: inner for _, inner in node.subprocesses[0].walk()}
    for address in varied:
        name, _, parameter = address.rpartition(".")
        kind = inside[name].kind if name in inside else None
        if kind is None or parameter not in specs(kind):
            known = inner_parameters(node)
            raise PortwireError(
                f"No such parameter inside: '{address}'. {suggestion(address, known)}", "parameters"
            )
        spec, values = specs(kind)[parameter], frame.node(inside[name]).parameters
        is_open = any(
            f"{name}.{other}" in varied or "%{" in str(values.get(other)) for other in spec.when
        )
        if not is_open and not applies(spec, values, specs(kind)):
            raise PortwireError(
                f"'{address}' has no effect with that box's other settings. Change those, or vary "
                "another parameter.",
                "parameters",
            )


def digest(*parts: object) -> str:
    text = json.dumps(parts, sort_keys=True, default=str)
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def own_key(
    operator: Operator, input_keys: Mapping[str, str], frame: Frame, process: Process
) -> str:
    """Names all that a result depends on, but for the operator's sub-process."""
    stamps = (
        [(path, stamp_of(path)) for path in operator.files()],
        process.moment * operator.is_volatile,
        frame.recalled_key(operator),
        operator.plug_in and plug_ins().editions[operator.key],
    )
    settings, seed = operator.model_dump(mode="json"), frame.seed_for(operator, process)
    return digest(VERSION, operator.key, operator.version, settings, seed, input_keys, stamps)


def result_key(own: str, step: Step, operator: Operator, frame: Frame, process: Process) -> str:
    if not isinstance(operator, Holder):
        return own
    return digest(own, _inside(step.node, operator, frame, process))


def entry_key(own: str, step: Step, operator: Holder, frame: Frame, process: Process) -> str:
    """Names how the round that is on show starts."""
    if operator.carries_results or macros_set_in(step.node):
        own = result_key(own, step, operator, frame, process)
    return digest(own, "inside", process.shown_rounds.get(step.node.name, 0))


def shown_round(name: str, count: int, process: Process) -> int:
    return min(process.shown_rounds.get(name, 0), count - 1)


def _inside(holder: Node, operator: Operator | None, frame: Frame, process: Process) -> object:
    """Names a sub-process. Where a round decides a box's settings, its text stands for them."""
    carried = [frame.macros.get(name) for name in macros_set_in(holder)]
    frame = frame.entering(Round())
    frame.define(dict.fromkeys(macros_set_in(holder)))
    varied: set[str] = set()
    if isinstance(operator, Holder):
        frame.define(dict.fromkeys((*operator.round_macros, *operator.round_parameters)))
        varied = {address.rpartition(".")[0] for address in operator.round_parameters}
    parts: list[object] = [process.moment * any(_may_read(process.nodes.get(n)) for n in varied)]
    parts.append(carried)
    for graph in holder.subprocesses:
        parts.append(sorted(graph.wires))
        for node in map(frame.node, graph.nodes):
            try:
                inner = prepare(node, frame.macros, process.folder)
                key = own_key(inner, {}, frame, process)
            except PortwireError:
                inner, reads = None, any(map(_may_read, node.with_insides()))
                known = frame.macros, frame.seed, process.folder, process.moment * reads
                key = digest(node.operator, node.parameters, node.obstacle, known)
            below = node.subprocesses and _inside(node, inner, frame, process)
            parts.append((node.name, node.disabled, key, below))
    return parts


def _may_read(node: Node | None) -> bool:
    """Whether it can read the outside world. If we cannot tell what, each Run reads anew."""
    kind = node and node.kind
    if not kind or kind.writes:
        return False
    return bool(file_parameters(kind)) or kind.is_volatile is not Operator.is_volatile

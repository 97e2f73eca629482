"""From a box as typed to an operator that is ready to run, and the key of its result."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from pydantic import ValidationError

from portwire.engine.schedule import Step
from portwire.operators.addresses import without_password
from portwire.operators.contract import Operator
from portwire.operators.macros import mentioned, substituted
from portwire.operators.parameters import PATHS, applies, explain, specs, typed, unknown_parameter
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.port import Port, PortType
from portwire.process.model import Node, Process
from portwire.process.paths import located
from portwire.version import VERSION


def prepare(node: Node, macros: Mapping[str, str], folder: Path) -> Operator:
    """Parameters that do not apply keep their defaults, whatever was typed there."""
    kind = node.kind
    if kind is None:
        cause = node.obstacle or f"The operator '{node.operator}' is not installed."
        raise PortwireError(
            f"{cause} Replace it or disable it; the rest of the process still runs."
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
            values[name] = without_password(located(value, folder)) if is_path else value
    try:
        return kind.model_validate({**values, "macros": bound})
    except ValidationError as error:
        raise explain(error, kind) from None


def require_wired(step: Step) -> None:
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


def nothing_inside(operator: Operator) -> PortwireError:
    return PortwireError(
        f"No steps inside: nothing reaches {operator.inner_sinks[0].name} there. Double-click "
        "it, add operators, and wire them from the left edge to the right.",
        fixes=[Fix("Add the usual first steps", fill=operator.first_steps)]
        * bool(operator.first_steps),
    )


def digest(*parts: object) -> str:
    text = json.dumps(parts, sort_keys=True, default=str)
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def own_key(operator: Operator, input_keys: Mapping[str, str], process: Process) -> str:
    """Names all that a result depends on, but for the operator's sub-process."""
    stamps = (
        [(path, _stamp(path)) for path in operator.files()],
        process.moment * operator.is_volatile,
    )
    settings = operator.model_dump(mode="json")
    return digest(
        VERSION, operator.key, operator.version, settings, process.seed, input_keys, stamps
    )


def result_key(own: str, node: Node, macros: Mapping[str, str], process: Process) -> str:
    parts: list[object] = []
    for graph in node.subprocesses:
        parts.append(sorted(graph.wires))
        for inner in graph.nodes:
            try:
                key = own_key(prepare(inner, macros, process.folder), {}, process)
            except PortwireError:  # its macros may be set inside; then the text stands for them
                key = digest(inner.operator, inner.parameters, macros, process.folder)
            parts.append((inner.name, inner.disabled, result_key(key, inner, macros, process)))
    return digest(own, parts) if parts else own


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino

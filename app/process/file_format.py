"""`NAME.portwire`: JSON in a stable order, with the layout apart from the logic."""

from __future__ import annotations

import json
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from portwire.operators.access.atomic import replacing
from portwire.operators.parameters import defaults
from portwire.ports.errors import PortwireError, quoted
from portwire.process.model import (
    DEEPEST,
    ROOT,
    End,
    Graph,
    Node,
    Note,
    Process,
    Wire,
)
from portwire.process.paths import moved_to
from portwire.process.records import VERSION, GraphRecord, LayoutRecord, ProcessRecord
from portwire.process.secrets import without_secrets
from portwire.process.wiring import require_sound

SUFFIX = ".portwire"
LARGEST_BYTES = 50 << 20
MOST_OPERATORS = 10_000


def read_process_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(LARGEST_BYTES + 1)
    except OSError as error:
        raise PortwireError(
            f"'{path}' cannot be opened: {error.strerror}. Check the path."
        ) from None
    if len(data) > LARGEST_BYTES:
        raise PortwireError(
            f"'{path.name}' is over {LARGEST_BYTES >> 20} MB: too large for a process."
        )
    return data


def save(process: Process, path: Path) -> Process:
    """Returns the process as it was written: with its paths relative to the new file."""
    process = moved_to(process, path.absolute().parent)
    data = dumps(process).encode(errors="backslashreplace")
    with replacing(path) as stream:
        stream.write(data)
    return process


def dumps(process: Process) -> str:
    process = without_secrets(process)
    graphs = {ROOT: process.graph} | {
        n: process.graph_at(n) for n, node in process.nodes.items() if node.subprocesses
    }
    notes = [
        {"inside": level, "text": note.text, "position": note.position, "size": note.size}
        | {"colour": note.colour, "frame": note.is_frame}
        for level, graph in graphs.items()
        for note in graph.notes
    ]
    record = {
        "format": "portwire",
        "version": VERSION,
        "seed": process.seed,
        "macros": dict(process.macros),
        "process": _graph_record(process.graph),
        "layout": {
            "positions": {n: node.position for n, node in process.nodes.items()},
            "notes": notes,
        },
    }
    return _layout_text(record) + "\n"


def _graph_record(graph: Graph) -> dict[str, Any]:
    operators = []
    for node in graph.nodes:
        parameters = {**(defaults(node.kind) if node.kind else {}), **node.parameters}
        optional = {
            key: getattr(node, key) for key in ("disabled", "obstacle", "caveat", "imported_as")
        }
        record: dict[str, Any] = {"name": node.name, "operator": node.operator}
        record |= {key: value for key, value in optional.items() if value}
        inner = {"subprocesses": [_graph_record(inner) for inner in node.subprocesses]}
        operators.append(
            {
                **record,
                "parameters": _OneLineEach(parameters),
                **(inner if node.subprocesses else {}),
            }
        )
    wires = [_OneLine({"from": str(source), "to": str(target)}) for source, target in graph.wires]
    return {"operators": operators, "wires": wires}


class _OneLine(dict[str, Any]):
    pass


class _OneLineEach(dict[str, Any]):
    """So that one changed parameter is one changed line."""


def _layout_text(value: Any, indent: str = "") -> str:
    if not value or not isinstance(value, dict | list) or isinstance(value, _OneLine):
        return json.dumps(value, ensure_ascii=False)
    deeper = indent + "  "
    if isinstance(value, list):
        lines, brackets = [_layout_text(item, deeper) for item in value], "[]"
    else:
        is_flat = isinstance(value, _OneLineEach)
        texts = (
            json.dumps(v, ensure_ascii=False) if is_flat else _layout_text(v, deeper)
            for v in value.values()
        )
        lines = [f"{_layout_text(key)}: {text}" for key, text in zip(value, texts, strict=True)]
        brackets = "{}"
    return f"{brackets[0]}\n{deeper}" + f",\n{deeper}".join(lines) + f"\n{indent}{brackets[1]}"


def loads(data: bytes | str, folder: Path) -> Process:
    """Raises `PortwireError` with the cause, for the caller to add the file's name."""
    try:
        tree = json.loads(data)
        if not isinstance(tree, dict) or tree.get("format") != "portwire":
            raise PortwireError("It is not a Portwire process.")
        if isinstance(version := tree.get("version"), int) and version > VERSION:
            raise NewerFormat(
                f"It has format version {version}, and this Portwire reads {VERSION}."
            )
        record = ProcessRecord.model_validate(tree)
    except ValidationError as error:
        raise PortwireError(_where_invalid(error, tree)) from None
    except json.JSONDecodeError as error:
        names = re.findall(r'"name": "(.*)"', error.doc[: error.pos])
        near = f", in or after the operator '{names[-1]}'" if names else ""
        raise PortwireError(
            f"Its JSON breaks on line {error.lineno}{near} ({error.msg})."
        ) from None
    except RecursionError:
        raise PortwireError("It is nested too deeply.") from None
    except ValueError:
        raise PortwireError("It is not UTF-8 text in JSON form.") from None
    graph = _graph(record.process, ROOT, record.layout, depth=0)
    return sound(Process(graph, record.macros, record.seed, folder))


class NewerFormat(PortwireError):
    pass


def sound(process: Process) -> Process:
    names = Counter(node.name for _, node in process.graph.walk())
    if names.total() > MOST_OPERATORS:
        raise PortwireError(f"It has over {MOST_OPERATORS:,} operators.")
    if repeated := [name for name, count in names.items() if count > 1]:
        raise PortwireError(f"Several operators are called {quoted(repeated)}.")
    require_sound(process.graph)
    return process


def _where_invalid(error: ValidationError, tree: Any) -> str:
    fault = error.errors()[0]
    if fault["type"] == "recursion_loop":
        return "It is nested too deeply."
    operator = ""
    for step in fault["loc"][:-1]:
        try:
            tree = tree[step]
        except (LookupError, TypeError):
            break
        if isinstance(tree, dict) and "name" in tree and "operator" in tree:
            operator = f"In the operator '{tree['name']}', "
    place = next((step for step in reversed(fault["loc"]) if isinstance(step, str)), "")
    return f"{operator or 'In it, '}'{place}' is wrong: {fault['msg']}."


def _graph(record: GraphRecord, level: str, layout: LayoutRecord, depth: int) -> Graph:
    if depth > DEEPEST:
        raise PortwireError(f"Its sub-processes nest more than {DEEPEST} deep.")
    nodes = []
    for place, operator in enumerate(record.operators):
        inner = tuple(
            _graph(graph, operator.name, layout, depth + 1) for graph in operator.subprocesses
        )
        position = layout.positions.get(operator.name, (40 + 180 * place, 40))
        node = Node(
            operator.name,
            operator.operator,
            operator.parameters,
            position,
            inner,
            operator.disabled,
            operator.obstacle,
            operator.caveat,
            operator.imported_as,
        )
        if node.kind:
            if len(inner) > bool(node.kind.inner_sinks):
                raise PortwireError(f"The operator '{node.name}' has a sub-process too many.")
            inner = inner or (Graph(),) * bool(node.kind.inner_sinks)
            node = replace(
                node, parameters={**defaults(node.kind), **node.parameters}, subprocesses=inner
            )
        nodes.append(node)
    wires = (Wire(End.parse(wire.source), End.parse(wire.target)) for wire in record.wires)
    notes = (
        Note(n.text, n.position, n.size, n.colour, n.frame)
        for n in layout.notes
        if n.inside == level
    )
    return Graph(tuple(nodes), tuple(wires), tuple(notes))

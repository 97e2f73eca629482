"""A run as one HTML page, which needs no other file and no script."""

import hashlib
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from portwire.engine.problem import Problem
from portwire.engine.record import Record
from portwire.engine.schedule import Plan, schedule
from portwire.engine.status import State
from portwire.operators.addresses import HIDDEN
from portwire.ports.errors import PortwireError
from portwire.process.model import EDGE, ROOT, End, Node, Outlet
from portwire.process.wiring import run_order, visible_ports
from portwire.report.checksums import CHANGED, Input, inputs_of
from portwire.report.process_drawing import operator_icon, process_svg
from portwire.report.rendering import Hide, printable, render
from portwire.report.secrets import Secrets, is_secret_name
from portwire.report.settings import Setting, settings_of
from portwire.report.values import IN_REPORT, value_body
from portwire.report.versions import library_versions, platform_versions


class Result(NamedTuple):
    port: str
    source: str
    body: Markup | None


class Entry(NamedTuple):
    node: Node
    icon: Markup
    settings: list[Setting]
    outcome: str


class Level(NamedTuple):
    path: list[str]
    drawing: Markup
    notes: list[str]
    entries: list[Entry]


def report_html(record: Record, title: str, progress: Callable[[float], None]) -> str:
    process, problems = record.process, list(record.problems)
    secrets = Secrets.of(process)
    results = [_result(record, port, secrets.hide, problems) for port in record.results]
    # After the results, since showing a streamed table reads its file again.
    inputs = inputs_of(record.read, progress)
    inputs = [found._replace(place=_place(found, process.folder)) for found in inputs]
    if any(found.obstacle == CHANGED for found in inputs):
        message = (
            "An input has changed since it was read, so the results are not those of its present "
            "content, and it has no checksum. See Inputs."
        )
        problems.append(Problem("", "warning", message))
    plan = schedule(process.graph, ROOT)
    holders = (n.name for top in process.graph.nodes for n in top.enabled() if n.subprocesses)
    levels = [_level(record, plan, level, secrets) for level in (ROOT, *holders)]
    style = render("report.css")
    return render(
        "report.html",
        secrets.hide,
        title=title,
        record=record,
        style=style,
        style_hash=Markup(b64encode(hashlib.sha256(style.encode()).digest()).decode()),
        results=results,
        problems=sorted(problems, key=lambda problem: problem.rank),
        levels=levels,
        macros={n: HIDDEN if is_secret_name(n) else text for n, text in process.macros.items()},
        seconds=_duration(sum(status.seconds for status in record.statuses.values())),
        inputs=inputs,
        checksum_list=_checksum_list(inputs, secrets.hide),
        platform=platform_versions(),
        libraries=library_versions(process),
    )


def _result(record: Record, port: str, hide: Hide, problems: list[Problem]) -> Result:
    process, end, value = record.process, End.parse(port), record.results[port]
    source = process.graph.sources.get(end, end) if end.node == EDGE else end
    about = source.node
    if source.node in process.nodes:
        ports = visible_ports(process, process.levels[source.node], source.node)
        found = ports.find(source.port, is_input=False)
        if found and found.title not in (found.type, "example set", "output"):
            about = f"{source.node}: {found.title}"
    try:
        return Result(port, about, None if value is None else value_body(value, IN_REPORT, hide))
    except PortwireError as error:
        problems.append(Problem.of(source.node, error))
        return Result(port, about, None)


def _level(record: Record, plan: Plan, level: str, secrets: Secrets) -> Level:
    process, graph = record.process, record.process.graph_at(level)
    drawing = process_svg(process, level, record.problems, partial(_rows, record, plan), secrets)
    notes = [note.text for note in graph.notes if not note.is_frame and note.text.strip()]
    entries = [
        Entry(node, operator_icon(node.kind), settings_of(node), _outcome(record, plan, node))
        for node in run_order(graph)
    ]
    return Level(process.path_to(level), Markup(drawing), notes, entries)


def _rows(record: Record, plan: Plan, outlet: Outlet) -> int | None:
    origin = plan.origin(outlet)
    status = record.statuses.get(origin.node) if origin and not origin.inside else None
    return status.rows.get(origin.port) if origin and status else None


def _outcome(record: Record, plan: Plan, node: Node) -> str:
    status = record.statuses.get(node.name)
    if node.disabled:
        return "disabled"
    if any(p.operator == node.name and p.severity == "error" for p in record.problems):
        return "failed"
    if status:
        return "failed" if status.state is State.FAILED else _duration(status.seconds)
    if plan.runs_inside(node.name):
        return "not run"
    return f"{_duration(record.seconds[node.name])} in all" if node.name in record.seconds else ""


def _duration(seconds: float) -> str:
    return f"{seconds:,.2f} s" if seconds >= 0.005 else "< 0.01 s"


def _place(found: Input, folder: Path) -> str:
    """Short, and without the name of the user's home folder."""
    for start, written in ((folder, ""), (Path.home(), "~/")):
        if Path(found.place).is_relative_to(start):
            return written + Path(found.place).relative_to(start).as_posix()
    return found.place


def _checksum_list(inputs: list[Input], hide: Hide) -> Markup:
    """A data URL of what `sha256sum --check` reads."""
    lines = []
    for found in inputs:
        name = printable(hide(found.place))
        escaped = name.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
        if found.checksum:
            lines.append("\\" * (escaped != name) + f"{found.checksum}  {escaped}\n")
    return Markup(f"data:text/plain;base64,{b64encode(''.join(lines).encode()).decode()}")

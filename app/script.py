"""A process as a Python script that calls `portwire.op` once for each box."""

import builtins
import re
import site
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib.machinery import PathFinder
from itertools import count
from pathlib import Path
from typing import Any

from portwire.engine.import_coverage import coverage_of
from portwire.engine.schedule import Plan, schedule
from portwire.engine.scripts import require_trusted
from portwire.interface.macro_variables import constant_macros, imported_paths, varied_in
from portwire.interface.signatures import (
    BOX,
    STEPS,
    identifier,
    keywords,
    main_output,
    numbered_sources,
)
from portwire.interface.source_text import (
    INDENT,
    Brackets,
    Code,
    after,
    comment,
    laid_out,
    literal,
    string,
)
from portwire.operators.access.atomic import replacing
from portwire.operators.addresses import HIDDEN
from portwire.operators.contract import Operator
from portwire.operators.macros import MACRO, mentioned
from portwire.operators.parameters import Kind, Spec, applies, specs, typed, unknown_parameter
from portwire.operators.scripting.trust import require_trust
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.port import PortType
from portwire.process.model import DEFAULT_SEED, EDGE, ROOT, End, Node, Outlet, Process
from portwire.process.paths import relative
from portwire.process.secrets import without_secrets
from portwire.process.wiring import port_number, ports_of, run_order
from portwire.version import VERSION

SUFFIX = ".py"
_RESERVED = frozenset({"pw", "op", "Path", "results", "result", *dir(builtins)})


def save(process: Process, path: Path) -> None:
    if _is_module(path.stem):
        raise PortwireError(
            f"'{path.name}' would hide Python's module of that name. Choose another name."
        )
    text = as_python(process, path)
    with replacing(path) as stream:
        stream.write(text.encode())


def _is_module(name: str) -> bool:
    """Python looks in a script's own folder first."""
    installed = [*site.getsitepackages(), site.getusersitepackages()]
    is_installed = name.isidentifier() and PathFinder.find_spec(name, installed) is not None
    return is_installed or name in (*sys.stdlib_module_names, "portwire")


def as_python(process: Process, path: Path) -> str:
    """`path` is where it will be saved: the script finds its files from there."""
    boxes, unsupported, _ = coverage_of(process)
    if unsupported:
        raise PortwireError(
            f"Not supported, so there is no Python for it: {quoted(n.name for n in unsupported)}. "
            "Replace or disable each such box, then export again."
        )
    for node in boxes:
        for name in node.parameters.keys() - specs(_kind(node)).keys():
            raise PortwireError(f"{node.name}: {unknown_parameter(name, _kind(node))}")
    require_trusted(process)  # in a script, it would run without asking
    return _Script(without_secrets(process)).text(path.absolute().parent)


class _Script:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.boxes = coverage_of(process).operators
        wired = {wire.source.port for wire in process.graph.wires if wire.source.node == EDGE}
        self.inputs = list(map(identifier, sorted(wired, key=port_number)))
        self.taken = {*_RESERVED, *self.inputs}
        for node in self.boxes:
            self.taken.update(_arguments_inside(node))
        self.variables = {macro: self.new_name(macro, "macro") for macro in process.macros}
        self.inlined = {name: self.variables[name] for name in constant_macros(process, self.boxes)}
        self.names = {node.name: self.new_name(node.name, node.operator) for node in self.boxes}
        self.functions: dict[str, str] = {}
        self.varied = {address for node in self.boxes for address in varied_in(node)}
        addresses = {*self.varied, *(m for n in self.boxes for m in mentioned(n.parameters))}
        self.addressed = {address.rpartition(".")[0] for address in addresses} - {""}

    def new_name(self, text: str, fallback: str) -> str:
        stem = identifier(text[:60].lower()) or identifier(fallback)
        stem += "_" * (stem in _RESERVED)
        numbered = (f"{stem.rstrip('_')}_{n}" if n > 1 else stem for n in count(1))
        self.taken.add(name := next(name for name in numbered if name not in self.taken))
        return name

    def text(self, folder: Path) -> str:
        process = self.process
        body, sinks = self.level(ROOT, schedule(process.graph, ROOT))
        head = f'"""Exported from Portwire {VERSION}."""\n\nfrom pathlib import Path\n\n'
        sections = [
            head + "import portwire as pw\nfrom portwire import op",
            "\n".join(line for note in process.graph.notes for line in comment(note.text)),
            "\n".join(
                laid_out(after(f"{self.variables[name]} = ", literal(_plain(value), {})))
                + "  # a secret, which is never saved: supply it here" * (value == HIDDEN)
                for name, value in process.macros.items()
            ),
            "\n".join(f"{name} = None  # put your data frame here" for name in self.inputs),
            laid_out(self.session(folder)),
            "\n".join(body).strip("\n"),
            laid_out(Brackets("results = [", list(sinks.values()), "]"))
            + '\nfor result in results:\n    print(result, end="\\n\\n")',
        ]
        script = "\n\n".join(filter(None, sections)) + "\n"
        return re.sub(r"\n{2,}(?=def )|\n{4,}", "\n\n\n", script)

    def session(self, folder: Path) -> Code:
        way = relative(str(self.process.folder), folder)
        settings: list[Code] = ["folder=Path(__file__).parent" + f" / {string(way)}" * (way != ".")]
        if self.process.seed != DEFAULT_SEED:
            settings.append(f"seed={int(self.process.seed)}")
        if any(MACRO.search(path) for path in imported_paths(self.process)):
            settings.append("imported=True")
        if live := [name for name in self.variables if name not in self.inlined]:
            pairs = [f"{string(name)}: {self.variables[name]}" for name in live]
            settings.append(Brackets("macros={", pairs, "}"))
        return Brackets("pw.session(", settings, ")")

    def level(self, level: str, plan: Plan) -> tuple[list[str], dict[str, str]]:
        """The lines of one canvas, and what reaches each port on its right edge.

        The functions of sub-processes stand apart, ahead of the line that needs them.
        """
        graph, indent = self.process.graph_at(level), INDENT * bool(level)
        fed = {
            target: found
            for source, target in graph.wires
            if plan.origin(Outlet.of(source, level)) and (found := self.origin(source, level))
        }
        used = {source.node for source in fed.values()}
        lines: list[str] = []
        functions: list[str] = []
        for node in (node for node in run_order(graph) if not node.disabled):
            inputs = {t.port: self.reference(s) for t, s in fed.items() if t.node == node.name}
            call = self.call(node, inputs, plan, functions if level else lines)
            lines += comment(f"Results may differ. {node.caveat}" * bool(node.caveat), indent)
            start = f"{self.names[node.name]} = " * (node.name in used)
            lines.append(laid_out(after(start, call), indent))
        ends = sorted((t for t in fed if t.node == EDGE), key=lambda end: port_number(end.port))
        sinks = {end.port: self.reference(fed[end]) for end in ends}
        if level:
            lines = [*functions, "", "", *self.head(level), *lines]
        return lines, sinks

    def head(self, level: str) -> list[str]:
        graph = self.process.graph_at(level)
        arguments = _arguments_inside(self.process.nodes[level])
        notes = [line for note in graph.notes for line in comment(note.text, INDENT)]
        return [laid_out(Brackets(f"def {self.functions[level]}(", arguments, "):")), *notes]

    def origin(self, source: End, level: str) -> End | None:
        """Disabled boxes are wired through."""
        graph = self.process.graph_at(level)
        found: End | None = source
        while found and found.node and graph.by_name[found.node].disabled:
            through = ports_of(graph, found.node, None).through()
            found = through and graph.sources.get(End(found.node, through[0].name))
        return found

    def reference(self, source: End) -> str:
        if not source.node:
            return identifier(source.port)
        is_main = source.port == main_output(_kind(self.process.nodes[source.node]))
        return self.names[source.node] + f".{identifier(source.port)}" * (not is_main)

    def call(
        self, node: Node, inputs: Mapping[str, str] | None, plan: Plan, ahead: list[str]
    ) -> Code:
        """Without inputs, it is a step in a list."""
        kind = _kind(node)
        arguments = [] if inputs is None else list(_input_arguments(kind, inputs))
        if kind.inner_sinks:
            arguments.append(after(f"{STEPS}=", self.steps(node, plan, ahead)))
        for place, (name, spec) in enumerate(keywords(kind).items()):
            if self.matters(node, spec):
                if spec.kind is Kind.SCRIPT and not self.process.allows_scripts:
                    require_trust(str(node.parameters[spec.name]))  # a macro may yet choose it
                value = literal(_shortened(spec, node.parameters[spec.name]), self.inlined)
                is_obvious = not place and not kind.inputs and spec.kind is Kind.FILE
                arguments.append(value if is_obvious else after(f"{name}=", value))
        if node.name in self.addressed or any(a.startswith(kind.title) for a in self.addressed):
            arguments.append(f"{BOX}={string(node.name)}")
        return Brackets(f"op.{identifier(node.operator)}(", arguments, ")")

    def matters(self, node: Node, spec: Spec) -> bool:
        is_set = node.parameters.get(spec.name, spec.default) != spec.default
        return is_set and self.may_apply(node, spec)

    def may_apply(self, node: Node, spec: Spec) -> bool:
        """What a macro or a search decides could go either way."""
        known = specs(_kind(node))
        values = {name: typed(known[name], value) for name, value in node.parameters.items()}
        return applies(spec, values, known) or any(
            f"{node.name}.{name}" in self.varied
            or MACRO.search(str(values.get(name)))
            or (not applies(known[name], values, known) and self.may_apply(node, known[name]))
            for name in spec.when
        )

    def steps(self, node: Node, outer: Plan, ahead: list[str]) -> Code:
        """A row of text steps as a list. Anything else as a function, which is added to `ahead`."""
        graph, kind = node.subprocesses[0], _kind(node)
        plan = outer if kind.inlined else schedule(graph, node.name)
        if row := self.text_steps(node, plan):
            return Brackets("[", [self.call(step, None, plan, ahead) for step in row], "]")
        name = self.functions[node.name] = self.new_name(f"inside {node.name}", "inside")
        lines, sinks = self.level(node.name, plan)
        first = kind.inner_sinks[0].name
        if list(sinks) in ([first], [f"{first} 1"]):
            lines.append(f"{INDENT}return {next(iter(sinks.values()))}")
        else:
            pairs = [f"{string(port)}: {source}" for port, source in sinks.items()]
            lines.append(laid_out(Brackets("return {", pairs, "}"), INDENT))
        ahead += [*lines, "", ""]
        return name

    def text_steps(self, holder: Node, plan: Plan) -> list[Node]:
        """The boxes inside, if they are nothing but one row of steps on documents."""
        row = [step.node for step in plan.steps.values()]
        sources = numbered_sources(_kind(holder), 1)
        if _kind(holder).inlined or holder.subprocesses[0].notes or len(sources) != 1:
            return []
        last = Outlet(holder.name, sources[0], inside=True)
        for step in plan.steps.values():
            kind = _kind(step.node)
            is_text = [port.type for port in kind.inputs] == [PortType.DOCUMENTS]
            if not is_text or step.node.caveat or list(step.inputs.values()) != [last]:
                return []
            last = Outlet(step.node.name, main_output(kind))
        return row if list(plan.sinks.values()) == [last] else []


def _kind(node: Node) -> type[Operator]:
    assert node.kind, "placeholders were refused"
    return node.kind


def _arguments_inside(node: Node) -> list[str]:
    """Those of the function that stands for its sub-process."""
    wires = (wire for graph in node.subprocesses for wire in graph.wires_at[EDGE])
    most = max((port_number(w.source.port) for w in wires if not w.source.node), default=0)
    return list(map(identifier, numbered_sources(_kind(node), most)))


def _input_arguments(kind: type[Operator], inputs: Mapping[str, str]) -> Iterator[Code]:
    """By position as long as none is left out, and by name from there on."""
    by_position = True
    for port in kind.inputs:
        name = identifier(port.name)
        if port.many:
            last = max((port_number(p) for p in inputs if p.startswith(port.name)), default=0)
            values = [inputs.get(f"{port.name} {n}", "None") for n in range(1, last + 1)]
            yield from values if by_position else [Brackets(f"{name}=[", values, "]")][:last]
            by_position = False
        elif port.name in inputs or not port.optional:
            yield f"{name}=" * (not by_position) + inputs.get(port.name, "None")
        else:
            by_position = False


def _shortened(spec: Spec, value: Any) -> Any:
    """Rows of a few fields as tuples, and longer ones without their defaults."""
    if spec.kind is not Kind.ROWS or not isinstance(value, list):
        return value
    defaults = {field.name: field.default for field in spec.fields}
    if not all(isinstance(row, dict) and row.keys() <= defaults.keys() for row in value):
        return value
    if len(defaults) > 3:
        return [{name: v for name, v in row.items() if v != defaults[name]} for row in value]
    rows = [tuple((defaults | row).values()) for row in value]
    return [row[0] for row in rows] if len(defaults) == 1 else rows


def _plain(text: str) -> str | float:
    """A number, if it is spelled as Python would."""
    for number in (int, float):
        with suppress(ValueError):
            if len(text) < 16 and text[-1:].isdigit() and str(number(text)) == text:
                return number(text)
    return text

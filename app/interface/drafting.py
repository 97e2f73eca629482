"""Turning calls into boxes and wires.

A function that stands for a sub-process is called once, with ports in place of values. The
operators that it calls add boxes, and the engine then runs those as often as it needs.
"""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from portwire.interface.arguments import as_typed, varied_by, with_switches
from portwire.interface.calls import Call, Drawn, Steps, Waiting, step
from portwire.interface.result import Result
from portwire.interface.signatures import (
    first_name,
    identifier,
    keywords,
    main_output,
    numbered_sources,
)
from portwire.operators.catalogue import catalogue
from portwire.operators.contract import Operator
from portwire.operators.parameters import Kind, specs
from portwire.operators.scripting.trust import vouch_for
from portwire.ports.errors import PortwireError, suggestion
from portwire.ports.port import Port, PortType
from portwire.ports.schema import unused_name
from portwire.process.edits import new_node
from portwire.process.model import EDGE, End, Graph, Node, Wire
from portwire.process.stand_ins import recall_of
from portwire.process.wiring import port_number

if TYPE_CHECKING:
    from portwire.engine.evaluation import Flow
    from portwire.interface.data import Origin

open_sheet: ContextVar[Sheet | None] = ContextVar("open_sheet", default=None)


@dataclass
class Draft:
    """What all levels of one call share."""

    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By `label_of` a box: parameters in place of those that its call has."""
    calls: dict[str, Call] = field(default_factory=dict)
    given: dict[str, Flow] = field(default_factory=dict)
    origins: list[Origin] = field(default_factory=list)
    varied: set[str] = field(default_factory=set)


def label_of(box: str) -> str:
    return identifier(box.lower())


@dataclass
class Sheet:
    """One canvas."""

    draft: Draft
    nodes: list[Node] = field(default_factory=list)
    wires: list[Wire] = field(default_factory=list)

    @property
    def graph(self) -> Graph:
        return Graph(tuple(self.nodes), tuple(self.wires))

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Meanwhile, calling an operator adds its box here, and runs nothing."""
        token = open_sheet.set(self)
        try:
            yield
        finally:
            open_sheet.reset(token)

    def add(self, call: Call) -> Result:
        kind, draft = call.kind, self.draft
        if call.name in draft.calls:
            raise PortwireError(f"Two boxes are called '{call.name}'. Give one another name.")
        name = call.name or unused_name(kind.title, draft.calls)
        draft.calls[name] = call
        node = new_node(name, kind.key, self._parameters(call, name))
        for port, value in call.inputs.items():
            self._wire(value, End(name, port), _declared(kind.inputs, port))
        if kind.inner_sinks:
            node = replace(node, subprocesses=(Sheet(draft)._filled(call),))
        self.nodes.append(node)
        box = Drawn(self, name, kind.outputs_for(node.parameters))
        box.ports += _numbered_outputs(node, call)
        return Result(box, main_output(kind), is_whole_call=True)

    def _parameters(self, call: Call, name: str) -> dict[str, Any]:
        known, varied = specs(call.kind), self.draft.varied
        settings = self.draft.settings.get(label_of(name), {})
        spelled = keywords(call.kind)
        given = {
            **call.parameters,
            **{spelled[n].name: v for n, v in settings.items() if n in spelled},
        }
        values = {own: as_typed(known[own], value) for own, value in given.items()}
        for own, rows in values.items():
            if known[own].kind is Kind.SCRIPT:  # it stands in the caller's own code
                vouch_for(str(rows))
            varied.update(varied_by(known[own], rows))
        return with_switches(call.kind, values, [p for p in known if f"{name}.{p}" in varied])

    def _wire(self, data: Any, target: End, port: Port) -> None:
        if data is None:
            return
        if isinstance(data, Result) and isinstance(data._box, Drawn):
            if data._box.sheet is not self:
                raise PortwireError(
                    "A port of other steps cannot be used here. Pass it in as an input of the "
                    "operator that holds these steps, or return it from those."
                )
            self.wires.append(Wire(End(data._box.name, data._port), target))
            return
        from portwire.engine.evaluation import Flow
        from portwire.interface.handing_in import value_of

        value, origin = value_of(data, port.type)
        kept = uuid4().hex
        self.draft.given[kept] = Flow(value, kept)
        self.draft.origins.append(origin)
        self.nodes.append(recall_of(kept, kept))
        self.wires.append(Wire(End(kept, "out"), target))

    def _filled(self, holder: Call) -> Graph:
        kind = holder.kind
        steps = _usual_steps(kind) if holder.steps is None else holder.steps
        least, most = _arguments_of(steps)
        if kind.validates and most == 1 and len(kind.inner_sources) == 2:
            steps, least, most = _tested(steps), 2, 2
        groups = max(sum(port.many for port in kind.inner_sources), 1)
        inputs = max(map(port_number, holder.inputs), default=0)
        names = numbered_sources(kind, max(-(-least // groups), min(inputs, most // groups)))
        if least > len(names):
            raise PortwireError(
                f"The steps of {kind.title} get {', '.join(names)}, but the function takes {least}."
            )
        edge = Drawn(self, EDGE, kind.inner_sources)
        with self.opened():
            returned = self.through(steps, [Result(edge, name) for name in names[:most]])
            for port, value in self._at_sinks(returned, kind).items():
                self._wire(value, End(EDGE, port), _declared(kind.inner_sinks, port))
        return self.graph

    def through(self, steps: Any, values: Sequence[Any]) -> Any:
        if isinstance(steps, Result) and isinstance(steps._box, Waiting):
            return self.add(steps._box.call.fed(values[0] if values else None))
        if callable(steps):
            return steps(*values)
        if not isinstance(steps, list | tuple):
            raise PortwireError(
                "A step is a function, or an operator that is called without its input, such as "
                f"op.tokenize(). This is a {type(steps).__name__}."
            )
        for own in steps:
            values = [self.through(own, values[:1])]
        return values[0] if values else None

    def _at_sinks(self, returned: Any, kind: type[Operator]) -> dict[str, Any]:
        """A dict names the ports. Else each value takes the first free one of its type."""
        if isinstance(returned, Mapping):
            return {_sink_named(str(name), kind): value for name, value in returned.items()}
        values = returned if isinstance(returned, tuple | list) else [returned]
        sinks: dict[str, Any] = {}
        for value in (value for value in values if value is not None):
            is_drawn = isinstance(value, Result) and isinstance(value._box, Drawn)
            given = value._box.type_at(value._port) if is_drawn else PortType.ANY
            free = [p for p in kind.inner_sinks if p.many or p.name not in sinks]
            fitting = [p for p in free if p.type is given is not PortType.ANY]
            fitting += [p for p in free if p.type.accepts(given)]
            if not fitting:
                wanted = ", ".join(port.type.with_article for port in kind.inner_sinks)
                raise PortwireError(
                    f"The steps of {kind.title} return {given.with_article} that it has no port "
                    f"for. Return {wanted}."
                )
            port = fitting[0]
            number = 1 + sum(name.startswith(port.name) for name in sinks)
            sinks[f"{port.name} {number}" if port.many else port.name] = value
        return sinks


def _declared(ports: Sequence[Port], name: str) -> Port:
    return next(port for port in ports if name == port.name or name.startswith(port.name + " "))


def _sink_named(text: str, kind: type[Operator]) -> str:
    name = text.replace("_", " ")
    for port in kind.inner_sinks:
        if name == port.name:
            return first_name(port)
        if port.many and name == f"{port.name} {port_number(name)}":
            return name
    known = map(first_name, kind.inner_sinks)
    raise PortwireError(f"Inside {kind.title} there is no port '{text}'. {suggestion(name, known)}")


def sinks_of(node: Node) -> list[str]:
    """The ports on its right edge that something reaches."""
    wires = (wire for graph in node.subprocesses for wire in graph.wires_at[EDGE])
    return [wire.target.port for wire in wires if wire.target.node == EDGE]


def _numbered_outputs(node: Node, call: Call) -> list[str]:
    """Beyond the first: one for each part of a split, or else for each port that feeds them."""
    feeding = sinks_of(node) or list(call.inputs)
    parts = node.parameters.get("partitions")
    outputs = []
    for port in (port for port in call.kind.outputs if port.many):
        own = [name for name in feeding if name.startswith(port.name)]
        is_named = any(other.name == port.name for other in call.kind.inner_sinks)
        last = max(map(port_number, own if is_named else feeding), default=0)
        last = len(parts) if isinstance(parts, list) else last
        outputs += [f"{port.name} {number}" for number in range(2, last + 1)]
    return outputs


def _arguments_of(steps: Steps) -> tuple[int, int]:
    """The fewest and the most that it takes by position. An operator takes one, as a step."""
    if not callable(steps) or getattr(steps, "__module__", "") == "portwire.op":
        return 0, 1
    arguments = inspect.signature(steps).parameters.values()
    placed = [a for a in arguments if a.kind in (a.POSITIONAL_ONLY, a.POSITIONAL_OR_KEYWORD)]
    is_open = any(argument.kind is argument.VAR_POSITIONAL for argument in arguments)
    least = sum(argument.default is argument.empty for argument in placed)
    return least, 1000 if is_open else max(least, min(len(placed), 1))


def _usual_steps(kind: type[Operator]) -> Steps:
    if not kind.first_steps:
        raise PortwireError(f"{kind.title} needs steps. Give it a function or a list as steps=.")
    return [step(key) for key in (kind.first_steps[:1] if kind.validates else kind.first_steps)]


def trained(steps: Steps, table: Any) -> tuple[Result, type[Operator]]:
    """On the open sheet: the model of all these steps, and the last one's operator."""
    sheet = open_sheet.get()
    assert sheet
    last = sheet.add(Call(catalogue()["subprocess"], {}, {"inp 1": table}, steps))
    graph = sheet.nodes[-1].subprocesses[0]
    end = graph.sources.get(End(EDGE, "out 1"))
    if not end or not end.node or not (kind := graph.by_name[end.node].kind):
        raise PortwireError("The steps return no operator's result. End them with a learner.")
    is_grouped = kind.in_model == "never" and end.port == "mod"
    return last if is_grouped else last.mod, kind


def _tested(steps: Steps) -> Steps:
    """For a validation that was given only the way to train."""

    def train_and_test(tra: Result, tes: Result) -> dict[str, Result]:
        sheet = open_sheet.get()
        assert sheet
        model, learner = trained(steps, tra)
        tested = sheet.add(Call(catalogue()["apply_model"], {}, {"unl": tes, "mod": model}))
        measure = "performance_tags" if learner.group() == "multilabel" else "performance"
        performance = sheet.add(Call(catalogue()[measure]).fed(tested))
        return {"per": performance, "mod": model, "tes": tested}

    return train_and_test

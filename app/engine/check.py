"""Finding problems before a run, by sending schemas down the wires."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from portwire.engine.context import RunContext
from portwire.engine.forecast import Forecast, Learned, Report
from portwire.engine.frame import Frame, kept_name
from portwire.engine.import_coverage import caveats
from portwire.engine.leaks import leak_warning
from portwire.engine.moved_files import files_near, with_found_files
from portwire.engine.plug_ins import blaming, broken_plug_ins, require_schemas
from portwire.engine.preparing import (
    digest,
    entry_key,
    own_key,
    prepare,
    require_steps,
    require_type,
    require_varied,
    require_wired,
    result_key,
    shown_round,
)
from portwire.engine.problem import Problem
from portwire.engine.schedule import ANY_MACRO, Plan, Step, macros_read_by, macros_set_in, schedule
from portwire.engine.scripts import is_script, vetted
from portwire.operators.contract import MODEL, Forecasts, Holder, Operator, Round, Schemas
from portwire.ports.errors import PortwireError
from portwire.ports.port import PortType
from portwire.ports.schema import Schema
from portwire.process.model import EDGE, ROOT, Outlet, Process
from portwire.process.wiring import visible_ports

Predictions = dict[str, tuple[Schemas, RunContext]]
"""By key: what `predict` returned, and what it said."""
MOST_ROUNDS = 1000
"""That are offered for inspection."""
UNKNOWN = Schema(partial=True)


def check(
    process: Process,
    memory: Predictions | None = None,
    computed: Mapping[str, object] | None = None,
    learned: Mapping[str, Learned] | None = None,
) -> Report:
    """Reads no more of a file than its head, and reaches no network or database.

    With a `memory`, only what changed is read again. Values that are `computed`, and what was
    `learned` in a run, tell by key the columns, macros and rounds that could not be foretold.
    """
    checker = _Checker(
        process,
        {} if memory is None else memory,
        {} if computed is None else computed,
        learned or {},
    )
    checker.level(schedule(process.graph, ROOT), Frame.of(process))
    checker.report.problems += [*caveats(process), *broken_plug_ins()]
    for unused in checker.memory.keys() - checker.used:
        del checker.memory[unused]
    return checker.report


@dataclass
class _Checker:
    process: Process
    memory: Predictions
    computed: Mapping[str, object]
    learned: Mapping[str, Learned]
    used: set[str] = field(default_factory=set)
    report: Report = field(default_factory=Report)

    @cached_property
    def _near(self) -> list[Path]:
        return files_near(self.process.folder)

    def level(self, plan: Plan, frame: Frame) -> None:
        forecasts, in_a_run = self.report.forecasts, plan.everything
        for name, step in plan.steps.items():
            try:
                self._step(step, frame, bool(step.after & set(plan.file_writers.values())))
            except Exception as error:
                if not step.makes_model:
                    frame.define(dict.fromkeys(macros_set_in(step.node)))
                if name in in_a_run:
                    problem = with_found_files(
                        Problem.of(name, error), self.process, lambda: self._near
                    )
                    self.report.problems.append(problem)
        for relay, origin in plan.relays.items():
            if origin in forecasts:
                forecasts[relay] = forecasts[origin]

    def _step(self, step: Step, frame: Frame, awaits_file: bool) -> None:
        node, forecasts = frame.node(step.node), self.report.forecasts
        inputs = {port: forecasts[at] for port, at in step.inputs.items() if at in forecasts}
        for problem in vetted(node, frame.macros, self.process) if is_script(node) else ():
            self.report.problems.append(problem)
        read = macros_read_by(node)
        if node.kind and frame.unknown and (ANY_MACRO in read or frame.unknown.intersection(read)):
            self._guess(step, inputs, frame)
            return
        operator = prepare(node, frame.macros, self.process.folder)
        own = own_key(operator, {port: f.key for port, f in inputs.items()}, frame, self.process)
        key = result_key(own, step, operator, frame, self.process)
        given = {port: forecast.schema for port, forecast in inputs.items()}
        is_fed = len(inputs) == len(step.inputs)  # else the cause is reported upstream
        gathered: Forecasts = {}
        if isinstance(operator, Holder):
            require_varied(operator, node, frame)
            plan = schedule(node.subprocesses[0], node.name)
            entry = entry_key(own, step, operator, frame, self.process)
            gathered = self._inside(step, plan, operator, inputs, entry, frame)
        require_wired(step)
        if is_fed:
            for port in step.ports:
                if port.name in inputs:
                    require_type(port, inputs[port.name].type)
            self.report.keys |= dict.fromkeys((inner.name for inner in step.nodes), key)
            is_unsure = any(schema.partial for schema in given.values()) or (
                awaits_file and not given
            )
            schemas, said = self._predict(operator, given, own, is_unsure)
            self.report.guesses[node.name] = said.guesses
            self.report.problems += [replace(p, operator=node.name) for p in said.warnings]
            frame.define(
                dict.fromkeys([] if step.makes_model else macros_set_in(node)) | said.macros
            )
            gathered |= _remembered(operator, inputs, frame, key)
            if key in self.learned:
                frame.define(self.learned[key].macros)
                frame.unknown.discard(ANY_MACRO)
            for port in step.outputs:
                handed_on = next(
                    (f for name, f in inputs.items() if name == port.name or operator.writes), None
                )
                port_type = handed_on.type if handed_on and port.type is PortType.ANY else port.type
                schema = schemas.get(port.name)
                if schema is None and port.name in gathered:
                    port_type, schema = gathered[port.name]
                if schema is not None or not port.many or is_unsure:
                    schema = schema or (UNKNOWN if is_unsure else Schema())
                    forecast = Forecast(port_type, schema, digest(key, port.name))
                    self._foretell(Outlet(node.name, port.name), forecast)
            if operator.in_model == "replayed":
                model = Forecast(PortType.MODEL, Schema(), digest(key, "mod"))
                forecasts.setdefault(Outlet(node.name, "mod"), model)
        elif not step.makes_model:
            frame.define(dict.fromkeys(macros_set_in(node)))
        if isinstance(operator, Holder):
            require_steps(operator, plan, given)
        if operator.validates and (warning := leak_warning(self.process, node.name, frame)):
            self.report.problems.append(warning)

    def _guess(self, step: Step, inputs: Mapping[str, Forecast], frame: Frame) -> None:
        """For a box whose parameters only a run can tell: its columns may be those that enter."""
        require_wired(step)
        frame.define(dict.fromkeys(macros_set_in(step.node)))
        schema = replace(next((f.schema for f in inputs.values()), UNKNOWN), partial=True)
        ports = (*step.outputs, MODEL)
        for port in ports:
            at = Outlet(step.node.name, port.name)
            self.report.forecasts[at] = Forecast(port.type, schema, digest("unknown", at))

    def _foretell(self, outlet: Outlet, forecast: Forecast) -> None:
        if forecast.schema.partial and (value := self.computed.get(forecast.key)) is not None:
            forecast = replace(forecast, schema=getattr(value, "schema", forecast.schema))
        self.report.forecasts[outlet] = forecast

    def _inside(
        self,
        step: Step,
        plan: Plan,
        holder: Holder,
        inputs: Mapping[str, Forecast],
        key: str,
        frame: Frame,
    ) -> Forecasts:
        """Check the round that is on show. Returns what the holder's outputs will be."""
        name, forecasts = step.node.name, self.report.forecasts
        given = {port: forecast.schema for port, forecast in inputs.items()}
        is_fed = all(port.optional or port.name in inputs for port in step.ports)
        learned = self.learned.get(key)
        rounds = learned.rounds if learned else None
        schemas: Schemas = {}
        if is_fed:
            schemas = holder.inner_schemas(given)
            with suppress(PortwireError):  # `predict` says so
                rounds = rounds or holder.foreseen_rounds(given)
        self.report.rounds[name] = (
            None if rounds is None else [r.title for r in rounds[:MOST_ROUNDS]]
        )
        frame = frame.entering(
            rounds[shown_round(name, len(rounds), self.process)] if rounds else Round()
        )
        frame.define(
            {} if rounds else dict.fromkeys((*holder.round_macros, *holder.round_parameters))
        )
        frame.define(learned.macros if learned else {})
        for port in visible_ports(self.process, name, EDGE).outputs:
            outer = inputs.get(port.name)
            port_type = outer.type if outer and port.type is PortType.ANY else port.type
            schema = schemas.get(
                port.name, Schema() if port.type is PortType.DOCUMENTS else UNKNOWN
            )
            self._foretell(
                Outlet(name, port.name, True), Forecast(port_type, schema, digest(key, port.name))
            )
        self.level(plan, frame)
        sinks = {port: forecasts[at] for port, at in plan.sinks.items() if at in forecasts}
        return holder.gathered({port: (f.type, f.schema) for port, f in sinks.items()})

    def _predict(
        self, operator: Operator, inputs: Schemas, key: str, is_unsure: bool
    ) -> tuple[Schemas, RunContext]:
        """While the inputs are only partly known, what seems wrong is left for the run to judge."""
        said = RunContext()
        if is_unsure:
            schemas: Schemas = {}
            with suppress(PortwireError):
                schemas = _predicted(operator, inputs, said)
            said.warnings.clear()
            return {port: replace(schema, partial=True) for port, schema in schemas.items()}, said
        self.used.add(key)
        if key not in self.memory:
            self.memory[key] = _predicted(operator, inputs, said), said
        return self.memory[key]


def _predicted(operator: Operator, inputs: Schemas, said: RunContext) -> Schemas:
    with blaming(operator):
        schemas = operator.predict(inputs, said)
        require_schemas(schemas)
    return schemas


def _remembered(
    operator: Operator, inputs: Mapping[str, Forecast], frame: Frame, key: str
) -> Forecasts:
    """Note what a box keeps. Returns the forecast of what one recalls."""
    anything, first = (PortType.ANY, UNKNOWN), next(iter(inputs.values()), None)
    recalled = {"out": frame.kept.get(kept_name(operator), anything)} if operator.recalls else {}
    frame.kept = {name: kept for name, kept in frame.kept.items() if name not in frame.unknown}
    if operator.remembers:
        kept = (first.type, first.schema) if first and not operator.recalls else anything
        frame.keep({kept_name(operator): kept}, key)
    return recalled

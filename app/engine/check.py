"""Finding problems before a run, by sending schemas down the wires."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from portwire.engine.context import RunContext
from portwire.engine.forecast import Forecast, Report
from portwire.engine.moved_files import with_found_files
from portwire.engine.preparing import (
    digest,
    nothing_inside,
    own_key,
    prepare,
    require_type,
    require_wired,
    result_key,
)
from portwire.engine.reports import Problem
from portwire.engine.schedule import Plan, Step, schedule
from portwire.operators.contract import Operator, Schemas
from portwire.ports.errors import PortwireError
from portwire.ports.port import PortType
from portwire.ports.schema import Schema
from portwire.process.model import ROOT, Graph, Outlet, Process

Predictions = dict[str, tuple[Schemas, RunContext]]
"""By key: what `predict` returned, and what it said."""
UNKNOWN = Schema(partial=True)


def check(
    process: Process,
    memory: Predictions | None = None,
    computed: Mapping[str, object] | None = None,
) -> Report:
    """Reads no more of a file than its head, and reaches no network or database.

    With a `memory`, only what changed is read again. Values that are `computed`, by key, tell the
    columns that could not be foretold.
    """
    checker = _Checker(
        process, {} if memory is None else memory, {} if computed is None else computed
    )
    checker.level(schedule(process.graph, ROOT), dict(process.macros))
    for unused in checker.memory.keys() - checker.used:
        del checker.memory[unused]
    return checker.report


@dataclass
class _Checker:
    process: Process
    memory: Predictions
    computed: Mapping[str, object]
    used: set[str] = field(default_factory=set)
    report: Report = field(default_factory=Report)

    def level(self, plan: Plan, macros: dict[str, str]) -> None:
        forecasts = self.report.forecasts
        for name, step in plan.steps.items():
            try:
                self._step(
                    step, macros, awaits_file=bool(step.after & set(plan.file_writers.values()))
                )
            except Exception as error:
                self.report.problems.append(with_found_files(Problem.of(name, error), self.process))
        for relay, origin in plan.relays.items():
            if origin in forecasts:
                forecasts[relay] = forecasts[origin]

    def _step(self, step: Step, macros: dict[str, str], awaits_file: bool) -> None:
        node, forecasts = step.node, self.report.forecasts
        operator = prepare(node, macros, self.process.folder)
        inputs = {port: forecasts[at] for port, at in step.inputs.items() if at in forecasts}
        own = own_key(operator, {port: f.key for port, f in inputs.items()}, self.process)
        key = result_key(own, node, macros, self.process)
        is_empty = bool(node.subprocesses) and not self._inside(step, operator, own, macros)
        require_wired(step)
        if len(inputs) == len(step.inputs):  # else the cause is reported upstream
            for port in step.ports:
                if port.name in inputs:
                    require_type(port, inputs[port.name].type)
            for _, holder_or_inner in Graph((node,)).walk():
                self.report.keys[holder_or_inner.name] = key
            given = {port: forecast.schema for port, forecast in inputs.items()}
            is_unsure = any(schema.partial for schema in given.values()) or (
                awaits_file and not given
            )
            schemas, said = self._predict(operator, given, own, is_unsure)
            self.report.problems += [
                replace(problem, operator=node.name) for problem in said.warnings
            ]
            macros.update(said.macros)
            for port in step.outputs:
                handed_on = next(
                    (f for name, f in inputs.items() if name == port.name or operator.writes), None
                )
                if port.name in schemas or not port.many or is_unsure:
                    port_type = (
                        handed_on.type if handed_on and port.type is PortType.ANY else port.type
                    )
                    schema = schemas.get(port.name, UNKNOWN if is_unsure else Schema())
                    self._foretell(
                        Outlet(node.name, port.name),
                        Forecast(port_type, schema, digest(key, port.name)),
                    )
        if is_empty:
            raise nothing_inside(operator)

    def _foretell(self, outlet: Outlet, forecast: Forecast) -> None:
        if forecast.schema.partial and (value := self.computed.get(forecast.key)) is not None:
            forecast = replace(forecast, schema=getattr(value, "schema", forecast.schema))
        self.report.forecasts[outlet] = forecast

    def _inside(self, step: Step, operator: Operator, own: str, macros: dict[str, str]) -> bool:
        """Check the sub-process. False if it gives nothing."""
        name = step.node.name
        for port in operator.inner_sources:
            forecast = Forecast(port.type, Schema(), digest(own, "inside", port.name))
            self.report.forecasts[Outlet(name, port.name, inside=True)] = forecast
        plan = schedule(step.node.subprocesses[0], name)
        self.level(plan, dict(macros))
        return bool(plan.sinks)

    def _predict(
        self, operator: Operator, inputs: Schemas, key: str, is_unsure: bool
    ) -> tuple[Schemas, RunContext]:
        """While the inputs are only partly known, what seems wrong is left for the run to judge."""
        said = RunContext()
        if is_unsure:
            schemas: Schemas = {}
            with suppress(PortwireError):
                schemas = operator.predict(inputs, said)
            said.warnings.clear()
            return {port: replace(schema, partial=True) for port, schema in schemas.items()}, said
        self.used.add(key)
        if key not in self.memory:
            self.memory[key] = operator.predict(inputs, said), said
        return self.memory[key]

"""Finding problems before a run, by sending schemas down the wires."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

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
from portwire.ports.errors import Fix
from portwire.ports.schema import Schema
from portwire.process.model import ROOT, Graph, Outlet, Process


@dataclass
class _Notes:
    operator: str
    problems: list[Problem]
    macros: dict[str, str]

    def warn(self, message: str, parameter: str | None = None, fixes: Iterable[Fix] = ()) -> None:
        self.problems.append(Problem(self.operator, "warning", message, parameter, tuple(fixes)))

    def set_macro(self, name: str, value: str) -> None:
        self.macros[name] = value


def check(process: Process, memory: Predictions | None = None) -> Report:
    """Reads no more of a file than its head. With a `memory`, only what changed is read again."""
    checker = _Checker(process, {} if memory is None else memory)
    checker.level(schedule(process.graph, ROOT), dict(process.macros))
    for unused in checker.memory.keys() - checker.used:
        del checker.memory[unused]
    return checker.report


Predictions = dict[str, tuple[Schemas, _Notes]]


class _Checker:
    def __init__(self, process: Process, memory: Predictions) -> None:
        self.process = process
        self.memory = memory
        self.used: set[str] = set()
        self.report = Report()

    def level(self, plan: Plan, macros: dict[str, str]) -> None:
        forecasts = self.report.forecasts
        for name, step in plan.steps.items():
            try:
                self._step(step, macros)
            except Exception as error:
                self.report.problems.append(with_found_files(Problem.of(name, error), self.process))
        for relay, origin in plan.relays.items():
            if origin in forecasts:
                forecasts[relay] = forecasts[origin]

    def _step(self, step: Step, macros: dict[str, str]) -> None:
        node, forecasts = step.node, self.report.forecasts
        operator = prepare(node, macros, self.process.folder)
        inputs = {port: forecasts[at] for port, at in step.inputs.items() if at in forecasts}
        own = own_key(operator, {port: f.key for port, f in inputs.items()}, self.process.seed)
        key = result_key(own, node, macros, self.process)
        is_empty = bool(node.subprocesses) and not self._inside(step, operator, own, macros)
        require_wired(step)
        if len(inputs) == len(step.inputs):  # else the cause is reported upstream
            for port in step.ports:
                if port.name in inputs:
                    require_type(port, inputs[port.name].type)
            for _, holder_or_inner in Graph((node,)).walk():
                self.report.keys[holder_or_inner.name] = key
            schemas = self._predict(
                operator, inputs, own, _Notes(node.name, self.report.problems, macros)
            )
            types = {port.name: port.type for port in operator.outputs if not port.many}
            types |= {port: inputs[port].type for port in schemas.keys() - types.keys()}
            for name, port_type in types.items():
                forecast = Forecast(port_type, schemas.get(name, Schema()), digest(key, name))
                forecasts[Outlet(node.name, name)] = forecast
        if is_empty:
            raise nothing_inside(operator)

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
        self, operator: Operator, inputs: dict[str, Forecast], key: str, notes: _Notes
    ) -> Schemas:
        self.used.add(key)
        if key not in self.memory:
            said = _Notes("", [], {})
            self.memory[key] = (
                operator.predict({port: f.schema for port, f in inputs.items()}, said),
                said,
            )
        schemas, said = self.memory[key]
        for problem in said.problems:
            notes.warn(problem.message, problem.parameter, problem.fixes)
        notes.macros.update(said.macros)
        return schemas

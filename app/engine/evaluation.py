"""Running a process, or just the part that some ports depend on."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from portwire.engine.cache import Cache, Result
from portwire.engine.context import Memo, RunContext
from portwire.engine.parallel import ThreadRunner, throttled
from portwire.engine.preparing import (
    digest,
    nothing_inside,
    own_key,
    prepare,
    require_type,
    require_wired,
    result_key,
)
from portwire.engine.reports import Problem, State, Status, Stopped
from portwire.engine.schedule import Plan, Step, schedule
from portwire.operators.contract import Operator, Values
from portwire.ports.errors import PortwireError
from portwire.ports.performance import Performance
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Schema
from portwire.ports.table import AnyTable
from portwire.ports.values import Value, port_type_of, row_count
from portwire.ports.word_list import WordList
from portwire.process.model import ROOT, Outlet, Process


@dataclass(frozen=True)
class Flow:
    """A value at a port, and the key that names it."""

    value: Value
    key: str


@dataclass
class Evaluation:
    """One run. A failed operator stops its descendants; all else goes on."""

    process: Process
    cache: Cache | None = None
    observe: Callable[[Status], None] = lambda status: None
    stop: threading.Event = field(default_factory=threading.Event)
    flows: dict[Outlet, Flow] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)
    memo: Memo = field(default_factory=Memo)
    _results: dict[str, tuple[str, Result]] = field(default_factory=dict)
    _fresh: dict[str, set[str]] = field(default_factory=dict)
    _transient: set[str] = field(default_factory=set)
    """Steps whose results are of no use to a later run."""
    _may_write: bool = False

    def run(self) -> dict[str, Outlet]:
        """Run every operator. Returns the outlet behind each res port."""
        self._may_write = True
        plan = schedule(self.process.graph, ROOT)
        self.steps(plan, plan.steps, dict(self.process.macros), plan.sinks.values())
        for outlet in plan.sinks.values():
            self._count_rows(outlet)
        return plan.sinks

    def refresh(self, names: Iterable[str]) -> None:
        """Run some top-level steps and what they depend on."""
        plan = schedule(self.process.graph, ROOT)
        self.steps(plan, plan.needed_for(names), dict(self.process.macros), plan.sinks.values())

    def run_inside(self, holder: str, sources: Values) -> Values:
        """Send other values through the sub-process of a top-level step."""
        macros = dict(self.process.macros)
        outer = schedule(self.process.graph, ROOT)
        self.steps(outer, outer.needed_for(outer.steps[holder].after), macros, ())
        plan = schedule(self.process.graph_at(holder), holder)
        return _Inner(self, holder, plan, macros, RunContext()).run(sources)

    def compute(self, outlet: Outlet) -> Flow | None:
        """Run only what one port depends on. None if that fails, or if nothing reaches it."""
        process, macros = self.process, dict(self.process.macros)
        plan = schedule(process.graph, ROOT)
        for holder in process.path_to(
            outlet.node if outlet.inside else process.levels[outlet.node]
        ):
            if holder in plan.steps:
                self.steps(
                    plan,
                    plan.needed_for(plan.steps[holder].after),
                    macros,
                    plan.steps[holder].inputs.values(),
                )
                if not self._enter(plan.steps[holder], macros):
                    return None
                plan = schedule(process.graph_at(holder), holder)
        origin = plan.origin(outlet)
        if origin is None:
            return None
        if not origin.inside:
            self.steps(plan, plan.needed_for([origin.node]), macros, [origin])
            self._count_rows(origin)
        return self.flows.get(origin)

    def keep_on_disk(self) -> None:
        """Hand the new results to the cache. It comes last, so that no one waits for the disk."""
        if self.cache:
            self.cache.trim()
            for name, ports in self._fresh.items():
                if name not in self._transient:
                    self.cache.keep_on_disk(*self._results[name], ports)

    def steps(
        self, plan: Plan, names: Collection[str], macros: dict[str, str], asked: Iterable[Outlet]
    ) -> None:
        steps = [step for name, step in plan.steps.items() if name in names]
        wanted: dict[str, set[str]] = {step.node.name: set() for step in steps}
        for outlet in (*asked, *(outlet for step in steps for outlet in step.inputs.values())):
            if outlet.node in wanted and not outlet.inside:
                wanted[outlet.node].add(outlet.port)
        for step in steps:
            if self.stop.is_set():
                raise Stopped
            if all(name in self._results for name in step.after):
                self._step(step, macros, wanted[step.node.name])

    def _step(self, step: Step, macros: dict[str, str], wanted: set[str]) -> None:
        node, key, started = step.node, "", time.perf_counter()
        context = None
        try:
            operator, own = self._prepared(step, macros)
            key = result_key(own, node, macros, self.process)
            known_key, result = self._results.get(node.name, ("", None))
            if operator.writes or operator.is_volatile or self._transient & step.after:
                self._transient.add(node.name)
            if operator.writes:
                result = None
            elif known_key != key or not result or not wanted <= result.outputs.keys():
                result = self.cache.get(key, wanted) if self.cache else None
            cached = result is not None
            if result is None:
                context = self._context(step, key, macros)
                result = self._execute(step, operator, context)
                result.seconds = time.perf_counter() - started
                self._fresh[node.name] = wanted
                if self.cache:
                    self.cache.put(key, result)
        except Stopped:
            raise
        except Exception as error:
            self._fail(node.name, key, error, context.warnings if context else [])
            return
        self._results[node.name] = key, result
        self.seconds[node.name] = self.seconds.get(node.name, 0) + time.perf_counter() - started
        macros.update(result.macros)
        for port, value in result.outputs.items():
            self.flows[Outlet(node.name, port)] = Flow(value, digest(key, port))
        self._report_done(node.name, cached)

    def _prepared(self, step: Step, macros: Mapping[str, str]) -> tuple[Operator, str]:
        operator = prepare(step.node, macros, self.process.folder)
        require_wired(step)
        for port, outlet in step.inputs.items():
            if outlet not in self.flows:
                raise PortwireError(
                    f"Nothing comes from '{outlet}' to its input {port}. Wire another port to it."
                )
        input_keys = {port: self.flows[outlet].key for port, outlet in step.inputs.items()}
        return operator, own_key(operator, input_keys, self.process)

    def _context(self, step: Step, key: str, macros: dict[str, str]) -> RunContext:
        name = step.node.name
        self.observe(Status(name, key, State.RUNNING))
        context = RunContext(
            self.stop, self._progress(name, key), key=name, seed=self.process.seed, shared=self.memo
        )
        if step.node.subprocesses:
            context.subprocess = _Inner(
                self, name, schedule(step.node.subprocesses[0], name), dict(macros), context
            )
        return context

    def _execute(self, step: Step, operator: Operator, context: RunContext) -> Result:
        inputs = self._inputs(step, context)
        if inputs:  # without inputs, `run` itself finds all that `predict` could
            schemas = {port: getattr(value, "schema", Schema()) for port, value in inputs.items()}
            operator.predict(schemas, context)
        if isinstance(context.subprocess, _Inner) and not context.subprocess.plan.sinks:
            raise nothing_inside(operator)
        if operator.writes and not self._may_write:
            context.warn("Not written yet. Only Run writes; looking at a port does not.")
            outputs = {operator.outputs[0].name: inputs[operator.inputs[0].name]}
        else:
            outputs = operator.run(inputs, context)
        return Result(outputs, list(dict.fromkeys(context.warnings)), context.macros)

    def _inputs(self, step: Step, runner: ThreadRunner) -> Values:
        ports = (port for port in step.ports if port.name in step.inputs)
        return {p.name: _as_taken(p, self.flows[step.inputs[p.name]].value, runner) for p in ports}

    def _enter(self, step: Step, macros: dict[str, str]) -> bool:
        """Put on the left edge inside an operator what it shows there."""
        name = step.node.name
        if not all(needed in self._results for needed in step.after):
            return False
        try:
            operator, own = self._prepared(step, macros)
            values = operator.inner_values(self._inputs(step, ThreadRunner(self.stop)))
        except Stopped:
            raise
        except Exception as error:
            self._fail(name, "", error)
            return False
        for port, value in values.items():
            self.flows[Outlet(name, port, inside=True)] = Flow(value, digest(own, "inside", port))
        return True

    def _count_rows(self, outlet: Outlet) -> None:
        """Scan an on-demand table that is to be shown. That is its operator's work."""
        flow = self.flows.get(outlet)
        if (
            outlet.inside
            or not flow
            or not isinstance(flow.value, AnyTable)
            or flow.value.known_rows is not None
        ):
            return
        name, (key, result), started = outlet.node, self._results[outlet.node], time.perf_counter()
        self.observe(Status(name, key, State.RUNNING))
        try:
            flow.value.count(ThreadRunner(self.stop, self._progress(name, key)))
        except Stopped:
            raise
        except Exception as error:
            del self.flows[outlet]
            self._fail(name, key, error)
            return
        self.seconds[name] += (elapsed := time.perf_counter() - started)
        result.seconds += elapsed
        self._fresh.setdefault(name, set()).add(outlet.port)
        self._report_done(name, cached=False)

    def _progress(self, name: str, key: str) -> Callable[[float], None]:
        return throttled(lambda share: self.observe(Status(name, key, State.RUNNING, share)))

    def _report_done(self, name: str, cached: bool) -> None:
        key, result = self._results[name]
        counts = {port: row_count(value) for port, value in result.outputs.items()}
        rows = {port: count for port, count in counts.items() if count is not None}
        problems = self._note(name, result.warnings)
        self.observe(Status(name, key, State.DONE, None, result.seconds, cached, rows, problems))

    def report_rows(self) -> None:
        """Tell the row counts that only a later operator's scan has found."""
        for name in self._results:
            self._report_done(name, cached=name not in self._fresh)

    def _fail(
        self, name: str, key: str, error: Exception, warnings: Iterable[Problem] = ()
    ) -> None:
        found = error.problems if isinstance(error, _InnerFailure) else [Problem.of(name, error)]
        self.observe(
            Status(name, key, State.FAILED, problems=self._note(name, [*warnings, *found]))
        )

    def _note(self, name: str, problems: Iterable[Problem]) -> tuple[Problem, ...]:
        named = tuple(dict.fromkeys(replace(p, operator=p.operator or name) for p in problems))
        self.problems += [problem for problem in named if problem not in self.problems]
        return named


class _InnerFailure(Exception):
    def __init__(self, problems: list[Problem]) -> None:
        self.problems = problems


@dataclass
class _Inner:
    """A sub-process that its operator runs, often many times. Its results are not cached."""

    outer: Evaluation
    holder: str
    plan: Plan
    macros: dict[str, str]
    context: RunContext

    def run(self, sources: Values) -> Values:
        outer = self.outer
        flows = {
            Outlet(self.holder, port, True): Flow(value, "") for port, value in sources.items()
        }
        run = Evaluation(outer.process, stop=outer.stop, flows=flows, memo=outer.memo)
        run.steps(self.plan, self.plan.steps, dict(self.macros), self.plan.sinks.values())
        for name, seconds in run.seconds.items():
            outer.seconds[name] = outer.seconds.get(name, 0) + seconds
        if any(problem.severity == "error" for problem in run.problems):
            raise _InnerFailure(run.problems)
        self.context.warnings += run.problems
        values = {port: run.flows[outlet].value for port, outlet in self.plan.sinks.items()}
        kind = outer.process.nodes[self.holder].kind
        for port, value in values.items():
            assert kind
            require_type(replace(kind.inner_sinks[0], name=port), port_type_of(value))
        return values


def _as_taken(port: Port, value: Value, runner: ThreadRunner) -> Value:
    """The value in the form that an input takes."""
    require_type(port, port_type_of(value))
    if port.type is PortType.TABLE and isinstance(value, WordList | Performance):
        return value.as_table()
    return value.whole(runner) if isinstance(value, AnyTable) and not port.streams else value

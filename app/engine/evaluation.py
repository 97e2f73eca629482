"""Running a process, or just the part that some ports depend on."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from portwire.engine.cache import Cache, Result
from portwire.engine.cluster import reach
from portwire.engine.context import RunContext
from portwire.engine.execution import as_taken, execute, require_fed
from portwire.engine.forecast import Learned
from portwire.engine.frame import Frame
from portwire.engine.parallel import ThreadRunner, throttled
from portwire.engine.preparing import (
    digest,
    entry_key,
    own_key,
    prepare,
    require_wired,
    result_key,
    shown_round,
)
from portwire.engine.problem import Problem
from portwire.engine.readings import Reading
from portwire.engine.rounds import Inner
from portwire.engine.run_state import Run
from portwire.engine.schedule import Plan, Step, macros_set_in, schedule
from portwire.engine.status import State, Status, Stopped
from portwire.operators.compiling import compiling
from portwire.operators.contract import Holder, Operator, Values
from portwire.ports.any_table import AnyTable
from portwire.ports.errors import PortwireError, about_trust
from portwire.ports.schema import Schema
from portwire.ports.streamed import Contradiction
from portwire.ports.values import Value, row_count
from portwire.process.model import ROOT, Outlet, Process

MOST_CALLERS = 20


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
    statuses: dict[str, Status] = field(default_factory=dict)
    """How each top-level step ended."""
    learned: dict[str, Learned] = field(default_factory=dict)
    """By key, what a check could not have foretold."""
    callers: tuple[Path, ...] = ()
    """The process files whose Execute Process led here."""
    counts_files: bool = True
    """Off: of a large file's table only the first page is found. The caller scans the rest."""
    _results: dict[str, tuple[str, Result]] = field(default_factory=dict)
    _fresh: dict[str, set[str]] = field(default_factory=dict)
    _transient: set[str] = field(default_factory=set)
    """Steps whose results are of no use to a later run."""

    @cached_property
    def _run(self) -> Run:
        caches = self.cache is not None
        return Run(self.process, self.stop, caches=caches, runs_processes=self._run_other)

    @property
    def seconds(self) -> dict[str, float]:
        return dict(self._run.seconds)

    @property
    def read(self) -> dict[str, frozenset[Reading]]:
        return {name: result.read for name, (_, result) in self._results.items()}

    def run(self, may_write: bool = True) -> dict[str, Outlet]:
        """Run every operator. Returns the outlet behind each res port."""
        self._run.may_write = may_write
        plan = schedule(self.process.graph, ROOT)
        self.steps(plan, plan.everything, Frame.of(self.process), plan.sinks.values())
        for outlet in plan.sinks.values():
            self._count_rows(outlet)
        self.report_remarks()
        return plan.sinks

    def refresh(self, names: Iterable[str]) -> None:
        """Run some top-level steps and what they depend on."""
        plan = schedule(self.process.graph, ROOT)
        self.steps(plan, plan.needed_for(names), Frame.of(self.process), plan.sinks.values())

    def run_inside(self, holder: str, sources: Values) -> Values:
        """Send other values through the sub-process of a top-level step."""
        frame, plan = Frame.of(self.process), schedule(self.process.graph, ROOT)
        step = plan.steps[holder]
        self.steps(plan, plan.needed_for(step.after), frame, step.inputs.values())
        context, _ = self._context(step, self._prepared(step, frame)[0], frame, set())
        return context.inner.run(sources)

    def compute(self, outlet: Outlet) -> Flow | None:
        """Run only what one port depends on. None if that fails, or if nothing reaches it."""
        level = outlet.node if outlet.inside else self.process.levels[outlet.node]
        if not (entered := self.enter(level)):
            return None
        plan, frame = entered
        origin = plan.origin(outlet)
        if origin is None:
            return None
        if not origin.inside:
            self.steps(plan, plan.needed_for([origin.node]), frame, [origin])
            self._count_rows(origin)
            self.report_remarks()
        return self.flows.get(origin)

    def enter(self, level: str) -> tuple[Plan, Frame] | None:
        """Start the rounds that are on show, down to a level. None if that fails."""
        process = self.process
        plan, frame = schedule(process.graph, ROOT), Frame.of(process)
        for holder in process.path_to(level):
            if plan.runs_inside(holder):
                step = plan.steps[holder]
                self.steps(plan, plan.needed_for(step.after), frame, step.inputs.values())
                if not (inside := self._enter(step, frame)):
                    return None
                plan, frame = schedule(process.graph_at(holder), holder), inside
        return plan, frame

    def keep_on_disk(self) -> None:
        """Hand the new results to the cache. It comes last, so that no one waits for the disk."""
        if self.cache:
            self.cache.trim()
            for name, ports in self._fresh.items():
                if name not in self._transient:
                    self.cache.keep_on_disk(*self._results[name], ports)

    def steps(
        self, plan: Plan, names: Collection[str], frame: Frame, asked: Iterable[Outlet]
    ) -> None:
        if self.process.cluster and not (self.callers or self._results):
            reach(self.process.cluster, self.stop)
        try:
            for name, wanted in plan.wanted(names, asked).items():
                if self.stop.is_set():
                    raise Stopped
                if all(earlier in self._results for earlier in plan.steps[name].after):
                    self._step(plan.steps[name], frame, wanted)
        finally:
            self._run.memo.clear()

    def _step(self, step: Step, frame: Frame, wanted: set[str]) -> None:
        name, key, started = step.node.name, "", compiling.clock()
        context = None
        try:
            operator, own = self._prepared(step, frame)
            key = result_key(own, step, operator, frame, self.process)
            if step.writes or operator.is_volatile or self._transient & step.after:
                self._transient.add(name)
            must_run = operator.writes or (step.writes and self._run.may_write)
            result = None if must_run else self._known(name, key)
            cached = result is not None and wanted <= result.outputs.keys()
            if result is None or not cached:
                self.observe(Status(name, key, State.RUNNING))
                context, inputs = self._context(step, operator, frame, wanted, key)
                if isinstance(context.subprocess, Inner):
                    context.subprocess.require_steps()
                earlier, result = result, execute(operator, inputs, context, self._run.may_write)
                result.seconds = compiling.clock() - started
                if earlier:  # it had only the outputs that were wanted then
                    result.outputs = earlier.outputs | result.outputs
                    result.read |= earlier.read
                    result.seconds = max(result.seconds, earlier.seconds)
                    result.warnings = list(dict.fromkeys(earlier.warnings + result.warnings))
                self._fresh[name] = wanted
                if self.cache:
                    self.cache.put(key, result)
        except Stopped:
            raise
        except Exception as error:
            self._fail(name, key, error, context.warnings if context else [])
            return
        self._results[name] = key, result
        self._run.seconds[name] += compiling.clock() - started
        frame.define(result.macros)
        frame.keep(result.kept, key)
        names = [] if step.makes_model else macros_set_in(step.node)
        if names := [*names, *result.macros, *result.kept]:
            self.learned[key] = Learned({n: frame.macros[n] for n in names if n in frame.macros})
        for port, value in result.outputs.items():
            self.flows[Outlet(name, port)] = Flow(value, digest(key, port))
        self._report_done(name, cached)

    def _run_other(
        self, path: Path, inputs: Values, macros: Mapping[str, str], context: RunContext
    ) -> Values:
        if len(self.callers) >= MOST_CALLERS:
            raise PortwireError(
                f"Processes execute each other over {MOST_CALLERS} deep. Break the cycle."
            )
        assert self.process.opener
        process = self.process.opener(path)
        process = replace(
            process,
            macros={**process.macros, **macros},
            moment=self.process.moment,
            cluster=self.process.cluster,
            opener=self.process.opener,
            allows_scripts=self.process.allows_scripts,
        )
        flows = {Outlet(ROOT, port, True): Flow(value, port) for port, value in inputs.items()}
        other = Evaluation(process, stop=self.stop, flows=flows, callers=(*self.callers, path))
        other._run.caches = self._run.caches
        sinks = other.run(self._run.may_write)
        context.read.update(*other.read.values())
        for problem in other.problems:
            message = problem.message if path in self.callers else f"In '{path.name}', {problem}"
            if problem.severity == "error":
                raise PortwireError(
                    message, fixes=about_trust(problem.fixes), printed=problem.printed
                )
            context.warnings.append(Problem("", problem.severity, message, printed=problem.printed))
        return {port: flows[at].value for port, at in sinks.items() if at in flows}

    def _known(self, name: str, key: str) -> Result | None:
        known_key, result = self._results.get(name, ("", None))
        if known_key == key:
            return result
        return self.cache.get(key) if self.cache else None

    def _prepared(self, step: Step, frame: Frame) -> tuple[Operator, str]:
        operator = prepare(frame.node(step.node), frame.macros, self.process.folder)
        require_wired(step)
        require_fed(step, self.flows.__contains__)
        input_keys = {port: self.flows[outlet].key for port, outlet in step.inputs.items()}
        return operator, own_key(operator, input_keys, frame, self.process)

    def _context(
        self, step: Step, operator: Operator, frame: Frame, wanted: set[str], key: str = ""
    ) -> tuple[RunContext, Values]:
        """With the operator's inputs."""
        name = step.node.name
        context = self._run.context(name, operator, frame, wanted=wanted)
        if key:
            context.on_progress = self._progress(name, key)
        values = {port: self.flows[outlet].value for port, outlet in step.inputs.items()}
        inputs = as_taken(step.ports, values, context)
        if isinstance(operator, Holder):
            context.subprocess = Inner(self._run, step, operator, inputs, frame, context)
        return context, inputs

    def _enter(self, step: Step, frame: Frame) -> Frame | None:
        """Put on the left edge inside an operator what it shows there."""
        name = step.node.name
        if not all(needed in self._results for needed in step.after):
            return None
        try:
            operator, own = self._prepared(step, frame)
            context, inputs = self._context(step, operator, frame, set())
            assert isinstance(operator, Holder) and isinstance(context.subprocess, Inner)
            operator.predict(
                {p: getattr(v, "schema", Schema()) for p, v in inputs.items()}, context
            )
            if not (rounds := operator.rounds(inputs, context)):
                raise PortwireError("It has no rounds, so nothing enters it.")
            place = shown_round(name, len(rounds), self.process)
            inside, values = context.subprocess.entry(rounds, place)
        except Stopped:
            raise
        except Exception as error:
            self._fail(name, "", error)
            return None
        key = entry_key(own, step, operator, frame, self.process)
        inside.keep({n: v for n, v in inside.kept.items() if v is not frame.kept.get(n)}, key)
        self.learned[key] = Learned(
            {m: inside.macros.get(m) for m in macros_set_in(step.node) if m in inside.macros},
            rounds,
        )
        for port, value in values.items():
            self.flows[Outlet(name, port, inside=True)] = Flow(value, digest(key, port))
        return inside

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
        name, (key, result), started = outlet.node, self._results[outlet.node], compiling.clock()
        self.observe(Status(name, key, State.RUNNING))
        runner = ThreadRunner(self.stop, self._progress(name, key), cluster=self.process.cluster)
        try:
            if flow.value.is_from_file and not self.counts_files:
                flow.value.find_first_page(runner.here)
            else:
                flow.value.count(runner)
        except Stopped:
            raise
        except Exception as error:
            self._fail(name, key, error)
            del self.flows[outlet]
            return
        self._run.seconds[name] += (elapsed := compiling.clock() - started)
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
        self._end(Status(name, key, State.DONE, None, result.seconds, cached, rows, problems))

    def report_remarks(self) -> None:
        """The warnings that the later rows of large files have brought."""
        for outlet, flow in self.flows.items():
            texts = flow.value.remarks if isinstance(flow.value, AnyTable) else ()
            if (
                texts
                and outlet == self._first_outlet_of(flow.value)
                and outlet.node in self._results
            ):
                result = self._results[outlet.node][1]
                remarks = (Problem("", "warning", text, "file") for text in texts)
                result.warnings = list(dict.fromkeys([*result.warnings, *remarks]))
                self._note(outlet.node, result.warnings)

    def _first_outlet_of(self, value: object) -> Outlet | None:
        return next((outlet for outlet, flow in self.flows.items() if flow.value is value), None)

    def report_rows(self) -> None:
        """Tell the row counts that only a later operator's scan has found."""
        for name in self._results:
            if self.statuses[name].state is State.DONE:  # its scan may have failed
                self._report_done(name, cached=name not in self._fresh)

    def _fail(
        self, name: str, key: str, error: Exception, warnings: Iterable[Problem] = ()
    ) -> None:
        found = Problem.of(name, error)
        if isinstance(error, Contradiction) and (maker := self._first_outlet_of(error.table)):
            found = Problem.of(maker.node, error.remedy)
        self._end(Status(name, key, State.FAILED, problems=self._note(name, [*warnings, found])))

    def _end(self, status: Status) -> None:
        self.statuses[status.operator] = status
        self.observe(status)

    def _note(self, name: str, problems: Iterable[Problem]) -> tuple[Problem, ...]:
        named = tuple(dict.fromkeys(replace(p, operator=p.operator or name) for p in problems))
        self.problems += [problem for problem in named if problem not in self.problems]
        return named

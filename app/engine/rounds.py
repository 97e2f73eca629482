"""Running a sub-process round by round. What several rounds have in common is computed once."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, NamedTuple
from uuid import uuid4

from portwire.engine.cache import Result
from portwire.engine.context import Memo, RunContext
from portwire.engine.execution import as_taken, execute, require_fed
from portwire.engine.frame import Frame
from portwire.engine.preparing import require_steps, require_varied, require_wired
from portwire.engine.problem import BoxFailure, Problem
from portwire.engine.round_progress import RoundProgress
from portwire.engine.run_state import Run
from portwire.engine.schedule import KEPT, Plan, Step, macros_read_by, macros_set_in, schedule
from portwire.engine.sides import Side, side_of
from portwire.engine.status import Stopped
from portwire.operators.compiling import compiling
from portwire.operators.contract import Holder, Round, Values
from portwire.operators.threads import one_blas_thread
from portwire.ports.model import Model
from portwire.ports.port import Port, PortType
from portwire.ports.runner import StaysHere
from portwire.process.model import Node, Outlet

QUICK_SECONDS = 0.004
MANY_ROUNDS = 32
"""For each thread. Among so many, little is lost by trying two slow ones in turn."""
Causes = frozenset[Hashable]
"""All that a value depends on and that rounds can change: sources, macros, parameters, seeds."""


@dataclass
class _Store:
    """The results that the rounds of one loop share."""

    results: Memo = field(default_factory=Memo)
    size: int = 0


class _Loop(NamedTuple):
    store: _Store
    axes: list[Causes]
    """What this round changes. A result that ignores one axis serves other rounds too."""


@dataclass
class Inner:
    """The sub-process of one operator, on one set of inputs."""

    shared: Run
    step: Step
    operator: Holder
    inputs: Values
    frame: Frame
    context: RunContext
    own_causes: Causes = frozenset()
    input_causes: Mapping[str, Causes] = field(default_factory=dict)
    loops: tuple[_Loop, ...] = ()
    may_share: bool = True
    progress: RoundProgress | None = None

    @cached_property
    def plan(self) -> Plan:
        node = self.step.node
        return self.shared.memo.get(node.name, lambda: schedule(node.subprocesses[0], node.name))

    def __getstate__(self) -> dict[str, Any]:
        """For a cluster. A batch needs none of the inputs, and rounds bring them along."""
        shared = self.shared.for_cluster(self.step.nodes[1:], self.frame, self.context)
        return vars(self) | {"shared": shared, "inputs": {}, "progress": None}

    def require_steps(self) -> None:
        require_steps(self.operator, self.plan)
        require_varied(self.operator, self.step.node, self.frame)

    def run(self, sources: Values) -> Values:
        return self._round(Round(), sources, self.frame, None).values

    def pipelines(self, sources: Values) -> tuple[Model, ...]:
        paths = [self.plan.pipeline(end, self.plan.steps)[1] for end in self.plan.sinks.values()]
        asked = {str(at): at for path in paths for at in path}
        side = Side(self.plan.wanted(self.plan.everything, asked.values()), asked)
        found = self._round(Round(), sources, self.frame, None, side).values
        return tuple(
            Model(tuple(step for at in path for step in found[str(at)].steps)) for path in paths
        )

    def results(self, rounds: Sequence[Round]) -> Iterator[Values]:
        if self.step.inputs and not self.inputs:
            raise StaysHere
        store, report = _Store(), self.context.on_progress
        self.progress = RoundProgress(report, len(rounds))
        self.context.on_progress = self.progress.reach
        try:
            each = self._in_series if self._is_serial else self._at_once
            for done in each(rounds, store):
                if self._set_inside and not done.round.is_extra:
                    self._hand_out(done)
                yield done.values
        finally:
            self.shared.room += store.size
            self.context.on_progress, self.progress = report, None

    def _hand_out(self, done: _Done) -> None:
        """What boxes inside have set holds for those after this operator."""
        for name in done.changed:
            if name.startswith(KEPT):
                self.context.kept[name] = done.frame.kept[name]
            else:
                self.context.set_macro(name, done.frame.macros[name])

    def entry(self, rounds: Sequence[Round], place: int) -> tuple[Frame, Values]:
        """How a round starts. If state is carried, that takes the rounds before it."""
        frame, carried = self.frame, Values()
        for done in self._in_series(rounds[:place], _Store()) if self._carries_state else ():
            frame, carried = self._after(done)
        round = rounds[place]
        return frame.entering(round), self._sources(round) | carried

    @cached_property
    def _set_inside(self) -> list[str]:
        return self.shared.memo.get(
            (self.step.node.name, "macros"), lambda: macros_set_in(self.step.node)
        )

    @property
    def _carries_state(self) -> bool:
        """A macro that has no value before the first round cannot be read before it is set."""
        carried = (
            name in self.frame.macros
            or "%{" in name
            or (name.startswith(KEPT) and name in self.step.macros)
            for name in self._set_inside
        )
        return self.operator.carries_results or any(carried)

    @property
    def _is_serial(self) -> bool:
        return self._carries_state or self.step.writes

    def _at_once(self, rounds: Sequence[Round], store: _Store) -> Iterator[_Done]:
        runner = self.context if len(rounds) > 1 else self.context.here  # its steps may spread
        job, done, slow = (self, self.inputs, store), 0, 0
        # Quick rounds are all Python, over which threads would only fight.
        if not runner.cluster and len(rounds) >= MANY_ROUNDS * runner.threads:
            with one_blas_thread:  # as in the pool
                while done < len(rounds) and slow < 2:
                    started = compiling.clock()
                    outcome = _fresh_round(rounds[done], job)
                    slow = slow + 1 if compiling.clock() - started > QUICK_SECONDS else 0
                    runner.progress((done := done + 1) / len(rounds))
                    yield outcome
        yield from runner.map(_fresh_round, rounds[done:], job)

    def _in_series(self, rounds: Sequence[Round], store: _Store) -> Iterator[_Done]:
        frame, carried = self.frame, Values()
        for count, round in enumerate(rounds, 1):
            yield (done := self._round(round, self._sources(round) | carried, frame, store))
            if not round.is_extra:
                frame, carried = self._after(done)
            self.context.progress(count / len(rounds))

    def _after(self, done: _Done) -> tuple[Frame, Values]:
        carried = done.values.items() if self.operator.carries_results else ()
        frame = replace(self.frame, macros=done.frame.macros, kept=done.frame.kept)
        return frame, {port.replace("out", "inp"): value for port, value in carried}

    def _sources(self, round: Round) -> Values:
        return self.operator.sources(round, self.inputs, self.context)

    def _round(
        self,
        round: Round,
        sources: Values,
        frame: Frame,
        store: _Store | None,
        side: Side | None = None,
    ) -> _Done:
        """Without a store, the sources are a batch that no other round has."""
        name, frame = self.step.node.name, frame.entering(round)
        side = side or self.shared.memo.get(
            (name, round.without, round.only), partial(side_of, self.step.node, self.plan, round)
        )
        mark = frozenset({(name, round.index)})
        given = {
            id(value): self.input_causes.get(p, frozenset()) for p, value in self.inputs.items()
        }
        is_plain = not (self.step.writes or self.operator.carries_results)
        level = _Level(self, frame, self.loops, self.may_share and bool(store) and is_plain)
        if store:
            level.loops += (_Loop(store, _axes(round, mark, frame)),)
        for port, value in sources.items():
            level.values[at := Outlet(name, port, True)] = value
            level.causes[at] = given.get(id(value), self.own_causes | mark)
        try:
            for place, (inner, wanted) in enumerate(side.wanted.items()):
                if progress := self.progress:
                    level.on_progress = partial(progress.in_step, round, place, len(side.wanted))
                    level.on_progress(0)
                level.run(self.plan.steps[inner], wanted)
        except BoxFailure as failure:
            if round.title:
                message = f"{failure.problem.message} This was in '{name}', {round.title}."
                failure.problem = replace(failure.problem, message=message)
            raise
        values = {port: level.values[at] for port, at in side.sinks.items() if at in level.values}
        ports = [self._sink(port) for port in values]
        return _Done(as_taken(ports, values, self.context), round, frame, level.changed)

    def _sink(self, name: str) -> Port:
        declared = (p for p in self.operator.inner_sinks if p.name == name.partition(" ")[0])
        port = next(declared, Port(name, PortType.ANY, name))
        return port if port.name == name else replace(port, name=name)


class _Done(NamedTuple):
    values: Values
    round: Round
    frame: Frame
    changed: set[str]


def _fresh_round(round: Round, job: tuple[Inner, Values, _Store]) -> _Done:
    inner, inputs, store = job
    inner.inputs = inputs
    return inner._round(round, inner._sources(round), inner.frame, store)


def _axes(round: Round, mark: Causes, frame: Frame) -> list[Causes]:
    settings: list[Hashable] = [*round.macros.items(), *round.parameters.items()]
    if len(settings) > 1 and round.is_grid_point:
        return [frozenset({setting}) for setting in settings]
    return [mark.union(settings, [frame.seed] * round.draws_anew)]


@dataclass
class _Level:
    """The values of one round."""

    inner: Inner
    frame: Frame
    loops: tuple[_Loop, ...]
    may_share: bool
    values: dict[Outlet, Any] = field(default_factory=dict)
    changed: set[str] = field(default_factory=set)
    causes: dict[Outlet | str, Causes] = field(default_factory=dict)
    on_progress: Callable[[float], None] | None = None
    """Of the step that is running."""

    def run(self, step: Step, wanted: set[str]) -> None:
        name, shared, started = step.node.name, self.inner.shared, compiling.clock()
        if shared.stop.is_set():
            raise Stopped
        try:
            require_wired(step)
            require_fed(step, self.values.__contains__)
            causes = self._settings(step.nodes, step.macros, step.draws).union(
                *(self.causes[at] for at in step.inputs.values()),
                *(self.causes.get(earlier, ()) for earlier in step.after),
            )
            result = self._result(step, wanted, causes)
        except (Stopped, StaysHere):
            raise
        except Exception as error:
            raise BoxFailure(Problem.of(name, error)) from None
        self.causes[name] = causes
        for port, value in result.outputs.items():
            self.values[at := Outlet(name, port)] = value
            self.causes[at] = causes
        if result.macros or result.kept:
            self.frame.define(result.macros)
            self.frame.keep(result.kept, uuid4().hex)
            self.changed |= {*result.macros, *result.kept}
        self.inner.context.read |= result.read
        self.inner.context.hear_from(name, result.warnings)
        shared.seconds[name] += compiling.clock() - started

    def _settings(self, nodes: Iterable[Node], macros: Iterable[str], draws: bool) -> Causes:
        frame = self.frame
        return frozenset(
            (
                *((macro, frame.value_of(macro)) for macro in macros),
                *(
                    (f"{node.name}.{parameter}", value)
                    for node in nodes
                    for parameter, value in frame.parameters.get(node.name, {}).items()
                ),
                *[frame.seed] * draws,
            )
        )

    def _result(self, step: Step, wanted: set[str], causes: Causes) -> Result:
        shared = self.inner.shared
        ignored = (loop for loop in self.loops if any(map(causes.isdisjoint, loop.axes)))
        is_open = any("%{" in name for name in step.macros)  # it may recall anything
        loop = next(ignored, None) if self.may_share and not is_open else None
        if loop is None:
            return self._executed(step, wanted)
        made: list[Result] = []

        def make() -> Result | None:
            made.append(result := self._executed(step, wanted))
            size = sum(v.nbytes for port, v in result.outputs.items() if port in wanted)
            if size > shared.room:
                return None
            shared.room -= size
            loop.store.size += size
            return result

        kept = loop.store.results.get((step.node.name, causes, frozenset(wanted)), make)
        return kept or (made[0] if made else self._executed(step, wanted))

    def _executed(self, step: Step, wanted: set[str]) -> Result:
        shared, frame, node = self.inner.shared, self.frame, step.node
        macros = shared.memo.get((node.name, "reads"), lambda: macros_read_by(node))
        settings = self._settings([node], macros, draws=False)
        operator = shared.memo.get((node.name, settings), lambda: shared.prepared(node, frame))
        context = shared.context(node.name, operator, frame, wanted=wanted)
        context.on_progress = self.on_progress or context.on_progress
        inputs = as_taken(
            step.ports, {p: self.values[at] for p, at in step.inputs.items()}, context
        )
        if isinstance(operator, Holder):
            by_port = {port: self.causes[at] for port, at in step.inputs.items()}
            own = settings.union([frame.seed] * operator.draws, *by_port.values())
            context.subprocess = inner = Inner(
                shared,
                step,
                operator,
                inputs,
                frame,
                context,
                own,
                by_port,
                self.loops,
                self.may_share,
            )
            inner.require_steps()
        try:
            return execute(operator, inputs, context, shared.may_write)
        finally:
            context.subprocess = None  # or the cycle would keep the inputs alive

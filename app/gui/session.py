"""What is known of an open process: its problems, and which results are at hand or stale."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal
from uuid import uuid4

from PySide6.QtCore import QObject, QTimer, Signal

from portwire import api
from portwire.engine.forecast import Forecast, Report
from portwire.engine.messages import LEARNED, Message
from portwire.engine.problem import Problem
from portwire.engine.schedule import Plan, schedule
from portwire.engine.scripts import is_script
from portwire.engine.status import State, Status
from portwire.gui.cluster_dialog import cluster_address
from portwire.gui.document import Document
from portwire.gui.worker_link import CRASHED, Call, WorkerLink
from portwire.ports.errors import counted
from portwire.process.model import ROOT, End, Outlet, Process

CHECK_DELAY_MS = 120
CHEAP_SECONDS = 1.5
"""Results that took no longer than this together are refreshed after an edit."""
UNASKED_LIMIT_MS = 5000
MOST_STATUSES = 5000


@dataclass(frozen=True)
class BoxState:
    phase: Literal["idle", "running", "done", "stale"] = "idle"
    share: float | None = None
    seconds: float = 0.0
    cached: bool = False
    problem: Problem | None = None
    """The gravest."""


class Session(QObject):
    checked = Signal()
    changed = Signal()
    """Problems or statuses changed."""
    ran = Signal()
    refreshed = Signal()
    """The process is checked, and its cheap results are up to date."""
    said = Signal(str)

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.link = WorkerLink(self)
        self.report = Report()
        self.problems: list[Problem] = []
        self._checked: Process | None = None
        self._plan = Plan()
        self._moment = uuid4().hex
        """Databases and URLs are read once in each moment. Run starts a new one."""
        self.shown_rounds: dict[str, int] = {}
        self._statuses: dict[str, Status] = {}
        self._last_seconds: dict[str, float] = {}
        self._running: dict[str, Status] = {}
        self._by_operator: dict[str, list[Problem]] = {}
        self._check_call: Call | None = None
        self._refresh_call: Call | None = None
        self._unasked: list[Call] = []
        self.run_call: Call | None = None
        self._run_seconds: float | None = None
        self._check_timer = QTimer(self, singleShot=True, interval=CHECK_DELAY_MS)
        self._check_timer.timeout.connect(self.check)
        self._news_timer = QTimer(self, singleShot=True, interval=30)
        self._news_timer.timeout.connect(self._publish)
        document.changed.connect(self._check_timer.start)
        self.link.lost.connect(self._on_lost)
        self.link.busy_changed.connect(self._on_busy_changed)
        self.check()

    @property
    def is_checked(self) -> bool:
        return self._checked is self.document.process

    @property
    def is_settled(self) -> bool:
        is_waiting = self._news_timer.isActive() or self._check_timer.isActive()
        return self.is_checked and self.link.is_idle and not is_waiting

    @property
    def is_running_in_vain(self) -> bool:
        """Whether the box that is running has been changed, or what leads to it."""
        keys = self.report.keys
        return any(keys.get(name, own.key) != own.key for name, own in self._running.items())

    @property
    def process(self) -> Process:
        """As the worker gets it."""
        return replace(
            self.document.process,
            moment=self._moment,
            shown_rounds=self.shown_rounds,
            opener=api.load,
            cluster=cluster_address(),
        )

    def show_round(self, holder: str, place: int) -> None:
        """The ports inside an operator will show that round."""
        self.shown_rounds = {**self.shown_rounds, holder: place}
        self.check()

    def share_memory(self, share: float) -> None:
        if self.link.client:  # a worker that is yet to start holds nothing
            self.link.call("share_memory", share)

    def check(self) -> None:
        process = self.document.process
        self._check_timer.stop()
        self.link.cancel(self._check_call)
        self._check_call = self.link.call(
            "check",
            self.process,
            on_answer=lambda report: self._on_report(process, report),
            on_end=self.tell_failure,
        )

    def start_anew(self) -> None:
        """Files, databases or the trust in a script may have changed since the last edit."""
        self._moment = uuid4().hex
        self.check()

    def run(self) -> None:
        if self.run_call:
            return
        for call in self._unasked:
            self.link.interrupt(call)
        self.start_anew()
        started = time.monotonic()

        def on_answer(_: None) -> None:
            self.run_call, self._run_seconds = None, time.monotonic() - started
            self._announce_run()

        def on_end(message: Message) -> None:
            self.run_call = None
            self.tell_failure(message)

        self.run_call = self.evaluate("run", on_answer=on_answer, on_end=on_end)
        self.link.busy_changed.emit()

    def evaluate(
        self,
        method: str,
        *arguments: object,
        on_answer: Callable[[Any], object],
        on_end: Callable[[Message], object],
        unasked: bool = False,
    ) -> Call:
        """A request that runs operators of the present process, and shows that on their boxes.

        One that the user did not ask for is given up if it turns out slow, or if Run is pressed.
        """

        def end(then: Callable[[Any], object], outcome: object) -> None:
            self._end_running()
            then(outcome)

        call = self.link.call(
            method,
            self.process,
            *arguments,
            on_answer=partial(end, on_answer),
            on_end=partial(end, on_end),
            on_news=partial(self._on_status, is_run=method == "run"),
        )
        if unasked:
            self._unasked = [*filter(self.link.is_pending, self._unasked), call]
            QTimer.singleShot(UNASKED_LIMIT_MS, self, partial(self._give_up, call))
        return call

    def _give_up(self, call: Call) -> None:
        if self.link.is_compiling:  # which says nothing of how slow the work is
            QTimer.singleShot(UNASKED_LIMIT_MS, self, partial(self._give_up, call))
        elif self.link.is_pending(call):
            self._count_running_as_dear()
            self.link.interrupt(call)

    def _count_running_as_dear(self) -> None:
        """So that what was just stopped is not started again unasked."""
        self._last_seconds |= dict.fromkeys(self._running, CHEAP_SECONDS)

    def stop(self) -> None:
        if self.link.is_working:
            self._count_running_as_dear()
            self.link.stop()
            self.said.emit("Stopped")

    def tell_failure(self, message: Message) -> None:
        if message.kind == "failed":
            self.said.emit(str(message.content))

    def outlet_at(self, level: str, end: End, is_input: bool) -> Outlet | None:
        """Where the value at a port comes from."""
        source = self.document.process.graph_at(level).sources.get(end) if is_input else end
        return source and Outlet.of(source, level)

    def origin(self, outlet: Outlet) -> Outlet | None:
        """Behind any Subprocess or disabled box that only hands the value on."""
        return self._plan.origin(outlet)

    def obstacle(self, outlet: Outlet) -> Problem | None:
        """The first error that keeps a value from a port."""
        origin = self.origin(outlet)
        needed = self._plan.needed_for(self._steps_of(origin.node) if origin else [])
        problems = (
            p for name in self._plan.steps if name in needed for p in self.problems_of(name)
        )
        return next((problem for problem in problems if problem.severity == "error"), None)

    def forecast(self, outlet: Outlet | None) -> Forecast | None:
        return self.report.forecasts.get(outlet) if outlet else None

    def problems_of(self, name: str) -> list[Problem]:
        """Errors first. Those of the operators inside it are its problems too."""
        return self._by_operator.get(name, [])

    def state(self, name: str) -> BoxState:
        problem = next(iter(self.problems_of(name)), None)
        steps = self._steps_of(name)
        for step in (name, *steps):
            if running := self._running.get(step):
                return BoxState("running", running.share, problem=problem)
        done = [status for step in steps if (status := self._done(step))]
        if steps and len(done) == len(steps):
            seconds = 0.0 if self._holders(name) else sum(status.seconds for status in done)
            return BoxState("done", None, seconds, all(s.cached for s in done), problem)
        return BoxState(
            "stale" if any(s in self._last_seconds for s in steps) else "idle", problem=problem
        )

    def rows(self, outlet: Outlet) -> int | None:
        origin = self._plan.origin(outlet)
        status = (
            origin
            and not origin.inside
            and origin.node in self._plan.steps
            and self._done(origin.node)
        )
        return status.rows.get(origin.port) if origin and status else None

    def is_cheap(self, outlet: Outlet) -> bool:
        """Whether nothing that it still needs is known to be slow."""
        origin = self._plan.origin(outlet)
        steps = self._steps_of(origin.node) if origin and origin.node else []
        return bool(steps) and self._cost(steps) < CHEAP_SECONDS

    def _cost(self, steps: list[str]) -> float:
        """A script counts as dear, so that one that is half typed never runs unasked."""
        stale = [name for name in self._plan.needed_for(steps) if not self._done(name)]
        if any(is_script(node) for name in stale for node in self._plan.steps[name].nodes):
            return CHEAP_SECONDS
        return sum(self._last_seconds.get(name, 0.0) for name in stale)

    def _holders(self, name: str) -> list[str]:
        """The top-level step that runs a box inside it."""
        path = self._checked.path_to(name)[:-1] if self._checked else []
        return [holder for holder in path if self._plan.runs_inside(holder)]

    def _steps_of(self, name: str) -> list[str]:
        """The top-level steps whose work a box stands for."""
        if self._plan.runs_inside(name):
            return [name]
        if not self._checked or name not in self._checked.nodes:
            return []
        inside = (node.name for node in self._checked.nodes[name].with_insides())
        return self._holders(name) or list(filter(self._plan.runs_inside, inside))

    def _done(self, step: str) -> Status | None:
        status = self._statuses.get(self.report.keys.get(step, ""))
        return status if status and status.state is State.DONE else None

    def _on_report(self, process: Process, report: Report) -> None:
        self._checked, self.report, self._plan = process, report, schedule(process.graph, ROOT)
        self._check_call = None
        self._publish()
        self.checked.emit()
        self._announce_run()
        if self.is_checked and not self.run_call:
            self._refresh()

    def _announce_run(self) -> None:
        """Once the check is in too, since it ties the run's failures to their boxes."""
        if self._run_seconds is not None and self._check_call is None:
            errors = {p.operator for p in self.problems if p.severity == "error"}
            outcome = f"{counted(len(errors), 'operator')} failed" if errors else "Done"
            self.said.emit(f"{outcome} · {self._run_seconds:.2f} s")
            self._run_seconds = None
            self.ran.emit()

    def _refresh(self) -> None:
        self.link.cancel(self._refresh_call)
        stale = [
            name
            for name in self._plan.steps
            if name in self._last_seconds
            and self._plan.runs_inside(name)
            and name in self.report.keys
            and self.report.keys[name] not in self._statuses
        ]
        if not (cheap := [name for name in stale if self._cost([name]) < CHEAP_SECONDS]):
            self.refreshed.emit()
            return

        def finish(_: object) -> None:
            self.refreshed.emit()

        self._refresh_call = self.evaluate(
            "refresh", cheap, on_answer=finish, on_end=finish, unasked=True
        )

    def _on_status(self, status: Status | float | str, is_run: bool) -> None:
        if status == LEARNED:
            self._check_timer.start()
        if not isinstance(status, Status):
            return
        step = self._plan.steps.get(status.operator)
        if status.state is State.RUNNING:
            self._running = {status.operator: status}
        elif step and step.writes and not is_run and status.key in self._statuses:
            self._running.clear()  # a look writes nothing, so it must not hide how writing went
        else:
            self._running.clear()
            earlier = self._statuses.pop(status.key, None)
            if earlier and earlier.state is status.state is State.DONE:
                status = replace(status, cached=earlier.cached)
            if not earlier and any(f.schema.partial for f in self.report.forecasts.values()):
                self._check_timer.start()  # the result may tell columns that were unknown
            self._statuses[status.key] = status
            self._last_seconds[status.operator] = status.seconds
            if len(self._statuses) > MOST_STATUSES:
                del self._statuses[next(iter(self._statuses))]
        if not self._news_timer.isActive():
            self._news_timer.start()

    def _on_busy_changed(self) -> None:
        if self._running and not self.link.is_working:  # the request was cancelled
            self._end_running()

    def _end_running(self) -> None:
        self._running.clear()
        self._publish()

    def _publish(self) -> None:
        self._news_timer.stop()
        found = list(self.report.problems)
        for name in self._plan.steps:
            if (key := self.report.keys.get(name)) and (status := self._statuses.get(key)):
                # The result may have been computed under another name.
                found += [
                    replace(p, operator=name) if p.operator == status.operator else p
                    for p in status.problems
                ]
        self.problems = sorted(dict.fromkeys(found), key=lambda problem: problem.rank)
        self._by_operator = {}
        for problem in self.problems:
            if self._checked and problem.operator in self._checked.nodes:
                path = self._checked.path_to(problem.operator)
                for name in path[-1:] if problem.severity == "note" else path:
                    self._by_operator.setdefault(name, []).append(problem)
        self.changed.emit()

    def _on_lost(self, crashed: bool) -> None:
        # Whatever ended the worker must not be started again unasked.
        self._last_seconds = dict.fromkeys([*self._last_seconds, *self._running], CHEAP_SECONDS)
        may_be_the_check = crashed and not self._running
        self._statuses.clear()
        self._end_running()
        if crashed:
            self.said.emit(CRASHED)
        if not may_be_the_check:
            self.check()

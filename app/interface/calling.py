"""Running one call of an operator: a process of one box, in the session."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from pathlib import Path
from uuid import uuid4

from portwire import api
from portwire.engine.evaluation import Flow
from portwire.engine.frame import Frame
from portwire.engine.given import GivenEvaluation
from portwire.engine.problem import Problem
from portwire.engine.schedule import KEPT, schedule
from portwire.interface.calls import Call, Drawn
from portwire.interface.data import Origin
from portwire.interface.drafting import Draft, Sheet, sinks_of
from portwire.interface.result import NoValue, Result
from portwire.interface.session import Session, raise_errors, tell
from portwire.ports.values import Value
from portwire.process.model import ROOT, End, Outlet, Process
from portwire.process.wiring import port_number


class _OneCall(GivenEvaluation):
    def deliver(self, box: str, ports: Collection[str], may_write: bool) -> None:
        """Unlike a whole run, it scans no table on demand: the next call may need only a part."""
        self._run.may_write = may_write
        plan = schedule(self.process.graph, ROOT)
        asked = [origin for port in ports if (origin := plan.origin(Outlet(box, port)))]
        names = plan.everything | plan.needed_for(outlet.node for outlet in asked)
        self.steps(plan, names, Frame.of(self.process), asked)
        self.flows |= {at: self.flows[to] for at, to in plan.relays.items() if to in self.flows}


@dataclass
class Computed:
    """A box that has run. An output that is dear is computed when it is first asked for."""

    evaluation: _OneCall
    name: str
    ports: list[str]
    origin: Origin
    session: Session

    def value_at(self, port: str) -> Value:
        evaluation, outlet = self.evaluation, Outlet(self.name, port)
        if outlet not in evaluation.flows:
            evaluation.problems = [p for p in evaluation.problems if p.severity != "error"]
            evaluation.deliver(self.name, [port], may_write=False)
            raise_errors(evaluation.problems)
        if outlet not in evaluation.flows:
            raise NoValue(f"Nothing leaves {self.name} at {port}")
        return evaluation.flows[outlet].value


def run_call(call: Call, session: Session) -> tuple[Result, list[Problem]]:
    sheet = Sheet(Draft())
    return computed(sheet, sheet.add(call), session)


def computed(sheet: Sheet, drawn: Result, session: Session) -> tuple[Result, list[Problem]]:
    """Run a sheet whose last box has that port. With what it has to say; errors are raised."""
    box, draft = drawn._box, sheet.draft
    assert isinstance(box, Drawn)
    process = Process(
        sheet.graph,
        dict(session.macros),
        session.seed,
        session.folder or Path.cwd(),
        moment=uuid4().hex,
        opener=api.load,
        cluster=session.cluster,
        allows_scripts=session.allow_scripts,
    )
    for name in process.nodes if session.imported else ():
        node = process.nodes[name]
        process = process.with_node(replace(node, imported_as=node.operator))
    evaluation = _OneCall(process, given=session.remembered | draft.given)
    evaluation.deliver(box.name, _wanted(sheet, box, drawn._port), may_write=True)
    if any(problem.severity == "error" for problem in evaluation.problems):
        tell(evaluation.problems, depth=2)
        raise_errors(evaluation.problems)
    _carry_over(evaluation, draft, session)
    flowing = [at.port for at in evaluation.flows if at.node == box.name and not at.inside]
    ports = [port for port in box.ports if port_number(port) < 2]
    ports += sorted((port for port in flowing if port_number(port) > 1), key=port_number)
    origin = reduce(or_, draft.origins, Origin())
    done = Computed(evaluation, box.name, ports, origin, session.settings())
    return Result(done, drawn._port, is_whole_call=True), list(evaluation.problems)


def _wanted(sheet: Sheet, box: Drawn, main: str) -> set[str]:
    """What the steps inside return is computed at once, or asking for it would run them again.

    A validation's model is the exception: its training is a round of its own.
    """
    node = sheet.nodes[-1]
    fed = sinks_of(node)
    inputs = [port.name for port in node.kind.inputs] if node.kind else []
    # Threshold's lab, for one, needs the optional input of that name.
    is_starved = main in inputs and End(node.name, main) not in sheet.graph.sources
    writes = any(inner.kind and inner.kind.writes for inner in node.enabled())
    later = {"mod"} if node.kind and node.kind.validates and not writes else set()
    wanted = {port for port in box.ports if port in fed or port_number(port) > 1} - later
    return wanted if is_starved else {main, *wanted}


def _carry_over(evaluation: _OneCall, draft: Draft, session: Session) -> None:
    frame = evaluation.frame
    assert frame
    session.macros |= {name: text for name, text in frame.macros.items() if name not in frame.kept}
    kept = {
        name.removeprefix(KEPT): (value, frame.macros[name]) for name, value in frame.kept.items()
    }
    session.remembered = {
        name: Flow(value, key)
        for name, (value, key) in kept.items()
        if name not in draft.given and value is not None
    }

"""What one run gave and what it read: all that a report tells."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from portwire.engine.import_coverage import caveats
from portwire.engine.problem import Problem
from portwire.engine.readings import Reading
from portwire.engine.schedule import schedule
from portwire.engine.status import Status
from portwire.process.model import ROOT, Process

if TYPE_CHECKING:
    from portwire.engine.evaluation import Evaluation, Flow
    from portwire.ports.values import Value


@dataclass(frozen=True)
class Record:
    process: Process
    results: Mapping[str, Value | None]
    """By port. None where nothing arrived."""
    problems: list[Problem]
    statuses: Mapping[str, Status]
    """The last news of each top-level step that was reached."""
    seconds: Mapping[str, float]
    read: Mapping[str, frozenset[Reading]]
    """By top-level step."""
    finished: datetime = field(default_factory=lambda: datetime.now().astimezone())


def record_of(evaluation: Evaluation, flows: Mapping[str, Flow | None]) -> Record:
    return _record(evaluation, flows, evaluation.statuses)


def record_without_writing(evaluation: Evaluation, last_run: Mapping[str, Status]) -> Record:
    """Bring all results up to date. A writer has the news of the last Run, if that still holds."""
    sinks = evaluation.run(may_write=False)
    evaluation.report_rows()
    steps = schedule(evaluation.process.graph, ROOT).steps
    written = {
        name: last_run[name]
        for name, status in evaluation.statuses.items()
        if steps[name].writes and name in last_run and last_run[name].key == status.key
    }
    flows = {port: evaluation.flows.get(outlet) for port, outlet in sinks.items()}
    return _record(evaluation, flows, evaluation.statuses | written)


def _record(
    evaluation: Evaluation, flows: Mapping[str, Flow | None], statuses: Mapping[str, Status]
) -> Record:
    said = (problem for status in statuses.values() for problem in status.problems)
    return Record(
        evaluation.process,
        {port: flow.value if flow else None for port, flow in flows.items()},
        [*caveats(evaluation.process), *dict.fromkeys(said)],
        statuses,
        evaluation.seconds,
        evaluation.read,
    )

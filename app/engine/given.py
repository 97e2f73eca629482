"""Running a process with values that its caller hands in.

Each enters through a Recall, so it can stand in at any depth, and its key is part of theirs.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from portwire.engine.evaluation import Evaluation, Flow
from portwire.engine.frame import Frame
from portwire.engine.schedule import KEPT, Plan
from portwire.process.model import Outlet


@dataclass
class GivenEvaluation(Evaluation):
    given: Mapping[str, Flow] = field(default_factory=dict)
    """By the name under which a Recall finds each."""
    frame: Frame | None = None
    """The macros and remembered values as the latest steps have left them."""

    def steps(
        self, plan: Plan, names: Collection[str], frame: Frame, asked: Iterable[Outlet]
    ) -> None:
        for name, flow in self.given.items():
            if KEPT + name not in frame.kept:
                frame.keep({KEPT + name: flow.value}, flow.key)
        self.frame = frame
        super().steps(plan, names, frame, asked)

    def look(self, outlet: Outlet) -> Flow | None:
        """A further port, after the run. Nothing is written again."""
        self._run.may_write = False
        return self.flows.get(outlet) or self.compute(outlet)

"""Undo and redo. A process is immutable, so a step back is just the earlier one."""

from dataclasses import dataclass

from portwire.process.model import Process

MOST_STEPS = 1000
"""That can be undone."""


@dataclass(frozen=True)
class _Step:
    process: Process
    label: str
    series: object = None


class History:
    def __init__(self, process: Process) -> None:
        self._steps = [_Step(process, "")]
        self._place = 0

    @property
    def process(self) -> Process:
        return self._steps[self._place].process

    @property
    def undo_label(self) -> str | None:
        return self._steps[self._place].label if self._place else None

    @property
    def redo_label(self) -> str | None:
        return self._steps[self._place + 1].label if self._place + 1 < len(self._steps) else None

    def record(self, process: Process, label: str, series: object = None) -> bool:
        """Edits in a row with the same `series`, such as keys typed in one field, are one step."""
        if process == self.process:
            return False
        continues = series is not None and series == self._steps[self._place].series
        if not continues or self.redo_label:
            self._place += 1
        self._steps[self._place :] = [_Step(process, label, series)]
        if self._place > MOST_STEPS:
            del self._steps[0]
            self._place -= 1
        return True

    def rewrite(self, process: Process) -> None:
        """Put an equivalent process in place of the present one, as Save does with its paths."""
        self._steps[self._place] = _Step(process, self._steps[self._place].label)

    def undo(self) -> None:
        self._place = max(self._place - 1, 0)

    def redo(self) -> None:
        self._place = min(self._place + 1, len(self._steps) - 1)

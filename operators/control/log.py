from __future__ import annotations

from typing import Any

from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.control.ports import THROUGH
from portwire.operators.parameters import Parameters, parameter
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Schema


class Entry(Parameters):
    column: str = parameter("", min_length=1)
    value: str = parameter("", "Usually a macro.")


class Log(Operator):
    """Adds a row to a table each time that it runs. A Recall of its name gives that table.

    A value is usually a macro: a loop's, one from Extract Macro, or %{Operator.parameter} for a
    parameter that is being varied. A performance that passes through adds its criteria. A loop
    with a Log inside runs its rounds in turn.
    """

    key = "log"
    title = "Log"
    example = "Inside a loop, the column round with the value %{iteration} counts the rounds."
    keywords = ("record", "trace", "history", "collect")
    inputs = (THROUGH,)
    outputs = (THROUGH, Port("log", PortType.TABLE, "the log so far"))
    in_model = "skipped"
    recalls = remembers = True

    name: str = parameter("log", min_length=1)
    entries: list[Entry] = parameter([], label="Columns")
    add_criteria: bool = parameter(True, "Of a performance at thr.", label="Add the criteria")

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        return {**inputs, "log": Schema(partial=True)}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.control.gathering import logged
        from portwire.ports.performance import Performance

        row: dict[str, Any] = {entry.column: entry.value for entry in self.entries}
        for value in inputs.values():
            if self.add_criteria and isinstance(value, Performance):
                row |= value.criteria
        log = logged(context.recalled, row, self.name)
        return {**inputs, "log": log, "kept": log}

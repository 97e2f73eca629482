from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from portwire.operators.cleaning.normalize import Normalize
from portwire.operators.contract import MODEL, Context, Operator, Values
from portwire.operators.parameters import parameter
from portwire.operators.replaying import require_columns
from portwire.ports.errors import PortwireError
from portwire.ports.schema import ColumnType

if TYPE_CHECKING:
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Table


class Denormalize(Operator):
    """Makes of Normalize's model one that undoes it. Use it with Apply Model."""

    key = "denormalize"
    title = "De-Normalize"
    example = "Cluster on z-scores, then bring the clustered rows back to years and euros."
    keywords = ("inverse transform", "unscale", "original units", "undo")
    inputs = outputs = (MODEL,)
    in_model = "replayed"

    skip_absent: bool = parameter(
        True, "Off: a table that lacks a scaled column is an error.", label="Skip absent columns"
    )

    def run(self, inputs: Values, context: Context) -> Values:
        steps = inputs["mod"].steps
        if [step.operator for step in steps] != [Normalize.key]:
            raise PortwireError("This is not the model of a Normalize. Wire that one's mod.")
        scaling = Normalize.model_validate(steps[0].parameters)
        if not scaling.is_fitted or any("spread" not in own for own in steps[0].fitted.values()):
            raise PortwireError(
                "Unit length and scaled word vectors cannot be undone. Use Normalize's port ori."
            )
        lines = {}
        for name, own in steps[0].fitted.items():
            factor = own["spread"] / (scaling.max - scaling.min)
            lines[name] = {"factor": factor, "shift": own["centre"] - scaling.min * factor}
        return {"mod": self.as_model(lines)}

    def replay(self, value: Table, step: FittedStep, context: Context) -> Table:
        if not self.skip_absent:
            require_columns(value.schema, step.fitted)
        cells = {
            replace(column, type=ColumnType.REAL): value.numbers(column.name) * line["factor"]
            + line["shift"]
            for column in value.schema.columns
            if column.type.is_number and (line := step.fitted.get(column.name))
        }
        return value.with_changed(cells)

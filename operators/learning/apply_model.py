from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from portwire.operators.contract import (
    MODEL,
    Context,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.parameters import (
    parameter,
)
from portwire.operators.replaying import Asked, applied, predicts
from portwire.operators.table_step import (
    row_wise,
)
from portwire.ports.port import Port, PortType
from portwire.ports.schema import REGULAR, Schema

if TYPE_CHECKING:
    from portwire.ports.any_table import Uses


class ApplyModel(Operator):
    """Does to new rows what a model was fitted to do. Columns are matched by name.

    A model that predicts leaves the rows as they came, and adds the prediction and each class's
    confidence. A value that it has not seen counts as missing.
    """

    key = "apply_model"
    title = "Apply Model"
    example = "With a stored model, next month's tickets get the column prediction(Category)."
    version = 2
    keywords = ("predict", "score", "transform", "new data", "classify", "explain")
    inputs = (Port("unl", PortType.TABLE, "unlabelled data", streams=True), MODEL)
    outputs = (Port("lab", PortType.TABLE, "labelled data"), MODEL)
    in_model = "replayed"

    least_confidence: float = parameter(
        0.0, "A row below it gets no prediction.", label="Abstain below", ge=0, le=1
    )
    deciding_words: int = parameter(
        0, "So many words or columns that spoke most for each prediction.", ge=0, le=100
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        added = inputs["unl"].extended(inputs["mod"].columns)
        return {"lab": replace(added, partial=True), "mod": inputs["mod"]}

    def run(self, inputs: Values, context: Context) -> Values:
        step = partial(applied, inputs["mod"], Asked(self.least_confidence, self.deciding_words))
        table, uses = inputs["unl"], None
        if table.is_from_file and predicts(inputs["mod"]):
            uses = _of_predicting(step(table.page(0, 0), context.detached()).schema)
        return {"lab": row_wise(table, step, context, uses), "mod": inputs["mod"]}


def _of_predicting(after: Schema) -> Uses:
    """Regular columns stay as they came, so the rows can be counted without the model."""
    from portwire.ports.any_table import Uses

    return Uses(None, [column.name for column in after.columns if column.role != REGULAR])

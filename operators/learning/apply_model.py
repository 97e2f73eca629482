from __future__ import annotations

from dataclasses import replace
from functools import partial

from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.table_step import FittedStep, row_wise
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType

MODEL = Port("mod", PortType.MODEL, "model")


class ApplyModel(Operator):
    """Does to new rows what a model was fitted to do. Columns are matched by name."""

    key = "apply_model"
    title = "Apply Model"
    example = (
        "With Normalize's model, next month's rows are scaled by this month's mean and deviation."
    )
    keywords = ("predict", "score", "transform", "new data")
    inputs = (Port("unl", PortType.TABLE, "unlabelled data", streams=True), MODEL)
    outputs = (Port("lab", PortType.TABLE, "labelled data"), MODEL)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        return {"lab": replace(inputs["unl"], partial=True)}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.catalogue import catalogue

        table = inputs["unl"]
        for step in inputs["mod"].steps:
            kind = catalogue().get(step.operator)
            if kind is None or not issubclass(kind, FittedStep):
                raise PortwireError(f"The model needs the operator '{step.operator}'. Install it.")
            apply = kind.model_validate(step.parameters).apply_fitted
            table = row_wise(table, partial(apply, fitted=step.fitted), context)
        return {"lab": table, "mod": inputs["mod"]}

from __future__ import annotations

from dataclasses import replace

from portwire.operators.contract import (
    MODEL,
    Context,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.ports.errors import PortwireError


class GroupModels(Operator):
    """Makes one model of several, which Apply Model then applies in order."""

    key = "group_models"
    title = "Group Models"
    example = "The model of Process Documents, then a learner's, scores raw text in one step."
    keywords = ("pipeline", "chain", "combine", "preprocessing")
    inputs = (replace(MODEL, many=True, optional=True, least=2),)
    outputs = (MODEL,)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if not inputs:
            raise PortwireError("mod is not wired. Wire a model to that input.")
        return {"mod": list(inputs.values())[-1]}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.ports.model import Model

        return {"mod": Model(tuple(step for model in inputs.values() for step in model.steps))}

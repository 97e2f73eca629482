"""From a trained model back to the steps that train it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from portwire.interface.calls import Steps, step
from portwire.interface.drafting import open_sheet
from portwire.interface.result import Result
from portwire.operators.learning.learner import Learns
from portwire.operators.macros import substituted
from portwire.operators.parameters import applies, specs
from portwire.operators.replaying import operator_of
from portwire.ports.errors import PortwireError
from portwire.ports.model import FittedStep, Model


@dataclass(frozen=True)
class Lost:
    """In place of a step that its model does not describe in full."""

    title: str

    def __call__(self, table: Result) -> Result:
        raise PortwireError(
            f"The model cannot be trained again: it does not tell how {self.title} was wired. "
            "Give the estimator its steps, as in pw.Classifier(steps), or keep it as it is with "
            "sklearn.frozen.FrozenEstimator."
        )


@dataclass(frozen=True)
class Branches:
    """Several rows of text steps, whose tokens are added up."""

    rows: list[Steps]

    def __call__(self, documents: Result) -> list[Any]:
        sheet = open_sheet.get()
        assert sheet
        return [sheet.through(row, [documents]) for row in self.rows]


def steps_of(model: Model) -> list[Any]:
    steps = [own for own in model.steps if not operator_of(own).inlined]
    return [_step(own, is_last=own is steps[-1]) for own in steps]


def _step(fitted: FittedStep, is_last: bool) -> Any:
    operator = operator_of(fitted)
    known, values = specs(type(operator)), dict(fitted.parameters)
    inner: Steps | None = None
    if fitted.operator == "process_documents":
        rows: list[Steps] = [steps_of(branch) for branch in fitted.inner]
        inner = rows[0] if len(rows) == 1 else Branches(rows)
        read = [{"column": c, "weight": w} for c, w in fitted.fitted["columns"].items()]
        values |= {"select_attributes_and_weights": bool(read), "specify_weights": read}
    elif (
        operator.inner_sinks
        or [port.optional for port in operator.inputs].count(False) != 1
        or operator.inputs[0].name == "mod"
        or (isinstance(operator, Learns) and not is_last)
    ):
        return Lost(operator.title)
    chosen = {
        name: substituted(value, operator.macros) if name in operator.binds_macros else value
        for name, spec in known.items()
        if (value := values.get(name, spec.default)) != spec.default
        and applies(spec, values, known)
    }
    return step(fitted.operator, inner, **chosen)

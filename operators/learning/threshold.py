from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import MODEL, Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import parameter
from portwire.ports.errors import PortwireError, quoted, suggestion
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema, require_role

if TYPE_CHECKING:
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Table

LABELLED = Port("lab", PortType.TABLE, "labelled data")
COSTS = {"choose": "least cost"}


class Threshold(Operator):
    """Predicts a class where its confidence lies above a threshold, and else the likeliest other.

    The threshold is yours, or the best for the labels at hand. Find it on rows that the learner
    has not seen, such as a validation's test results, and judge it on yet others. Its model does
    the same to new predictions.
    """

    key = "threshold"
    title = "Threshold"
    example = "With 0.9 for spam, a mail counts as spam only if the model is very sure."
    keywords = ("cutoff", "decision", "costs", "operating point", "imbalanced", "apply threshold")
    presets = {"Find Threshold": COSTS}
    inputs = (replace(LABELLED, optional=True),)
    outputs = (LABELLED, MODEL)
    in_model = "replayed"

    positive_class: str = parameter(
        "", "Empty: of two, the one called true, yes or 1, else the second."
    )
    choose: Literal["as given", "least cost", "best F"] = parameter("as given", label="Threshold")
    threshold: float = parameter(0.5, label="Above", when={"choose": "as given"}, ge=0, le=1)
    false_positive_cost: float = parameter(1.0, when=COSTS, ge=0)
    false_negative_cost: float = parameter(1.0, when=COSTS, ge=0)
    use_example_weights: bool = parameter(
        True, when={"choose": ("least cost", "best F")}, rare=True
    )

    @property
    def is_fitted(self) -> bool:
        return self.choose != "as given"

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if "lab" not in inputs:
            if self.is_fitted or not self.positive_class:
                raise PortwireError("lab is not wired. Wire the result of Apply Model to it.")
            return {}
        if self.is_fitted:
            require_role(inputs["lab"], "label")
        _prediction(inputs["lab"])
        return {"lab": inputs["lab"]}

    def run(self, inputs: Values, context: Context) -> Values:
        if "lab" not in inputs:
            if context.wants("lab"):
                raise PortwireError("lab is not wired. Wire the result of Apply Model to it.")
            return {
                "mod": self.as_model({"class": self.positive_class, "threshold": self.threshold})
            }
        table = inputs["lab"]
        positive = _positive(table.schema, self.positive_class)
        threshold = self._best(table, positive) if self.is_fitted else self.threshold
        if self.is_fitted:
            context.guessed("threshold", round(threshold, 4))
        model = self.as_model({"class": positive, "threshold": threshold})
        return {"lab": self.replay(table, model.steps[0], context), "mod": model}

    def replay(self, value: Table, step: FittedStep, context: Context) -> Table:
        import numpy as np
        import pandas as pd

        from portwire.operators.evaluation.tally import confidence_columns

        column, named = _prediction(value.schema), confidence_columns(value.schema)
        if not len(value):
            return value
        classes = pd.Index(list(named), dtype="str")
        place = list(named).index(_positive(value.schema, step.fitted["class"]))
        scores = [value.numbers(name) for name in named.values()]
        own, others = scores.pop(place), np.delete(np.arange(len(classes), dtype=np.int32), place)
        codes = others[np.nan_to_num(scores).argmax(axis=0)] if len(others) > 1 else others
        codes = codes + (own > step.fitted["threshold"]) * (place - codes)  # faster than where
        codes[np.isnan(own)] = -1
        return value.with_column(column, pd.Categorical.from_codes(codes, classes, validate=False))

    def _best(self, table: Table, positive: str) -> float:
        """Halfway between two confidences. Of equally good ones, the highest."""
        import numpy as np

        from portwire.operators.evaluation.tally import confidence_columns
        from portwire.operators.learning.training import row_weights
        from portwire.operators.tables.conversion import convert
        from portwire.ports.curves import ranking

        labels = table.series(require_role(table.schema, "label").name)
        labels = convert(labels, Column("", ColumnType.NOMINAL))
        scores = table.numbers(confidence_columns(table.schema)[positive])
        weights = row_weights(table) if self.use_example_weights else None
        known = labels.notna().to_numpy() & ~np.isnan(scores)
        if not known.any():
            raise PortwireError(
                "Its input has no rows with a label and a confidence. Check the operators before "
                "it."
            )
        sides = np.array([labels == positive, labels != positive]) * (
            1.0 if weights is None else weights
        )
        levels, *counts = ranking(scores[known], *sides[:, known])
        hits, alarms = (np.append(0, side.cumsum()) for side in counts)
        if self.choose == "best F":
            merits = hits / np.maximum(hits + alarms + hits[-1], 1e-300)
        else:
            merits = hits * self.false_negative_cost - alarms * self.false_positive_cost
        edges = np.array([max(levels[0], 1), *levels, np.nextafter(min(levels[-1], 0), -1) - 1e-12])
        best = int(merits.round(12).argmax())
        return float(edges[best : best + 2].mean())


def _prediction(schema: Schema) -> Column:
    column = require_role(schema, "prediction")
    if column.type is not ColumnType.NOMINAL:
        raise PortwireError(f"'{column.name}' holds no classes. Wire a classifier's predictions.")
    return column


def _positive(schema: Schema, name: str) -> str:
    from portwire.operators.evaluation.classification import usual_positive
    from portwire.operators.evaluation.tally import confidence_columns

    classes = list(confidence_columns(schema))
    if len(classes) < 2:
        raise PortwireError(
            "The table lacks the classes' confidences. Wire the result of Apply Model."
        )
    if not name and len(classes) > 2:
        raise PortwireError(f"There are the classes {quoted(classes)}. Name one.", "positive_class")
    if name and name not in classes:
        raise PortwireError(
            f"No class is called '{name}'. {suggestion(name, classes)}", "positive_class"
        )
    return name or usual_positive(*classes)

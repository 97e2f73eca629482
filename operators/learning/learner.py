from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from portwire.operators.contract import (
    MODEL,
    TABLE_OUT,
    Context,
    Facets,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.fixes import ADD_PROCESS_DOCUMENTS, leaving_out
from portwire.operators.parameters import (
    parameter,
)
from portwire.operators.replaying import Asked, Findings, Predictor
from portwire.ports.errors import Fix, PortwireError, quoted
from portwire.ports.port import Port, PortType
from portwire.ports.schema import (
    Column,
    ColumnType,
    Schema,
    require_role,
)

if TYPE_CHECKING:
    from portwire.operators.learning.training import Training
    from portwire.operators.matrices import Matrix
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Array, Table


TRAINING = Port("tra", PortType.TABLE, "training set")


class Standardises(Operator):
    standardise: bool = parameter(
        True, "Numeric columns get mean 0 and deviation 1. Words stay as they are.", rare=True
    )


class Learns(Predictor):
    """Learns to predict the label from the regular columns and the words."""

    inputs = (TRAINING,)
    outputs = (MODEL, TABLE_OUT)
    handed_on = ("exa",)
    learns: ClassVar[tuple[str, ...]] = ("classes", "numbers")
    ignores: ClassVar[tuple[ColumnType, ...]] = (ColumnType.TEXT, ColumnType.LABEL_SET)
    gives_shares: ClassVar[bool] = False
    """Its scores are confidences already, not their logarithms."""

    @property
    def is_balanced(self) -> bool:
        return False

    @property
    def is_calibrated(self) -> bool:
        return False

    def fit(self, training: Training, context: Context) -> dict[str, Any]:
        """Plain data: what the codec can write. It gets at least two classes."""
        raise NotImplementedError

    def scores(self, table: Table, fitted: Mapping[str, Any], context: Context) -> Array:
        """A number for each row, or a row of scores for the classes of its training."""
        raise NotImplementedError

    def contributions(
        self, table: Table, fitted: Mapping[str, Any], chosen: Array, context: Context
    ) -> Matrix:
        """Rows by features: how much each spoke for the chosen class, or raised the number."""
        raise PortwireError(
            f"{self.title} cannot name deciding words. Set their number to 0.", "deciding_words"
        )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schema = inputs["tra"]
        label = require_role(schema, "label")
        self.require_label_type(label, self.learns)
        require_features(schema, self.ignores, notes)
        is_class = label.type.is_string or "numbers" not in self.learns
        return {"mod": Schema((prediction_column(label, is_class),)), "exa": schema}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.learning.giveaways import giveaways
        from portwire.operators.learning.training import labels_of

        table = inputs["tra"]
        labels = labels_of(table, self.learns, self.is_balanced, context)
        for message, fixes in labels.warnings:
            context.warn(message, fixes=fixes)
        fitted = labels.for_model()
        if len(labels.seen) != 1:
            rows = labels.of(table)
            if names := giveaways(rows):
                context.warn(
                    f"The label is given away by {quoted(names)}, so the words hardly count. "
                    "Leave that out, unless new rows will have it too.",
                    fixes=[leaving_out(names)],
                )
            fitted |= self.fit(rows, context)
            if self.is_calibrated and len(labels.seen):
                from portwire.operators.learning.calibration import calibration_of

                fitted |= calibration_of(self, rows, context)
        return {"mod": self.as_model(fitted), "exa": table}

    def findings(self, table: Table, step: FittedStep, asked: Asked, context: Context) -> Findings:
        import numpy as np

        from portwire.operators.learning.predictions import class_columns, confidences_of

        fitted = step.fitted
        seen = len(fitted["seen"])
        if not len(table) or seen == 1:
            scores = np.ones((len(table), seen) if seen else len(table))
        else:
            scores = self.scores(table, fitted, context)
        if not seen:
            columns = {prediction_column(fitted["label"], False): scores}
        else:
            scores = confidences_of(scores, self.gives_shares, fitted.get("calibration"))
            columns = class_columns(fitted, scores, asked.least_confidence, context)
        if asked.deciding_words:
            from portwire.operators.learning.deciding import DECIDING, deciding_words

            columns[DECIDING] = deciding_words(self, table, fitted, scores, asked, context)
        return Findings(columns)

    def facets(self, step: FittedStep) -> Facets:
        return {} if len(step.fitted["seen"]) == 1 else self.views(step.fitted)

    def views(self, fitted: Mapping[str, Any]) -> Facets:
        return {}

    def require_label_type(self, label: Column, learns: tuple[str, ...]) -> None:
        if label.type is ColumnType.LABEL_SET:
            raise PortwireError(
                f"Wrong label: {self.title} predicts one class, and '{label.name}' is a label set. "
                "Use Linear Tagger, or put this learner inside Multi-Label Modelling."
            )
        if "numbers" in learns and label.type.is_number:
            return
        if "classes" in learns and (label.type.is_string or label.type is ColumnType.INTEGER):
            return
        raise PortwireError(
            f"Wrong label: {self.title} predicts {' or '.join(learns)}, and '{label.name}' is "
            f"{label.type.replace('_', '-')}. Choose another learner, or use Change Type."
        )


class Learner(Learns):
    """One that can predict classes."""

    balance_classes: bool = parameter(
        False, "Rare classes count as much as common ones.", label="Balance the classes"
    )
    calibrate: bool = parameter(
        False,
        "So that of the rows with confidence 0.8, about 80% are right. It trains five more times.",
        label="Calibrate the confidences",
    )

    @property
    def is_balanced(self) -> bool:
        return self.balance_classes

    @property
    def is_calibrated(self) -> bool:
        return self.calibrate


def require_features(schema: Schema, ignores: tuple[ColumnType, ...], notes: Notes) -> None:
    if texts := [column.name for column in schema.regular if column.type in ignores]:
        message = f"Whole texts teach nothing: {quoted(texts)}. Put Process Documents before it"
        fixes = [ADD_PROCESS_DOCUMENTS]
        if not any(column.type is ColumnType.TEXT for column in schema.regular):
            message = f"Label sets teach nothing: {quoted(texts)}. Split them into columns"
            fixes = []
        if len(texts) == len(schema.regular) and not schema.blocks:
            raise PortwireError(f"{message}.", fixes=fixes)
        notes.warn(f"{message}; until then they are left out.", fixes=fixes)
    elif not schema.regular and not schema.blocks:
        raise PortwireError(
            "No regular column to learn from. Select more columns, or clear a role."
        )


def prediction_column(label: Column, is_class: bool) -> Column:
    kind = ColumnType.NOMINAL if is_class else ColumnType.REAL
    return Column(f"prediction({label.name})", kind, "prediction", label.two_valued)


def warn_unsettled(done: int, most: int, parameter: str, notes: Notes) -> None:
    if done >= most:
        notes.warn(
            f"It was still improving when it reached its limit of {most:,}, so the model may be "
            "weaker than it could be. Raise the limit.",
            parameter,
            [Fix(f"Allow {most * 5:,}", {parameter: most * 5})],
        )

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import (
    Context,
    Notes,
    Round,
    Schemas,
    Values,
)
from portwire.operators.control.value_lists import require_few
from portwire.operators.parameters import (
    ColumnName,
    parameter,
)
from portwire.operators.validation.validation import Validation
from portwire.ports.errors import PortwireError, counted, quoted
from portwire.ports.schema import ColumnType

if TYPE_CHECKING:
    from portwire.ports.table import Array, Table


class CrossValidation(Validation):
    """Measures how well a way of learning does on new rows, by testing on each fold in turn.

    Inside, train on tra, apply the model to tes, and wire a Performance to per. Put inside, too,
    whatever is fitted, such as Process Documents. The result is the mean and the deviation over
    the folds; the model at mod is trained once more, on all rows. With the same seed, the folds
    are RapidMiner's.
    """

    key = "cross_validation"
    title = "Cross Validation"
    example = "With 10 folds, each row is predicted by a model that was trained on nine tenths."
    keywords = ("x-validation", "k-fold", "evaluate", "test", "leave one out")

    folds: Literal["a number", "one for each row", "one for each value"] = parameter(
        "a number", "By a column's values, rows of one author or one month stay together."
    )
    number_of_folds: int = parameter(10, when={"folds": "a number"}, ge=2)
    attribute: ColumnName = parameter("", label="Column", when={"folds": "one for each value"})

    def foreseen_rounds(self, inputs: Schemas) -> Sequence[Round] | None:
        require_few(self.number_of_folds, "number_of_folds")
        return self.rounds_of(self.number_of_folds) if self.folds == "a number" else None

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if self.folds == "one for each value":
            inputs["exa"].require(self.attribute, "attribute")
        return super().predict(inputs, notes)

    def run(self, inputs: Values, context: Context) -> Values:
        table = inputs["exa"]
        key = "rare", self.number_of_folds
        if self.folds == "a number" and (
            rare := context.memo(key, lambda: self._rare(table), table)
        ):
            context.warn(
                f"Too few rows of {quoted(rare)} for each of the {self.number_of_folds} folds to "
                "test one, so figures for those classes are unsure. Use fewer folds, or merge "
                "classes.",
                "number_of_folds",
            )
        return super().run(inputs, context)

    def test_rounds(self, table: Table, context: Context) -> Array:
        import numpy as np

        if self.folds == "a number":
            if len(table) < self.number_of_folds:
                raise PortwireError(
                    f"More folds than rows: the table has {counted(len(table), 'row')}. Use fewer "
                    "folds.",
                    "number_of_folds",
                )
            return self.parts(table, [1.0] * self.number_of_folds, context)
        folds = np.arange(len(table))
        if self.folds == "one for each value":
            folds = table.series(self.attribute).factorize(use_na_sentinel=False)[0]
        if not folds.any():
            raise PortwireError(
                "That makes only one fold, and nothing to train on. Split another way.", "folds"
            )
        require_few(int(folds.max()), "folds")
        return folds

    def _rare(self, table: Table) -> list[str]:
        label = table.schema.with_role("label")
        if not label or label.type not in (ColumnType.NOMINAL, ColumnType.TEXT):
            return []
        counts = table.frame[label.name].value_counts(sort=False)
        return list(counts.index[(counts > 0) & (counts < self.number_of_folds)])

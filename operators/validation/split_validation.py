from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.contract import (
    Context,
)
from portwire.operators.parameters import (
    parameter,
)
from portwire.operators.validation.validation import Validation
from portwire.ports.errors import PortwireError

if TYPE_CHECKING:
    from portwire.ports.table import Array, Table


class SplitValidation(Validation):
    """Measures how well a way of learning does, by training on one part and testing on the rest.

    Inside, train on tra, apply the model to tes, and wire a Performance to per. The model at mod
    is trained once more, on all rows.
    """

    key = "split_validation"
    title = "Split Validation"
    example = "With the ratio 0.7, 700 of 1,000 rows train and 300 test."
    keywords = ("holdout", "train test", "evaluate")

    split_ratio: float = parameter(0.7, "The share of the rows that train.", gt=0, lt=1)

    def test_rounds(self, table: Table, context: Context) -> Array:
        parts = self.parts(table, [self.split_ratio, 1 - self.split_ratio], context)
        if parts.all() or not parts.any():
            side = "train" if parts.all() else "test"
            raise PortwireError(
                f"That leaves no rows to {side} on. Change the ratio.", "split_ratio"
            )
        return parts - 1

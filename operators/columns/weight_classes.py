from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.parameters import parameter
from portwire.operators.table_step import TableStep
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType, require_role, unused_name

if TYPE_CHECKING:
    from portwire.ports.table import Table


class WeightClasses(TableStep):
    """Weights the rows so that each class of the label weighs the same in all.

    The new column has the role weight. A row without a label weighs 0.
    """

    key = "weight_classes"
    title = "Generate Weight (Stratification)"
    example = (
        "With a total of 1, each of 100 'no' rows weighs 0.005 and each of 10 'yes' rows 0.05."
    )
    keywords = ("balance", "imbalanced", "class weights", "rare class")
    in_model = "skipped"

    total_weight: float = parameter(0.0, "Of all rows together. With 0, their number.", ge=0)

    def apply(self, table: Table, runner: Runner) -> Table:
        import numpy as np

        codes, classes = table.frame[require_role(table.schema, "label").name].factorize()
        counts = np.bincount(codes[codes >= 0], minlength=len(classes))
        weights = np.append((self.total_weight or counts.sum()) / (counts * len(classes)), 0)
        old = table.schema.with_role("weight")
        name = old.name if old else unused_name("weight", table.schema.names)
        return table.with_column(Column(name, ColumnType.REAL, "weight"), weights[codes])

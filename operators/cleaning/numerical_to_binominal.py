from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from portwire.operators.parameters import parameter
from portwire.operators.table_step import RowWiseStep
from portwire.operators.tables.selection import ChoosesFittingColumns, FilterType, choose_by
from portwire.ports.errors import PortwireError
from portwire.ports.runner import Runner
from portwire.ports.schema import ColumnType

if TYPE_CHECKING:
    from portwire.ports.block import Block
    from portwire.ports.table import Array, Table


class NumericalToBinominal(RowWiseStep, ChoosesFittingColumns):
    """Turns numbers into false where they lie within a range, and into true elsewhere.

    Word vectors stay sparse: they get 0 and 1.
    """

    key = "numerical_to_binominal"
    title = "Numerical to Binominal"
    example = "With the range 0 to 0, the amounts 0, 2 and 5 become false, true and true."
    keywords = ("binarize", "boolean", "threshold", "flag", "basket")

    attribute_filter_type: FilterType = choose_by("all")
    min: float = parameter(0.0, label="False from", allow_inf_nan=True)
    max: float = parameter(0.0, label="To", allow_inf_nan=True)

    def apply(self, table: Table, runner: Runner) -> Table:
        import numpy as np
        from pandas.arrays import BooleanArray

        from portwire.operators.tables.conversion import truths

        if not self.min <= self.max:
            raise PortwireError("'False from' is greater than 'To'. Swap them.", "min")
        table = table.lifted(self.named[0])
        cells = {}
        for column in self.fitting(table, "numeric"):
            numbers = table.numbers(column.name)
            flags = truths(
                BooleanArray((numbers < self.min) | (numbers > self.max), np.isnan(numbers))
            )
            cells[replace(column, type=ColumnType.NOMINAL, two_valued=True)] = flags
        blocks = [self._flagged(b, self.chosen_in_block(table, b)) for b in table.blocks]
        return table.with_changed(cells).with_blocks(blocks)

    def _flagged(self, block: Block, chosen: Array) -> Block:
        import numpy as np

        if not chosen.any():
            return block
        if not self.min <= 0 <= self.max:
            raise PortwireError(
                "With this range, every absent word would be true. Let it include 0, or leave "
                "the words out.",
                "min",
            )
        matrix = block.matrix.copy()
        is_outside = (matrix.data < self.min) | (matrix.data > self.max)
        matrix.data = np.where(chosen[matrix.indices], is_outside, matrix.data)
        matrix.eliminate_zeros()
        return replace(block, matrix=matrix)

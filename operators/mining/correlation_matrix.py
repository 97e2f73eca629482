from __future__ import annotations

from typing import Literal

from portwire.operators.contract import TABLE_OUT, WHOLE_TABLE_IN, Context, Notes, Schemas, Values
from portwire.operators.parameters import parameter
from portwire.operators.tables.selection import FilterType, SelectsColumns, choose_by
from portwire.operators.weighting.weight_columns import WEIGHTS, spread_out
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema
from portwire.ports.table_forms import WEIGHTS_SCHEMA

PAIRS_SCHEMA = Schema(
    (
        Column("first", ColumnType.NOMINAL),
        Column("second", ColumnType.NOMINAL),
        Column("correlation", ColumnType.REAL),
    )
)


class CorrelationMatrix(SelectsColumns):
    """Shows which columns or words rise and fall together, from −1 to 1.

    It takes numbers, dates and columns with two values, of which the second counts as higher. Each
    pair is judged on the rows that have both values. The port pai lists the pairs, the strongest
    first. A column's weight is 1 minus its mean in the matrix; with squared correlations, that is
    high for a column that repeats no other.
    """

    key = "correlation_matrix"
    title = "Correlation Matrix"
    example = "Height and weight may have 0.7, and price and sales −0.4."
    keywords = ("pearson", "spearman", "heat map", "collinearity", "pairs", "related columns")
    inputs = (WHOLE_TABLE_IN,)
    outputs = (
        Port("mat", PortType.TABLE, "matrix"),
        Port("cha", PortType.CHART, "heat map"),
        Port("pai", PortType.TABLE, "pairs"),
        WEIGHTS,
        TABLE_OUT,
    )
    handed_on = ("exa",)

    attribute_filter_type: FilterType = choose_by("all")
    method: Literal["Pearson", "Spearman"] = parameter(
        "Pearson", "Spearman goes by ranks, so extreme values matter less."
    )
    squared_correlation: bool = parameter(False)
    normalize_weights: bool = parameter(False, "So that they range from 0 to 1.", rare=True)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        self.require_choice()
        inputs["exa"].lifted(*self.named)
        return {
            "mat": Schema(partial=True),
            "pai": PAIRS_SCHEMA,
            "wei": WEIGHTS_SCHEMA,
            "exa": inputs["exa"],
        }

    def run(self, inputs: Values, context: Context) -> Values:
        import numpy as np

        from portwire.operators.mining import correlations
        from portwire.ports.weights import Weights

        names, matrix = correlations.of_table(inputs["exa"], self, context)
        if self.squared_correlation:
            matrix **= 2
        known = np.maximum((~np.isnan(matrix)).sum(axis=1), 1)
        weights = (np.nansum(1 - matrix, axis=1) / known).round(12)
        outputs = {
            "mat": correlations.as_table(names, matrix),
            "cha": correlations.heat_map(names, matrix, "r²" if self.squared_correlation else "r"),
            "wei": Weights(names, spread_out(weights) if self.normalize_weights else weights),
            "exa": inputs["exa"],
        }
        return outputs | (
            {"pai": correlations.pairs(names, matrix)} if context.wants("pai") else {}
        )

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.contract import (
    MODEL,
    ORIGINAL,
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.parameters import parameter
from portwire.ports.schema import REGULAR

if TYPE_CHECKING:
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Table

UNIFORM, CORRELATED = {"method": "hardly vary"}, {"method": "correlate"}


class RemoveUseless(Operator):
    """Drops the regular columns and words that hardly vary, or that repeat an earlier one.

    Correlation is Pearson's, between numeric columns, and a missing value counts as its column's
    mean. The model at mod drops the same columns of other rows.
    """

    key = "remove_useless"
    title = "Remove Useless Attributes"
    example = "A column that says 'open' in every row goes. So does a price in a second currency."
    keywords = ("constant", "variance threshold", "collinear", "redundant", "feature selection")
    presets = {"Remove Correlated Attributes": CORRELATED}
    inputs = (WHOLE_TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL, MODEL)
    in_model = "replayed"

    method: Literal["hardly vary", "correlate"] = parameter(
        "hardly vary", label="Drop columns that"
    )
    numerical_min_deviation: float = parameter(
        0.0, "Numbers go at this standard deviation or less.", label="Deviation", when=UNIFORM, ge=0
    )
    nominal_useless_above: float = parameter(
        1.0,
        "A column goes if so many rows are missing, or have its commonest nominal value.",
        label="Greatest share",
        when=UNIFORM,
        ge=0,
        le=1,
    )
    nominal_useless_below: float = parameter(
        0.0,
        "A nominal column goes if even its commonest value has no greater share.",
        label="Least share",
        when=UNIFORM,
        rare=True,
        ge=0,
        le=1,
    )
    nominal_remove_id_like: bool = parameter(
        False,
        "Nominal columns in which no value repeats.",
        label="Drop those like ids",
        when=UNIFORM,
    )
    correlation: float = parameter(
        0.95, "Above this, the later column goes.", when=CORRELATED, ge=-1, le=1
    )
    use_absolute_correlation: bool = parameter(
        True, "Signs do not count.", when=CORRELATED, rare=True
    )
    keep_later: bool = parameter(
        False, label="Keep the later column instead", when=CORRELATED, rare=True
    )

    @property
    def is_fitted(self) -> bool:
        return True

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schema = inputs["exa"]
        sure = tuple(column for column in schema.columns if column.role != REGULAR)
        return {"exa": replace(schema, columns=sure, partial=True), "ori": schema}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.columns.uselessness import useless

        table = inputs["exa"]
        fitted = {"dropped": useless(table, self)}
        return {"exa": _without(table, fitted), "ori": table, "mod": self.as_model(fitted)}

    def replay(self, value: Table, step: FittedStep, context: Context) -> Table:
        return _without(value, step.fitted)


def _without(table: Table, fitted: Mapping[str, Any]) -> Table:
    dropped = fitted["dropped"]
    blocks = [block.select(~table.block_names(block).isin(dropped)) for block in table.blocks]
    return table.with_schema(table.schema.without(dropped)).with_blocks(blocks)

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.parameters import ColumnName, Parameters, parameter
from portwire.operators.table_step import FittedStep
from portwire.operators.tables.selection import FilterType, choose_by
from portwire.ports.errors import PortwireError
from portwire.ports.schema import Column, ColumnType

if TYPE_CHECKING:
    from portwire.ports.table import Table


Fill = Literal["average", "median", "minimum", "maximum", "zero", "value", "none"]


class ColumnFill(Parameters):
    column: ColumnName = parameter("")
    fill: Fill = parameter("average", label="Fill with")


class ReplaceMissingValues(FittedStep):
    """Fills the gaps in columns.

    The average of a nominal or text column is its commonest value, and that of an integer column is
    rounded. The model at mod fills new rows with the same values.
    """

    key = "replace_missing_values"
    title = "Replace Missing Values"
    example = "With average, the ages 20, ? and 30 become 20, 25 and 30."
    keywords = ("impute", "fill", "fillna", "gaps", "null")

    attribute_filter_type: FilterType = choose_by("all")
    default: Fill = parameter(
        "average",
        "Zero fills only numbers. The other figures give text its commonest value.",
        label="Fill with",
    )
    replenishment_value: str = parameter("", "What 'value' fills with.", label="Value")
    columns: list[ColumnFill] = parameter(
        [],
        "For those of the chosen columns that are filled otherwise.",
        label="Exceptions",
        rare=True,
    )

    def fit(self, column: Column, table: Table) -> dict[str, Any]:
        import pandas as pd

        how = {row.column: row.fill for row in self.columns}.get(column.name, self.default)
        is_unfit = column.type.is_string and how in ("minimum", "maximum")
        if how == "none" or (is_unfit and self.skip_unfit):
            return {"fill": None}
        if how == "value":
            return {"fill": self._typed(column)}
        if how == "zero":
            return {"fill": 0 if column.type.is_number else None}
        if column.type.is_string:
            counts = table.series(column.name).value_counts(sort=False)
            return {"fill": str(counts.idxmax()) if counts.any() else None}
        figure = {"average": "mean", "minimum": "min", "maximum": "max"}.get(how, "median")
        fill = table.array(column.name)._reduce(figure)  # of pandas' interface for arrays
        return {"fill": None if pd.isna(fill) else fill.item() if hasattr(fill, "item") else fill}

    def _typed(self, column: Column) -> Any:
        from portwire.operators.tables.conditions import typed_value

        text, name = self.replenishment_value, "replenishment_value"
        if not text:
            raise PortwireError("No value is given. Type one.", name)
        fill: Any = text if column.type.is_string else typed_value(column, text, name)
        if column.type is ColumnType.INTEGER and not (abs(fill) < 2**63 and fill % 1 == 0):
            raise PortwireError(
                f"Column '{column.name}' cannot take '{text}'. Type a whole number, or make the "
                "column real with Change Type.",
                name,
            )
        return fill

    def transformed(
        self, column: Column, table: Table, fitted: dict[str, Any]
    ) -> dict[Column, Any]:
        import numpy as np

        values = table.array(column.name)
        fill, gaps = fitted["fill"], values.isna()
        if fill is None or not gaps.any():
            return {column: values}
        kind = isinstance(fill, str), isinstance(fill, int | float)
        if kind != (column.type.is_string, column.type.is_number):
            raise PortwireError(
                f"Wrong type: '{column.name}' is {column.type}, but its gaps were fitted "
                f"with '{fill}'. Use Change Type first."
            )
        if column.type is ColumnType.REAL:
            return {column: np.where(gaps, float(fill), table.numbers(column.name))}
        if column.type is ColumnType.INTEGER:
            fill = fill if isinstance(fill, int) else math.floor(fill + 0.5)
        elif column.type is ColumnType.NOMINAL and fill not in values.categories:
            column, values = replace(column, two_valued=False), values.add_categories([fill])
        return {column: values.fillna(fill)}

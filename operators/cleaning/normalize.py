from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.parameters import parameter
from portwire.operators.table_step import FittedStep
from portwire.operators.tables.selection import FilterType, choose_by
from portwire.ports.errors import PortwireError
from portwire.ports.schema import Column, ColumnType

if TYPE_CHECKING:
    from portwire.ports.table import Series


RANGE = {"method": "range transformation"}


class Normalize(FittedStep):
    """Puts numeric columns on one scale. Word columns are left as they are, unless you name them.

    A column without spread is only shifted. The model at mod scales new rows the same way.
    """

    key = "normalize"
    title = "Normalize"
    example = "By range, 10, 15 and 20 become 0, 0.5 and 1."
    keywords = ("scale", "standardize", "z-score", "min max")
    takes = "numeric"

    attribute_filter_type: FilterType = choose_by("all")
    method: Literal[
        "Z-transformation",
        "range transformation",
        "proportion transformation",
        "interquartile range",
    ] = parameter(
        "Z-transformation",
        "By mean and deviation, least and greatest, sum, or median and quartiles.",
    )
    min: float = parameter(0.0, label="From", when=RANGE)
    max: float = parameter(1.0, label="To", when=RANGE)

    def fit(self, column: Column, values: Series) -> dict[str, Any]:
        import numpy as np

        if self.min >= self.max:
            raise PortwireError("'From' must be less than 'To'. Change one.", "min")
        numbers = values.to_numpy(np.float64, na_value=np.nan)
        if not (finite := np.isfinite(numbers)).all():
            numbers = numbers[finite]
        if not len(numbers):
            return {"centre": 0.0, "spread": 1.0}
        match self.method:
            case "Z-transformation":
                centre, spread = (
                    numbers.mean(),
                    numbers.std(ddof=1) if numbers.min() < numbers.max() else 0,
                )
            case "range transformation":
                centre, spread = numbers.min(), np.ptp(numbers)
            case "proportion transformation":
                centre, spread = 0, numbers.sum()
            case _:
                low, centre, high = np.quantile(numbers, [0.25, 0.5, 0.75])
                spread = high - low
        return {"centre": float(centre), "spread": float(spread) or 1.0}

    def transformed(
        self, column: Column, values: Series, fitted: dict[str, Any]
    ) -> dict[Column, Any]:
        scaled = values.to_numpy(float, na_value=math.nan) - fitted["centre"]
        scaled /= fitted["spread"]
        if (self.min, self.max) != (0, 1):
            scaled = scaled * (self.max - self.min) + self.min
        return {replace(column, type=ColumnType.REAL): scaled}

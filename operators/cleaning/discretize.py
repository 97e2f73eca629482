from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.parameters import Parameters, parameter
from portwire.operators.table_step import FittedStep
from portwire.ports.errors import PortwireError
from portwire.ports.schema import Column, ColumnType

if TYPE_CHECKING:
    from portwire.ports.table import Series


class Limit(Parameters):
    name: str = parameter("", min_length=1)
    upper_limit: float = parameter(0.0, allow_inf_nan=True)


class Discretize(FittedStep):
    """Turns numbers into named ranges. Each range includes its upper limit.

    The first and last fitted ranges are open, so the model at mod has a range for any new value.
    """

    key = "discretize"
    title = "Discretize"
    example = "In two bins, ages from 10 to 50 become 'range1 [-∞ - 30]' and 'range2 [30 - ∞]'."
    keywords = ("bin", "binning", "bucket", "cut", "quantiles", "ranges")
    takes = "numeric"

    method: Literal["equal width", "equal frequency", "limits"] = parameter("equal width")
    number_of_bins: int = parameter(
        2, label="Bins", when={"method": ("equal width", "equal frequency")}, ge=1, le=10_000
    )
    classes: list[Limit] = parameter(
        [],
        "A name and an upper limit each; inf is allowed. Greater values become missing.",
        when={"method": "limits"},
    )

    def fit(self, column: Column, values: Series) -> dict[str, Any]:
        import numpy as np

        if self.method == "limits":
            if not self.classes:
                raise PortwireError("No range is given. Add some.", "classes")
            ranges = sorted(self.classes, key=lambda limit: limit.upper_limit)
            return {
                "limits": np.array([r.upper_limit for r in ranges]),
                "names": [r.name for r in ranges],
            }
        numbers = values.to_numpy(np.float64, na_value=np.nan)
        numbers, bins = numbers[np.isfinite(numbers)], self.number_of_bins
        steps = np.arange(1, bins)
        if not len(numbers):
            cuts = numbers
        elif self.method == "equal width":  # divided last, so that whole limits are exact
            cuts = np.unique(numbers.min() + np.ptp(numbers) * steps / bins)
        else:
            cuts = np.unique(np.quantile(numbers, steps / bins))
        edges = ["-∞", *(f"{cut:.6g}" for cut in cuts), "∞"]
        names = [
            f"range{place + 1} [{edges[place]} - {edges[place + 1]}]"
            for place in range(len(cuts) + 1)
        ]
        return {"limits": np.append(cuts, np.inf), "names": names}

    def transformed(
        self, column: Column, values: Series, fitted: dict[str, Any]
    ) -> dict[Column, Any]:
        from portwire.operators.tables.conversion import nominal_at
        from portwire.ports.table import nominal

        # NaN sorts after every limit, and so reads the missing entry at the end.
        places = fitted["limits"].searchsorted(values.to_numpy(float, na_value=math.nan))
        return {
            replace(column, type=ColumnType.NOMINAL): nominal_at(
                nominal(list(fitted["names"])), places
            )
        }

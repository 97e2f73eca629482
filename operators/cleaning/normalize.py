from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.parameters import parameter
from portwire.operators.table_step import NumericStep
from portwire.operators.tables.selection import FilterType, choose_by
from portwire.ports.errors import PortwireError
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType

if TYPE_CHECKING:
    from portwire.ports.table import Table


BLOCK = "words of: "
"""Starts the name under which a block's figures stand."""
RANGE = {"method": "range transformation"}


class Normalize(NumericStep):
    """Puts numeric columns on one scale. The model at mod scales new rows the same way.

    Two methods keep zeros as they are, and so scale word vectors too: by column sum, and to unit
    length. The others leave words alone, unless you name or include them. A column without spread
    is only shifted.
    """

    key = "normalize"
    title = "Normalize"
    example = "By range, 10, 15 and 20 become 0, 0.5 and 1."
    keywords = ("scale", "standardize", "z-score", "min max", "l2", "unit vector")

    attribute_filter_type: FilterType = choose_by("all")
    method: Literal[
        "Z-transformation",
        "range transformation",
        "proportion transformation",
        "interquartile range",
        "column sum",
        "unit length",
    ] = parameter(
        "Z-transformation",
        "By mean and deviation, least and greatest, sum, or median and quartiles. Column sum "
        "divides by the sum plus a constant; unit length scales each row.",
    )
    min: float = parameter(0.0, label="From", when=RANGE)
    max: float = parameter(1.0, label="To", when=RANGE)
    constant: float = parameter(1.0, "Added to each sum.", when={"method": "column sum"}, ge=0)

    @property
    def is_fitted(self) -> bool:
        return self.method != "unit length"

    def fit_all(self, table: Table, runner: Runner) -> dict[str, dict[str, Any]]:
        fitted = super().fit_all(table, runner)
        if self.method == "column sum":
            for block in self.prepared(table).lifted(fitted).blocks:
                fitted[BLOCK + block.name] = {
                    "words": block.columns,
                    "sums": block.matrix.sum(axis=0),
                }
        return fitted

    def apply_fitted(self, table: Table, fitted: Mapping[str, Any], runner: Runner) -> Table:
        from portwire.operators.cleaning import sparse_scaling

        columns = {name: own for name, own in fitted.items() if not name.startswith(BLOCK)}
        table = super().apply_fitted(table, columns, runner)
        if self.method not in ("column sum", "unit length"):
            return table
        takes_all = self.attribute_filter_type == "all" and not self.invert_selection
        chosen = [None if takes_all else self.chosen_in_block(table, b) for b in table.blocks]
        if self.method == "unit length":
            return sparse_scaling.to_unit_length(table, list(columns), chosen)
        return table.with_blocks(
            sparse_scaling.by_sums(block, fitted.get(BLOCK + block.name), self.constant, mask)
            for block, mask in zip(table.blocks, chosen, strict=True)
        )

    def fit(self, column: Column, table: Table) -> dict[str, Any]:
        import numpy as np

        if self.min >= self.max:
            raise PortwireError("'From' must be less than 'To'. Change one.", "min")
        numbers = table.numbers(column.name)
        if not (finite := np.isfinite(numbers)).all():
            numbers = numbers[finite]
        if not len(numbers) or self.method == "unit length":
            return {"centre": 0.0, "spread": 1.0}
        match self.method:
            case "Z-transformation":
                centre, spread = numbers.sum() / len(numbers), 0.0
                if (numbers != numbers[0]).any():  # else rounding alone would give a spread
                    offsets = numbers - centre
                    spread = math.sqrt(np.square(offsets, out=offsets).sum() / (len(numbers) - 1))
            case "range transformation":
                centre, spread = numbers.min(), np.ptp(numbers)
            case "proportion transformation":
                centre, spread = 0, numbers.sum()
            case "column sum":
                centre, spread = 0, numbers.sum() + self.constant
            case _:
                low, centre, high = np.quantile(numbers, [0.25, 0.5, 0.75])
                spread = high - low
        return {"centre": float(centre), "spread": float(spread) or 1.0}

    def transformed(
        self, column: Column, table: Table, fitted: dict[str, Any]
    ) -> dict[Column, Any]:
        scaled = table.numbers(column.name) - fitted["centre"]
        scaled /= fitted["spread"]
        if (self.min, self.max) != (0, 1):
            scaled = scaled * (self.max - self.min) + self.min
        return {Column(column.name, ColumnType.REAL, column.role, fit=column.fit): scaled}

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.contract import Notes, Schemas
from portwire.operators.parameters import Parameters, parameter
from portwire.operators.table_step import NumericStep
from portwire.ports.errors import PortwireError
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType, require_role

if TYPE_CHECKING:
    from portwire.ports.table import Array, Table


class Limit(Parameters):
    name: str = parameter("", min_length=1)
    upper_limit: float = parameter(0.0, allow_inf_nan=True)


EQUAL = {"method": ("equal width", "equal frequency", "equal count")}
FITTED = {"method": (*EQUAL["method"], "rows each", "entropy")}
BOUNDED = {"define_boundaries": True}
MOST_DECIMALS = 17


class Discretize(NumericStep):
    """Turns numbers into named ranges. Each range includes its upper limit.

    Equal frequency cuts at quantiles. Equal count and rows each cut halfway between two rows, and
    keep equal numbers together. Entropy cuts where that tells most about the label, for as long
    as it is worth it (Fayyad and Irani).

    The first and last fitted ranges are open, so the model at mod has a range for any new value.
    """

    key = "discretize"
    title = "Discretize"
    example = "In two bins, ages from 10 to 50 become 'range1 [-∞ - 30]' and 'range2 [30 - ∞]'."
    keywords = ("bin", "binning", "bucket", "cut", "quantiles", "ranges", "mdl")

    method: Literal[
        "equal width", "equal frequency", "equal count", "rows each", "entropy", "limits"
    ] = parameter("equal width")
    number_of_bins: int = parameter(2, label="Bins", when=EQUAL, ge=1, le=10_000)
    use_sqrt_of_examples: bool = parameter(
        False, label="As many bins as the root of the rows", when=EQUAL, rare=True
    )
    define_boundaries: bool = parameter(
        False, "What lies outside them gets a range on each side.", when={"method": "equal width"}
    )
    min_value: float = parameter(0.0, label="From", when=BOUNDED)
    max_value: float = parameter(1.0, label="To", when=BOUNDED)
    size_of_bins: int = parameter(100, label="Rows", when={"method": "rows each"}, ge=1, le=2**53)
    from_the_top: bool = parameter(
        False, "The rows left over are then the least.", when={"method": "rows each"}, rare=True
    )
    remove_useless: bool = parameter(
        False, label="Drop columns that get no cut", when={"method": "entropy"}
    )
    classes: list[Limit] = parameter(
        [],
        "A name and an upper limit each; inf is allowed. Greater values become missing.",
        when={"method": "limits"},
    )
    range_name_type: Literal["long", "short", "interval"] = parameter(
        "long", "As range1 [-∞ - 30], range1 or [-∞ - 30].", label="Names", when=FITTED, rare=True
    )
    number_of_digits: int = parameter(
        0,
        "The least decimals of a limit in a name. With 0, it has up to six digits in all.",
        label="Decimals",
        when=FITTED,
        rare=True,
        ge=0,
        le=MOST_DECIMALS,
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schemas = super().predict(inputs, notes)
        if self.remove_useless:
            schemas["exa"] = replace(schemas["exa"], partial=True)
        return schemas

    def fit_all(self, table: Table, runner: Runner) -> dict[str, dict[str, Any]]:
        if self.method != "entropy":
            return super().fit_all(table, runner)
        import numpy as np

        from portwire.operators.cleaning.cuts import by_entropy

        if not (label := require_role(table.schema, "label")).type.is_string:
            raise PortwireError(
                f"Wrong type: entropy needs classes, and the label '{label.name}' has none. "
                "Choose another method.",
                "method",
            )
        table, classes, fitted = self.prepared(table), table.frame[label.name].factorize()[0], {}
        for column in self.fitting(table, self.takes):
            numbers = table.numbers(column.name)
            known = np.isfinite(numbers) & (classes >= 0)
            fitted[column.name] = self._ranges(by_entropy(numbers[known], classes[known]))
        return fitted

    def fit(self, column: Column, table: Table) -> dict[str, Any]:
        import numpy as np

        if self.method == "limits":
            if not self.classes:
                raise PortwireError("No range is given. Add some.", "classes")
            ranges = sorted(self.classes, key=lambda limit: limit.upper_limit)
            return {
                "limits": np.array([r.upper_limit for r in ranges]),
                "names": [r.name for r in ranges],
            }
        numbers = table.numbers(column.name)
        return self._ranges(self._cuts(numbers[np.isfinite(numbers)]))

    def _cuts(self, numbers: Array) -> Array:
        import numpy as np

        from portwire.operators.cleaning.cuts import after_counts

        rows = len(numbers)
        bins = max(round(rows**0.5), 1) if self.use_sqrt_of_examples else self.number_of_bins
        steps = np.arange(1, bins)
        if self.define_boundaries:
            if self.min_value >= self.max_value:
                raise PortwireError("'From' must be less than 'To'. Change one.", "min_value")
            return self.min_value + (self.max_value - self.min_value) * np.arange(bins + 1) / bins
        if not rows:
            return numbers
        if self.method == "equal width":  # divided last, so that whole limits are exact
            return np.unique(numbers.min() + np.ptp(numbers) * steps / bins)
        if self.method == "equal frequency":
            return np.unique(np.quantile(numbers, steps / bins))
        if self.method == "equal count":
            return after_counts(numbers, steps * rows // bins)
        counts = np.arange(self.size_of_bins, rows, self.size_of_bins)
        if self.from_the_top:
            return 0 - after_counts(-numbers, counts)[::-1]
        return after_counts(numbers, counts)

    def _ranges(self, cuts: Array) -> dict[str, Any]:
        import numpy as np

        edges = ["-∞", *self._spelled(cuts.tolist()), "∞"]
        form = {"long": "range{0} [{1} - {2}]", "short": "range{0}", "interval": "[{1} - {2}]"}
        names = [
            form[self.range_name_type].format(place, *limits)
            for place, limits in enumerate(pairwise(edges), 1)
        ]
        return {"limits": np.append(cuts, np.inf), "names": names}

    def _spelled(self, cuts: list[float]) -> list[str]:
        """Names that are only intervals get as many digits as tell them apart."""
        is_interval, style = (
            self.range_name_type == "interval",
            "f" if self.number_of_digits else "g",
        )
        for digits in range(self.number_of_digits or 6, MOST_DECIMALS + 1):
            spelled = [f"{cut:.{digits}{style}}" for cut in cuts]
            if not is_interval:
                return [
                    re.sub(r"\.0+$", "", text) if cut % 1 == 0 else text
                    for cut, text in zip(cuts, spelled, strict=True)
                ]
            if len(set(spelled)) == len(cuts):
                return spelled
        return list(map(repr, cuts))

    def transformed(
        self, column: Column, table: Table, fitted: dict[str, Any]
    ) -> dict[Column, Any]:
        from portwire.operators.tables.conversion import nominal_at
        from portwire.ports.table import nominal

        if self.remove_useless and len(fitted["names"]) == 1:
            return {}
        # NaN sorts after every limit, and so reads the missing entry at the end.
        places = fitted["limits"].searchsorted(table.numbers(column.name))
        return {
            replace(column, type=ColumnType.NOMINAL): nominal_at(
                nominal(list(fitted["names"])), places
            )
        }

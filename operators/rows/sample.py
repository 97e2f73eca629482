from __future__ import annotations

import math
from typing import TYPE_CHECKING, Literal

from portwire.operators.contract import (
    ORIGINAL,
    TABLE_IN,
    TABLE_OUT,
    Context,
    Notes,
    Schemas,
    Values,
)
from portwire.operators.parameters import Parameters, parameter
from portwire.operators.rows.seeded import Seeded
from portwire.ports.errors import counted, quoted
from portwire.ports.schema import require_role

if TYPE_CHECKING:
    from numpy.random import Generator

    from portwire.ports.any_table import AnyTable
    from portwire.ports.table import Array

HELD_BYTES = 256 << 20


class ClassAmount(Parameters):
    value: str = parameter("", label="Class")
    amount: float = parameter(0.0, ge=0, le=1e18)


class Sample(Seeded):
    """Draws some of the rows at random. They keep their order."""

    key = "sample"
    title = "Sample"
    example = "A stratified 10% of 900 'no' and 100 'yes' rows has 90 and 10."
    keywords = ("random", "subset", "draw", "stratified", "bootstrap", "downsample")
    in_model = "skipped"
    presets = {
        "Sample (Stratified)": {"sampling": "stratified"},
        "Sample (Balanced)": {"sampling": "per class"},
        "Sample (Bootstrapping)": {
            "sampling": "bootstrap",
            "sample": "relative",
            "sample_ratio": 1.0,
        },
    }
    inputs = (TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL)

    sample: Literal["absolute", "relative", "probability"] = parameter(
        "absolute", "With probability, each row is drawn by its own lot.", label="Size"
    )
    sample_size: int = parameter(100, label="Rows", when={"sample": "absolute"}, ge=0)
    sample_ratio: float = parameter(
        0.1, label="Share", when={"sample": ("relative", "probability")}, ge=0
    )
    sampling: Literal["simple", "stratified", "per class", "bootstrap"] = parameter(
        "simple",
        "Stratified keeps the shares of the label. Per class draws the size from each class. "
        "Bootstrap may draw a row again.",
    )
    classes: list[ClassAmount] = parameter(
        [], "Rows or a share, for the classes that get another.", when={"sampling": "per class"}
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if self.sampling in ("stratified", "per class"):
            require_role(inputs["exa"], "label")
        return dict.fromkeys(("exa", "ori"), inputs["exa"])

    def run(self, inputs: Values, context: Context) -> Values:
        import numpy as np

        from portwire.operators.rows.drawing import class_rows, stratified_sample
        from portwire.ports.memory import require_memory

        table, random = inputs["exa"], np.random.default_rng(self.seed(context))
        if self.sampling == "per class":
            rows = self._per_class(table, random, context)
            return {"exa": _drawn(table, np.sort(rows), context), "ori": table}
        classes = class_rows(table, context) if self.sampling == "stratified" else None
        total = table.count(context)
        size = self._size(total, self._amount, random)
        if size > total and (self.sampling != "bootstrap" or not total):
            context.warn(f"There are only {counted(total, 'row')}, so all are kept.")
            size = total
        require_memory(
            size * (24 + 8 * len(table.schema.columns)),
            f"A sample of {size:,} rows takes",
            "Ask for fewer.",
        )
        if classes is not None:
            rows = stratified_sample(classes, size, random)
        elif self.sampling == "bootstrap":
            rows = random.integers(max(total, 1), size=size)
        else:
            rows = random.choice(total, size, replace=False, shuffle=False)
        return {"exa": _drawn(table, np.sort(rows), context), "ori": table}

    @property
    def _amount(self) -> float:
        return self.sample_size if self.sample == "absolute" else self.sample_ratio

    def _size(self, total: int, amount: float, random: Generator) -> int:
        if self.sample == "probability":
            return int(random.binomial(total, min(amount, 1)))
        return int(amount) if self.sample == "absolute" else math.floor(total * amount + 0.5)

    def _per_class(self, table: AnyTable, random: Generator, context: Context) -> Array:
        import numpy as np

        from portwire.operators.rows.drawing import named_class_rows

        classes = named_class_rows(table, context)
        amounts = {row.value: row.amount for row in self.classes}
        if absent := [name for name in amounts if name not in classes]:
            context.warn(f"No row has the class {quoted(absent)}. Check the spelling.", "classes")
        drawn, short = [np.zeros(0, int)], []
        for name, rows in classes.items():
            size = self._size(len(rows), amounts.get(name, self._amount), random)
            short += [name] * (size > len(rows))
            drawn.append(random.choice(rows, min(size, len(rows)), replace=False, shuffle=False))
        if short:
            context.warn(f"There are fewer rows of {quoted(short)}, so all of those are kept.")
        return np.concatenate(drawn)


def _drawn(table: AnyTable, rows: Array, context: Context) -> AnyTable:
    """A small sample of a large file is held, since each page of it would take many batches."""
    from portwire.ports.on_demand import OnDemandTable

    sample = table.picked(rows, context)
    if isinstance(sample, OnDemandTable) and len(rows) * sample.row_bytes(context) < HELD_BYTES:
        return sample.whole(context)
    return sample

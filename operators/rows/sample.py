from __future__ import annotations

import math
from typing import Literal

from portwire.operators.contract import (
    ORIGINAL,
    TABLE_IN,
    TABLE_OUT,
    Context,
    Notes,
    Schemas,
    Values,
)
from portwire.operators.parameters import parameter
from portwire.operators.rows.seeded import Seeded
from portwire.ports.errors import counted
from portwire.ports.schema import require_role


class Sample(Seeded):
    """Draws some of the rows at random. They keep their order."""

    key = "sample"
    title = "Sample"
    example = "A stratified 10% of 900 'no' and 100 'yes' rows has 90 and 10."
    keywords = ("random", "subset", "draw", "stratified", "bootstrap", "downsample")
    in_model = "skipped"
    presets = {
        "Sample (Stratified)": {"sampling": "stratified"},
        "Sample (Bootstrapping)": {
            "sampling": "bootstrap",
            "sample": "relative",
            "sample_ratio": 1.0,
        },
    }
    inputs = (TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL)

    sample: Literal["absolute", "relative"] = parameter("absolute", label="Size")
    sample_size: int = parameter(100, label="Rows", when={"sample": "absolute"}, ge=0)
    sample_ratio: float = parameter(0.1, label="Share", when={"sample": "relative"}, ge=0)
    sampling: Literal["simple", "stratified", "bootstrap"] = parameter(
        "simple", "Stratified keeps the shares of the label. Bootstrap may draw a row again."
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if self.sampling == "stratified":
            require_role(inputs["exa"], "label")
        return dict.fromkeys(("exa", "ori"), inputs["exa"])

    def run(self, inputs: Values, context: Context) -> Values:
        import numpy as np

        from portwire.operators.rows.drawing import class_rows, stratified_sample
        from portwire.ports.memory import require_memory

        table, random = inputs["exa"], np.random.default_rng(self.seed(context))
        total = table.count(context)
        size = (
            self.sample_size
            if self.sample == "absolute"
            else math.floor(total * self.sample_ratio + 0.5)
        )
        if size > total and (self.sampling != "bootstrap" or not total):
            context.warn(f"There are only {counted(total, 'row')}, so all are kept.")
            size = total
        require_memory(
            size * (24 + 8 * len(table.schema.columns)),
            f"A sample of {size:,} rows takes",
            "Ask for fewer.",
        )
        if self.sampling == "stratified":
            rows = stratified_sample(class_rows(table, context), size, random)
        elif self.sampling == "bootstrap":
            rows = random.integers(max(total, 1), size=size)
        else:
            rows = random.choice(total, size, replace=False, shuffle=False)
        return {"exa": table.take(np.sort(rows), context), "ori": table}

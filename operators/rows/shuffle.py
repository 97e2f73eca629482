from __future__ import annotations

from portwire.operators.contract import (
    ORIGINAL,
    TABLE_OUT,
    WHOLE_TABLE_IN,
    Context,
    Notes,
    Schemas,
    Values,
)
from portwire.operators.rows.seeded import Seeded


class Shuffle(Seeded):
    """Puts the rows in a random order, the same on every run."""

    key = "shuffle"
    title = "Shuffle"
    example = "Before Filter Range, it turns 'the first 100' into a random 100."
    keywords = ("random order", "permute", "mix")
    in_model = "skipped"
    inputs = (WHOLE_TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        return dict.fromkeys(("exa", "ori"), inputs["exa"])

    def run(self, inputs: Values, context: Context) -> Values:
        from numpy.random import default_rng

        table = inputs["exa"]
        return {
            "exa": table.take(default_rng(self.seed(context)).permutation(len(table)), context),
            "ori": table,
        }

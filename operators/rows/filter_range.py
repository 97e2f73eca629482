from __future__ import annotations

from portwire.operators.contract import (
    ORIGINAL,
    TABLE_IN,
    TABLE_OUT,
    Context,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.parameters import parameter
from portwire.ports.errors import PortwireError


class FilterRange(Operator):
    """Keeps the rows from one number to another."""

    key = "filter_range"
    title = "Filter Example Range"
    example = "After Sort, rows 1 to 10 are the top ten."
    keywords = ("head", "first", "top", "limit", "slice", "filter range")
    in_model = "skipped"
    inputs = (TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL)

    first_example: int = parameter(1, label="First row", ge=1)
    last_example: int = parameter(100, "It is kept too.", label="Last row", ge=1)
    invert_filter: bool = parameter(False, "Keep the other rows instead.")

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if self.first_example > self.last_example:
            raise PortwireError("The first row comes after the last. Swap them.", "first_example")
        return dict.fromkeys(("exa", "ori"), inputs["exa"])

    def run(self, inputs: Values, context: Context) -> Values:
        import numpy as np

        from portwire.ports.memory import require_memory
        from portwire.ports.stacking import stacked
        from portwire.ports.table import Table

        table = inputs["exa"]
        if self.invert_filter:
            total = table.count(context)
        else:
            total = table.count_until(self.last_example, context)
        start, stop = min(self.first_example - 1, total), min(self.last_example, total)
        spans = [(0, start), (stop, total)] if self.invert_filter else [(start, stop)]
        if table.is_from_file:
            places = np.concatenate([np.arange(*span) for span in spans])
            return {"exa": table.picked(places), "ori": table}
        if not isinstance(table, Table):
            rows = sum(end - begin for begin, end in spans)
            require_memory(
                16 * rows * len(table.schema.columns), f"These {rows:,} rows take", "Keep fewer."
            )
        return {"exa": stacked([table.page(*span, context) for span in spans]), "ori": table}

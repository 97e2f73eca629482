from __future__ import annotations

from portwire.operators.contract import Context, Notes, Schemas, Values
from portwire.operators.parameters import parameter
from portwire.operators.rows.seeded import Seeded
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Column, ColumnType, Schema


class GenerateData(Seeded):
    """Makes a table of random numbers, spread evenly over a range.

    Follow it with Generate Attributes for a label, or with Generate ID for a series.
    """

    key = "generate_data"
    title = "Generate Data"
    example = (
        "100 rows of att1 and att2, from which 'att1 > att2' makes a label to try a learner on."
    )
    keywords = ("random", "synthetic", "test data", "uniform", "empty rows")
    outputs = (Port("out", PortType.TABLE, "output"),)

    number_examples: int = parameter(100, label="Rows", ge=0)
    number_of_attributes: int = parameter(5, label="Columns", ge=0, le=100_000)
    attributes_lower_bound: float = parameter(0.0, label="From", ge=-1e300)
    attributes_upper_bound: float = parameter(1.0, label="To", le=1e300)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if self.attributes_lower_bound > self.attributes_upper_bound:
            raise PortwireError("'From' is greater than 'To'. Swap them.", "attributes_lower_bound")
        names = (f"att{place + 1}" for place in range(self.number_of_attributes))
        return {"out": Schema(tuple(Column(name, ColumnType.REAL) for name in names))}

    def run(self, inputs: Values, context: Context) -> Values:
        from numpy.random import default_rng

        from portwire.ports.memory import require_memory
        from portwire.ports.table import Table

        columns, rows = self.predict(inputs, context)["out"].columns, self.number_examples
        require_memory(8 * rows * (len(columns) + 1), f"{rows:,} rows take", "Ask for fewer.")
        numbers = default_rng(self.seed(context)).uniform(
            self.attributes_lower_bound, self.attributes_upper_bound, (len(columns), rows)
        )
        return {"out": Table.of(dict(zip(columns, numbers, strict=True)), rows)}

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from portwire.operators.contract import WHOLE_TABLE_IN, Context, Notes, Schemas, Values
from portwire.operators.parameters import Parameters, parameter
from portwire.operators.rows.seeded import Splits
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType

PARTITION = Port("par", PortType.TABLE, "partition", many=True)


class Share(Parameters):
    ratio: float = parameter(0.5, ge=0)


class SplitData(Splits):
    """Divides the rows among several outputs. With the same seed, the parts are RapidMiner's."""

    key = "split_data"
    title = "Split Data"
    example = "The ratios 0.7 and 0.3 give a training and a test set."
    keywords = ("train test", "partition", "holdout", "divide")
    in_model = "skipped"
    inputs = (WHOLE_TABLE_IN,)
    outputs = (PARTITION,)

    partitions: list[Share] = parameter(
        [{"ratio": 0.7}, {"ratio": 0.3}],
        "Scaled to sum 1.",
        min_length=1,
        max_length=400,
        validate_default=True,
    )

    @classmethod
    def outputs_for(cls, parameters: Mapping[str, Any]) -> tuple[Port, ...]:
        ratios = parameters.get("partitions")
        return (replace(PARTITION, least=len(ratios) if isinstance(ratios, list) else 1),)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if not any(share.ratio for share in self.partitions):
            raise PortwireError("All ratios are 0. Raise one.", "partitions")
        self.require_label(inputs["exa"])
        return {f"par {number}": inputs["exa"] for number in range(1, len(self.partitions) + 1)}

    def run(self, inputs: Values, context: Context) -> Values:
        import numpy as np

        table = inputs["exa"]
        parts = self.parts(table, [share.ratio for share in self.partitions], context)
        return {
            f"par {n + 1}": table.take(np.flatnonzero(parts == n), context)
            for n in range(len(self.partitions))
        }

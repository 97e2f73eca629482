from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from portwire.operators.contract import WHOLE_TABLE_IN, Context, Notes, Schemas, Values
from portwire.operators.parameters import Parameters, parameter
from portwire.operators.rows.seeded import Seeded
from portwire.ports.port import Port, PortType
from portwire.ports.schema import require_role

PARTITION = Port("par", PortType.TABLE, "partition", many=True)


class Share(Parameters):
    ratio: float = parameter(0.5, gt=0)


class SplitData(Seeded):
    """Divides the rows among several outputs. With the same seed, the parts are RapidMiner's."""

    key = "split_data"
    title = "Split Data"
    example = "The ratios 0.7 and 0.3 give a training and a test set."
    keywords = ("train test", "partition", "holdout", "divide")
    inputs = (WHOLE_TABLE_IN,)
    outputs = (PARTITION,)

    partitions: list[Share] = parameter(
        [{"ratio": 0.7}, {"ratio": 0.3}],
        "Scaled to sum 1.",
        min_length=1,
        max_length=400,
        validate_default=True,
    )
    sampling_type: Literal[
        "automatic", "linear sampling", "shuffled sampling", "stratified sampling"
    ] = parameter(
        "automatic", "Automatic is stratified if there is a nominal label, else shuffled."
    )

    @classmethod
    def outputs_for(cls, parameters: Mapping[str, Any]) -> tuple[Port, ...]:
        ratios = parameters.get("partitions")
        return (replace(PARTITION, least=len(ratios) if isinstance(ratios, list) else 1),)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if self.sampling_type == "stratified sampling":
            require_role(inputs["exa"], "label")
        return {f"par {number}": inputs["exa"] for number in range(1, len(self.partitions) + 1)}

    def run(self, inputs: Values, context: Context) -> Values:
        import numpy as np

        from portwire.operators.rows.drawing import partition

        table, method = inputs["exa"], self.sampling_type.split()[0]
        if method == "automatic":
            label = table.schema.with_role("label")
            method = "stratified" if label and label.type.is_string else "shuffled"
        parts = partition(
            table, [share.ratio for share in self.partitions], method, self.seed(context)
        )
        return {
            f"par {n + 1}": table.take(np.flatnonzero(parts == n), context)
            for n in range(len(self.partitions))
        }

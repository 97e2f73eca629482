"""The common shape of the operators inside Process Documents."""

from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.contract import Context, Operator, Values
from portwire.ports.port import Port, PortType

if TYPE_CHECKING:
    from portwire.ports.documents import Documents
    from portwire.ports.model import FittedStep

DOCUMENTS = Port("doc", PortType.DOCUMENTS, "documents")


class DocumentStep(Operator):
    """Treats each document by itself, so batches of them may run in parallel."""

    inputs = outputs = (DOCUMENTS,)
    in_model = "replayed"

    def run(self, inputs: Values, context: Context) -> Values:
        return {"doc": self.apply(inputs["doc"], context)}

    def replay(self, value: Documents, step: FittedStep, context: Context) -> Documents:
        return self.apply(value, context)

    def apply(self, documents: Documents, context: Context) -> Documents:
        raise NotImplementedError

from __future__ import annotations

from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.control.ports import THROUGH
from portwire.operators.parameters import parameter
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType


class Remember(Operator):
    """Keeps a value under a name, for a Recall that runs later, in any sub-process.

    With nothing wired to it, it forgets that name. Nothing is kept from one run to the next: for
    that, use Store.
    """

    key = "remember"
    title = "Remember"
    example = "Remember the training's word list as words, and Recall it inside a loop."
    keywords = ("keep", "variable", "portal", "forget", "clear log")
    inputs = (Port("inp", PortType.ANY, "value to keep", optional=True, streams=True),)
    outputs = (Port("inp", PortType.ANY, "the same value"),)
    in_model = "skipped"
    remembers = True

    name: str = parameter("value", min_length=1)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        return inputs

    def run(self, inputs: Values, context: Context) -> Values:
        return {**inputs, "kept": inputs.get("inp")}


class Recall(Operator):
    """Gives what a Remember or a Log that ran earlier has kept under a name.

    Boxes that no wire orders run in the order in which they were added. To make it wait for a
    box, wire that to thr.
    """

    key = "recall"
    title = "Recall"
    example = "After a loop, Recall gives the table that a Log inside it has filled."
    keywords = ("get", "variable", "portal", "log to data")
    inputs = (THROUGH,)
    outputs = (Port("out", PortType.ANY, "what was kept"), THROUGH)
    recalls = True

    name: str = parameter("value", min_length=1)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        return inputs

    def run(self, inputs: Values, context: Context) -> Values:
        if context.recalled is None:
            raise PortwireError(
                f"Nothing is kept as '{self.name}' when this runs. Check the name, and that its "
                "Remember or Log runs first.",
                "name",
            )
        return {**inputs, "out": context.recalled}

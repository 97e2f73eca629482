from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import parameter
from portwire.ports.port import Port, PortType

THROUGH = Port("thr", PortType.ANY, "through", optional=True, streams=True, many=True)


class SetMacro(Operator):
    """Gives a macro a value, for the operators that run after this one.

    Any parameter can use it as %{name}. What enters at thr passes through unchanged, so that
    wires can fix the order.
    """

    key = "set_macro"
    title = "Set Macro"
    example = "Set limit to 0.5, and write %{limit} as the value of a later filter."
    keywords = ("variable", "constant", "define")
    inputs = outputs = (THROUGH,)
    macro_parameter = "macro"

    macro: str = parameter("name", "The macro's name.", min_length=1)
    value: str = parameter("", "Its value.")

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        notes.set_macro(self.macro, self.value)
        return inputs

    def run(self, inputs: Values, context: Context) -> Values:
        context.set_macro(self.macro, self.value)
        return inputs

from __future__ import annotations

from portwire.operators.addresses import HIDDEN
from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.control.ports import THROUGH
from portwire.operators.expressions.vocabulary import is_volatile
from portwire.operators.parameters import Expression, parameter
from portwire.operators.secret_names import may_name_secret
from portwire.ports.errors import PortwireError


class SetMacro(Operator):
    """Gives a macro a value, for the operators that run after this one.

    Any parameter can use it as %{name}. What enters at thr passes through unchanged, so that
    wires can fix the order.
    """

    key = "set_macro"
    title = "Set Macro"
    example = "Set limit to 0.5, and write %{limit} as the value of a later filter."
    keywords = ("variable", "constant", "define", "calculate")
    presets = {"Generate Macro": {"is_calculated": True}}
    in_model = "skipped"
    inputs = outputs = (THROUGH,)
    macro_parameter = "macro"
    binds_macros = ("expression",)

    macro: str = parameter("name", "The macro's name.", min_length=1)
    is_calculated: bool = parameter(False, label="Calculate it")
    value: str = parameter("", "Its value.", when={"is_calculated": False})
    expression: Expression = parameter("", "Such as 100 - %{share}.", when={"is_calculated": True})

    @property
    def is_volatile(self) -> bool:
        return is_volatile(self.expression, self.macros)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        value = self._value()
        notes.set_macro(self.macro, None if self.is_volatile else value)
        return inputs

    def run(self, inputs: Values, context: Context) -> Values:
        context.set_macro(self.macro, self._value())
        return inputs

    def _value(self) -> str:
        if not self.is_calculated:
            if self.value == HIDDEN and may_name_secret(self.macro):
                raise PortwireError(
                    "The value is a secret, which is never saved. Type it here again, or define "
                    "the macro under Macros, where --macro can set it.",
                    "value",
                )
            return self.value
        from portwire.operators.control.extract_macro import macro_text
        from portwire.operators.expressions.evaluation import as_column
        from portwire.ports.table import Table

        return macro_text(as_column(self.macro, self.expression, Table.of({}, 1), self.macros)[1])

from __future__ import annotations

from pathlib import Path

from portwire.operators.access.files import read_bytes
from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.control.ports import INPUTS, OUTPUTS, at_ports, unknown_outputs
from portwire.operators.parameters import InputFile, Parameters, parameter


class Macro(Parameters):
    name: str = parameter("", min_length=1)
    value: str = parameter("")


class ExecuteProcess(Operator):
    """Runs another process file, Portwire's or RapidMiner's, as one box.

    Its inputs enter that process at inp, and what reaches res there leaves here. Each Run runs it
    anew.
    """

    key = "execute_process"
    title = "Execute Process"
    example = "Keep your cleaning steps in clean.portwire, and use them in every study."
    keywords = ("call", "include", "reuse", "run file", "component")
    inputs = (INPUTS,)
    outputs = (OUTPUTS,)
    may_write = True

    file: InputFile = parameter("", label="Process")
    set_macros: list[Macro] = parameter(
        [], "They take the place of that process's own.", label="Macros"
    )

    @property
    def is_volatile(self) -> bool:
        return True

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        read_bytes(self.file, 0)
        return unknown_outputs()

    def run(self, inputs: Values, context: Context) -> Values:
        read_bytes(self.file, 0)
        macros = {macro.name: macro.value for macro in self.set_macros}
        return at_ports(OUTPUTS, context.run_process(Path(self.file), inputs, macros))

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from portwire.operators.access.files import read_bytes
from portwire.operators.contract import (
    Context,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.control.ports import INPUTS, OUTPUTS
from portwire.operators.parameters import (
    InputFile,
    Parameters,
    parameter,
)
from portwire.ports.schema import (
    Schema,
)

if TYPE_CHECKING:
    pass


MOST_RESULTS = 50
"""That the check expects."""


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
        return {f"out {number}": Schema(partial=True) for number in range(1, MOST_RESULTS + 1)}

    def run(self, inputs: Values, context: Context) -> Values:
        read_bytes(self.file, 0)
        results = context.run_process(
            Path(self.file), inputs, {m.name: m.value for m in self.set_macros}
        )
        return {"out" + port[3:]: value for port, value in results.items()}

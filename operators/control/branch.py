from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from portwire.operators.contract import Context, Forecasts, Holder, Notes, Round, Schemas, Values
from portwire.operators.control.ports import INPUTS, OUTPUTS, at_ports
from portwire.operators.expressions.vocabulary import is_volatile
from portwire.operators.parameters import ColumnName, Expression, InputFile, parameter
from portwire.ports.errors import PortwireError, about_trust
from portwire.ports.port import Port, PortType
from portwire.ports.runner import INLINE, Runner

THEN = replace(OUTPUTS, name="the", title="then")
ELSE = replace(OUTPUTS, name="els", title="else")


class Branch(Holder):
    """Runs one of two parts of a process, as a condition says.

    Inside, wire the one part between the ports called the, and the other between those called
    els. What reaches 'the 1' or 'els 1' leaves at out 1. If nothing is wired on the side that is
    taken, the inputs pass through.
    """

    key = "branch"
    title = "Branch"
    example = 'With the condition %{language} == "de", German text gets other steps than the rest.'
    keywords = ("if", "then", "else", "condition", "switch", "choose")
    presets = {"Handle Exception": {"condition_type": "it works"}}
    binds_macros = ("expression",)
    inputs = (INPUTS,)
    outputs = (OUTPUTS,)
    inner_sources = inner_sinks = (THEN, ELSE)

    condition_type: Literal[
        "expression", "enough rows", "column exists", "file exists", "it works"
    ] = parameter(
        "expression",
        "Rows and columns are those at inp 1. With 'it works', els runs if the other side fails.",
        label="Condition",
    )
    expression: Expression = parameter(
        "true",
        "It may use macros. Extract Macro puts a figure into one.",
        when={"condition_type": "expression"},
    )
    fewest_rows: int = parameter(1, when={"condition_type": "enough rows"}, ge=0)
    attribute: ColumnName = parameter("", label="Column", when={"condition_type": "column exists"})
    file: InputFile = parameter("", when={"condition_type": "file exists"})

    @property
    def is_volatile(self) -> bool:
        return is_volatile(self.expression, self.macros)

    def sources(self, round: Round, inputs: Values, context: Context) -> Values:
        return _on_both_sides(inputs)

    def inner_schemas(self, inputs: Schemas) -> Schemas:
        """Partial, since a side may count on what its condition ensures."""
        return _on_both_sides(
            {port: replace(schema, partial=True) for port, schema in inputs.items()}
        )

    def gathered(self, sinks: Forecasts) -> Forecasts:
        return {
            port: (PortType.ANY, replace(schema, partial=True))
            for port, (_, schema) in at_ports(OUTPUTS, sinks).items()
        }

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if self.condition_type in ("enough rows", "column exists") and "inp 1" not in inputs:
            raise PortwireError("inp 1 is not wired. Wire the table to be tested to it.")
        if self.condition_type == "expression":
            self._is_met({}, INLINE)
        return {}

    def run(self, inputs: Values, context: Context) -> Values:
        if self.condition_type != "it works":
            return self._run_without(
                ELSE if self._is_met(inputs, context) else THEN, inputs, context
            )
        try:
            return self._run_without(ELSE, inputs, context)
        except PortwireError as error:
            if about_trust(error.fixes):  # the side did not fail: it was not allowed to try
                raise
            context.warn(f"The other side ran, since this failed: {error}")
            return self._run_without(THEN, inputs, context)

    def _run_without(self, other: Port, inputs: Values, context: Context) -> Values:
        [results] = context.inner.results([Round(without=(other.name,))])
        return at_ports(OUTPUTS, results or inputs)

    def _is_met(self, inputs: Values, runner: Runner) -> bool:
        from portwire.operators.expressions.evaluation import as_mask
        from portwire.ports.table import Table
        from portwire.ports.values import as_table

        match self.condition_type:
            case "expression":
                return bool(as_mask(self.expression, Table.of({}, 1), self.macros)[0])
            case "file exists":
                return bool(self.file) and Path(self.file).is_file()
            case "enough rows":
                return as_table(inputs["inp 1"]).count(runner) >= self.fewest_rows
        head = as_table(inputs["inp 1"]).page(0, 0)
        return self.attribute in head.frame or any(
            self.attribute in head.block_names(b) for b in head.blocks
        )


def _on_both_sides(inputs: Mapping[str, Any]) -> dict[str, Any]:
    return at_ports(THEN, inputs) | at_ports(ELSE, inputs)

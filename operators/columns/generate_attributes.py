from __future__ import annotations

import re
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from portwire.operators.contract import Context, Values
from portwire.operators.expressions.vocabulary import columns_in, is_volatile, needs_all_rows
from portwire.operators.macros import substituted
from portwire.operators.parameters import Expression, Parameters, parameter
from portwire.operators.table_step import RowWiseStep
from portwire.ports.errors import PortwireError
from portwire.ports.runner import INLINE, Runner
from portwire.ports.schema import REGULAR, Schema

if TYPE_CHECKING:
    from portwire.ports.any_table import Uses
    from portwire.ports.model import FittedStep
    from portwire.ports.table import Table


class Formula(Parameters):
    name: str = parameter("", min_length=1)
    expression: Expression = parameter("")


class GenerateAttributes(RowWiseStep):
    """Computes new columns from expressions, or replaces old ones.

    Write a column by its name, in square brackets if it has spaces. Text stands in double quotes.
    A later expression may use the columns of earlier ones.
    """

    key = "generate_attributes"
    title = "Generate Attributes"
    version = 2
    example = 'if([Course Rating] >= 4, "good", "poor") sorts rows into two classes.'
    keywords = ("formula", "expression", "calculate", "compute", "new column", "mutate")
    draws = True
    binds_macros = ("function_descriptions",)

    function_descriptions: list[Formula] = parameter([], label="Columns")
    keep_all: bool = parameter(
        True,
        "Off: only the new columns and those with a role stay.",
        label="Keep the other columns",
    )

    @property
    def is_volatile(self) -> bool:
        return any(
            is_volatile(formula.expression, self.macros) for formula in self.function_descriptions
        )

    def apply(self, table: Table, runner: Runner, seed: int = 0) -> Table:
        from portwire.operators.expressions.evaluation import as_column

        names = [substituted(formula.name, self.macros) for formula in self.function_descriptions]
        for place, (name, formula) in enumerate(
            zip(names, self.function_descriptions, strict=True)
        ):
            try:
                column, values = as_column(
                    name, formula.expression, table, self.macros, (seed, place)
                )
            except PortwireError as error:
                raise PortwireError(f"In '{name}': {error}", "function_descriptions") from None
            old = table.schema.find(name)
            table = table.with_column(replace(column, role=old.role) if old else column, values)
        if self.keep_all:
            return table
        return table.with_schema(
            table.schema.only([c.name for c in table.schema.columns if c.role != REGULAR] + names)
        )

    def run(self, inputs: Values, context: Context) -> Values:
        is_whole = any(
            needs_all_rows(row.expression, self.macros) for row in self.function_descriptions
        )
        table = inputs["exa"].whole(context) if is_whole else inputs["exa"]
        step = partial(self.apply, runner=INLINE, seed=context.seed)
        return {"exa": table.mapped(step, self.uses(table.schema)), "ori": inputs["exa"]}

    def uses(self, schema: Schema) -> Uses:
        from portwire.ports.any_table import Uses

        text = " ".join(formula.expression for formula in self.function_descriptions)
        names = [substituted(formula.name, self.macros) for formula in self.function_descriptions]
        return Uses(None if schema.blocks else columns_in(text, schema.names), names)

    def origins(self, name: str, step: FittedStep, before: Schema) -> set[str]:
        found = {name}
        for formula in reversed(self.function_descriptions):
            if (made := substituted(formula.name, self.macros)) in found:
                text = formula.expression + " ".join(self.macros.values())
                known = (*before.names, *(other.name for other in self.function_descriptions))
                found = found - {made} | {c for c in known if _is_named(c, text)} | {*before.blocks}
        return found


def _is_named(column: str, expression: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(column)}(?!\w)", expression))

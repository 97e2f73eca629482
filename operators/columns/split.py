from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.parameters import parameter
from portwire.operators.table_step import TableStep
from portwire.operators.tables.selection import ChoosesFittingColumns
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, unused_name

if TYPE_CHECKING:
    from portwire.ports.table import Table


class Split(TableStep, ChoosesFittingColumns):
    """Splits the values of a column into several columns. Parts of text are text too."""

    key = "split"
    title = "Split"
    example = "At ',' the value 'red, blue' gives colour_1 = red and colour_2 = blue."
    keywords = ("separate", "text to columns", "delimiter", "parts")
    in_model = "replayed"
    columns_follow_values = True

    split_pattern: str = parameter(
        ",", "One character, or a regular expression.", label="Split at", min_length=1
    )
    split_mode: Literal["ordered_split", "unordered_split"] = parameter(
        "ordered_split",
        "Ordered: a column for each place. Unordered: a true-or-false column for each value.",
    )
    trim_parts: bool = parameter(True, "Drops the spaces around each part.")

    def apply(self, table: Table, runner: Runner) -> Table:
        from portwire.operators.columns.parts import split_parts
        from portwire.ports.table import column_for

        chosen, taken = set(self.fitting(table, "nominal")), set(table.schema.names)
        values: dict[Column, Any] = {}
        for column, cells in table.arrays().items():
            if column not in chosen:
                values[column] = cells
                continue
            parts = split_parts(
                table.series(column.name),
                self.split_pattern,
                self.split_mode == "ordered_split",
                self.trim_parts,
                runner,
            )
            for suffix, part in parts.items():
                taken.add(name := unused_name(f"{column.name}_{suffix}", taken))
                kind = column_for(name, part).type
                values[Column(name, kind, two_valued=self.split_mode != "ordered_split")] = part
        return table.with_cells(values)

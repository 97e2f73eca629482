from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.parameters import ColumnName, parameter
from portwire.operators.patterns import compiled
from portwire.operators.table_step import RowWiseStep
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType, unused_name

if TYPE_CHECKING:
    from portwire.ports.table import Table


class ExtractPattern(RowWiseStep):
    """Makes a column of each group in a regular expression's first match.

    A group written as (?<name>...) names its column. A row without a match gets missing values.
    """

    key = "extract_pattern"
    title = "Extract Pattern"
    example = "(?<year>\\d{4})-(?<month>\\d\\d) takes year and month from 'report 2024-03'."
    keywords = ("regex", "regular expression", "groups", "capture", "parse")

    attribute: ColumnName = parameter("", label="Column")
    regular_expression: str = parameter("", min_length=1)

    def apply(self, table: Table, runner: Runner) -> Table:
        from portwire.operators.columns.parts import extracted

        table.schema.require(self.attribute, "attribute")
        names = {
            n: name
            for name, n in compiled(
                self.regular_expression, "regular_expression"
            ).groupindex.items()
        }
        for number, values in enumerate(
            extracted(table.series(self.attribute), self.regular_expression, runner), 1
        ):
            name = unused_name(names.get(number, f"{self.attribute}_{number}"), table.schema.names)
            table = table.with_column(Column(name, ColumnType.NOMINAL), values)
        return table

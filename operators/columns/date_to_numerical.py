from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from portwire.operators.parameters import ColumnName, parameter
from portwire.operators.table_step import RowWiseStep
from portwire.ports.errors import PortwireError
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType, unused_name

if TYPE_CHECKING:
    from portwire.ports.table import Table

WITHIN = {
    "millisecond": ("second",),
    "second": ("minute", "hour", "day"),
    "minute": ("hour", "day"),
    "hour": ("day",),
    "day": ("month", "week", "year"),
    "week": ("year", "month"),
    "month": ("year", "quarter"),
    "quarter": ("year",),
    "half year": ("year",),
    "year": ("era",),
}
"""What each unit can be counted within, beside the epoch. The first is the usual one."""


class DateToNumerical(RowWiseStep):
    """Takes one part of a date as a number, such as its month or its day of the week.

    Days, weeks, months and quarters count from 1, and the parts of a day from 0. A week starts on
    Sunday, and week 1 is the one that holds the first day of the year or month.
    """

    key = "date_to_numerical"
    title = "Date to Numerical"
    example = (
        "The day within the week is 2 for a Monday, and the month within the year 3 for March."
    )
    keywords = ("date part", "year", "month", "weekday", "hour", "extract", "calendar")

    attribute_name: ColumnName = parameter("", label="Column")
    time_unit: Literal[
        "year", "half year", "quarter", "month", "week", "day", "hour", "minute", "second",
        "millisecond",
    ] = parameter("year", label="Unit")  # fmt: skip
    relative_to: Literal[
        "usual", "epoch", "era", "year", "quarter", "month", "week", "day", "hour", "minute",
        "second",
    ] = parameter(
        "usual", "Usual is as a calendar or a clock shows it. Epoch counts from 1970.",
        label="Within",
    )  # fmt: skip
    keep_old_attribute: bool = parameter(
        True, "Off: the number takes the date's place.", label="Keep the date"
    )

    def apply(self, table: Table, runner: Runner) -> Table:
        from portwire.operators.columns.date_parts import date_part

        column = table.schema.require(self.attribute_name, "attribute_name")
        if column.type is not ColumnType.DATE_TIME:
            raise PortwireError(
                f"Wrong type: '{column.name}' holds no dates. Use Change Type first.",
                "attribute_name",
            )
        options = (*WITHIN[self.time_unit], "epoch")
        within = options[0] if self.relative_to == "usual" else self.relative_to
        if within not in options:
            raise PortwireError(
                f"The {self.time_unit} is not counted within the {within}. "
                f"Choose {' or '.join(options)}.",
                "relative_to",
            )
        numbers = date_part(table.frame[column.name], self.time_unit, within)
        if self.keep_old_attribute:
            name = unused_name(f"{column.name}_{self.time_unit}", table.schema.names)
            return table.with_column(Column(name, ColumnType.INTEGER), numbers)
        return table.with_column(replace(column, type=ColumnType.INTEGER), numbers)

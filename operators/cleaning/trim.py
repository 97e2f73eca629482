from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.table_step import StringStep
from portwire.operators.tables.selection import FilterType, choose_by

if TYPE_CHECKING:
    from portwire.ports.table import Series


class Trim(StringStep):
    """Removes the spaces before and after values. A value of spaces alone becomes missing."""

    key = "trim"
    title = "Trim"
    example = "' Lyon ' and 'Lyon' become one value."
    keywords = ("strip", "whitespace", "spaces", "clean")

    attribute_filter_type: FilterType = choose_by("all")

    def changed(self, values: Series) -> Series:
        from portwire.operators.tables.conversion import without_empty

        return without_empty(values.str.strip())

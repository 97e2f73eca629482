from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.parameters import parameter
from portwire.operators.patterns import replaced
from portwire.operators.table_step import StringStep

if TYPE_CHECKING:
    from portwire.ports.table import Series


class Replace(StringStep):
    """Replaces the parts of values that match a pattern. A value that becomes empty is missing."""

    key = "replace"
    title = "Replace"
    example = "Replacing <[^>]+> by nothing removes HTML tags."
    keywords = ("regex", "substitute", "find and replace", "remove", "clean")

    replace_what: str = parameter("", "A regular expression.", min_length=1)
    replace_by: str = parameter("", "$1 stands for its first group.")

    def changed(self, values: Series) -> Series:
        from portwire.operators.tables.conversion import without_empty

        values = replaced(values, self.replace_what, self.replace_by, "replace_what")
        return values if self.replace_by and "$" not in self.replace_by else without_empty(values)

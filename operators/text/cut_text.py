from __future__ import annotations

from typing import TYPE_CHECKING

from portwire.operators.parameters import parameter
from portwire.operators.patterns import compiled
from portwire.operators.table_step import TableStep
from portwire.operators.text.raw_text import ReadsRawText
from portwire.ports.runner import Runner

if TYPE_CHECKING:
    from portwire.ports.table import Table


class CutText(TableStep, ReadsRawText):
    """Makes a row of each match of a regular expression, or of its first group if it has one.

    The other columns are repeated. A text without a match gives no row.
    """

    key = "cut_text"
    title = "Cut Out Matches"
    example = "`#(\\w+)` gives a row for each hashtag, and `(?s)<li>(.*?)</li>` for each item."
    keywords = ("cut document", "find all", "regex", "regular expression", "segments", "hashtags")

    regular_expression: str = parameter("", min_length=1)

    def apply(self, table: Table, runner: Runner) -> Table:
        import numpy as np

        from portwire.operators.tables.conversion import as_strings
        from portwire.operators.text.part_rows import row_per_part

        column = self.text_column(table.schema)
        pattern = compiled(self.regular_expression, "regular_expression")
        group = min(pattern.groups, 1)
        found = [
            [match[group] for match in pattern.finditer(text or "") if match[group]]
            for text in as_strings(table.frame[column.name]).to_pylist()
        ]
        rows = np.repeat(np.arange(len(table)), np.fromiter(map(len, found), int))
        return row_per_part(table, column, rows, [part for own in found for part in own], runner)

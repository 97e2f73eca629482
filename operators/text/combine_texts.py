from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from portwire.operators.parameters import ColumnName, ColumnNames, parameter
from portwire.operators.table_step import TableStep
from portwire.operators.text.reading import chosen_texts
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType, unused_name

if TYPE_CHECKING:
    from portwire.ports.table import Table


class CombineTexts(TableStep):
    """Joins texts into one: those of a row's columns, of a group's rows, or of the whole table.

    Missing and empty texts are skipped. Where rows are joined, their other columns are dropped.
    """

    key = "combine_texts"
    title = "Combine Texts"
    example = "For each value of Author, all that author's posts become one text."
    keywords = ("concatenate", "merge", "join", "combine documents", "data to documents")

    columns: ColumnNames = parameter([], "With none ticked: the text columns.")
    one_for: Literal["each row", "each value", "the table"] = parameter(
        "each row", label="One text for"
    )
    group_column: ColumnName = parameter("", label="Of column", when={"one_for": "each value"})
    separator: Literal["space", "line break", "blank line"] = parameter("space")
    name: str = parameter("text", "Of the new column.", min_length=1)

    def apply(self, table: Table, runner: Runner) -> Table:
        import numpy as np
        import pandas as pd
        import pyarrow as pa
        import pyarrow.compute as pc

        from portwire.operators.tables.conversion import as_strings
        from portwire.ports.table import Table

        names = chosen_texts(table.schema, self.columns, "columns")
        kept = {column: own for column, own in table.cells().items() if column.name not in names}
        groups, count, blocks = np.arange(len(table)), len(table), table.blocks
        if self.one_for == "the table":
            groups, count, kept, blocks = np.zeros(len(table), int), 1, {}, ()
        elif self.one_for == "each value":
            column = table.schema.require(self.group_column, "group_column")
            groups, values = table.series(column.name).factorize(use_na_sentinel=False)
            count, kept, blocks = len(values), {column: pd.Series(values)}, ()
        chunks = [chunk for name in names for chunk in as_strings(table.frame[name]).chunks]
        texts = pa.chunked_array(chunks, pa.large_string()).combine_chunks()
        filled = np.flatnonzero(pc.binary_length(texts).fill_null(0).to_numpy())
        rows = filled % max(len(table), 1)
        order = np.lexsort((rows, groups[rows]))
        starts = np.append(0, np.bincount(groups[rows], minlength=count).cumsum())
        between = {"space": " ", "line break": "\n", "blank line": "\n\n"}[self.separator]
        joined = pc.binary_join(
            pa.LargeListArray.from_arrays(starts, texts.take(filled[order])),
            pa.scalar(between, texts.type),
        )
        added = Column(unused_name(self.name, [column.name for column in kept]), ColumnType.TEXT)
        return Table.of({added: pd.array(joined, dtype="str"), **kept}, count, blocks)

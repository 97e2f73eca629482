from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from portwire.operators.contract import TABLE_OUT, Context, Notes, Operator, Schemas, Values
from portwire.operators.similarity.pair_columns import PAIRS_IN, require_pairs
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.schema import METADATA, Column, ColumnType, Schema, unused_name

if TYPE_CHECKING:
    from portwire.ports.pair_table import PairTable

ADDED = (
    Column("group", ColumnType.INTEGER, METADATA),
    Column("group size", ColumnType.INTEGER, METADATA),
    Column("first of group", ColumnType.NOMINAL, METADATA, two_valued=True),
)


class GroupDuplicates(Operator):
    """Puts rows that are paired, directly or through others, into one group.

    Put a Filter Examples before it that keeps the pairs which are alike enough. The compared rows
    come out in their order, with their group's number and size. To drop the duplicates, keep the
    rows whose 'first of group' is true.
    """

    key = "group_duplicates"
    title = "Group Duplicates"
    example = "Of four rows, the pairs (1, 2) and (2, 4) make the groups 1, 1, 2 and 1."
    keywords = ("deduplicate", "near duplicates", "connected components", "merge", "entities")
    inputs = (PAIRS_IN,)
    outputs = (TABLE_OUT,)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        return {"exa": Schema(ADDED, partial=True)}

    def run(self, inputs: Values, context: Context) -> Values:
        import numpy as np
        import pandas as pd

        from portwire.operators.similarity.components import components
        from portwire.operators.tables.conversion import truths

        table = require_pairs(inputs["sim"], "sim")
        _require_chosen_pairs(table)
        rows = table.comparison.first
        earliest = components(table.selection, len(rows), context)
        is_first = earliest == np.arange(len(rows))
        values = (
            pd.array(is_first.cumsum()[earliest], "Int64"),
            pd.array(np.bincount(earliest)[earliest], "Int64"),
            truths(pd.Series(is_first)),
        )
        taken = {*rows.schema.names, *(column.name for column in ADDED)}
        kept = {  # a column of the same name makes way, so that the added ones can be foretold
            replace(column, name=unused_name(column.name, taken))
            if any(column.name == added.name for added in ADDED)
            else column: cells
            for column, cells in rows.cells().items()
        }
        return {"exa": rows.with_cells(kept | dict(zip(ADDED, values, strict=True)))}


def _require_chosen_pairs(table: PairTable) -> None:
    from portwire.operators.similarity.all_pairs import AllPairs

    if table.comparison.second is not None:
        raise PortwireError(
            "These pairs are of two tables, and groups are made within one. Append the tables, "
            "and compare their rows with Data to Similarity Data."
        )
    if isinstance(table.selection.source, AllPairs) and not table.selection.is_search:
        alike = {"column": "SIMILARITY", "comparator": "ge", "value": "0.9"}
        fix = Fix("Keep SIMILARITY ≥ 0.9", {"filters_list": [alike]}, insert="filter_examples")
        raise PortwireError(
            "Every row is paired with every other, which makes one group. Put a Filter Examples "
            "before it that keeps the pairs which are alike enough.",
            fixes=[fix] * (table.layout.score == "SIMILARITY"),
        )

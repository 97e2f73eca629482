from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from portwire.operators.parameters import parameter
from portwire.operators.table_step import TableStep
from portwire.operators.tables.selection import ChoosesFittingColumns
from portwire.ports.errors import PortwireError
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType, unused_name

if TYPE_CHECKING:
    from portwire.ports.table import Table


class DePivot(TableStep, ChoosesFittingColumns):
    """Makes a long table: each chosen column of a row becomes a row with its name and its value."""

    key = "de_pivot"
    title = "De-Pivot"
    version = 2
    example = "Columns 2023 and 2024 become two rows each, with index = 2023 and index = 2024."
    keywords = ("melt", "unpivot", "long", "gather", "stack")

    index_attribute: str = parameter("index", label="Column for the names", min_length=1)
    value_attribute: str = parameter("value", label="Column for the values", min_length=1)
    keep_missings: bool = parameter(
        False, "Off: a missing value gives no row.", label="Keep missing values"
    )

    create_nominal_index: bool = parameter(
        True, "Off: the columns are numbered from 1.", label="Give their names", rare=True
    )

    def apply(self, table: Table, runner: Runner) -> Table:
        import numpy as np
        import pandas as pd

        from portwire.operators.tables.conversion import end_to_end
        from portwire.ports.memory import require_memory

        table = table.lifted(self.named[0])
        if not (chosen := self.fitting(table, "any")):
            raise PortwireError(
                "No column is chosen. Choose at least one.", "attribute_filter_type"
            )
        names = pd.Index([column.name for column in chosen], dtype="str")
        others = table.with_schema(table.schema.without(names))
        require_memory(
            (others.nbytes + 32 * len(table)) * len(chosen),
            "The long table takes",
            "Choose fewer columns.",
        )
        index = Column(unused_name(self.index_attribute, others.schema.names), ColumnType.NOMINAL)
        value, values = end_to_end(table, chosen)
        taken = [*others.schema.names, index.name]
        value = replace(value, name=unused_name(self.value_attribute, taken))
        # Row by row, and within a row in the order of the columns.
        rows = np.arange(len(table)).repeat(len(chosen))
        places = np.tile(np.arange(len(chosen), dtype=np.min_scalar_type(-len(chosen))), len(table))
        sources = np.multiply(places, len(table), dtype=np.intp)
        cells = values.take(np.add(sources, rows, out=sources))
        if not self.keep_missings and values.isna().any():
            kept = np.flatnonzero(~cells.isna())
            rows, places, cells = rows[kept], places[kept], cells.take(kept)
        indices: Any = pd.Categorical.from_codes(places, names, validate=False)
        if not self.create_nominal_index:
            index = replace(index, type=ColumnType.INTEGER)
            indices = pd.Series(places, dtype="Int64") + 1
        return others.take(rows, runner).with_changed({index: indices, value: cells})

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.parameters import parameter
from portwire.operators.table_step import FittedStep
from portwire.ports.errors import PortwireError
from portwire.ports.schema import Column, ColumnType

if TYPE_CHECKING:
    from portwire.ports.table import Series


MOST_COLUMNS = 5000


class NominalToNumerical(FittedStep):
    """Turns nominal columns into numbers.

    Dummy coding gives a column of 0 and 1 for each value; a missing or unseen value gets 0 in all.
    Unique integers number the values from 0. The model at mod gives new rows the same columns.
    """

    key = "nominal_to_numerical"
    title = "Nominal to Numerical"
    example = "A column size with S and M becomes 'size = S' and 'size = M'."
    keywords = ("one-hot", "dummy", "encode", "indicator")
    takes = "nominal"
    columns_follow_values = True

    coding_type: Literal["dummy coding", "unique integers"] = parameter(
        "dummy coding", label="Coding"
    )

    def fit(self, column: Column, values: Series) -> dict[str, Any]:
        from portwire.operators.tables.conversion import convert, in_use

        values = convert(values, Column(column.name, ColumnType.NOMINAL))
        known = (values if column.two_valued else in_use(values)).cat.categories
        if self.coding_type == "dummy coding" and len(known) > MOST_COLUMNS:
            raise PortwireError(
                f"'{column.name}' has {len(known):,} values, too many for a column each. "
                "Leave it out, or use Process Documents."
            )
        return {"values": known}

    def transformed(
        self, column: Column, values: Series, fitted: dict[str, Any]
    ) -> dict[Column, Any]:
        import numpy as np
        from pandas.arrays import IntegerArray

        from portwire.operators.tables.conversion import convert
        from portwire.ports.memory import require_memory

        values, known = convert(values, Column(column.name, ColumnType.NOMINAL)), fitted["values"]
        places = np.append(known.get_indexer(values.cat.categories), -1).astype(np.int32)
        codes = places.take(values.cat.codes.to_numpy())
        if self.coding_type == "unique integers":
            return {
                Column(column.name, ColumnType.INTEGER, column.role): IntegerArray(
                    codes.astype(np.int64), codes < 0
                )
            }
        require_memory(
            8 * len(known) * len(codes),
            f"The columns for '{column.name}' take",
            "Use unique integers.",
        )
        nothing_missing = np.zeros(len(codes), bool)
        return {
            Column(f"{column.name} = {value}", ColumnType.INTEGER): IntegerArray(
                (codes == code).astype(np.int64), nothing_missing
            )
            for code, value in enumerate(known)
        }

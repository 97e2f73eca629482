from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from portwire.operators.parameters import CellValue, ColumnName, Parameters, parameter
from portwire.operators.table_step import FittedStep
from portwire.ports.errors import PortwireError, suggestion
from portwire.ports.schema import Column, ColumnType

if TYPE_CHECKING:
    from portwire.ports.table import Table


MOST_COLUMNS = 5000
COMPARED = {"coding_type": ("dummy coding", "effect coding")}


class ComparisonGroup(Parameters):
    column: ColumnName = parameter("")
    value: CellValue = parameter("")


class NominalToNumerical(FittedStep):
    """Turns nominal columns into numbers.

    Dummy coding gives a column of 0 and 1 for each value; a missing or unseen value gets 0 in all.
    Effect coding leaves out one value, whose rows get -1 in all. True or false gives binominal
    columns, as FP-Growth takes them. Unique integers number the values from 0. The model at mod
    gives new rows the same columns.
    """

    key = "nominal_to_numerical"
    title = "Nominal to Numerical"
    example = "A column size with S and M becomes 'size = S' and 'size = M'."
    keywords = ("one-hot", "dummy", "encode", "indicator")
    presets = {"Nominal to Binominal": {"coding_type": "true or false"}}
    takes = "nominal"
    columns_follow_values = True

    coding_type: Literal["dummy coding", "effect coding", "true or false", "unique integers"] = (
        parameter("dummy coding", label="Coding")
    )
    comparison_groups: list[ComparisonGroup] = parameter(
        [],
        "These values get no column. For effect coding, it is otherwise the first.",
        when=COMPARED,
        rare=True,
    )
    transform_binominal: bool = parameter(
        False,
        "Off: a column with up to two values only becomes binominal.",
        label="Split two values too",
        when={"coding_type": "true or false"},
    )
    use_underscore_in_name: bool = parameter(
        False, "Gives size_S in place of 'size = S'.", label="Names with _", rare=True
    )

    def fit(self, column: Column, table: Table) -> dict[str, Any]:
        from portwire.operators.tables.conversion import convert, in_use

        values = convert(table.series(column.name), Column(column.name, ColumnType.NOMINAL))
        known = (values if column.two_valued else in_use(values)).cat.categories
        if self.coding_type != "unique integers" and len(known) > MOST_COLUMNS:
            raise PortwireError(
                f"'{column.name}' has {len(known):,} values, too many for a column each. "
                "Leave it out, or use Process Documents."
            )
        group = {row.column: row.value for row in self.comparison_groups}.get(column.name)
        if group is not None and len(known) and group not in known:
            raise PortwireError(
                f"'{column.name}' has no value '{group}'. {suggestion(group, known)}".strip(),
                "comparison_groups",
            )
        if group is None and self.coding_type == "effect coding" and len(known):
            group = known[0]
        return {"values": known} if group is None else {"values": known, "compared with": group}

    def transformed(
        self, column: Column, table: Table, fitted: dict[str, Any]
    ) -> dict[Column, Any]:
        import numpy as np
        from pandas.arrays import IntegerArray

        from portwire.operators.tables.conversion import convert, nominal_at
        from portwire.ports.memory import require_memory
        from portwire.ports.table import nominal

        values = convert(table.series(column.name), Column(column.name, ColumnType.NOMINAL))
        known = fitted["values"]
        places = np.append(known.get_indexer(values.cat.categories), -1).astype(np.int32)
        codes = places.take(values.cat.codes.to_numpy())
        if self.coding_type == "unique integers":
            return {
                Column(column.name, ColumnType.INTEGER, column.role): IntegerArray(
                    codes.astype(np.int64), codes < 0
                )
            }
        if (
            self.coding_type == "true or false"
            and len(known) in (1, 2)
            and not self.transform_binominal
        ):
            two_valued = replace(column, type=ColumnType.NOMINAL, two_valued=True)
            return {two_valued: nominal_at(nominal(known), codes)}
        require_memory(
            8 * len(known) * len(codes),
            f"The columns for '{column.name}' take",
            "Use unique integers.",
        )
        joint, group = "_" if self.use_underscore_in_name else " = ", fitted.get("compared with")
        names = {
            code: column.name + joint + v for code, v in enumerate(known.tolist()) if v != group
        }
        if self.coding_type == "true or false":
            truth = nominal(["false", "true"])
            return {
                Column(name, ColumnType.NOMINAL, two_valued=True): nominal_at(
                    truth, (codes == code).view(np.int8)
                )
                for code, name in names.items()
            }
        marks = np.zeros((len(known) + 1, len(codes)), np.int64)  # the code -1 marks the last
        marks[codes, np.arange(len(codes))] = 1
        if self.coding_type == "effect coding" and group in known:
            marks[:, codes == known.get_loc(group)] = -1
        nothing_missing = np.zeros(len(codes), bool)
        return {
            Column(name, ColumnType.INTEGER): IntegerArray(marks[code], nothing_missing)
            for code, name in names.items()
        }

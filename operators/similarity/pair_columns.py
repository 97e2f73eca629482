"""The columns of a pair table, and the checks that the operators on pairs share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, TypeAlias

from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import REGULAR, Column, ColumnType, Schema, unused_name

if TYPE_CHECKING:
    from portwire.ports.any_table import AnyTable
    from portwire.ports.pair_table import Comparison, Layout, PairTable
    from portwire.ports.table import Series, Table

Side: TypeAlias = Literal["first", "second"]
Origins: TypeAlias = Mapping[Column, tuple[Side, str] | None]
"""Each column, with the side and the source column that it shows. The score has none."""

SIDES: tuple[Side, Side] = ("first", "second")
PAIRS_OUT = Port("sim", PortType.TABLE, "similarity example set")
PAIRS_IN = replace(PAIRS_OUT, streams=True)
ROW_NUMBER = Column("", ColumnType.INTEGER)


def pair_columns(
    first: Schema, second: Schema, is_similarity: bool, carried: Sequence[tuple[Side, Column]] = ()
) -> Origins:
    columns: dict[Column, tuple[Side, str] | None] = {}

    def carry(side: Side, column: Column, suffix: str) -> None:
        name = unused_name(f"{side.upper()}_{suffix}", [taken.name for taken in columns])
        columns[replace(column, name=name, role=REGULAR)] = side, column.name

    for side, schema in zip(SIDES, (first, second), strict=True):
        carry(side, id_column(schema), "ID")
    columns[Column("SIMILARITY" if is_similarity else "DISTANCE", ColumnType.REAL)] = None
    for side, column in dict.fromkeys(carried):
        carry(side, column, column.name)
    return columns


def laid_out(columns: Origins, comparison: Comparison) -> Layout:
    from portwire.ports.pair_table import Carried, Layout

    tables = dict(zip(SIDES, comparison.sides, strict=True))
    carried = {
        column.name: Carried(origin[0], _values(tables[origin[0]], origin[1]))
        for column, origin in columns.items()
        if origin
    }
    return Layout(Schema(tuple(columns)), carried)


def id_column(schema: Schema) -> Column:
    return schema.with_role("id") or ROW_NUMBER


def ids(table: Table) -> Series:
    """The id column's values, or row numbers if there is none."""
    return _values(table, id_column(table.schema).name)


def _values(table: Table, name: str) -> Series:
    import pandas as pd

    return table.series(name) if name else pd.Series(range(1, len(table) + 1), dtype="Int64")


def require_pairs(table: AnyTable, port: str) -> PairTable:
    from portwire.ports.pair_table import PairTable

    if not isinstance(table, PairTable):
        raise PortwireError(
            f"Its input {port} is no pair table that knows its source rows. Wire it from Data to "
            "Similarity Data, Cross Distances or Combine Similarities, with at most Filter "
            "Examples, Sort, Select Attributes or Set Role between."
        )
    return table

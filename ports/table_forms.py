"""The columns that other values have when they are wired into a table input."""

from portwire.ports.schema import Column, ColumnType, Schema

WORD_LIST_SCHEMA = Schema(
    (
        Column("word", ColumnType.TEXT),
        Column("in documents", ColumnType.INTEGER),
        Column("total", ColumnType.REAL),
    )
)
PERFORMANCE_SCHEMA = Schema(
    (Column("criterion", ColumnType.NOMINAL), Column("value", ColumnType.REAL))
)
AVERAGED_SCHEMA = Schema((*PERFORMANCE_SCHEMA.columns, Column("deviation", ColumnType.REAL)))
WEIGHTS_SCHEMA = Schema((Column("attribute", ColumnType.TEXT), Column("weight", ColumnType.REAL)))

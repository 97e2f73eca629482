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

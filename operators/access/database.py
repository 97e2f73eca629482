"""Reading and writing rows through SQLAlchemy."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import sqlalchemy as sa

from portwire.operators.access.batches import all_names, dense_batches, rows_of
from portwire.operators.access.connecting import connected
from portwire.operators.access.guessing import GuessOptions, guess_columns
from portwire.operators.access.names import column_names
from portwire.operators.access.python_cells import arrow_column
from portwire.operators.contract import Context
from portwire.operators.macros import MACRO, substituted
from portwire.operators.tables.spelling import Cells
from portwire.ports.any_table import AnyTable
from portwire.ports.errors import Fix, PortwireError, quoted
from portwire.ports.schema import ColumnType
from portwire.ports.table import Table

if TYPE_CHECKING:
    from portwire.operators.access.read_database import ReadDatabase
    from portwire.operators.access.write_database import WriteDatabase

FETCHED_ROWS = 2000
"""Few enough that the garbage collector does not visit them again and again."""
MOST_COLUMNS = 1600
LONGEST_POSTGRESQL_NAME = 63
_SQL_TYPES: dict[ColumnType, Any] = {
    ColumnType.INTEGER: sa.BigInteger,
    ColumnType.REAL: sa.Double,
    ColumnType.DATE_TIME: sa.DateTime,
}
_QUERY_PARTS = re.compile(
    r"""--[^\n]*|/\*.*?\*/|"[^"]*"|'(?:[^']|'')*'|%\{[^{}]+\}|::|:""", re.DOTALL
)


def bound_query(query: str, macros: Mapping[str, str]) -> tuple[str, dict[str, object]]:
    """The query with a placeholder for each macro, or for each text that holds one."""
    values: dict[str, object] = {}

    def placeholder(match: re.Match[str]) -> str:
        part = match[0]
        if part[0] not in "'%" or not MACRO.search(part):
            return part.replace(":", "\\:")
        value = substituted(
            part[1:-1].replace("''", "'") if part[0] == "'" else part, macros, "query"
        )
        if part[0] == "%" and re.fullmatch(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?", value):
            value = float(value) if "." in value else int(value)
        values[name := f"macro_{len(values)}"] = value
        return f" :{name} "

    return _QUERY_PARTS.sub(placeholder, query), values


def read_query(settings: ReadDatabase, context: Context) -> Table:
    query, values = bound_query(settings.query.strip().rstrip(";"), settings.macros)
    with connected(settings, read_only=True) as connection:
        # A server-side cursor takes one query and nothing else.
        result = connection.execution_options(stream_results=True).execute(sa.text(query), values)
        names = column_names(result.keys())
        is_sqlite = connection.dialect.name == "sqlite"
        columns: list[list[Any]] = [[] for _ in names]
        while batch := result.fetchmany(FETCHED_ROWS):
            for column, own in zip(columns, zip(*batch, strict=True), strict=True):
                column += own
            context.progress(0)
    cells = pa.table([_cells(column, is_sqlite) for column in columns], names)
    options = GuessOptions(
        settings.guess_text, "automatic", "", frozenset(), numbers=False, dates=False
    )
    return guess_columns(cells, options, context, context)[0]


def _cells(values: Sequence[Any], is_sqlite: bool) -> Cells:
    if set(map(type, values)) - {type(None)} == {Decimal}:  # Arrow's have no NaN or infinity
        values = [None if value is None or value.is_nan() else value for value in values]
        if any(value and value.is_infinite() for value in values):
            values = [None if value is None else float(value) for value in values]
    cells = arrow_column(values)
    if is_sqlite and pa.types.is_large_string(cells.type) and cells.null_count < len(cells):
        with suppress(pa.ArrowInvalid):  # SQLite keeps its dates as ISO text
            cells[:100].cast(pa.timestamp("us"))  # a failing cast is slow, so try a few first
            return cells.cast(pa.timestamp("us"))
    return cells


def write_rows(table: AnyTable, settings: WriteDatabase, context: Context) -> None:
    if len(names := all_names(table, context)) > MOST_COLUMNS:
        raise PortwireError(
            f"{len(names):,} columns are too many for a database table. "
            "Prune the words, or use Store."
        )
    types = {column.name: _SQL_TYPES.get(column.type, sa.Text) for column in table.schema.columns}
    # Keys of our own, since a name's odd characters would confuse the placeholders.
    columns = [
        sa.Column(name, types.get(name, sa.Double), key=f"c{place}")
        for place, name in enumerate(names)
    ]
    target = sa.Table(
        settings.table_name, sa.MetaData(), *columns, schema=settings.schema_name or None
    )
    with connected(settings, read_only=False) as connection:
        if connection.dialect.name == "postgresql":
            _require_short([target.name, *names])
        if sa.inspect(connection).has_table(target.name, target.schema):
            _make_way(target, settings.if_exists, connection)
        target.create(connection, checkfirst=True)
        for batch in filter(len, dense_batches(table, context)):
            _insert(list(rows_of(batch)), target, connection)
        connection.commit()


def _insert(rows: list[tuple[object, ...]], target: sa.Table, connection: sa.Connection) -> None:
    has_dates = any(isinstance(column.type, sa.DateTime) for column in target.columns)
    if connection.dialect.name == "sqlite" and not has_dates:  # nothing needs converting
        connection.exec_driver_sql(str(target.insert().compile(connection)), rows)
    else:
        keys = target.columns.keys()
        connection.execute(target.insert(), [dict(zip(keys, row, strict=True)) for row in rows])


def _require_short(names: list[str]) -> None:
    if long := [name for name in names if len(name.encode()) > LONGEST_POSTGRESQL_NAME]:
        raise PortwireError(
            f"Name too long: PostgreSQL would cut {quoted(long, 3)} to "
            f"{LONGEST_POSTGRESQL_NAME} bytes. Choose a shorter one, with Rename for a column."
        )


def _make_way(target: sa.Table, if_exists: str, connection: sa.Connection) -> None:
    """For a table that is already there."""
    dialect = connection.dialect.name
    if if_exists == "fail":
        raise PortwireError(
            f"Table exists: '{target.name}'. Choose to append or to replace.",
            "if_exists",
            [Fix(f"{how.title()} its rows", {"if_exists": how}) for how in ("append", "replace")],
        )
    if if_exists == "replace":
        if dialect not in ("sqlite", "postgresql", "mssql"):
            message = f"{dialect} could not undo a failed replacement. Write a new table instead."
            raise PortwireError(message, "if_exists")
        target.drop(connection)
    elif dialect != "sqlite":  # SQLite keeps a fraction in any column
        reals = {column.name for column in target.columns if isinstance(column.type, sa.Double)}
        for old in sa.inspect(connection).get_columns(target.name, target.schema):
            if old["name"] in reals and isinstance(old["type"], sa.Integer):
                raise PortwireError(
                    f"The database would round '{old['name']}', which is an integer there. Make "
                    "it one with Change Type first, or replace the table.",
                    "if_exists",
                )

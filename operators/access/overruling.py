"""What the user has set in Retrieve in place of its guesses."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import pyarrow as pa

from portwire.operators.tables.change_type import retyped
from portwire.operators.tables.conversion import as_label_set, convert
from portwire.operators.tables.leniency import convert_or_miss
from portwire.ports.errors import PortwireError
from portwire.ports.schema import REGULAR, unknown_column
from portwire.ports.table import Table

if TYPE_CHECKING:
    from portwire.operators.access.retrieve import Retrieve


def as_set(table: Table, settings: Retrieve, decimal: str) -> Table:
    """With the types and roles that the user has set."""
    conversion = convert_or_miss if settings.unreadable_as_missing else convert
    cells = {column.name: (column, values) for column, values in table.cells().items()}
    for row in settings.columns:
        if row.column not in cells:
            raise unknown_column(row.column, table.schema.names, "columns")
        column, values = cells[row.column]
        if row.type == "label_set":
            column, values = as_label_set(column, values)
        elif row.type == "number":
            try:
                values = conversion(values, column := retyped(column, "integer"), decimal)
            except PortwireError:
                values = conversion(values, column := retyped(column, "real"), decimal)
        elif row.type != "automatic":
            column = retyped(column, row.type)
            values = conversion(values, column, decimal, settings.date_format)
        cells[row.column] = replace(column, role=REGULAR), values
    table = table.with_cells(dict(cells.values()))
    schema = table.schema
    for name, role in {row.column: row.role for row in settings.columns}.items():
        schema = schema if role == REGULAR else schema.assigning(name, role)
    return table.with_schema(schema)


def placed(content: pa.Table | Table, settings: Retrieve) -> pa.Table | Table:
    """Only the columns that are listed by place, under their names."""
    if not (rows := settings.columns_by_place):
        return content
    if (last := max(row.place for row in rows)) > (width := len(content.schema.names)):
        raise PortwireError(
            f"Column {last:,} is listed, but the file has only {width:,}. Check the file and its "
            "separator, or the list.",
            "columns_by_place",
        )
    places, names = [row.place - 1 for row in rows], [row.name for row in rows]
    if len(set(names)) < len(names):
        raise PortwireError("Two columns get the same name. Change one.", "columns_by_place")
    if isinstance(content, pa.Table):
        return content.select(places).rename_columns(names)
    olds = (content.schema.columns[place] for place in places)
    return content.with_cells(
        {replace(c, name=name): content.frame[c.name] for c, name in zip(olds, names, strict=True)}
    )

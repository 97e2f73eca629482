"""What the operators that read a table's text have in common."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from portwire.ports.errors import Fix, PortwireError, quoted
from portwire.ports.port import Port, PortType
from portwire.ports.schema import REGULAR, Column, ColumnType, Schema, unused_name

if TYPE_CHECKING:
    from portwire.ports.table import Array, Table

WORDS_MODEL = Port("mod", PortType.MODEL, "model of Process Documents", optional=True)


def chosen_texts(schema: Schema, names: Sequence[str], parameter: str) -> list[str]:
    """The named columns. With none, the regular text columns, or else those with a role."""
    if names:
        return [
            Schema(schema.columns).require(name, parameter).name for name in dict.fromkeys(names)
        ]
    texts = [column for column in schema.columns if column.type is ColumnType.TEXT]
    if not texts:
        raise PortwireError("No text column. Choose the column to read.", parameter)
    return [column.name for column in [c for c in texts if c.role == REGULAR] or texts]


def chosen_text(schema: Schema, name: str, parameter: str) -> Column:
    """As `chosen_texts`, for an operator that reads only one."""
    names = chosen_texts(schema, [name] if name else [], parameter)
    if len(names) > 1:
        fixes = [Fix(f"Read '{own}'", {parameter: own}) for own in names[:3]]
        raise PortwireError(f"{quoted(names)} are all text. Choose one.", parameter, fixes)
    return schema.require(names[0])


def row_column(schema: Schema, beside: Iterable[Column], chosen: str = "") -> Column:
    """What names the rows in a result about them: a chosen column, the id, or their number."""
    column = _naming(schema, chosen) or Column("row", ColumnType.INTEGER)
    return replace(column, name=unused_name(column.name, [c.name for c in beside]), role="id")


def row_names(table: Table, rows: Array, chosen: str = "") -> Any:
    """The cells of `row_column`."""
    import pandas as pd

    column = _naming(table.schema, chosen)
    return table.array(column.name).take(rows) if column else pd.array(rows + 1, dtype="Int64")


def _naming(schema: Schema, chosen: str) -> Column | None:
    return schema.find(chosen) if chosen else schema.with_role("id")

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from portwire.operators.contract import WHOLE_TABLE_IN, Context, Notes, Operator, Schemas, Values
from portwire.operators.fits import fitted_apart
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.port import Port, PortType
from portwire.ports.runner import INLINE, Runner
from portwire.ports.schema import Column, Schema, with_unique_roles

if TYPE_CHECKING:
    from portwire.ports.table import Table


class Append(Operator):
    """Puts tables one below the other.

    Columns are matched by name; where a table lacks one, its rows get missing values. Word vectors
    get the words of all. Components, topics and Doc2Vec vectors must come from one model.
    A loop's collection of tables counts as those tables.
    """

    key = "append"
    title = "Append"
    version = 2
    example = "January's and February's tickets become one table."
    keywords = ("concatenate", "union", "stack", "merge rows", "rbind")
    inputs = (replace(WHOLE_TABLE_IN, type=PortType.ANY, many=True, optional=True, least=2),)
    outputs = (Port("mer", PortType.TABLE, "merged set"),)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        if not inputs:
            raise PortwireError("exa is not wired. Wire a table to that input.")
        for name, columns in _by_name(inputs.values()).items():
            types = {column.type for column in columns}
            if len(types) > 1 and len({(kind.is_number, kind.is_string) for kind in types}) > 1:
                notes.warn(
                    f"'{name}' has different types in the tables, so its values are kept as words."
                )
        has_unknown = any(schema == Schema() for schema in inputs.values())
        return {"mer": Schema(partial=True) if has_unknown else _united(inputs.values())}

    def run(self, inputs: Values, context: Context) -> Values:
        tables = [table for value in inputs.values() for table in _tables_in(value, context)]
        if not tables:
            raise PortwireError("The collection is empty, so there are no rows. Check its loop.")
        if apart := fitted_apart(tables):
            raise PortwireError(
                f"Fitted apart: {quoted(apart, 3)} means something else in each table. Append "
                "first and fit then, or apply one table's model to the others."
            )
        return {"mer": appended(tables, context)}


def _tables_in(value: Any, runner: Runner) -> list[Table]:
    from portwire.ports.values import as_table, port_type_of

    if (kind := port_type_of(value)) is PortType.COLLECTION:
        return [table for item in value.items for table in _tables_in(item, runner)]
    if not PortType.TABLE.accepts(kind):
        raise PortwireError(f"Wrong input: it gets {kind.with_article}. Wire tables to it.")
    return [as_table(value).whole(runner)]


def appended(tables: list[Table], runner: Runner = INLINE) -> Table:
    from portwire.operators.tables.conversion import widened
    from portwire.ports.block import Block
    from portwire.ports.stacking import stacked
    from portwire.ports.table import Table, missing

    schema = _united([table.schema for table in tables])
    parts = []
    for table in tables:
        values = {
            column: widened(table, column.name, column)
            if table.schema.find(column.name)
            else missing(column.type, len(table))
            for column in schema.columns
        }
        blocks = {block.name: block for block in table.blocks}
        parts.append(
            Table.of(
                values,
                len(table),
                [blocks.get(n) or Block.empty(n, len(table)) for n in schema.blocks],
            )
        )
    return stacked(parts, runner)


def _by_name(schemas: Collection[Schema]) -> dict[str, list[Column]]:
    found: dict[str, list[Column]] = {}
    for column in (column for schema in schemas for column in schema.columns):
        found.setdefault(column.name, []).append(column)
    return found


def _united(schemas: Collection[Schema]) -> Schema:
    from portwire.operators.tables.conversion import common_type

    blocks = dict.fromkeys(name for schema in schemas for name in schema.blocks)
    return Schema(with_unique_roles(map(common_type, _by_name(schemas).values())), tuple(blocks))

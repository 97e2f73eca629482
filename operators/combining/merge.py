from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.ports.errors import PortwireError, counted
from portwire.ports.port import Port, PortType
from portwire.ports.schema import METADATA, REGULAR, Column, Schema

if TYPE_CHECKING:
    from portwire.ports.table import Table


class MergeAttributes(Operator):
    """Puts two tables with as many rows side by side, the first row next to the first.

    Of two columns or word vectors with one name, the left stays. A right column whose role a left
    one has becomes metadata. To match rows by a key, use Join.
    """

    key = "merge_attributes"
    title = "Merge Attributes"
    example = "Two branches each make columns from the same rows, and this unites them."
    keywords = ("bind columns", "column appender", "side by side", "cbind", "concatenate")
    inputs = (Port("lef", PortType.TABLE, "left"), Port("rig", PortType.TABLE, "right"))
    outputs = (Port("mer", PortType.TABLE, "merged set"),)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        left, right = inputs["lef"], inputs["rig"]
        blocks = tuple(dict.fromkeys(left.blocks + right.blocks))
        return {
            "mer": Schema(
                (*left.columns, *_added(left, right)), blocks, left.partial or right.partial
            )
        }

    def run(self, inputs: Values, context: Context) -> Values:
        return {"mer": _merged(inputs["lef"], inputs["rig"])}


def _added(left: Schema, right: Schema) -> list[Column]:
    names, roles = set(left.names), {column.role for column in left.columns} - {REGULAR}
    new = (column for column in right.columns if column.name not in names)
    return [replace(column, role=METADATA) if column.role in roles else column for column in new]


def _merged(left: Table, right: Table) -> Table:
    from portwire.ports.table import Table

    if len(left) != len(right):
        raise PortwireError(
            f"The left table has {counted(len(left), 'row')} and the right {len(right):,}. "
            "Give both the same rows, or use Join."
        )
    added = {column: right.array(column.name) for column in _added(left.schema, right.schema)}
    blocks = [block for block in right.blocks if block.name not in left.schema.blocks]
    return Table.of(left.arrays() | added, len(left), [*left.blocks, *blocks])

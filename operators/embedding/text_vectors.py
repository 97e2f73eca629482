"""The common shape of the operators that turn each row's text into one dense vector."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

from portwire.operators.contract import MODEL, ORIGINAL, TABLE_OUT, WHOLE_TABLE_IN, Operator
from portwire.operators.parameters import ColumnNames, parameter
from portwire.ports.errors import PortwireError
from portwire.ports.schema import METADATA, REGULAR, ColumnType, Schema, unused_name

if TYPE_CHECKING:
    from portwire.ports.table import Array, Table


class TextVectors(Operator):
    inputs = (WHOLE_TABLE_IN,)
    outputs = (TABLE_OUT, ORIGINAL, MODEL)
    in_model = "replayed"
    block: ClassVar[str]

    columns: ColumnNames = parameter(
        [], "They are read in this order. With none: all regular columns of type text."
    )

    def read_columns(self, schema: Schema) -> list[str]:
        if self.columns:
            plain = Schema(schema.columns)
            return [plain.require(name, "columns").name for name in dict.fromkeys(self.columns)]
        if found := [column.name for column in schema.regular if column.type is ColumnType.TEXT]:
            return found
        raise PortwireError("No text column. Choose the columns that it is to read.", "columns")

    def schema_after(self, schema: Schema, read: Sequence[str]) -> Schema:
        """The texts stay as metadata, so that measures and learners see only their vectors."""
        columns = (
            replace(c, role=METADATA) if c.name in read and c.role == REGULAR else c
            for c in schema.columns
        )
        blocks = (*schema.blocks, unused_name(self.block, schema.blocks))
        return replace(schema, columns=tuple(columns), blocks=blocks)

    def with_vectors(
        self, table: Table, read: Sequence[str], vectors: Array, fit: str = ""
    ) -> Table:
        from portwire.operators.embedding.dense import block_of
        from portwire.ports.table import Table

        schema = self.schema_after(table.schema, read)
        added = replace(block_of(schema.blocks[-1], vectors), fit=fit)
        return Table(table.frame, schema.columns, (*table.blocks, added))


def joined_texts(table: Table, names: Sequence[str]) -> list[str]:
    from portwire.operators.replaying import require_columns
    from portwire.operators.tables.conversion import as_strings

    require_columns(table.schema, names)
    columns = (as_strings(table.frame[name]).fill_null("").to_pylist() for name in names)
    return ["\n".join(cells).strip() for cells in zip(*columns, strict=True)]

"""Tables as Parquet files."""

from contextlib import ExitStack
from typing import IO

import pyarrow as pa

from portwire.operators.access.batches import dense_batches
from portwire.operators.access.guessing import LABEL_SEPARATOR
from portwire.operators.tables.conversion import in_use
from portwire.ports.any_table import AnyTable
from portwire.ports.runner import Runner
from portwire.ports.schema import ColumnType
from portwire.ports.table import Table


def write_parquet(table: AnyTable, stream: IO[bytes], runner: Runner) -> None:
    import pyarrow.parquet as pq

    # For other columns, building a dictionary takes half the time and saves little room.
    coded = [c.name for c in table.schema.columns if c.type is ColumnType.NOMINAL]
    with ExitStack() as stack:
        writer = None
        for part in map(_as_arrow, dense_batches(table, runner)):
            writer = writer or stack.enter_context(
                pq.ParquetWriter(stream, part.schema, compression="zstd", use_dictionary=coded)
            )
            writer.write_table(part)


def _as_arrow(batch: Table) -> pa.Table:
    """Each batch of a table gets the same types."""
    fields, columns = [], []
    for column, values in batch.cells().items():
        if column.type is ColumnType.NOMINAL:
            is_sparse = len(values.cat.categories) > len(values)  # each group stores all entries
            cells = pa.array(in_use(values) if is_sparse else values)
            cells = cells.cast(pa.dictionary(pa.int32(), pa.large_string()))
        else:
            cells = pa.array(values, pa.large_string() if column.type.is_string else None)
        is_set = column.type is ColumnType.LABEL_SET
        marks = {LABEL_SEPARATOR: column.separator} if is_set else None
        fields.append(pa.field(column.name, cells.type, metadata=marks))
        columns.append(cells)
    return pa.table(columns, pa.schema(fields))

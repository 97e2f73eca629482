"""Parquet files."""

import pyarrow as pa

from portwire.operators.access.guessing import SAMPLE_ROWS
from portwire.operators.access.large_file import stream_of
from portwire.operators.access.names import column_names
from portwire.operators.access.python_cells import plain
from portwire.operators.access.sources import Source
from portwire.ports.errors import PortwireError

BUFFER_BYTES = 1 << 20


def read_parquet(source: Source, head_only: bool) -> pa.Table:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(
            stream_of(source.data), buffer_size=BUFFER_BYTES * head_only, pre_buffer=not head_only
        )
        table = (
            next(file.iter_batches(SAMPLE_ROWS), file.schema_arrow.empty_table())
            if head_only
            else file.read()
        )
    except (pa.ArrowException, OSError) as error:
        raise PortwireError(
            f"'{source.name}' is damaged or is no Parquet file ({error}). Export it again.", "file"
        ) from None
    return parquet_cells(table, shown_names(table.schema))


def shown_names(written: pa.Schema) -> dict[int, str]:
    """By place, and without the row numbers that pandas stores as an unnamed index."""
    return {
        place: name
        for place, name in enumerate(column_names(written.names))
        if not (name.startswith("__index_level_") and pa.types.is_integer(written[place].type))
    }


def parquet_cells(table: pa.Table, names: dict[int, str]) -> pa.Table:
    if not names:
        return table.select([])  # it keeps its number of rows
    columns = [plain(table.column(place)) for place in names]
    fields = (
        pa.field(name, column.type, metadata=table.field(place).metadata)
        for (place, name), column in zip(names.items(), columns, strict=True)
    )
    return pa.table(columns, pa.schema(fields))

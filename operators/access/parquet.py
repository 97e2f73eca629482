"""Parquet files."""

import pyarrow as pa

from portwire.operators.access.guessing import SAMPLE_ROWS
from portwire.operators.access.names import column_names
from portwire.operators.access.python_cells import plain
from portwire.operators.access.sources import Source, stream_of
from portwire.ports.errors import PortwireError


def read_parquet(source: Source, head_only: bool) -> pa.Table:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(stream_of(source.data))
        table = (
            next(file.iter_batches(SAMPLE_ROWS), file.schema_arrow.empty_table())
            if head_only
            else file.read()
        )
    except (pa.ArrowException, OSError) as error:
        raise PortwireError(
            f"'{source.name}' is damaged or is no Parquet file ({error}). Export it again.", "file"
        ) from None
    names = column_names(table.schema.names)
    # pandas stores an unnamed index under this name.
    wanted = (i for i, name in enumerate(names) if not name.startswith("__index_level_"))
    return pa.table({names[i]: plain(table.column(i)) for i in wanted})

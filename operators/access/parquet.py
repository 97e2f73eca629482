"""Parquet files, brought to the five column types."""

import json
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.access.guessing import SAMPLE_ROWS
from portwire.operators.access.names import column_names
from portwire.ports.errors import PortwireError

MAGIC = b"PAR1"


def read_parquet(path: Path, head_only: bool) -> pa.Table:
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            if head_only:
                table = next(file.iter_batches(SAMPLE_ROWS), file.schema_arrow.empty_table())
            else:
                table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise PortwireError(
            f"'{path.name}' is damaged or is no Parquet file ({error}). Export it again.", "file"
        ) from None
    names = column_names(table.schema.names)
    # pandas stores an unnamed index under this name.
    wanted = (i for i, name in enumerate(names) if not name.startswith("__index_level_"))
    return pa.table({names[i]: _plain(table.column(i)) for i in wanted})


def _plain(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """As int64, float64, timestamps, booleans or strings."""
    kind, types = values.type, pa.types
    if types.is_dictionary(kind):
        is_strings = types.is_string(kind.value_type) or types.is_large_string(kind.value_type)
        return values if is_strings else _plain(pc.cast(values, kind.value_type))
    if types.is_boolean(kind):
        return values
    if types.is_timestamp(kind) or types.is_date(kind):
        return pc.cast(values, pa.timestamp("us"), safe=False)
    if types.is_floating(kind) or (types.is_decimal(kind) and kind.scale):
        return pc.cast(values, pa.float64())
    with suppress(pa.ArrowException):
        if types.is_integer(kind) or types.is_decimal(kind):
            return pc.cast(values, pa.int64())
    with suppress(pa.ArrowException):
        if not types.is_duration(kind):
            return pc.cast(values, pa.large_string())
    return pa.array(map(_spelled, values.to_pylist()), pa.large_string())


def _spelled(value: object) -> str | None:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return None if value is None else value.hex() if isinstance(value, bytes) else str(value)

"""A table in pieces of a size that is safe to write out."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from portwire.ports.errors import PortwireError
from portwire.ports.runner import INLINE, Runner
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import AnyTable, Table

PIECE_CELLS = 1 << 22


def all_names(table: AnyTable, runner: Runner) -> list[str]:
    """Of the ordinary columns, then of the blocks' columns."""
    empty = table.page(0, 0, runner)
    return [
        *empty.schema.names,
        *(name for block in empty.blocks for name in empty.block_names(block)),
    ]


def require_disk(table: AnyTable, path: Path, runner: Runner) -> None:
    least = 2 * table.count(runner) * len(all_names(table, runner))
    if least > shutil.disk_usage(path.absolute().parent).free:
        raise PortwireError(
            f"'{path.name}' would take at least {least / 1e9:,.0f} GB, more than the disk has "
            "free. "
            "Filter the rows or prune the words first, or use Store."
        )


def batches(table: AnyTable, runner: Runner) -> Iterator[Table]:
    """At least one, even if it has no rows."""
    height = max(1, PIECE_CELLS // max(len(all_names(table, runner)), 16))
    for batch in table.map_batches(_itself, None, runner):
        starts = range(0, max(len(batch), 1), height)
        yield from (runner if isinstance(table, Table) else INLINE).map(
            _piece, starts, (batch, height)
        )


def dense_batches(table: AnyTable, runner: Runner) -> Iterator[Table]:
    """With the blocks' columns as ordinary ones."""
    for batch in batches(table, runner):
        values = batch.cells()
        for block in batch.blocks:
            columns = (Column(name, ColumnType.REAL) for name in batch.block_names(block))
            values |= dict(zip(columns, block.matrix.T.toarray(), strict=True))
        yield Table.of(values, len(batch))


def rows_of(batch: Table) -> Iterator[tuple[object, ...]]:
    """As Python values, with None for a missing one."""
    import pyarrow as pa

    return zip(
        *(pa.array(batch.frame[name]).to_pylist() for name in batch.schema.names), strict=True
    )


def _itself(batch: Table, _: None) -> Table:
    return batch


def _piece(start: int, job: tuple[Table, int]) -> Table:
    return job[0].page(start, start + job[1])

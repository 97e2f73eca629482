"""A table in pieces of a size that is safe to write out."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, cast

from rich.filesize import decimal

from portwire.ports.any_table import AnyTable
from portwire.ports.errors import PortwireError
from portwire.ports.on_demand import itself
from portwire.ports.runner import INLINE, Runner, Shared, stays_here
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import FEW_ROWS, Series, Table

PIECE_CELLS = 1 << 22
FEW_WORDS = 1000


def all_names(table: AnyTable, runner: Runner) -> list[str]:
    """Of the ordinary columns, then of the blocks' columns."""
    empty = table.page(0, 0, runner)
    return [
        *empty.schema.names,
        *(name for block in empty.blocks for name in empty.block_names(block)),
    ]


def require_disk(table: AnyTable, path: Path, runner: Runner) -> None:
    rows = table.leading_rows if table.is_from_file else table.count(runner)  # spares it a scan
    least = 2 * rows * len(all_names(table, runner))
    if least > shutil.disk_usage(path.absolute().parent).free:
        raise PortwireError(
            f"'{path.name}' would take at least {decimal(least)}, more than the disk has "
            "free. Free some space, filter the rows or prune the words first, or use Store."
        )


def batches(table: AnyTable, runner: Runner) -> Iterator[Table]:
    """At least one, even if it has no rows."""
    height = max(1, PIECE_CELLS // max(len(all_names(table, runner)), 16))
    for batch in table.map_rows(itself, None, runner):
        starts = range(0, max(len(batch), 1), height)
        yield from (runner if isinstance(table, Table) else INLINE).map(
            _piece, starts, (batch, height)
        )


def written(
    table: AnyTable, write: Callable[[Table, Shared], bytes], shared: Shared, runner: Runner
) -> Iterator[bytes]:
    """Each batch as bytes. A large file's are made where they are read, unless they are wide."""
    if table.is_from_file and len(all_names(table, runner)) - len(table.schema.names) < FEW_WORDS:
        return table.map_rows(write, shared, runner)
    return (
        part
        for batch in batches(table, runner)
        for part in runner.here.map(write, _quarters(batch), shared)
    )


def _quarters(batch: Table) -> list[Table]:
    height = max(-(-len(batch) // 4), FEW_ROWS)
    return [batch.page(start, start + height) for start in range(0, max(len(batch), 1), height)]


def written_dense(
    table: AnyTable, write: Callable[[Table, Shared], bytes], shared: Shared, runner: Runner
) -> Iterator[bytes]:
    """As `written`, for a format in which the blocks' columns are ordinary ones."""
    if table.schema.blocks:
        return (write(batch, shared) for batch in dense_batches(table, runner))
    return written(table, write, shared, runner)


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
    return zip(*(_cells_of(batch.frame[name]) for name in batch.schema.names), strict=True)


def _cells_of(values: Series) -> list[Any]:
    if values.dtype.kind == "M":  # as datetimes, not as pandas' own kind
        return list(values.to_numpy().tolist())
    return list(values.to_numpy(object, na_value=cast(Any, None)).tolist())


@stays_here
def _piece(start: int, job: tuple[Table, int]) -> Table:
    return job[0].page(start, start + job[1])

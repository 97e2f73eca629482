"""Tables that are computed batch by batch, and never held whole unless someone asks."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator
from functools import partial

import numpy as np

from portwire.ports.memory import require_memory
from portwire.ports.runner import INLINE, Result, Runner, Shared
from portwire.ports.schema import Column, Schema
from portwire.ports.table import AnyTable, Array, Conversion, RowFilter, Table, stacked

SAMPLE_ROWS = 1000
SAMPLED_RUNS = 250


class OnDemandTable(AnyTable):
    """A subclass gives its batches, at least one. Counting, paging and row-wise steps follow."""

    @property
    @abstractmethod
    def sizes(self) -> Array:
        """The rows in each batch; -1 until `batch` has computed it."""

    @abstractmethod
    def batch(self, index: int, columns: Collection[str] | None = None) -> Table: ...

    def batch_rows(self, index: int, start: int, stop: int) -> Table:
        """Some rows of a batch, for subclasses that can compute less than all of it."""
        return self.batch(index).page(start, stop)

    @property
    def known_rows(self) -> int | None:
        return None if (self.sizes < 0).any() else int(self.sizes.sum())

    def count(self, runner: Runner = INLINE) -> int:
        unknown = np.flatnonzero(self.sizes < 0).tolist()
        self.sizes[unknown] = list(runner.map(_on_batch, unknown, (self, _length, None, ())))
        return int(self.sizes.sum())

    def page(self, start: int, stop: int, runner: Runner = INLINE) -> Table:
        self.count(runner)
        ends = np.cumsum(self.sizes)
        starts = ends - self.sizes
        touched = np.flatnonzero((ends > start) & (starts < stop) & (self.sizes > 0)).tolist()
        parts = [
            self.batch_rows(i, max(start - int(starts[i]), 0), int(min(stop, ends[i]) - starts[i]))
            for i in touched
        ]
        return stacked(parts or [self.batch_rows(0, 0, 0)])

    def whole(self, runner: Runner = INLINE) -> Table:
        rows = self.count(runner)
        sample = self.page(0, SAMPLE_ROWS)
        row_bytes = (sample.nbytes - sample.page(0, 0).nbytes) / max(len(sample), 1)
        require_memory(
            2 * rows * row_bytes,
            f"This operator needs its {rows:,} input rows at once",
            "Put a Filter Examples before it, or keep only the k nearest pairs.",
        )
        return stacked(list(self.map_batches(_itself, None, runner)))

    def sample(self, rows: int, runner: Runner = INLINE) -> Table:
        """A run of rows from each of many equal stretches, always the same ones."""
        total = self.count(runner)
        if total <= rows:
            return self.whole(runner)
        stretch, length = total // SAMPLED_RUNS, max(rows // SAMPLED_RUNS, 1)
        shifts = np.random.default_rng(0).integers(stretch - length + 1, size=SAMPLED_RUNS)
        starts = (np.arange(SAMPLED_RUNS) * stretch + shifts).tolist()
        return stacked(list(runner.map(_run_of_rows, starts, (self, length))))

    def map_batches(
        self,
        function: Callable[[Table, Shared], Result],
        shared: Shared,
        runner: Runner = INLINE,
        columns: Collection[str] | None = None,
    ) -> Iterator[Result]:
        return runner.map(_on_batch, range(len(self.sizes)), (self, function, shared, columns))

    def take(self, rows: Array, runner: Runner = INLINE) -> Table:
        """The rows at these positions, which ascend. Only the batches that hold some are read."""
        self.count(runner)
        starts = np.cumsum(self.sizes) - self.sizes
        parts = np.split(rows, rows.searchsorted(starts[1:]))
        wanted = [(index, part - starts[index]) for index, part in enumerate(parts) if len(part)]
        return stacked(list(runner.map(_rows_of, wanted, self)) or [self.page(0, 0)])

    def mapped(self, step: Callable[[Table], Table]) -> AnyTable:
        return MappedTable(self, step(Table.outline(self.schema)).schema, step)

    def with_schema(self, schema: Schema) -> AnyTable:
        return MappedTable(self, schema, partial(Table.with_schema, schema=schema))

    def converted(self, column: Column, conversion: Conversion) -> AnyTable:
        step = partial(Table.converted, column=column, conversion=conversion)
        return MappedTable(self, self.schema.replacing(column), step)

    def where(self, row_filter: RowFilter) -> AnyTable:
        step = partial(Table.where, row_filter=row_filter)
        return MappedTable(self, self.schema, step, keeps_rows=False)


class MappedTable(OnDemandTable):
    """Another on-demand table, with one row-wise step applied to each batch."""

    def __init__(
        self,
        source: OnDemandTable,
        schema: Schema,
        step: Callable[[Table], Table],
        keeps_rows: bool = True,
    ) -> None:
        self.schema = schema
        self._source = source
        self._step = step
        self._keeps_rows = keeps_rows
        self._sizes = source.sizes if keeps_rows else np.full(len(source.sizes), -1)

    @property
    def sizes(self) -> Array:
        return self._sizes

    @property
    def nbytes(self) -> int:
        return self._source.nbytes

    def batch(self, index: int, columns: Collection[str] | None = None) -> Table:
        table = self._step(self._source.batch(index))
        self._sizes[index] = len(table)
        return table

    def batch_rows(self, index: int, start: int, stop: int) -> Table:
        if self._keeps_rows:
            return self._step(self._source.batch_rows(index, start, stop))
        return super().batch_rows(index, start, stop)


def _on_batch(
    index: int,
    job: tuple[OnDemandTable, Callable[[Table, Shared], Result], Shared, Collection[str] | None],
) -> Result:
    table, function, shared, columns = job
    return function(table.batch(index, columns), shared)


def _run_of_rows(start: int, job: tuple[OnDemandTable, int]) -> Table:
    return job[0].page(start, start + job[1])


def _rows_of(wanted: tuple[int, Array], table: OnDemandTable) -> Table:
    index, rows = wanted
    if len(rows) == 1:
        return table.batch_rows(index, int(rows[0]), int(rows[0]) + 1)
    return table.batch(index).take(rows)


def _length(batch: Table, _: None) -> int:
    return len(batch)


def _itself(batch: Table, _: None) -> Table:
    return batch

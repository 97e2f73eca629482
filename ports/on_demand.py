"""Tables that are computed batch by batch, and never held whole unless someone asks."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from portwire.ports.any_table import AnyTable, Conversion, RowFilter, Uses
from portwire.ports.errors import PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.row_error import RowError
from portwire.ports.runner import INLINE, Result, Runner, Shared
from portwire.ports.schema import Column, ColumnType, Schema
from portwire.ports.stacking import stacked
from portwire.ports.table import Array, Table

SAMPLE_ROWS = 1000
SAMPLED_RUNS = 250


class Batch(NamedTuple):
    table: Table
    sizes: tuple[int, ...]
    """Its rows at each of the table's `levels`."""


Reader: TypeAlias = Callable[[Any], Batch]


class BatchFault(Exception):
    """From a reader, which cannot know where its batch stands: the level to ask, and why."""


class OnDemandTable(AnyTable):
    """A subclass gives its batches, at least one. Counting, paging and row-wise steps follow.

    A batch is `reader(columns)(chunk(index))`. Both parts may be sent to another machine.
    """

    unproven: frozenset[str] = frozenset()
    """The columns that may yet hold a value that does not fit. Counting looks at them."""
    is_filtered = False
    way_out = "Put a Filter Examples before it, or keep only the k nearest pairs."

    @property
    @abstractmethod
    def sizes(self) -> Array:
        """The rows in each batch; -1 until it has been computed."""

    @abstractmethod
    def batch(self, index: int, columns: Collection[str] | None = None) -> Table: ...

    def chunk(self, index: int) -> Any:
        return index

    def reader(self, columns: Collection[str] | None) -> Reader:
        return partial(_own_batch, self, columns)

    @property
    def levels(self) -> tuple[OnDemandTable, ...]:
        """The table that it comes from, and each after that which changes the rows."""
        return (self,)

    def batch_rows(self, index: int, start: int, stop: int) -> Table:
        """Some rows of a batch, for subclasses that can compute less than all of it."""
        return self.batch(index).page(start, stop)

    @property
    def known_rows(self) -> int | None:
        return None if (self.sizes < 0).any() else int(self.sizes.sum())

    @property
    def leading_rows(self) -> int:
        return int(self.sizes[: self._first_uncounted()].sum())

    @property
    def most_rows(self) -> int | None:
        """An estimate that takes no scan, and disregards filters."""
        return self.known_rows

    def count(self, runner: Runner = INLINE) -> int:
        self._count(np.flatnonzero(self.sizes < 0).tolist(), runner)
        return int(self.sizes.sum())

    def count_until(self, rows: int, runner: Runner = INLINE) -> int:
        while self.leading_rows < rows and (first := self._first_uncounted()) < len(self.sizes):
            self._count(range(first, min(first + 1 + first // 4, len(self.sizes))), runner)
        return self.leading_rows

    def rows_before(self, index: int) -> int:
        self._count(np.flatnonzero(self.sizes[:index] < 0).tolist(), INLINE)
        return int(self.sizes[:index].sum())

    def page(self, start: int, stop: int, runner: Runner = INLINE) -> Table:
        self.count_until(stop, runner)
        sizes = self.sizes[: self._first_uncounted()]
        ends = np.cumsum(sizes)
        starts = ends - sizes
        touched = np.flatnonzero((ends > start) & (starts < stop) & (sizes > 0)).tolist()
        parts = [
            self.batch_rows(i, max(start - int(starts[i]), 0), int(min(stop, ends[i]) - starts[i]))
            for i in touched
        ]
        return stacked(parts or [self.batch_rows(0, 0, 0)])

    def whole(self, runner: Runner = INLINE) -> Table:
        try:
            self._require_room(self.most_rows or self.count(runner), runner)
        except PortwireError:
            if not self.is_filtered:
                raise
            self._require_room(self.count(runner), runner)
        return stacked(list(self.map_batches(itself, None, runner)), runner)

    def row_bytes(self, runner: Runner = INLINE) -> float:
        sample = self.page(0, SAMPLE_ROWS, runner)
        return (sample.nbytes - sample.page(0, 0).nbytes) / max(len(sample), 1)

    def sample(self, rows: int, runner: Runner = INLINE) -> Table:
        """A run of rows from each of many equal stretches, always the same ones."""
        total = self.count(runner)
        if total <= rows:
            return self.whole(runner)
        stretch, length = total // SAMPLED_RUNS, max(rows // SAMPLED_RUNS, 1)
        shifts = np.random.default_rng(0).integers(stretch - length + 1, size=SAMPLED_RUNS)
        starts = (np.arange(SAMPLED_RUNS) * stretch + shifts).tolist()
        return stacked(list(runner.here.map(_run_of_rows, starts, (self, length))))

    def map_batches(
        self,
        function: Callable[[Table, Shared], Result],
        shared: Shared,
        runner: Runner = INLINE,
        columns: Collection[str] | None = None,
    ) -> Iterator[Result]:
        return self.scan(range(len(self.sizes)), function, shared, runner, columns)

    def map_rows(
        self, function: Callable[[Table, Shared], Result], shared: Shared, runner: Runner
    ) -> Iterator[Result]:
        if not self.is_from_file:
            return self.map_batches(function, shared, runner)
        return self.scan(np.flatnonzero(self.sizes).tolist() or [0], function, shared, runner)

    def scan(
        self,
        indices: Sequence[int],
        function: Callable[[Table, Shared], Result],
        shared: Shared,
        runner: Runner,
        columns: Collection[str] | None = None,
    ) -> Iterator[Result]:
        job, levels = (self.reader(columns), function, shared), self.levels
        outcomes = runner.map(_on_batch, _Chunks(self, indices), job)
        for index, outcome in zip(indices, outcomes, strict=True):
            if isinstance(outcome, BatchFault):
                level, cause = outcome.args
                raise levels[level].explained(cause, index)
            sizes, result = outcome
            for level, size in zip(levels, sizes, strict=True):
                if level.sizes[index] not in (-1, size):
                    raise PortwireError(
                        "The table has other rows now than in an earlier pass over it. "
                        "Run the process again, once nothing changes its source."
                    )
                level.sizes[index] = size
            yield result

    def explained(self, cause: Any, index: int) -> PortwireError:
        """The error that a `BatchFault` in that batch stands for."""
        assert isinstance(cause, RowError)
        return cause.shifted(self.rows_before(index))

    def widened(self, columns: Collection[str] | None, runner: Runner) -> Table | None:
        """All rows, with types guessed from all of them. None if that cannot be done."""
        return None

    def take(self, rows: Array, runner: Runner = INLINE) -> Table:
        """The rows at these positions, which ascend. Only the batches that hold some are read."""
        self.count(runner)
        starts = np.cumsum(self.sizes) - self.sizes
        parts = np.split(rows, rows.searchsorted(starts[1:]))
        wanted = [(index, part - starts[index]) for index, part in enumerate(parts) if len(part)]
        return stacked(list(runner.map(_rows_of, wanted, self)) or [self.page(0, 0)])

    def mapped(self, step: Callable[[Table], Table], uses: Uses | None = None) -> AnyTable:
        from portwire.ports.derived import MappedTable

        no_rows = self.page(0, 0) if self.schema.blocks else Table.outline(self.schema)
        return MappedTable(self, step(no_rows).schema, step, uses)

    def with_schema(self, schema: Schema) -> AnyTable:
        from portwire.ports.derived import SelectedTable

        return SelectedTable(self, schema)

    def converted(self, column: Column, conversion: Conversion) -> AnyTable:
        from portwire.ports.derived import MappedTable

        step = partial(Table.converted, column=column, conversion=conversion)
        takes_all = column.type in (ColumnType.TEXT, ColumnType.NOMINAL) and not column.two_valued
        uses = Uses({column.name}, {column.name}, may_fail=not takes_all)
        return MappedTable(self, self.schema.replacing(column), step, uses)

    def where(self, row_filter: RowFilter) -> AnyTable:
        from portwire.ports.derived import FilteredTable

        return FilteredTable(self, row_filter)

    def _first_uncounted(self) -> int:
        return int(np.append(self.sizes < 0, True).argmax())

    def _count(self, indices: Sequence[int], runner: Runner) -> None:
        for _ in self.scan(indices, _nothing, None, runner, self.unproven):
            pass

    def _require_room(self, rows: int, runner: Runner) -> None:
        amount = (
            f"{rows:,}" if rows == self.known_rows else f"roughly {int(float(f'{rows:.2g}')):,}"
        )
        what = f"This operator needs its {amount} input rows at once"
        require_memory(2 * rows * self.row_bytes(runner), what, self.way_out)


class _Chunks(Sequence[Any]):
    """Each is made when its turn comes, since finding a file's pieces means reading it."""

    def __init__(self, table: OnDemandTable, indices: Sequence[int]) -> None:
        self._table, self._indices = table, indices

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, place: Any) -> Any:
        return self._table.chunk(self._indices[place])


def _own_batch(table: OnDemandTable, columns: Collection[str] | None, index: int) -> Batch:
    rows = table.batch(index, columns)
    return Batch(rows, (len(rows),))


def _on_batch(
    chunk: Any, job: tuple[Reader, Callable[[Table, Shared], Result], Shared]
) -> tuple[tuple[int, ...], Result] | BatchFault:
    reader, function, shared = job
    try:
        batch = reader(chunk)
    except BatchFault as fault:
        return BatchFault(*fault.args)
    return batch.sizes, function(batch.table, shared)


def _run_of_rows(start: int, job: tuple[OnDemandTable, int]) -> Table:
    return job[0].page(start, start + job[1])


def _rows_of(wanted: tuple[int, Array], table: OnDemandTable) -> Table:
    index, rows = wanted
    if len(rows) == 1:
        return table.batch_rows(index, int(rows[0]), int(rows[0]) + 1)
    return table.batch(index).take(rows)


def _nothing(batch: Table, _: None) -> None:
    pass


def itself(batch: Table, _: None) -> Table:
    return batch

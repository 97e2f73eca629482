"""What row-wise steps make of an on-demand table. Each asks its source only for what it needs."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from portwire.ports.any_table import AnyTable, RowFilter, Uses
from portwire.ports.on_demand import Batch, BatchFault, OnDemandTable, Reader
from portwire.ports.row_error import RowError
from portwire.ports.runner import INLINE, Runner
from portwire.ports.schema import ColumnType, Schema
from portwire.ports.streamed import StreamedTable
from portwire.ports.table import Array, Table

Step = Callable[[Table], Table]


class _Derived(StreamedTable):
    def __init__(self, source: OnDemandTable, schema: Schema) -> None:
        super().__init__(schema)
        self.source = source
        self.is_from_file, self.is_filtered = source.is_from_file, source.is_filtered
        self.way_out, self.unproven = source.way_out, source.unproven & set(schema.names)

    @property
    def sizes(self) -> Array:
        return self.source.sizes

    @property
    def levels(self) -> tuple[OnDemandTable, ...]:
        return self.source.levels

    @property
    def most_rows(self) -> int | None:
        return self.source.most_rows if self.known_rows is None else self.known_rows

    @property
    def nbytes(self) -> int:
        return super().nbytes + self.source.nbytes

    def chunk(self, index: int) -> Any:
        return self.source.chunk(index)

    def _with(self, *needs: Collection[str] | None) -> set[str] | None:
        """The source's columns for all these needs. None stands for all, and so does a word."""
        if any(names is None for names in needs):
            return None
        united = {name for names in needs for name in names or ()}
        return united if united <= set(self.source.schema.names) else None


class MappedTable(_Derived):
    """With a step applied to each batch that keeps all rows. It runs only if it is needed."""

    def __init__(
        self, source: OnDemandTable, schema: Schema, step: Step, uses: Uses | None
    ) -> None:
        super().__init__(source, schema)
        self._step, self._uses = step, uses
        new = set(schema.columns) - set(source.schema.columns)
        self._writes = {*uses.writes, *(c.name for c in new)} if uses else set(schema.names)
        if uses and uses.may_fail and self.is_from_file:
            self.unproven |= self._writes
        elif uses:
            self.unproven -= self._writes
        elif source.unproven:
            self.unproven = frozenset(schema.names)

    def reader(self, columns: Collection[str] | None) -> Reader:
        needed, is_run = self._needed(columns)
        read = self.source.reader(needed)
        return partial(_then, read, self._step) if is_run else read

    def widened(self, columns: Collection[str] | None, runner: Runner) -> Table | None:
        needed, is_run = self._needed(columns)
        table = self.source.widened(needed, runner)
        return self._step(table) if is_run and table is not None else table

    def batch_rows(self, index: int, start: int, stop: int) -> Table:
        if index in self._kept:
            return super().batch_rows(index, start, stop)
        rows = self.source.batch_rows(index, start, stop)
        try:
            return self._step(rows)
        except RowError as error:
            raise error.shifted(self.rows_before(index) + start) from None

    def where(self, row_filter: RowFilter) -> AnyTable:
        read = self._with(row_filter.columns())
        if read is None or read & self._writes or not self._may_come_later:
            return super().where(row_filter)
        return self._upon(self.source.where(row_filter))

    def picked(self, rows: Array, runner: Runner = INLINE) -> AnyTable:
        if not self._may_come_later:
            return super().picked(rows, runner)
        return self._upon(self.source.picked(rows, runner))

    @property
    def _may_come_later(self) -> bool:
        """Whether rows may be dropped first. Only text owes nothing to the other rows."""
        kinds = {column.type for column in self.schema.columns if column.name in self._writes}
        return self.is_from_file and self._uses is not None and kinds <= {ColumnType.TEXT}

    def _upon(self, source: AnyTable) -> AnyTable:
        assert isinstance(source, OnDemandTable)
        return MappedTable(source, self.schema, self._step, self._uses)

    def _needed(self, columns: Collection[str] | None) -> tuple[set[str] | None, bool]:
        """The source's columns, and whether the step must run."""
        if columns is None or not set(columns) <= set(self.schema.names):
            return None, True
        if self._writes.isdisjoint(columns):
            return set(columns), False
        return self._with(set(columns) - self._writes, self._uses and self._uses.reads), True


class SelectedTable(_Derived):
    """With fewer columns, or other roles."""

    def reader(self, columns: Collection[str] | None) -> Reader:
        step = partial(_selected, self.schema)
        return partial(_then, self.source.reader(self._needed(columns)), step)

    def widened(self, columns: Collection[str] | None, runner: Runner) -> Table | None:
        table = self.source.widened(self._needed(columns), runner)
        return None if table is None else _selected(self.schema, table)

    def batch_rows(self, index: int, start: int, stop: int) -> Table:
        if not self.is_from_file:
            return self.source.batch_rows(index, start, stop).with_schema(self.schema)
        if len(self.schema.columns) < len(self.source.schema.columns) or index in self._kept:
            return super().batch_rows(index, start, stop)
        return _selected(self.schema, self.source.batch_rows(index, start, stop))

    def _needed(self, columns: Collection[str] | None) -> Collection[str] | None:
        return self.schema.names if columns is None and not self.schema.blocks else columns


class _WithOwnRows(_Derived):
    _sizes: Array

    @property
    def sizes(self) -> Array:
        return self._sizes

    @property
    def levels(self) -> tuple[OnDemandTable, ...]:
        return (*self.source.levels, self)

    def row_bytes(self, runner: Runner = INLINE) -> float:
        return self.source.row_bytes(runner)


class FilteredTable(_WithOwnRows):
    def __init__(self, source: OnDemandTable, row_filter: RowFilter) -> None:
        super().__init__(source, source.schema)
        self._filter, self._sizes = row_filter, np.full(len(source.sizes), -1)
        self.is_filtered = True

    def reader(self, columns: Collection[str] | None) -> Reader:
        read = self.source.reader(self._with(columns, self._filter.columns()))
        return partial(_filtered, read, self._filter, self._with(columns))

    def widened(self, columns: Collection[str] | None, runner: Runner) -> Table | None:
        table = self.source.widened(self._with(columns, self._filter.columns()), runner)
        if table is None:
            return None
        for name in self._filter.columns() or ():  # its tests were made for the old types
            old, new = (schema.require(name).type for schema in (self.schema, table.schema))
            if old is not new and not (old.is_number and new.is_number):
                return None
        return table.where(self._filter)


class PickedTable(_WithOwnRows):
    """Some rows, by their positions, which ascend and lie among the source's `leading_rows`."""

    def __init__(self, source: OnDemandTable, rows: Array) -> None:
        super().__init__(source, source.schema)
        sizes = source.sizes.clip(0)
        self._rows, self._starts = rows, np.cumsum(sizes) - sizes
        self._edges = np.append(rows.searchsorted(self._starts), len(rows))
        self._sizes = np.diff(self._edges)

    def chunk(self, index: int) -> tuple[Any, Array]:
        rows = self._rows[self._edges[index] : self._edges[index + 1]]
        return self.source.chunk(index), rows - self._starts[index]

    def reader(self, columns: Collection[str] | None) -> Reader:
        return partial(_picked, self.source.reader(columns))

    def widened(self, columns: Collection[str] | None, runner: Runner) -> Table | None:
        table = self.source.widened(columns, runner)
        return None if table is None else table.take(self._rows, runner)


def _then(read: Reader, step: Step, chunk: Any) -> Batch:
    table, sizes = read(chunk)
    try:
        return Batch(step(table), sizes)
    except RowError as error:
        raise BatchFault(len(sizes) - 1, error) from None


def _selected(schema: Schema, table: Table) -> Table:
    """Those of the schema's columns that were read, with the types that they turned out to have."""
    read = {column.name: column for column in table.schema.columns}
    columns = (replace(read[c.name], role=c.role) for c in schema.columns if c.name in read)
    return table.with_schema(replace(schema, columns=tuple(columns)))


def _filtered(read: Reader, row_filter: RowFilter, columns: set[str] | None, chunk: Any) -> Batch:
    table, sizes = read(chunk)
    rows = np.flatnonzero(row_filter.mask(table))
    kept = table if columns is None else table.with_schema(table.schema.only(columns))
    return Batch(kept.take(rows), (*sizes, len(rows)))


def _picked(read: Reader, chunk: tuple[Any, Array]) -> Batch:
    table, sizes = read(chunk[0])
    return Batch(table.take(chunk[1]), (*sizes, len(chunk[1])))

"""Tables: the interface that all share, and the kind that is held in memory."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from portwire.ports.block import Block
from portwire.ports.runner import INLINE, Result, Runner, Shared, stays_here
from portwire.ports.schema import Column, ColumnType, Schema, unknown_column

if TYPE_CHECKING:
    from portwire.ports.pairs import Bound

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Series: TypeAlias = "pd.Series[Any]"
Conversion: TypeAlias = Callable[[Series], Series]


STORAGE = {
    ColumnType.INTEGER: "Int64",
    ColumnType.REAL: "float64",
    ColumnType.TEXT: "str",
    ColumnType.DATE_TIME: "datetime64[us]",
    ColumnType.LABEL_SET: "str",
}
FEW_ROWS = 50_000
"""Below this, threads cost more than they save."""


class RowFilter(Protocol):
    def columns(self) -> Collection[str] | None:
        """The columns that it reads, or None for all."""

    def mask(self, table: Table) -> Array: ...

    def split_bound(self, column: str, lower: bool) -> tuple[Bound | None, RowFilter | None]:
        """A lower (or upper) bound that every kept row meets, and what is left to test."""


class Uses(NamedTuple):
    """What a row-wise step does with columns. With it, a large file's others need not be read."""

    reads: Collection[str] | None
    """None for all."""
    writes: Collection[str] = ()
    """Those that it changes. New ones need not be named."""
    may_fail: bool = False


class AnyTable(ABC):
    """A table in memory or computed on demand. Row-wise steps keep it the kind it is."""

    schema: Schema
    is_from_file = False
    """Its batches are read from a large file, and each has nominal dictionaries of its own."""
    remarks: Sequence[str] = ()
    """Warnings that only reading its later rows has brought."""

    @property
    @abstractmethod
    def known_rows(self) -> int | None:
        """The number of rows, if that takes no scan."""

    @property
    def leading_rows(self) -> int:
        """The rows at its start that are counted so far."""
        return self.known_rows or 0

    def count_until(self, rows: int, runner: Runner = INLINE) -> int:
        """`leading_rows`, once there are so many or no more."""
        return self.count(runner)

    def find_first_page(self, runner: Runner) -> None:
        """Count enough rows to show."""
        self.count(runner)

    @property
    @abstractmethod
    def nbytes(self) -> int: ...

    @abstractmethod
    def count(self, runner: Runner = INLINE) -> int: ...

    @abstractmethod
    def page(self, start: int, stop: int, runner: Runner = INLINE) -> Table: ...

    @abstractmethod
    def whole(self, runner: Runner = INLINE) -> Table: ...

    @abstractmethod
    def map_batches(
        self,
        function: Callable[[Table, Shared], Result],
        shared: Shared,
        runner: Runner = INLINE,
        columns: Collection[str] | None = None,
    ) -> Iterator[Result]:
        """Yield `function(batch, shared)` in row order. Only `columns` need be in a batch."""

    def map_rows(
        self, function: Callable[[Table, Shared], Result], shared: Shared, runner: Runner
    ) -> Iterator[Result]:
        """As `map_batches`, for those who need no dictionaries: empty batches may be spared."""
        return self.map_batches(function, shared, runner)

    @abstractmethod
    def with_schema(self, schema: Schema) -> AnyTable:
        """With these columns alone, in this order, with these roles."""

    @abstractmethod
    def converted(self, column: Column, conversion: Conversion) -> AnyTable:
        """With one column's values converted to the type that `column` names."""

    def all_converted(self, conversions: Mapping[Column, Conversion]) -> AnyTable:
        table = self
        for column, conversion in conversions.items():
            table = table.converted(column, conversion)
        return table

    @abstractmethod
    def where(self, row_filter: RowFilter) -> AnyTable: ...

    @abstractmethod
    def mapped(self, step: Callable[[Table], Table], uses: Uses | None = None) -> AnyTable:
        """With a step applied that treats each row by itself, and keeps them all."""

    @abstractmethod
    def take(self, rows: Array, runner: Runner = INLINE) -> Table: ...

    def picked(self, rows: Array, runner: Runner = INLINE) -> AnyTable:
        """The rows at these positions, which ascend. Those of a large file stay on demand."""
        return self.take(rows, runner)

    def sample(self, rows: int, runner: Runner = INLINE) -> Table:
        """All rows of a table in memory; of a larger on-demand one, about so many."""
        return self.whole(runner)

    def lifted(self, names: Iterable[str]) -> AnyTable:
        """With the named block columns taken out of their block as ordinary ones."""
        return self


class Table(AnyTable):
    """A pandas frame, the types and roles of its columns, and any number of sparse blocks.

    Integers are `Int64`, reals `float64`, nominal values categories of `str`, texts `str`.
    """

    def __init__(
        self, frame: pd.DataFrame, columns: Iterable[Column], blocks: Iterable[Block] = ()
    ):
        self.frame = frame
        self.blocks = tuple(blocks)
        self.schema = Schema(tuple(columns), tuple(block.name for block in self.blocks))

    @classmethod
    def of(
        cls, values: Mapping[Column, Any], rows: int | None = None, blocks: Iterable[Block] = ()
    ) -> Table:
        """From each column's values, which already have the column's storage type."""
        return _OfArrays(values, rows, blocks)

    @classmethod
    def outline(cls, schema: Schema) -> Table:
        """Without rows. Running a step on it foretells the step's schema."""
        values = {column: _no_cells(column.type) for column in schema.columns}
        return cls.of(values, 0, map(Block.empty, schema.blocks))

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def known_rows(self) -> int:
        return len(self)

    @property
    def nbytes(self) -> int:
        return int(self.frame.memory_usage().sum()) + sum(block.nbytes for block in self.blocks)

    def block_names(self, block: Block) -> pd.Index[str]:
        """A block's columns as users see them: beside a column `id`, the word is `id (word)`."""
        clashes = block.columns.isin(self.schema.names)
        if not clashes.any():
            return block.columns
        return block.columns.where(~clashes, block.columns + f" ({block.name})")

    def series(self, name: str) -> Series:
        """The values of any one column, a block's too."""
        if name in self.frame.columns:
            return self.frame[name]
        for block in self.blocks:
            for position in np.flatnonzero(self.block_names(block) == name):
                return pd.Series(block.matrix[:, [position]].toarray().ravel(), name=name)
        if not len(self) and any(block.columns.empty for block in self.blocks):
            return missing(ColumnType.REAL, 0)  # an outline, which knows no words
        raise unknown_column(name, self.schema.names)

    def cells(self) -> dict[Column, Any]:
        """The ordinary columns, in the form that `of` takes."""
        return {column: self.frame[column.name] for column in self.schema.columns}

    def with_cells(self, values: Mapping[Column, Any]) -> Table:
        """The same rows and blocks, with these ordinary columns."""
        return Table.of(values, len(self), self.blocks)

    def array(self, name: str) -> Any:
        """An ordinary column's values, without the cost of a Series."""
        if name not in self._arrays:
            self._arrays[name] = self.frame[name].array
        return self._arrays[name]

    def arrays(self) -> dict[Column, Any]:
        """As `cells`, for those who only hand them on."""
        return {column: self.array(column.name) for column in self.schema.columns}

    @cached_property
    def _arrays(self) -> dict[str, Any]:
        return {}

    def with_columns(self, values: Mapping[Column, Any]) -> Table:
        """As `Schema.extended` says."""
        return _Extended(self, values)

    def with_column(self, column: Column, values: Any) -> Table:
        """In the place of the column of that name, or else at the end."""
        return self.with_changed({column: values})

    def with_changed(self, values: Mapping[Column, Any]) -> Table:
        """As `with_column` for each. In a loop, that would rebuild the table for each."""
        both = (*self.arrays().items(), *values.items())
        return self.with_cells(dict({column.name: (column, own) for column, own in both}.values()))

    def take(self, rows: Array | slice, runner: Runner = INLINE) -> Table:
        """Position -1 gives a row of missing values."""
        blocks = [block.take(rows) for block in self.blocks]
        if isinstance(rows, slice):
            frame = self.frame.iloc[rows]
            frame.index = pd.RangeIndex(len(frame))
            return Table(frame, self.schema.columns, blocks)
        arrays = [self.array(name) for name in self.schema.names]
        job = rows, bool(rows.min(initial=0) < 0)
        taken = (runner if len(rows) > FEW_ROWS else INLINE).map(_take, arrays, job)
        return Table.of(dict(zip(self.schema.columns, taken, strict=True)), len(rows), blocks)

    def mapped(self, step: Callable[[Table], Table], uses: Uses | None = None) -> Table:
        return step(self)

    def compacted(self) -> Table:
        """Without the entries of its nominal dictionaries that no row has."""
        cells = self.cells()
        for column in self.schema.columns:
            if column.type is ColumnType.NOMINAL and not column.two_valued:
                cells[column] = cells[column].cat.remove_unused_categories()
        return self.with_cells(cells)

    def with_blocks(self, blocks: Iterable[Block]) -> Table:
        return Table(self.frame, self.schema.columns, blocks)

    def count(self, runner: Runner = INLINE) -> int:
        return len(self)

    def page(self, start: int, stop: int, runner: Runner = INLINE) -> Table:
        return self.take(slice(start, stop))

    def whole(self, runner: Runner = INLINE) -> Table:
        return self

    def map_batches(
        self,
        function: Callable[[Table, Shared], Result],
        shared: Shared,
        runner: Runner = INLINE,
        columns: Collection[str] | None = None,
    ) -> Iterator[Result]:
        yield function(self, shared)

    def with_schema(self, schema: Schema) -> Table:
        blocks = (block for block in self.blocks if block.name in schema.blocks)
        return Table(self.frame[schema.names], schema.columns, blocks)

    def converted(self, column: Column, conversion: Conversion) -> Table:
        return self.all_converted({column: conversion})

    def all_converted(self, conversions: Mapping[Column, Conversion]) -> Table:
        return self.with_changed({c: own(self.frame[c.name]) for c, own in conversions.items()})

    def where(self, row_filter: RowFilter) -> Table:
        return self.take(np.flatnonzero(row_filter.mask(self)))

    def lifted(self, names: Iterable[str]) -> Table:
        words = [name for name in dict.fromkeys(names) if name not in self.frame.columns]
        if not words:
            return self
        values = self.cells() | {Column(word, ColumnType.REAL): self.series(word) for word in words}
        blocks = (block.select(~self.block_names(block).isin(words)) for block in self.blocks)
        return Table.of(values, len(self), blocks)


class _OfArrays(Table):
    """Its frame is put together only if someone asks, since pandas takes its time for each column.

    So rows and columns of a wide table, or of a loop's many small ones, are cheap to hand on.
    """

    def __init__(
        self, values: Mapping[Column, Any], rows: int | None, blocks: Iterable[Block]
    ) -> None:
        self.blocks = tuple(blocks)
        self.schema = Schema(tuple(values), tuple(block.name for block in self.blocks))
        self._arrays = {column.name: _as_array(cells) for column, cells in values.items()}
        lengths = set(map(len, self._arrays.values())) | ({rows} - {None})
        if len(lengths) > 1:
            raise ValueError("the columns differ in length")
        self._rows: int = int(lengths.pop() or 0) if lengths else 0

    def __len__(self) -> int:
        return self._rows

    def __getstate__(self) -> dict[str, Any]:
        return {name: part for name, part in vars(self).items() if name != "frame"}

    @cached_property
    def frame(self) -> pd.DataFrame:  # type: ignore[override]
        return pd.DataFrame(self._arrays, index=pd.RangeIndex(self._rows), copy=False)

    @property
    def nbytes(self) -> int:
        return sum(int(part.nbytes) for part in (*self._arrays.values(), *self.blocks))

    def with_blocks(self, blocks: Iterable[Block]) -> Table:
        return Table.of(self.arrays(), len(self), blocks)

    def with_schema(self, schema: Schema) -> Table:
        blocks = (block for block in self.blocks if block.name in schema.blocks)
        return Table.of({c: self.array(c.name) for c in schema.columns}, len(self), blocks)


def _as_array(cells: Any) -> Any:
    if isinstance(cells, pd.api.extensions.ExtensionArray):
        return cells
    if isinstance(cells, np.ndarray) and cells.dtype == np.float64 and cells.ndim == 1:
        return pd.arrays.NumpyExtensionArray(cells)
    return (cells if isinstance(cells, pd.Series) else pd.Series(cells, copy=False)).array


class SetAside(Table):
    """The rows that a mask marks, copied only if someone looks. Most rejected rows never are.

    It knows its source, so what is derived from that can serve all folds of a validation.
    """

    def __init__(self, source: Table, mask: Array) -> None:
        self.schema = source.schema
        self.source, self._mask, self._count = source, mask, int(np.count_nonzero(mask))

    def __len__(self) -> int:
        return self._count

    @cached_property
    def rows(self) -> Array:
        return np.flatnonzero(self._mask)

    @property
    def nbytes(self) -> int:
        return self.source.nbytes * len(self) // max(len(self.source), 1)

    @cached_property
    def _taken(self) -> Table:
        return self.source.take(self.rows)

    def array(self, name: str) -> Any:
        return self._taken.array(name)

    @cached_property
    def frame(self) -> pd.DataFrame:  # type: ignore[override]
        return self._taken.frame

    @cached_property
    def blocks(self) -> tuple[Block, ...]:  # type: ignore[override]
        return self._taken.blocks


class _Extended(Table):
    """Its frame is put together only if someone asks. A validation's many rounds never do."""

    def __init__(self, base: Table, added: Mapping[Column, Any]) -> None:
        self.schema, self._base, self.blocks = base.schema.extended(added), base, base.blocks
        self._added = {column.name: _as_array(cells) for column, cells in added.items()}

    def __len__(self) -> int:
        return len(self._base)

    def array(self, name: str) -> Any:
        return self._added[name] if name in self._added else self._base.array(name)

    @cached_property
    def frame(self) -> pd.DataFrame:  # type: ignore[override]
        return Table.of(self.arrays(), len(self)).frame


@stays_here
def _take(array: Any, job: tuple[Array, bool]) -> Any:
    return array.take(job[0], allow_fill=job[1])


def missing(column_type: ColumnType, rows: int) -> Series:
    if column_type is ColumnType.NOMINAL:
        return pd.Series(pd.Categorical.from_codes(np.full(rows, -1), pd.Index([], dtype="str")))
    return pd.Series(index=pd.RangeIndex(rows), dtype=STORAGE[column_type])


@cache
def _no_cells(column_type: ColumnType) -> Any:
    return missing(column_type, 0).array


def column_for(name: str, values: Series) -> Column:
    """The regular column whose storage type the values have."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return Column(name, ColumnType.NOMINAL)
    return Column(name, next(kind for kind, storage in STORAGE.items() if values.dtype == storage))


def nominal(values: Any) -> Series:
    """Strings as a nominal column, its dictionary in order of first appearance."""
    codes, dictionary = pd.Series(values, dtype="str").factorize()
    return pd.Series(_coded(codes, pd.Index(dictionary, dtype="str")))


def _coded(codes: Array, distinct: pd.Index[str]) -> Any:
    """pandas would prove the entries distinct, and keep a Python object of each from that."""
    dtype = pd.CategoricalDtype._from_fastpath(distinct, False)  # type: ignore[attr-defined]
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)


def united(parts: list[Series]) -> Series:
    """Parts of one column, one below the other."""
    return pd.Series(_united([part.array for part in parts], None), copy=False)


@stays_here
def _united(parts: list[Any], _: None) -> Any:
    first = parts[0]
    if not isinstance(first, pd.Categorical):
        if all(part.dtype == first.dtype for part in parts):
            return type(first)._concat_same_type(parts)  # of pandas' interface for arrays
        return pd.concat(map(pd.Series, parts), ignore_index=True)
    if not all(part.categories.equals(first.categories) for part in parts):
        return _with_one_dictionary(parts)
    codes = np.concatenate([part.codes for part in parts])
    return pd.Categorical.from_codes(codes, first.categories, validate=False)


def _with_one_dictionary(parts: list[Any]) -> Any:
    """pandas' own union would make a Python object of each entry."""
    own = [pa.array(part.categories.array, pa.large_string()) for part in parts]
    chunks = [
        chunk for entries in own for chunk in pa.chunked_array(entries or [], entries.type).chunks
    ]
    united = pc.dictionary_encode(pa.chunked_array(chunks, pa.large_string())).combine_chunks()
    places = np.split(united.indices.to_numpy(), np.cumsum(list(map(len, own)))[:-1])
    codes = [
        np.append(at, np.int32(-1))[part.codes] for at, part in zip(places, parts, strict=True)
    ]
    dictionary = pd.Index(pd.array(united.dictionary, dtype="str"))
    return _coded(np.concatenate(codes), dictionary)


def stacked(batches: Sequence[Table], runner: Runner = INLINE) -> Table:
    """Batches of one table, one below the other."""
    first = batches[0]
    if len(batches) == 1:
        return first
    columns, rows = first.schema.columns, sum(map(len, batches))
    parts = [[batch.array(column.name) for batch in batches] for column in columns]
    values = dict(
        zip(columns, (runner if rows > FEW_ROWS else INLINE).map(_united, parts, None), strict=True)
    )
    blocks = map(Block.stacked, zip(*(batch.blocks for batch in batches), strict=True))
    return Table.of(values, rows, blocks)

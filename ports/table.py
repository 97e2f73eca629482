"""The table that is held in memory, and how its columns store their values."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache, cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from portwire.ports.any_table import AnyTable, Conversion, RowFilter, Uses
from portwire.ports.block import Block
from portwire.ports.runner import INLINE, Result, Runner, Shared
from portwire.ports.schema import Column, ColumnType, Schema, unknown_column

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Series: TypeAlias = "pd.Series[Any]"

STORAGE = {
    ColumnType.INTEGER: "Int64",
    ColumnType.REAL: "float64",
    ColumnType.TEXT: "str",
    ColumnType.DATE_TIME: "datetime64[us]",
    ColumnType.LABEL_SET: "str",
}
FEW_ROWS = 50_000
"""Below this, threads cost more than they save."""


class Table(AnyTable):
    """Columns with their types and roles, and any number of sparse blocks.

    Integers are `Int64`, reals `float64`, nominal values categories of `str`, texts `str`.

    The columns are a pandas frame, or an array each. The other form is made only if someone asks,
    since pandas takes its time for each column of a wide table, or of a loop's many small ones.
    """

    def __init__(
        self, frame: pd.DataFrame, columns: Iterable[Column], blocks: Iterable[Block] = ()
    ) -> None:
        self.frame = frame
        self._describe(columns, len(frame), blocks)

    def _describe(self, columns: Iterable[Column], rows: int, blocks: Iterable[Block]) -> None:
        self._rows, self.blocks = int(rows), tuple(blocks)
        self.schema = Schema(tuple(columns), tuple(block.name for block in self.blocks))

    @staticmethod
    def of(
        values: Mapping[Column, Any], rows: int | None = None, blocks: Iterable[Block] = ()
    ) -> Table:
        """From each column's values, which already have the column's storage type."""
        arrays = {column.name: _as_array(cells) for column, cells in values.items()}
        lengths = set(map(len, arrays.values())) | (set() if rows is None else {rows})
        if len(lengths) > 1:
            raise ValueError("the columns differ in length")
        return _of_arrays(arrays, values, max(lengths, default=0), blocks)

    @classmethod
    def outline(cls, schema: Schema) -> Table:
        """Without rows. Running a step on it foretells the step's schema."""
        values = {column: _no_cells(column.type) for column in schema.columns}
        return cls.of(values, 0, map(Block.empty, schema.blocks))

    def __len__(self) -> int:
        return self._rows

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = vars(self) | {"_series": {}}
        if "_arrays" in state:
            state.pop("frame", None)
        return state

    @cached_property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self._arrays, index=pd.RangeIndex(len(self)), copy=False)

    @cached_property
    def _series(self) -> dict[str, Series]:
        return {}

    @cached_property
    def _arrays(self) -> dict[str, Any]:
        return {str(name): values.array for name, values in self.frame.items()}

    @property
    def known_rows(self) -> int:
        return len(self)

    @property
    def nbytes(self) -> int:
        return sum(int(part.nbytes) for part in (*self._arrays.values(), *self.blocks))

    def block_names(self, block: Block) -> pd.Index[str]:
        """A block's columns as users see them: beside a column `id`, the word is `id (word)`."""
        clashes = block.columns.isin(self.schema.names)
        if not clashes.any():
            return block.columns
        return block.columns.where(~clashes, block.columns + f" ({block.name})")

    def series(self, name: str) -> Series:
        """The values of any one column, a block's too."""
        if self.schema.find(name):
            if name not in self._series:
                self._series[name] = pd.Series(self.array(name), name=name, copy=False)
            return self._series[name].copy(deep=False)  # so that pandas copies on a write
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
        return self._arrays[name]

    def numbers(self, name: str) -> Array:
        """A numeric column as reals, a block's too. They may be the table's own."""
        cells = self.array(name) if self.schema.find(name) else self.series(name)
        is_real = cells.dtype.kind == "f"
        return np.asarray(cells if is_real else cells.to_numpy(np.float64, na_value=np.nan))

    def arrays(self) -> dict[Column, Any]:
        """As `cells`, for those who only hand them on."""
        return {column: self.array(column.name) for column in self.schema.columns}

    def with_columns(self, values: Mapping[Column, Any]) -> Table:
        """As `Schema.extended` says."""
        return self._with(values, self.schema.extended(values).columns)

    def with_column(self, column: Column, values: Any) -> Table:
        """In the place of the column of that name, or else at the end."""
        return self.with_changed({column: values})

    def with_changed(self, values: Mapping[Column, Any]) -> Table:
        """As `with_column` for each. In a loop, that would rebuild the table for each."""
        columns = {column.name: column for column in (*self.schema.columns, *values)}
        return self._with(values, columns.values())

    def _with(self, values: Mapping[Column, Any], columns: Collection[Column]) -> Table:
        arrays = self._arrays | Table.of(values, len(self))._arrays
        return _of_arrays(arrays, columns, len(self), self.blocks)

    def take(self, rows: Array | slice, runner: Runner = INLINE) -> Table:
        """Position -1 gives a row of missing values."""
        blocks = [block.take(rows) for block in self.blocks]
        arrays = [self.array(name) for name in self.schema.names]
        taken: Iterable[Any]
        if isinstance(rows, slice):
            taken, count = (array[rows] for array in arrays), len(range(len(self))[rows])
        else:
            job, count = (rows, bool(rows.min(initial=0) < 0)), len(rows)
            taken = for_columns(runner, count).map(_take, arrays, job)
        return Table.of(dict(zip(self.schema.columns, taken, strict=True)), count, blocks)

    def mapped(self, step: Callable[[Table], Table], uses: Uses | None = None) -> Table:
        return step(self)

    def compacted(self) -> Table:
        """Without the entries of its nominal dictionaries that no row has."""
        return self.with_changed(
            {
                column: self.array(column.name).remove_unused_categories()
                for column in self.schema.columns
                if column.type is ColumnType.NOMINAL and not column.two_valued
            }
        )

    def with_blocks(self, blocks: Iterable[Block]) -> Table:
        return _of_arrays(self._arrays, self.schema.columns, len(self), blocks)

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
        return _of_arrays(self._arrays, schema.columns, len(self), blocks)

    def converted(self, column: Column, conversion: Conversion) -> Table:
        return self.all_converted({column: conversion})

    def all_converted(self, conversions: Mapping[Column, Conversion]) -> Table:
        return self.with_changed({c: own(self.series(c.name)) for c, own in conversions.items()})

    def where(self, row_filter: RowFilter) -> Table:
        return self.take(np.flatnonzero(row_filter.mask(self)))

    def lifted(self, names: Iterable[str]) -> Table:
        words = [name for name in dict.fromkeys(names) if not self.schema.find(name)]
        if not words:
            return self
        found: dict[str, Array] = {}
        blocks = []
        for block in self.blocks:
            is_named = (shown := self.block_names(block)).isin(words)
            found = dict(zip(shown[is_named], block.dense_columns(is_named), strict=True)) | found
            blocks.append(block.select(~is_named))
        added = {
            Column(word, ColumnType.REAL): found[word] if word in found else self.series(word)
            for word in words
        }
        return self.with_changed(added).with_blocks(blocks)


def _of_arrays(
    arrays: Mapping[str, Any], columns: Iterable[Column], rows: int, blocks: Iterable[Block]
) -> Table:
    table = Table.__new__(Table)
    table._describe(columns, rows, blocks)
    table._arrays = {name: arrays[name] for name in table.schema.names}
    return table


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
        self.source, self._mask, self._rows = source, mask, int(np.count_nonzero(mask))

    @cached_property
    def rows(self) -> Array:
        return np.flatnonzero(self._mask)

    @property
    def nbytes(self) -> int:
        return self.source.nbytes * len(self) // max(len(self.source), 1)

    @cached_property
    def _taken(self) -> Table:
        return self.source.take(self.rows)

    @cached_property
    def _arrays(self) -> dict[str, Any]:
        return self._taken._arrays

    @cached_property
    def blocks(self) -> tuple[Block, ...]:  # type: ignore[override]
        return self._taken.blocks


def for_columns(runner: Runner, rows: int) -> Runner:
    """For work on each of a table's columns: it is never worth a cluster, and threads only if
    they are long.
    """
    return runner.here if rows > FEW_ROWS else INLINE


def _take(array: Any, job: tuple[Array, bool]) -> Any:
    rows, has_gaps = job
    if isinstance(array, pd.arrays.NumpyExtensionArray) and not has_gaps:
        return np.asarray(array).take(rows)  # on short columns, pandas' checks take far longer
    return array.take(rows, allow_fill=has_gaps)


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
    codes, dictionary = pd.Series(values, dtype="str").array.factorize()
    return pd.Series(coded(codes, pd.Index(dictionary, copy=False)), copy=False)


def coded(codes: Array, distinct: pd.Index[str]) -> Any:
    """pandas' public ways prove the entries distinct, and keep a Python object of each."""
    dtype = pd.CategoricalDtype._from_fastpath(distinct, False)  # type: ignore[attr-defined]
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)

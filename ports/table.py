"""Tables: the interface that all share, and the kind that is held in memory."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np
import pandas as pd

from portwire.ports.block import Block
from portwire.ports.runner import INLINE, Result, Runner, Shared
from portwire.ports.schema import Column, ColumnType, Schema, unknown_column

if TYPE_CHECKING:
    from portwire.ports.pairs import Bound

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Series: TypeAlias = "pd.Series[Any]"
Conversion: TypeAlias = Callable[[Series], Series]


class RowFilter(Protocol):
    def columns(self) -> Collection[str] | None:
        """The columns that it reads, or None for all."""

    def mask(self, table: Table) -> Array: ...

    def split_bound(self, column: str, lower: bool) -> tuple[Bound | None, RowFilter | None]:
        """A lower (or upper) bound that every kept row meets, and what is left to test."""


class AnyTable(ABC):
    """A table in memory or computed on demand. Row-wise steps keep it the kind it is."""

    schema: Schema

    @property
    @abstractmethod
    def known_rows(self) -> int | None:
        """The number of rows, if that takes no scan."""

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

    @abstractmethod
    def with_schema(self, schema: Schema) -> AnyTable:
        """With these columns alone, in this order, with these roles."""

    @abstractmethod
    def converted(self, column: Column, conversion: Conversion) -> AnyTable:
        """With one column's values converted to the type that `column` names."""

    @abstractmethod
    def where(self, row_filter: RowFilter) -> AnyTable: ...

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
        arrays = {
            column.name: cells.array if isinstance(cells, pd.Series) else cells
            for column, cells in values.items()
        }
        index = None if rows is None else pd.RangeIndex(rows)
        return cls(pd.DataFrame(arrays, index=index, copy=False), values, blocks)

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
        raise unknown_column(name, self.schema.names)

    def take(self, rows: Array | slice) -> Table:
        frame = self.frame.iloc[rows].reset_index(drop=True)
        return Table(frame, self.schema.columns, (block.take(rows) for block in self.blocks))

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
        frame = self.frame.copy(deep=False)
        frame[column.name] = conversion(self.frame[column.name]).array
        return Table(frame, self.schema.replacing(column).columns, self.blocks)

    def where(self, row_filter: RowFilter) -> Table:
        return self.take(np.flatnonzero(row_filter.mask(self)))

    def lifted(self, names: Iterable[str]) -> Table:
        words = [name for name in dict.fromkeys(names) if name not in self.frame.columns]
        if not words:
            return self
        values = {column: self.frame[column.name] for column in self.schema.columns}
        values |= {Column(word, ColumnType.REAL): self.series(word) for word in words}
        blocks = (block.select(~self.block_names(block).isin(words)) for block in self.blocks)
        return Table.of(values, len(self), blocks)


def nominal(values: Any) -> Series:
    """Strings as a nominal column, its dictionary in order of first appearance."""
    codes, dictionary = pd.Series(values, dtype="str").factorize()
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(dictionary, dtype="str")))


def sort_keys(values: Series, descending: bool) -> Array:
    """Numbers that sort as the values should: text without regard to case, missing ones last."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        of_dictionary = sort_keys(pd.Series(values.cat.categories), descending)
        return np.append(of_dictionary, np.inf).take(values.cat.codes.to_numpy())
    if values.dtype.kind != "f":
        values = (values.str.lower() if values.dtype == "str" else values).rank(method="dense")
    keys: Array = values.to_numpy(np.float64, na_value=np.nan)
    return np.nan_to_num(-keys if descending else keys, nan=np.inf)


def stacked(batches: Sequence[Table]) -> Table:
    """Batches of one table, one below the other."""
    first = batches[0]
    if len(batches) == 1:
        return first
    values: dict[Column, Any] = {}
    for column in first.schema.columns:
        parts = [batch.frame[column.name] for batch in batches]
        if column.type is ColumnType.NOMINAL:
            values[column] = pd.api.types.union_categoricals(parts)
        else:
            values[column] = pd.concat(parts, ignore_index=True)
    blocks = map(Block.stacked, zip(*(batch.blocks for batch in batches), strict=True))
    return Table.of(values, sum(map(len, batches)), blocks)

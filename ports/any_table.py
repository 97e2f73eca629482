"""What all tables offer, whether they are held in memory or computed on demand."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

from portwire.ports.runner import INLINE, Result, Runner, Shared
from portwire.ports.schema import Column, Schema

if TYPE_CHECKING:
    from portwire.ports.pairs import Bound
    from portwire.ports.table import Array, Series, Table

Conversion: TypeAlias = Callable[["Series"], "Series"]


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

"""The table of scored pairs: n² rows that are never all held."""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol

import numpy as np
import pandas as pd

from portwire.ports.any_table import AnyTable, Conversion, RowFilter
from portwire.ports.on_demand import OnDemandTable
from portwire.ports.pairs import ListedPairs, Pairs, PairSource
from portwire.ports.runner import INLINE, Result, Runner, Shared
from portwire.ports.schema import Column, Schema
from portwire.ports.sorting import sort_keys
from portwire.ports.table import Array, Series, Table

KEPT_BYTES = 256 << 20
"""How much of what a search or a scan has found is kept for the next reader."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """What was compared and how. It is plain data, from which any score can be computed again."""

    first: Table
    second: Table | None = None
    """None if the first table's rows are compared with each other."""
    measure: Mapping[str, Any] = field(default_factory=dict)
    parts: tuple[Part, ...] = ()
    """In place of a measure: the similarities that are combined."""
    once: bool = False
    """A pair stands for its reverse too."""

    @property
    def sides(self) -> tuple[Table, Table]:
        return self.first, self.first if self.second is None else self.second

    @property
    def nbytes(self) -> int:
        own = self.first.nbytes + (0 if self.second is None else self.second.nbytes)
        return own + sum(part.comparison.nbytes + 2 * part.weights.nbytes for part in self.parts)


@dataclass(frozen=True, eq=False)
class Part:
    """One source of a combined similarity. The arrays have a number for each first row."""

    name: str
    comparison: Comparison
    weights: Array
    sums: Array | None
    """What its scores are divided by, if they are scaled. Those below 0 then count as 0."""


class Computed(Protocol):
    """A column that depends on both rows of a pair."""

    def at(self, pairs: Pairs) -> Any: ...


@dataclass(frozen=True, eq=False)
class Noted:
    """A computed column's values for some pairs, which are all that it will be asked for."""

    keys: Array
    values: Series

    @staticmethod
    def of(pairs: Pairs, values: Any) -> Noted:
        keys, places = np.unique(pairs.keys(), return_index=True)
        return Noted(keys, pd.Series(values.take(places)))

    def at(self, pairs: Pairs) -> Any:
        return self.values.array.take(self.keys.searchsorted(pairs.keys()))


@dataclass(frozen=True, eq=False)
class Carried:
    """A source column, read at the first or the second row of each pair."""

    side: Literal["first", "second"]
    values: Series

    def at(self, pairs: Pairs) -> Any:
        rows = getattr(pairs, self.side)
        array = self.values.array
        if isinstance(array, pd.Categorical):  # twice as fast as take, which checks each row
            return pd.Categorical.from_codes(
                array.codes.take(rows), dtype=array.dtype, validate=False
            )
        return array.take(rows)


@dataclass(frozen=True, eq=False)
class Layout:
    """How pairs read as rows: each column is carried from a source, computed, or the score."""

    schema: Schema
    carried: Mapping[str, Carried]
    computed: Mapping[str, Computed] = field(default_factory=dict)

    @property
    def score(self) -> str:
        """The score's column, or "" if it was left out."""
        others = {*self.carried, *self.computed}
        return next((name for name in self.schema.names if name not in others), "")

    def noted(self, pairs: Pairs) -> Layout:
        """For these pairs alone, with nothing left to compute."""
        noted = {name: Noted.of(pairs, own.at(pairs)) for name, own in self.computed.items()}
        return replace(self, computed=noted)

    def values(self, name: str, pairs: Pairs) -> Any:
        reader = self.carried.get(name) or self.computed.get(name)
        return reader.at(pairs) if reader else pairs.scores

    def table(self, pairs: Pairs, names: Collection[str] | None = None) -> Table:
        values = {
            column: self.values(column.name, pairs)
            for column in self.schema.columns
            if names is None or column.name in names
        }
        return Table.of(values, len(pairs.scores))


class Selection:
    """The pairs of a source that pass some filters. Remembers what it has found."""

    def __init__(
        self, source: PairSource, filters: tuple[tuple[RowFilter, Layout], ...] = ()
    ) -> None:
        self.source = source
        self.filters = filters
        self.is_search = bool(filters) or bool((source.sizes < 0).any())
        self.sizes = np.full(len(source.sizes), -1) if self.is_search else source.sizes
        self.kept: dict[int, Pairs] = {}
        self.kept_bytes = 0

    def batch(self, index: int) -> Pairs:
        if index in self.kept:
            return self.kept[index]
        pairs = self.passing(self.source.batch(index))
        if self.is_search:
            self._note(index, len(pairs.scores), pairs)
        return pairs

    def map(
        self, function: Callable[[Pairs, Shared], Result], shared: Shared, runner: Runner
    ) -> Iterator[Result]:
        """For each batch. What a cluster finds is remembered here too."""
        if isinstance(self.source, ListedPairs) or len(self.kept) == len(self.sizes):
            runner = runner.here
        found = runner.map(_on_pairs, range(len(self.sizes)), (self, function, shared))
        for index, (result, size, kept) in enumerate(found):
            self._note(index, size, kept)
            yield result

    def _note(self, index: int, size: int, pairs: Pairs | None) -> None:
        self.sizes[index] = size
        if pairs and index not in self.kept and self.kept_bytes + pairs.nbytes <= KEPT_BYTES:
            self.kept[index] = pairs
            self.kept_bytes += pairs.nbytes

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"kept": {}}  # their bytes still count, as they do at home

    def batch_rows(self, index: int, start: int, stop: int) -> Pairs:
        if self.is_search:
            return self.batch(index).take(slice(start, stop))
        return self.source.batch_rows(index, start, stop)

    def passing(self, pairs: Pairs) -> Pairs:
        for row_filter, layout in self.filters:
            passed = row_filter.mask(layout.table(pairs, row_filter.columns()))
            pairs = pairs.take(np.flatnonzero(passed))
        return pairs


class PairTable(OnDemandTable):
    """Keeps its source tables, its measure and each pair's row positions through filters."""

    def __init__(self, comparison: Comparison, pairs: PairSource, layout: Layout) -> None:
        self.comparison = comparison
        self.selection = Selection(pairs)
        self.layout = layout
        self.schema = layout.schema

    @property
    def sizes(self) -> Array:
        return self.selection.sizes

    @property
    def nbytes(self) -> int:
        return self.comparison.nbytes + self.selection.source.nbytes + self.selection.kept_bytes

    def batch(self, index: int, columns: Collection[str] | None = None) -> Table:
        return self.layout.table(self.selection.batch(index), columns)

    def batch_rows(self, index: int, start: int, stop: int) -> Table:
        return self.layout.table(self.selection.batch_rows(index, start, stop))

    def count(self, runner: Runner = INLINE) -> int:
        if self.known_rows is None:
            list(self.selection.map(_nothing, None, runner))
        return int(self.sizes.sum())

    def map_batches(
        self,
        function: Callable[[Table, Shared], Result],
        shared: Shared,
        runner: Runner = INLINE,
        columns: Collection[str] | None = None,
    ) -> Iterator[Result]:
        return self.selection.map(_on_rows, (self.layout, columns, function, shared), runner)

    def with_schema(self, schema: Schema) -> PairTable:
        return self._changed(replace(self.layout, schema=schema), self.selection)

    def converted(self, column: Column, conversion: Conversion) -> AnyTable:
        old = self.layout.carried.get(column.name)
        if old is None:
            return super().converted(column, conversion)
        carried = {**self.layout.carried, column.name: Carried(old.side, conversion(old.values))}
        layout = replace(self.layout, schema=self.schema.replacing(column), carried=carried)
        return self._changed(layout, self.selection)

    def where(self, row_filter: RowFilter) -> PairTable:
        source, filters = self.selection.source, self.selection.filters
        rest: RowFilter | None = row_filter
        if score := self.layout.score:
            bound, unbounded = row_filter.split_bound(score, lower=score == "SIMILARITY")
            if bound and (narrowed := source.bounded(bound)):
                source, rest = narrowed, unbounded
        if rest:
            filters = (*filters, (rest, self.layout))
        return self._changed(self.layout, Selection(source, filters))

    def pair_at(self, row: int) -> tuple[int, int, float]:
        """The two source rows of one row, and their score."""
        ends = np.cumsum(self.sizes)
        index = int(ends.searchsorted(row, "right"))
        place = row - int(ends[index] - self.sizes[index])
        first, second, score = self.selection.batch_rows(index, place, place + 1)
        return int(first[0]), int(second[0]), float(score[0])

    def sorted(
        self, name: str, descending: bool, most: int, runner: Runner, fold_case: bool = True
    ) -> PairTable:
        """The first `most` rows in that order, found in one scan. Ties keep their order."""
        carried = self.layout.carried.get(name)
        source_keys = sort_keys(carried.values, descending, fold_case) if carried else None

        def keys(pairs: Pairs) -> Array:
            if carried and source_keys is not None:
                rows: Array = getattr(pairs, carried.side)
                return source_keys.take(rows)
            return sort_keys(pd.Series(self.layout.values(name, pairs)), descending)

        def best(parts: list[Pairs]) -> Pairs:
            pairs = Pairs.joined(parts)
            return pairs.take(np.argsort(keys(pairs), kind="stable")[:most])

        parts: list[Pairs] = []
        waiting, worst = 0, None
        for pairs in self.selection.map(same_pairs, None, runner):
            parts.append(
                pairs if worst is None else pairs.take(np.flatnonzero(keys(pairs) < worst))
            )
            if (waiting := waiting + len(parts[-1].scores)) > 2 * most:
                parts, waiting = [best(parts)], most
                worst = keys(parts[0].take(slice(-1, None)))[0]
        return self._changed(self.layout, Selection(ListedPairs(best(parts))))

    def _changed(self, layout: Layout, selection: Selection) -> PairTable:
        table = copy.copy(self)
        table.layout, table.schema, table.selection = layout, layout.schema, selection
        return table


def same_pairs(pairs: Pairs, _: None) -> Pairs:
    return pairs


def _on_pairs(
    index: int, job: tuple[Selection, Callable[[Pairs, Shared], Result], Shared]
) -> tuple[Result, int, Pairs | None]:
    selection, function, shared = job
    pairs = selection.batch(index)
    return function(pairs, shared), len(pairs.scores), selection.kept.get(index)


def _on_rows(
    pairs: Pairs,
    job: tuple[Layout, Collection[str] | None, Callable[[Table, Shared], Result], Shared],
) -> Result:
    layout, columns, function, shared = job
    return function(layout.table(pairs, columns), shared)


def _nothing(pairs: Pairs, _: None) -> None:
    pass

"""Which pairs are right: the known ones, or those that share a category."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack
from scipy.sparse.csgraph import connected_components

from portwire.operators.chunks import slices
from portwire.operators.similarity.groups import group_numbers
from portwire.operators.similarity.pair_columns import ids
from portwire.operators.similarity.products import products_at
from portwire.operators.similarity.sides import aligned, members
from portwire.operators.tables.conversion import as_text
from portwire.ports.block import Block
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.pair_table import Comparison
from portwire.ports.pairs import Pairs
from portwire.ports.schema import ColumnType, Schema
from portwire.ports.table import Array, Series, Table

COUNTED_CELLS = 1 << 22


class Truth(ABC):
    counts: Array
    """For each first row, how many second rows are right."""

    def __init__(self, comparison: Comparison, group_column: str) -> None:
        self.is_one_table = comparison.second is None
        self.groups = group_numbers(comparison, group_column)
        self.is_known = np.ones(len(self.groups[1]), bool)
        """False for the second rows that may be right without anyone having said so."""

    def judged(self, pairs: Pairs) -> Pairs:
        """Without the pairs of a row with itself, or with another of its group."""
        return pairs.take(self.groups[0][pairs.first] != self.groups[1][pairs.second])

    @abstractmethod
    def is_right(self, pairs: Pairs) -> Array: ...

    @abstractmethod
    def listed(self) -> Pairs:
        """The right pairs, if they are few enough to be named one by one."""

    @abstractmethod
    def families(self) -> Array:
        """A number for each first row. Rows that give each other away have the same."""


class KnownPairs(Truth):
    def __init__(self, comparison: Comparison, group_column: str, one: Series, other: Series):
        super().__init__(comparison, group_column)
        own = [as_text(ids(side)) for side in comparison.sides]
        named = [as_text(one), as_text(other)]
        orders = named, named[::-1]
        found = [int((a.isin(own[0].dropna()) & b.isin(own[1].dropna())).sum()) for a, b in orders]
        if not max(found):
            raise PortwireError(
                f"No known pair names two compared rows: their ids are like {quoted(own[0][:2])}, "
                f"and those at kno like {quoted(named[0][:2])}. Give the id column the role id "
                "before comparing, or choose other columns of the known pairs."
            )
        self.unknown = len(one) - max(found)
        # Two tables may use the same ids, so only one order can be meant.
        used = orders if self.is_one_table else [orders[found[1] > found[0]]]
        pairs = self.judged(Pairs.joined([_positions(order, own) for order in used]))
        self.keys, places = np.unique(pairs.keys(), return_index=True)
        self.pairs = pairs.take(places)
        self.counts = np.bincount(self.pairs.first, minlength=len(own[0]))

    def is_right(self, pairs: Pairs) -> Array:
        right = np.zeros(len(pairs.first), bool)
        asked = np.flatnonzero(self.counts[pairs.first])
        keys = pairs.take(asked).keys()
        right[asked] = self.keys.take(self.keys.searchsorted(keys), mode="clip") == keys
        return right

    def listed(self) -> Pairs:
        return self.pairs

    def families(self) -> Array:
        first, second = self.groups
        size = int(max(first.max(), second.max())) + 1
        ends = first[self.pairs.first], second[self.pairs.second]
        links = csr_array((np.ones(len(ends[0])), ends), (size, size))
        return np.asarray(connected_components(links, directed=False)[1][first])


def _positions(named: list[Series], own: list[Series]) -> Pairs:
    """An id that several rows have stands for each of them."""
    frame = pd.DataFrame({"one": named[0].array, "other": named[1].array}).dropna()
    for key, side, values in zip(frame.columns, ("first", "second"), own, strict=True):
        frame = frame.merge(pd.DataFrame({key: values.array, side: np.arange(len(values))}), on=key)
    first, second = (frame[side].to_numpy(np.int32) for side in ("first", "second"))
    return Pairs(first, second, np.zeros(len(frame)))


class SharedCategories(Truth):
    def __init__(self, comparison: Comparison, group_column: str, column: str) -> None:
        super().__init__(comparison, group_column)
        sides = aligned(*(_categories(side, column) for side in comparison.sides))
        self.marks = first, second = [side.blocks[0].matrix for side in sides]
        self.is_known = np.diff(second.indptr) > 0
        # Within a group, rows share a category if they share the pair of group and category.
        both = vstack([first, second], format="csr")
        owners = np.repeat(np.concatenate(self.groups), np.diff(both.indptr))
        kinds, places = np.unique(owners * both.shape[1] + both.indices, return_inverse=True)
        inside = csr_array((both.data, places, both.indptr), (both.shape[0], len(kinds)))
        height = first.shape[0]
        self.counts = _sharing(first, second) - _sharing(inside[:height], inside[height:])

    def is_right(self, pairs: Pairs) -> Array:
        first, second = ((m.indptr, m.indices, m.data) for m in self.marks)
        return products_at(first, second, self.marks[0].shape[1], pairs.first, pairs.second) > 0

    def listed(self) -> Pairs:
        return Pairs.joined([])

    def families(self) -> Array:
        return self.groups[0]


def _categories(table: Table, name: str) -> Table:
    label = table.schema.with_role("label")
    if not name and not label:
        raise PortwireError(
            "The compared rows have no label. Name the column of their categories: one of "
            f"{quoted(table.schema.names, 12)}.",
            "category_column",
        )
    column = Schema(table.schema.columns).require(
        name or (label.name if label else ""), "category_column"
    )
    if column.type in (ColumnType.REAL, ColumnType.DATE_TIME):
        raise PortwireError(
            f"'{column.name}' is {column.type}, but categories are needed. Choose a nominal or "
            "label set column.",
            "category_column",
        )
    return Table.of({}, len(table), [members(table, column, "categories")])


def _sharing(first: csr_array[Any], second: csr_array[Any]) -> Array:
    """For each first row, the second rows with a mark in common. Equal rows are taken once."""
    (asked, which), (held, kinds) = _distinct(first), _distinct(second)
    sizes, by_mark = np.bincount(kinds), held.T.tocsr()
    batches = slices(asked.shape[0], COUNTED_CELLS // len(sizes))
    counts = [(asked[rows] @ by_mark > 0) @ sizes for rows in batches]
    return np.asarray(np.concatenate(counts)[which])


def _distinct(marks: csr_array[Any]) -> tuple[csr_array[Any], Array]:
    signatures = Block("", pd.Index([], dtype="str"), marks).row_signatures()
    which = pd.factorize(np.array(signatures, object))[0]
    return marks[np.unique(which, return_index=True)[1]], which

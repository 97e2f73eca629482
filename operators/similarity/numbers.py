"""A table's numeric columns, and the sums over them that measures are made of."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack

from portwire.operators.similarity.terms import Term, folds
from portwire.ports.memory import require_memory
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Table

# Symmetric, and zero where both rows are: an inverted index finds these without a full walk.
INDEXED = (Term.PRODUCT, Term.SQUARED_DIFFERENCE, Term.DIFFERENCE, Term.MINIMUM)
NOISE = 4 * np.finfo(float).eps


def by_column(table: Table, columns: Sequence[Column]) -> Array:
    """A row for each column, with NaN where a value is missing."""
    dense = np.empty((len(columns), len(table)))
    for position, column in enumerate(columns):
        values = table.frame[column.name]
        if column.type is ColumnType.DATE_TIME:
            values = (values - pd.Timestamp(0, unit="s")) / pd.Timedelta(milliseconds=1)
        dense[position] = values.to_numpy(np.float64, na_value=np.nan)
    return dense


def joined(dense: Array, table: Table) -> csr_array[Any]:
    """Complete columns and the table's blocks, side by side."""
    matrices = [block.matrix for block in table.blocks]
    if len(dense):
        matrices.insert(0, csr_array(dense.T))
    return matrices[0] if len(matrices) == 1 else hstack(matrices, format="csr")


class Numbers:
    def __init__(
        self, dense: Array, sparse: csr_array[Any] | None = None, searched: int | None = None
    ) -> None:
        """`dense` has a row for each column, and NaN where a value is missing.

        With `searched`, only so many rows from the top are ever a pair's second.
        """
        self.dense = np.array(dense, np.float64, order="C")
        self.sparse = sparse
        self.size = dense.shape[1]
        self.searched = searched or self.size
        self.width = len(dense) + (0 if sparse is None else sparse.shape[1])
        self.incomplete = np.asarray(np.isnan(dense).any(axis=0))
        self.has_missing = bool(self.incomplete.any())
        self.nbytes = dense.nbytes
        self._alone: dict[Term, Array] = {}
        self._totals: dict[Term, Array] = {}
        if sparse is not None:
            self.rows = sparse.indptr, sparse.indices, sparse.data
            postings = (sparse[:searched] if searched else sparse).tocsc()
            self.index = postings.indptr, postings.indices, postings.data
            self.nbytes += sum(array.nbytes for array in self.index)

    @classmethod
    def of(
        cls,
        table: Table,
        columns: Sequence[Column],
        all_sparse: bool = False,
        searched: int | None = None,
    ) -> Numbers:
        """With `all_sparse`, complete columns beside a block become part of it."""
        dense = by_column(table, columns)
        if table.blocks and all_sparse and np.isfinite(dense).all():
            return cls(dense[:0], joined(dense, table), searched)
        return cls(dense, joined(dense[:0], table) if table.blocks else None, searched)

    def all_dense(self, measure: str) -> Array:
        """Columns by rows, for the measures that cannot do without."""
        if self.sparse is None:
            return self.dense
        needed = f"{measure} needs all {self.width:,} columns written out"
        require_memory(24 * self.width * self.size, needed, "Prune words, or change the measure.")
        return np.vstack([self.dense, self.sparse.T.toarray()])

    def alone(self, term: Term) -> Array:
        """Each row's sum over its sparse columns, against zeros."""
        if self.sparse is None:
            return np.zeros(self.size)
        if term not in self._alone:
            self._alone[term] = folds(term).alone(self.sparse.indptr, self.sparse.data)
        return self._alone[term]

    def totals(self, term: Term) -> Array:
        """Each row's sum (`FIRST`) or sum of squares (`FIRST_SQUARED`)."""
        if term not in self._totals:
            dense = self.dense if term is Term.FIRST else self.dense**2
            self._totals[term] = np.nansum(dense, axis=0) + self.alone(term)
        return self._totals[term]


@dataclass(frozen=True)
class Sums:
    """For a block of pairs. A column that is missing on either side is skipped."""

    numbers: Numbers
    rows: range
    columns: range

    def __call__(self, term: Term) -> Array:
        numbers, starts = self.numbers, (self.rows.start, self.columns.start)
        out = np.zeros((len(self.rows), len(self.columns)))
        if numbers.sparse is not None and term in INDEXED:
            folds(term).shared(*numbers.rows, *numbers.index, *starts, out)
            if term is not Term.PRODUCT:
                apart = np.add(*self.per_row(numbers.alone(term)))
                out += apart
                out[np.abs(out) <= NOISE * np.abs(apart)] = 0  # what is left of a cancellation
        elif numbers.sparse is not None:
            folds(term).merged(*numbers.rows, numbers.sparse.shape[1], *starts, out)
        return self._add_dense(term, out)

    def sides(self, squared: bool = False) -> tuple[Array, Array]:
        """The sums, or sums of squares, of the first and of the second rows."""
        terms = (Term.FIRST_SQUARED, Term.SECOND_SQUARED) if squared else (Term.FIRST, Term.SECOND)
        if not self.numbers.has_missing:
            return self.per_row(self.numbers.totals(terms[0]))
        first, second = np.broadcast_arrays(*self.per_row(self.numbers.alone(terms[0])))
        return self._add_dense(terms[0], first.copy()), self._add_dense(terms[1], second.copy())

    def compared(self) -> Array | int:
        """How many columns are known on both sides."""
        if not self.numbers.has_missing:
            return self.numbers.width
        sparse_width = float(self.numbers.width - len(self.numbers.dense))
        return self._add_dense(Term.ONE, np.full((len(self.rows), len(self.columns)), sparse_width))

    def if_compared(self, scores: Array) -> Array:
        return np.where(self.compared(), scores, np.nan) if self.numbers.has_missing else scores

    def if_complete(self, scores: Array) -> Array:
        if not self.numbers.has_missing:
            return scores
        return np.where(np.logical_or(*self.per_row(self.numbers.incomplete)), np.nan, scores)

    def per_row(self, values: Array) -> tuple[Array, Array]:
        """One value a row, shaped to broadcast over the block as its first and second side."""
        rows, columns = self.rows, self.columns
        return values[rows.start : rows.stop, None], values[None, columns.start : columns.stop]

    def _add_dense(self, term: Term, out: Array) -> Array:
        if len(self.numbers.dense):
            folds(term).dense(self.numbers.dense, self.rows.start, self.columns.start, out)
        return out

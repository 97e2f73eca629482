"""Many numeric columns of a table, kept as one sparse matrix."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import pandas as pd
    from scipy.sparse import csr_array

    from portwire.ports.table import Array


@dataclass(frozen=True, eq=False)
class Block:
    name: str
    columns: pd.Index[str]
    matrix: csr_array[Any]
    """64-bit values, none of them missing or zero, with each row's columns in order."""
    fit: str = ""
    """As a column's."""

    @property
    def nbytes(self) -> int:
        return int(self.matrix.data.nbytes + self.matrix.indices.nbytes + self.columns.nbytes)

    @classmethod
    def empty(cls, name: str, rows: int = 0) -> Block:
        import pandas as pd
        from scipy.sparse import csr_array

        return cls(name, pd.Index([], dtype="str"), csr_array((rows, 0)))

    def take(self, rows: Array | slice) -> Block:
        """Position -1 gives a row of zeros."""
        if isinstance(rows, slice) or rows.min(initial=0) >= 0:
            return replace(self, matrix=self.matrix[rows])
        from scipy.sparse import csr_array

        found = self.matrix[rows[rows >= 0]]
        starts = found.indptr[np.concatenate([[0], np.cumsum(rows >= 0)])]
        return replace(
            self,
            matrix=csr_array((found.data, found.indices, starts), (len(rows), len(self.columns))),
        )

    def widened(self, columns: pd.Index[str]) -> Block:
        """With these columns, among which are all its own."""
        from scipy.sparse import csr_array

        if columns.equals(self.columns):
            return self
        places = columns.get_indexer(self.columns).astype(self.matrix.indices.dtype)[
            self.matrix.indices
        ]
        matrix = csr_array(
            (self.matrix.data, places, self.matrix.indptr), (self.matrix.shape[0], len(columns))
        )
        matrix = matrix if matrix.has_sorted_indices else matrix.sorted_indices()
        return replace(self, columns=columns, matrix=matrix)

    def summed(self, groups: Array, count: int, weights: Array | None = None) -> Block:
        """A row for each group."""
        from scipy.sparse import csr_array

        members = (
            np.ones(len(groups)) if weights is None else weights,
            (groups, np.arange(len(groups))),
        )
        return replace(
            self, matrix=(csr_array(members, (count, len(groups))) @ self.matrix).sorted_indices()
        )

    def row_signatures(self) -> list[bytes]:
        """Equal exactly where the rows are."""
        spans = pairwise(self.matrix.indptr.tolist())
        return [
            self.matrix.indices[a:b].tobytes() + self.matrix.data[a:b].tobytes() for a, b in spans
        ]

    def select(self, keep: Array) -> Block:
        """With the columns that a mask marks."""
        if keep.all():
            return self
        return replace(self, columns=self.columns[keep], matrix=self.matrix[:, keep.nonzero()[0]])

    def dense_columns(self, mask: Array) -> Array:
        """A row for each column that the mask marks."""
        return self.select(mask).matrix.T.toarray(order="C")

    @staticmethod
    def stacked(parts: Sequence[Block]) -> Block:
        from scipy.sparse import vstack

        columns, *others = [part.columns for part in parts if len(part.columns)] or [
            parts[0].columns
        ]
        if not all(map(columns.equals, others)):
            columns = columns.append(others).unique().sort_values()
        matrices = [part.widened(columns).matrix for part in parts]
        fit = max(part.fit for part in parts)  # an empty part has none
        return Block(parts[0].name, columns, vstack(matrices, format="csr"), fit)

"""Many numeric columns of a table, kept as one sparse matrix."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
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

    @property
    def nbytes(self) -> int:
        return int(self.matrix.data.nbytes + self.matrix.indices.nbytes + self.columns.nbytes)

    def take(self, rows: Array | slice) -> Block:
        return replace(self, matrix=self.matrix[rows])

    def select(self, keep: Array) -> Block:
        """With the columns that a mask marks."""
        if keep.all():
            return self
        return Block(self.name, self.columns[keep], self.matrix[:, np.flatnonzero(keep)])

    @staticmethod
    def stacked(parts: Sequence[Block]) -> Block:
        from scipy.sparse import vstack

        return replace(parts[0], matrix=vstack([part.matrix for part in parts], format="csr"))

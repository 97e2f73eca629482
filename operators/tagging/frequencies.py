"""How often labels occur, and how many rows the commonest cover."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from portwire.ports.label_sets import label_matrix
from portwire.ports.table import Array, Series


@dataclass(frozen=True)
class Frequencies:
    labels: "pd.Index[str]"
    """The commonest first; ties in code-point order."""
    rows: Array
    covered: Array
    """The rows that have this label or an earlier one."""
    per_row: Array
    """The number of labels in each row."""

    @property
    def coverage(self) -> Array:
        """`covered` as a share of the rows that have any label."""
        return self.covered / max(int(np.count_nonzero(self.per_row)), 1)


def frequencies(cells: Series, separator: str) -> Frequencies:
    labels, marks = label_matrix(cells, separator)
    counts, per_row = np.bincount(marks.indices, minlength=len(labels)), np.diff(marks.indptr)
    order = np.argsort(-counts, kind="stable")
    ranks = np.argsort(order)[marks.indices]
    best_ranks = np.minimum.reduceat(ranks, marks.indptr[:-1][per_row > 0])
    covered = np.bincount(best_ranks, minlength=len(labels)).cumsum()
    return Frequencies(labels[order], counts[order], covered, per_row)

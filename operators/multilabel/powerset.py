"""Sets of tags as classes."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from portwire.operators.chunks import slices
from portwire.operators.matrices import rows_of, with_values
from portwire.ports.label_sets import label_cells
from portwire.ports.table import Array

BATCH_ROWS = 5000


class Powerset(NamedTuple):
    classes: pd.Index[str]
    """Such as `{c linux}`. The first is the empty set, and the others follow by their rows."""
    sets: csr_array[Any]
    """Classes by tags."""
    codes: Array
    """Each row's class."""
    changed_rows: int


def powerset_of(marks: csr_array[Any], tags: pd.Index[str], separator: str, most: int) -> Powerset:
    marks = csr_array(vstack([csr_array((1, len(tags))), marks], format="csr"))
    own, names = ("{" + label_cells(tags, marks.indptr, marks.indices, separator) + "}").factorize()
    distinct = marks[np.unique(own, return_index=True)[1]]
    kept = np.append(0, 1 + np.argsort(-np.bincount(own)[1:], kind="stable")[:most])
    sets = distinct[kept]
    batches = slices(len(names), BATCH_ROWS)
    nearest = np.concatenate([_nearest(distinct[rows], sets) for rows in batches])
    changed = np.count_nonzero(kept[nearest[own]] != own)
    return Powerset(pd.Index(names[kept]), sets, nearest[own[1:]], int(changed))


def _nearest(rows: csr_array[Any], sets: csr_array[Any]) -> Array:
    """By the share of tags in common. Without any, it is the empty set."""
    common = csr_array(rows @ sets.T)
    sizes = np.diff(rows.indptr)[rows_of(common)] + np.diff(sets.indptr)[common.indices]
    return np.asarray(with_values(common, common.data / sizes).toarray().argmax(axis=1))

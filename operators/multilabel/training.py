"""The rows that a tagger learns from, their tags, and which of them are held out."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from portwire.operators.learning.training import nothing_to_learn, row_weights
from portwire.ports.errors import counted
from portwire.ports.label_sets import label_matrix
from portwire.ports.schema import Column, require_role
from portwire.ports.table import Array, Table

FOLDS = 5
FEWEST_CANDIDATES = 15
TUNING_ROWS = 5000
"""So many held-out rows settle a threshold."""
MOST_HELD_OUT = 40_000


@dataclass(frozen=True)
class Training:
    """It does not hold its table, so it can be remembered for as long as that lives."""

    label: Column
    tags: pd.Index[str]
    """The commonest first."""
    rows: Array
    """The table's rows that count."""
    marks: csr_array[Any]
    """Those rows by the tags."""
    weights: Array
    shuffled: Array
    """Positions in `rows`, in random order. A fold is a stretch of them."""
    candidates: int
    """How many of each row's best tags are weighed up."""
    warnings: tuple[str, ...]

    def of(self, table: Table) -> Table:
        return table if len(self.rows) == len(table) else table.take(self.rows)

    def folds(self, wanted_rows: int) -> list[slice]:
        """As few fifths as hold so many rows."""
        count = len(self.rows)
        if count < FOLDS:
            return []
        edges = np.arange(FOLDS + 1) * min(count, FOLDS * MOST_HELD_OUT) // FOLDS
        return [slice(a, b) for a, b in pairwise(edges.tolist()) if a < wanted_rows]

    def parted(self, fold: slice) -> tuple[Array, Array]:
        """The positions in `rows` that train, and those that are held out."""
        return np.sort(np.delete(self.shuffled, fold)), np.sort(self.shuffled[fold])


def training_of(table: Table, seed: int, fewest_candidates: int) -> Training:
    """A missing cell means that the tags are unknown; an empty set, that none applies."""
    label = require_role(table.schema, "label")
    cells, weights = table.frame[label.name], row_weights(table)
    weights = np.ones(len(table)) if weights is None else weights
    rows = np.flatnonzero(cells.notna().to_numpy() & (weights > 0))
    tags, marks = label_matrix(cells.iloc[rows], label.separator)
    if not len(tags):
        raise nothing_to_learn(table, f"a tag in '{label.name}'")
    warnings = []
    if unknown := int(cells.isna().sum()):
        warnings.append(
            f"'{label.name}' is missing in {counted(unknown, 'row')}, so their tags are unknown "
            "and they are left out of the training."
        )
    order = np.argsort(-np.bincount(marks.indices), kind="stable")
    large_set = int(np.quantile(np.diff(marks.indptr), 0.99))
    return Training(
        label,
        tags[order],
        rows,
        marks[:, order].sorted_indices(),
        weights[rows],
        np.random.default_rng(seed).permutation(len(rows)),
        min(len(tags), max(FEWEST_CANDIDATES, fewest_candidates, 2 * large_set)),
        tuple(warnings),
    )

"""The rows that have a label, with that label as numbers or as class codes."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from portwire.operators.contract import Context
from portwire.operators.matrices import is_sparse
from portwire.operators.tables.conversion import convert
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.schema import Column, ColumnType, require_role
from portwire.ports.table import Array, Table

MOST_CLASSES = 2000
FEW_CLASSES = 8
"""Up to this, a product with a dense column for each class is the faster."""
FEW_VALUES = 20
"""Whole numbers with no more distinct values may well be classes."""


@dataclass(frozen=True)
class Labels:
    """It does not hold its table, so it can be remembered for as long as that lives."""

    label: Column
    rows: Array | None
    """Those that have a label, unless all do."""
    target: Array
    """Numbers, or positions in `seen`."""
    weights: Array | None
    dictionary: pd.Index[str]
    """All the label's classes. Empty for numbers."""
    seen: Array
    """The positions in the dictionary of the classes that have rows."""
    warnings: tuple[tuple[str, tuple[Fix, ...]], ...]

    def for_model(self) -> dict[str, Any]:
        return {"label": self.label, "classes": self.dictionary, "seen": self.seen}

    def of(self, table: Table) -> Training:
        rows = table if self.rows is None else table.take(self.rows)
        return Training(rows, self.target, self.weights, len(self.seen))


@dataclass(frozen=True)
class Training:
    table: Table
    target: Array
    """Numbers, or classes from 0."""
    weights: Array | None
    classes: int
    """0 for numbers."""

    def take(self, rows: Array) -> Training:
        weights = None if self.weights is None else self.weights[rows]
        return Training(self.table.take(rows), self.target[rows], weights, self.classes)

    def all_weights(self) -> Array:
        return np.ones(len(self.target)) if self.weights is None else self.weights

    def standard_target(self) -> tuple[Array, float, float]:
        """Numbers get mean 0 and deviation 1, so that their unit does not matter; and those two."""
        if self.classes:
            return self.target, 0.0, 1.0
        mean, spread = float(self.target.mean()), float(self.target.std()) or 1.0
        return (self.target - mean) / spread, mean, spread

    def relative_weights(self) -> Array | None:
        """With mean 1, for learners whose steps grow with a row's weight."""
        return None if self.weights is None else self.weights / self.weights.mean()

    def totals(self) -> Array:
        """The weight of each class."""
        return np.bincount(self.target, self.weights, self.classes).astype(float)

    def sums(self, matrix: Any) -> Array:
        """Of a dense or sparse matrix's weighted rows, as columns by classes."""
        size = len(self.target)
        cells = self.all_weights(), self.target, np.arange(size + 1)
        members = csr_array(cells, (size, self.classes))
        if not is_sparse(matrix):
            return np.asarray((members.T @ matrix).T)
        if self.classes <= FEW_CLASSES:
            return np.asarray(matrix.T @ members.toarray())
        return np.asarray((members.T.tocsr() @ matrix).toarray().T)


def labels_of(table: Table, learns: tuple[str, ...], balanced: bool, context: Context) -> Labels:
    """Made once for all who learn from this table, such as the trials of a search."""
    key = "training", learns, balanced
    return context.memo(key, lambda: training_of(table, learns, balanced), owner=table)


def training_of(table: Table, learns: Collection[str], balanced: bool) -> Labels:
    label = require_role(table.schema, "label")
    values, weights = pd.Series(table.array(label.name), name=label.name), row_weights(table)
    usable = values.notna().to_numpy()
    if label.type is ColumnType.REAL:
        usable = np.isfinite(values.to_numpy())
    warnings: list[tuple[str, tuple[Fix, ...]]] = []
    if not usable.any():
        raise nothing_to_learn(table, f"a value in '{label.name}'")
    if not usable.all():
        warnings.append((f"Rows without a value in the label '{label.name}' are left out.", ()))
    if weights is not None:
        usable = usable & (weights > 0)
        weights = weights[usable]
    rows = None if usable.all() else np.flatnonzero(usable)
    distinct = values.nunique() if label.type is ColumnType.INTEGER else 0
    if label.type.is_number and "numbers" in learns and not ("classes" in learns and distinct == 2):
        if "classes" in learns and 0 < distinct <= FEW_VALUES:
            settings = {"attributes": [label.name], "target_type": "nominal"}
            message = (
                f"The label '{label.name}' is predicted as a number. If its values are classes, "
                "make it nominal."
            )
            warnings.append((message, (Fix("They are classes", settings, insert="change_type"),)))
        target = values.to_numpy(np.float64, na_value=np.nan)[usable]
        no_classes = pd.Index([], dtype="str"), np.empty(0, int)
        return Labels(label, rows, target, weights, *no_classes, tuple(warnings))
    if label.type is ColumnType.INTEGER:  # in order, so that of 0 and 1, 1 is the positive class
        codes, numbers = values.factorize(sort=True)
        dictionary = pd.Index(list(map(str, numbers)), dtype="str")
    else:
        classes = convert(values, Column(label.name, ColumnType.NOMINAL)).cat
        codes, dictionary = classes.codes.to_numpy(), classes.categories
    codes = codes[usable]
    has_rows = np.bincount(codes) > 0
    seen, target = np.flatnonzero(has_rows), (has_rows.cumsum() - 1)[codes]
    if len(seen) > MOST_CLASSES:
        raise PortwireError(
            f"Too many classes: '{label.name}' has {len(seen):,} values, and the most are "
            f"{MOST_CLASSES:,}. Give the role label to another column, or merge classes."
        )
    if len(dictionary) > MOST_CLASSES:
        dictionary, seen = dictionary[seen], np.arange(len(seen))
    if len(seen) == 1:
        cause = f"Only one class: all training rows are '{dictionary[seen[0]]}'"
        warnings.append((f"{cause}, so that is always predicted.", ()))
    if balanced:
        totals = np.bincount(target, weights)
        weights = (totals.sum() / len(seen) / totals)[target] * (1 if weights is None else weights)
    return Labels(label, rows, target, weights, dictionary, seen, tuple(warnings))


def row_weights(table: Table) -> Array | None:
    if not (column := table.schema.with_role("weight")):
        return None
    if column.type.is_number:
        weights: Array = table.frame[column.name].to_numpy(np.float64, na_value=np.nan)
        if (np.isfinite(weights) & (weights >= 0)).all() and (weights.any() or not len(weights)):
            return weights
    raise PortwireError(
        f"Wrong weights: '{column.name}' must hold numbers from 0 upwards, not all of them 0. "
        "Mend it, or clear its role."
    )


def nothing_to_learn(table: Table, needed: str) -> PortwireError:
    cause = f"No row has {needed}" if len(table) else "Its input has no rows"
    return PortwireError(f"{cause}, so there is nothing to learn. Check the operators before it.")

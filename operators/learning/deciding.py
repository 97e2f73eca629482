"""Each row's words or columns that spoke most for its prediction."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from portwire.operators.chunks import slices
from portwire.operators.contract import Context
from portwire.operators.learning.features import feature_names
from portwire.operators.matrices import (
    Matrix,
    is_sparse,
    largest_in_rows,
    one_hot,
    rows_of,
    with_values,
)
from portwire.operators.replaying import Asked
from portwire.ports.schema import METADATA, Column, ColumnType
from portwire.ports.table import Array, Table

if TYPE_CHECKING:
    from portwire.operators.learning.learner import Learns

DECIDING = Column("deciding words", ColumnType.TEXT, METADATA)
BATCH_ROWS = 2000
MOST_LEFT_OUT = 30


def deciding_words(
    learner: Learns,
    table: Table,
    fitted: Mapping[str, Any],
    scores: Array,
    asked: Asked,
    context: Context,
) -> Any:
    """For a number, those that moved it most, up or down. Missing where nothing spoke for it."""
    texts: list[str | None] = [None] * len(table)
    if len(table) and len(fitted["seen"]) != 1:
        is_class = scores.ndim > 1
        chosen = scores.argmax(axis=1) if is_class else np.zeros(len(table), int)
        # A word that is in two blocks, such as the title's and the body's, counts as one.
        codes, distinct = feature_names(fitted["encoding"]).factorize()
        names, merging = np.asarray(distinct), one_hot(codes, len(distinct))
        for rows in slices(len(table), BATCH_ROWS):
            parts = learner.contributions(table.take(rows), fitted, chosen[rows], context)
            found = csr_array(parts) @ merging
            best = largest_in_rows(found if is_class else abs(found), asked.deciding_words)
            words = names[best.indices]
            texts[rows] = [", ".join(words[a:b]) or None for a, b in pairwise(best.indptr)]
            context.progress(rows.start / len(table))
        if is_class:
            for row in np.flatnonzero(scores.max(axis=1) < asked.least_confidence):
                texts[row] = None
    return pd.array(texts, dtype="str")


def leads(by_class: Array) -> Array:
    """Along the last axis, how far each class is above their mean. A number stays as it is."""
    return by_class - by_class.mean(axis=-1, keepdims=True) if by_class.shape[-1] > 1 else by_class


def weighed(matrix: Matrix, weights: Array, chosen: Array) -> csr_array[Any]:
    """Each value times its feature's weight for the row's chosen class."""
    matrix = csr_array(matrix)
    return with_values(matrix, matrix.data * weights[matrix.indices, chosen[rows_of(matrix)]])


def by_leaving_out(matrix: Matrix, chosen: Array, score: Callable[[Matrix], Array]) -> Matrix:
    """How far the chosen score falls without each of a row's largest values."""
    sparse = csr_array(matrix)
    tried = largest_in_rows(abs(sparse), MOST_LEFT_OUT)
    rows = rows_of(tried)
    if not len(rows):
        return tried
    copies = sparse[rows]
    copies.data[copies.indices == tried.indices[rows_of(copies)]] = 0
    without = score(copies if is_sparse(matrix) else copies.toarray())
    falls = score(matrix)[rows, chosen[rows]] - without[np.arange(len(rows)), chosen[rows]]
    return with_values(tried, falls)

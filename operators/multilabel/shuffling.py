"""The matrix that the descent reads. It is made piece by piece, so only one copy is ever held."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from portwire.operators.contract import Context
from portwire.operators.learning.features import (
    Encoding,
    encoded,
    features_of,
    learning_encoding,
)
from portwire.operators.learning.learner import Learns
from portwire.operators.multilabel.linear_model import scaled
from portwire.ports.memory import require_memory
from portwire.ports.table import Array, Table

PIECE_ROWS = 20_000


def shuffled_matrix(
    table: Table, order: Array, context: Context
) -> tuple[Encoding, csr_array[Any], float]:
    """With the scale that gave its rows a mean square length of 1, so one C suits any weighting."""
    read = tuple(column for column in table.schema.regular if column.type not in Learns.ignores)
    table = table.with_schema(replace(table.schema, columns=read))
    encoding = learning_encoding(table, standardise=True)
    firsts, squares, sizes = range(0, len(table), PIECE_ROWS), 0.0, []
    for first in firsts:
        context.progress(0)
        piece = csr_array(encoded(table.page(first, first + PIECE_ROWS), encoding))
        squares += float(np.einsum("i,i", piece.data, piece.data))
        sizes.append(np.diff(piece.indptr))
    if not piece.shape[1]:
        features_of(table, standardise=True)  # it says that there is nothing to learn from
    starts = np.append(0, np.cumsum(np.concatenate(sizes)[order]))
    scale = float(np.sqrt(np.count_nonzero(np.diff(starts)) / squares)) if squares else 1.0
    require_memory(8 * starts[-1], "Its copy of the words would take", "Use fewer rows or words.")
    kind = np.int32 if starts[-1] < 2**31 else np.int64
    values, features = np.empty(starts[-1], np.float32), np.empty(starts[-1], kind)
    for first in firsts:
        context.progress(0)
        piece = scaled(encoded(table.take(order[first : first + PIECE_ROWS]), encoding), scale)
        own = slice(starts[first], starts[first] + piece.nnz)
        values[own], features[own] = piece.data, piece.indices
    shape = len(table), piece.shape[1]
    return encoding, csr_array((values, features, starts.astype(kind)), shape), scale

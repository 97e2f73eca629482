"""Applying a model of trees. They see only the features that they ask about, a batch at a time."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array, vstack

from portwire.operators.chunks import chunked, slices
from portwire.operators.contract import Context
from portwire.operators.learning.deciding import leads
from portwire.operators.learning.label_means import features
from portwire.operators.learning.tree_walking import Nodes, credited, summed
from portwire.operators.matrices import Matrix, dense
from portwire.ports.errors import PortwireError
from portwire.ports.model import Fitted
from portwire.ports.table import Array, Table

BATCH_CELLS = 1 << 21
TILE_CELLS = 1 << 16
"""So many stay in the processor's cache while all trees read them."""
MOST_BATCH_ROWS = 16_384


def nodes_of(fitted: Fitted) -> Nodes:
    return Nodes(*(fitted[name] for name in Nodes._fields))


def scores(table: Table, fitted: Fitted, context: Context) -> Array:
    matrix, batches = _batched(table, fitted, context)
    found = np.vstack(list(context.map(_scores, batches, (matrix, fitted))))
    found /= fitted["divisor"]
    if not len(fitted["seen"]):
        return found[:, 0]
    return found * [-0.5, 0.5] if found.shape[1] == 1 else found  # the second class's lead


def contributions(table: Table, fitted: Fitted, chosen: Array, context: Context) -> Matrix:
    """A word that the row lacks is not named, though its absence may count."""
    matrix, batches = _batched(table, fitted, context)
    shares = leads(np.eye(max(len(fitted["seen"]), 1)))[chosen]
    if len(fitted["start"]) < shares.shape[1]:
        shares = shares[:, 1:].copy()
    found = vstack(list(context.map(_credits, batches, (matrix, fitted, shares))), format="csr")
    shape = len(table), len(fitted["importances"])
    return csr_array((found.data, fitted["asked"][found.indices], found.indptr), shape)


def _batched(table: Table, fitted: Fitted, context: Context) -> tuple[Matrix, list[slice]]:
    context.memo("sound", lambda: _require_sound(fitted), owner=fitted["roots"])
    matrix, asked = features(table, fitted["encoding"]), fitted["asked"]
    if matrix.shape[1] != len(asked):
        matrix = matrix[:, asked]
    return matrix, slices(len(table), min(MOST_BATCH_ROWS, BATCH_CELLS // max(len(asked), 1)))


def _require_sound(fitted: Fitted) -> None:
    """The kernels trust the positions, and a model may come from a file."""
    nodes, roots, outputs = nodes_of(fitted), fitted["roots"], fitted["outputs"]
    sizes = np.diff(roots, append=len(nodes.features))
    if len({len(part) for part in nodes}) == 1 and not roots[0] and sizes.min() > 0:
        inner = np.flatnonzero(nodes.children[:, 0])
        tree = np.repeat(np.arange(len(roots)), sizes)[inner]
        first, end = (inner - roots[tree] + 1), sizes[tree]
        if (
            len(outputs) == len(roots)
            and _within(nodes.children[inner, 0], first, end)
            and _within(nodes.children[inner, 1], first, end)
            and _within(nodes.features[inner], 0, len(fitted["asked"]))
            and _within(outputs, 0, len(fitted["start"]) - nodes.values.shape[1] + 1)
            and len(fitted["start"]) <= max(len(fitted["seen"]), 1)
        ):
            return
    raise PortwireError("The model's trees are damaged. Train it again.")


def _within(values: Array, first: Array | int, end: Array | int) -> bool:
    return bool(((values >= first) & (values < end)).all())


@np.errstate(over="ignore")
def _dense(matrix: Matrix, fitted: Fitted) -> Array:
    """As precise as the values that the thresholds were found among."""
    matrix = matrix.astype(np.float32 if fitted["single precision"] else np.float64, copy=False)
    return np.ascontiguousarray(dense(matrix))


def _scores(batch: slice, job: tuple[Matrix, Fitted]) -> Array:
    matrix, fitted = job
    rows = _dense(matrix[batch], fitted)
    trees = nodes_of(fitted), fitted["roots"], fitted["outputs"], fitted["start"]
    tiles = chunked(rows, TILE_CELLS // max(rows.shape[1], 1))
    return np.vstack([summed(tile, *trees) for tile in tiles])


def _credits(batch: slice, job: tuple[Matrix, Fitted, Array]) -> Matrix:
    matrix, fitted, shares = job
    rows = _dense(matrix[batch], fitted)
    credits = credited(rows, nodes_of(fitted), fitted["roots"], fitted["outputs"], shares[batch])
    is_number = fitted["asked"] < len(fitted["encoding"]["numeric"])
    credits *= (rows != 0) | (is_number & (not fitted["encoding"]["sparse"]))
    return csr_array(credits)

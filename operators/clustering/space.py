"""Rows as points, the same way for the rows of a fit and for new ones."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import row_norms

from portwire.operators.learning.features import (
    encoded,
    feature_names,
    learning_encoding,
)
from portwire.operators.matrices import Matrix, dense, is_sparse, with_narrow_indices
from portwire.ports.errors import PortwireError
from portwire.ports.table import Array, Table

Space = Mapping[str, Any]
"""Plain data, so that a model can hold it."""
UNMOVED = "unmoved"
"""In place of a measure: the values stay as they are."""


def space_of(table: Table, measure: str, standardise: bool, words_alone: bool) -> Space:
    if not len(table):
        raise PortwireError("Its input has no rows. Check the operators before it.")
    if words_alone and table.blocks:
        table = table.with_schema(replace(table.schema, columns=()))
    encoding = learning_encoding(table, standardise)
    if feature_names(encoding).empty:
        raise PortwireError(
            "No words are left, and no regular column. Check the filters and the pruning before it."
        )
    has_words = bool(table.blocks) or encoding["sparse"]
    is_cosine = has_words if measure == "automatic" else measure == "cosine"
    if measure != UNMOVED and not (is_cosine or standardise or encoding["sparse"]):
        # Centred all the same: distances far from the origin would lose their digits.
        encoding = {**encoding, "spreads": np.ones(len(encoding["means"]))}
    filled = [block.matrix.nnz / max(len(block.columns), 1) / len(table) for block in table.blocks]
    is_embedding = min(filled, default=0) > 0.5 and not encoding["nominal"]
    return {"encoding": encoding, "words": has_words, "cosine": is_cosine, "dense": is_embedding}


def points_of(table: Table, space: Space) -> Matrix:
    """For the cosine, of length 1."""
    points = encoded(table, space["encoding"])
    points = dense(points) if space["dense"] else with_narrow_indices(points)
    return normalize(points) if space["cosine"] and len(table) else points


def has_place(points: Matrix, space: Space) -> Array:
    """A row of zeros, such as a text without words, has no direction."""
    return row_norms(points) > 0 if space["cosine"] else np.ones(points.shape[0], bool)


def centres_of(points: Matrix, clusters: Array) -> Matrix:
    """Sparse if the points are."""
    shares = 1 / np.bincount(clusters)[clusters]
    return csr_array((shares, (clusters, np.arange(len(clusters))))) @ points


def squared_distances(points: Matrix, clusters: Array, centres: Matrix) -> Array:
    """Of each row to its own centre."""
    if not is_sparse(points):
        return np.asarray(row_norms(points - centres[clusters], squared=True))
    squares = row_norms(points, squared=True) + row_norms(centres, squared=True)[clusters]
    ends = np.cumsum(np.bincount(clusters))[:-1]
    for place, rows in enumerate(np.split(np.argsort(clusters), ends)):
        squares[rows] -= 2 * points[rows] @ centres[[place]].toarray().ravel()
    return np.asarray(squares.clip(0))

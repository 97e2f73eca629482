"""A map of rows: t-SNE on a sample, the landmarks, and every row placed by its nearest of those."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import norm

from portwire.operators.chunks import chunked
from portwire.operators.contract import Context
from portwire.operators.embedding.dense import unit_rows
from portwire.operators.learning.features import aligned, encoded, encoding_of
from portwire.operators.threads import one_blas_thread, openmp_threads
from portwire.ports.errors import PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.model import Fitted
from portwire.ports.table import Array, Table

if TYPE_CHECKING:
    from portwire.operators.embedding.map_documents import MapDocuments

DIMENSIONS = 50
"""Words are first reduced to so many directions, which lets texts meet that share no word."""
ROWS_FOR_DIRECTIONS = 20_000
NEIGHBOURS = 5
CHUNK_CELLS = 2_000_000


def laid_out(table: Table, settings: MapDocuments, seed: int, context: Context) -> Fitted:
    order = np.random.default_rng(seed).permutation(len(table))
    sample = table.take(order[: max(ROWS_FOR_DIRECTIONS, settings.most_rows)])
    fitted: dict[str, Any] = {"words": {block.name: block.columns for block in table.blocks}}
    context.progress(0)
    if not table.blocks and len(table):
        numeric = [column.name for column in table.schema.regular if column.type.is_number]
        fitted["encoding"] = encoding_of(sample.with_schema(table.schema.only(numeric)), True)
    if not len(table) or (table.blocks and not _vectors(sample, fitted).nnz):
        raise PortwireError("Its input has no rows with words. Check the operators before it.")
    # t-SNE magnifies the last bits of a sum, which depend on the number of threads.
    from sklearn.manifold import TSNE

    with one_blas_thread, openmp_threads(1):
        if table.blocks:
            fitted["directions"] = _directions(_vectors(sample, fitted), seed)
        points = _points(sample, fitted)
        points = points[~np.isnan(points[:, 0])]
        firsts = np.unique(points.round(6), axis=0, return_index=True)[1]
        landmarks = points[np.sort(firsts)[: settings.most_rows]]
        context.progress(0.1)
        count = len(landmarks)
        if count <= 3 or landmarks.shape[1] < 2:
            spots = _principal_plane(landmarks)
        else:
            perplexity = max(1, min(settings.perplexity, (count - 1) / 3))
            method = TSNE(perplexity=perplexity, max_iter=750, random_state=seed % 2**32)
            spots = method.fit_transform(landmarks)
    return {**fitted, "landmarks": landmarks, "spots": spots.astype(np.float64)}


def places(table: Table, fitted: Fitted, context: Context) -> Array:
    chunks = chunked(_points(table, fitted), CHUNK_CELLS // len(fitted["landmarks"]))
    return np.vstack([np.empty((0, 2)), *context.map(_placed, chunks, fitted)])


def _vectors(table: Table, fitted: Fitted) -> csr_array[Any]:
    """Each block at length 1, so that words and embeddings count alike."""
    parts = []
    for name, words in fitted["words"].items():
        matrix = aligned(table, name, words).matrix
        lengths = norm(matrix, axis=1)
        parts.append(matrix.multiply(1 / np.where(lengths, lengths, 1)[:, None]))
    return csr_array(hstack(parts, format="csr"))


def _directions(vectors: csr_array[Any], seed: int) -> Array:
    from sklearn.utils.extmath import randomized_svd

    what = f"A map of {vectors.shape[1]:,} words does not fit in memory"
    require_memory(vectors.shape[1] * DIMENSIONS * 40, what, "Prune the rare words.")
    count = min(DIMENSIONS, *vectors.shape)
    return np.ascontiguousarray(randomized_svd(vectors, count, random_state=seed % 2**32)[2].T)


def _points(table: Table, fitted: Fitted) -> Array:
    """NaN for a row without words."""
    if not fitted["words"]:
        return np.asarray(encoded(table, fitted["encoding"]))
    vectors = _vectors(table, fitted)
    has_words = np.diff(vectors.indptr)[:, None] > 0
    return np.where(has_words, unit_rows(vectors @ fitted["directions"]), np.nan)


def _principal_plane(points: Array) -> Array:
    """Exact for three points, or for points on a line."""
    left, sizes, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    return np.pad(left * sizes, ((0, 0), (0, 1)))[:, :2]


def _placed(points: Array, fitted: Fitted) -> Array:
    """A mean of the nearest landmarks' spots. A landmark itself lands on its own."""
    landmarks, spots = fitted["landmarks"], fitted["spots"]
    rough = (landmarks**2).sum(axis=1) - 2 * np.nan_to_num(points) @ landmarks.T
    count = min(NEIGHBOURS, len(landmarks))
    near = np.sort(np.argpartition(rough, count - 1, axis=1)[:, :count], axis=1)
    weights = 1 / (((landmarks[near] - points[:, None]) ** 2).sum(axis=2) + 1e-18)
    nearest = spots[near[np.arange(len(near)), weights.argmax(axis=1)]]
    # Those on other islands count little, or the row would land in the water between them.
    weights /= 1 + ((spots[near] - nearest[:, None]) ** 2).sum(axis=2)
    return np.asarray(
        (weights[:, :, None] * spots[near]).sum(axis=1) / weights.sum(axis=1, keepdims=True)
    )

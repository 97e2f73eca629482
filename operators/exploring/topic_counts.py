"""From word vectors of any weighting back to how often each row uses each word.

A weight is a count times a factor of its word, such as the IDF, times a factor of its row.
"""

from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from portwire.ports.table import Array

Sparse: TypeAlias = "csr_array[Any]"
ENTRIES_TO_JUDGE_BY = 200_000


def rarity_of(vectors: Sparse) -> Array:
    """ln(rows / rows with the word). It is 0 for a word in all rows, and in fewer than two."""
    holders = np.bincount(vectors.indices, minlength=vectors.shape[1])
    return np.where(holders > 1, np.log(vectors.shape[0] / np.maximum(holders, 1)), 0.0)


def word_factors(vectors: Sparse, rarity: Array) -> Array:
    """Each word's factor, taking the least use of a word or in a row for a count of one."""
    guess = rarity if _is_weighted_by_rarity(vectors, rarity) else np.ones(len(rarity))
    # Rows may have been filtered since they were weighed, so the guess needs correcting.
    row_factors = over_rows(np.minimum, vectors.data / guess[vectors.indices], vectors)
    factors = np.full(len(rarity), np.inf)
    np.minimum.at(factors, vectors.indices, vectors.data / row_factors)
    return factors


def counts_of(vectors: Sparse, factors: Array) -> Sparse:
    """Scaled so that a row counts for its distinct words: repeating itself gives it no more say."""
    counts = vectors.data / factors[vectors.indices]
    lengths = np.diff(vectors.indptr)
    counts *= np.repeat(lengths, lengths) / over_rows(np.add, counts, vectors)
    return with_values(vectors, counts)


def unit_rows(counts: Sparse, weights: Array) -> Sparse:
    """With each word weighted, and each row of length 1."""
    values = counts.data * weights[counts.indices]
    return with_values(counts, values / np.sqrt(over_rows(np.add, values**2, counts)))


def over_rows(combine: np.ufunc, values: Array, matrix: Sparse) -> Array:
    """For each entry of a matrix, the values of its whole row combined."""
    lengths = np.diff(matrix.indptr)
    filled = lengths > 0
    return np.repeat(combine.reduceat(values, matrix.indptr[:-1][filled]), lengths[filled])


def with_values(matrix: Sparse, values: Array) -> Sparse:
    """In the types for which the kernels are compiled."""
    places = matrix.indices.astype(np.int32, copy=False), matrix.indptr.astype(np.int32)
    return csr_array((values.astype(np.float32), *places), matrix.shape)


def _is_weighted_by_rarity(vectors: Sparse, rarity: Array) -> bool:
    """Without IDF, a row's rare and common words often have the same weight. With it they don't."""
    head = vectors[: max(1, int(vectors.indptr.searchsorted(ENTRIES_TO_JUDGE_BY)))].tocoo()
    are_unlike = (np.diff(head.row) == 0) & (np.abs(np.diff(np.log(rarity[head.col]))) > 0.2)
    are_tied = np.diff(head.data)[are_unlike] == 0
    return bool(are_tied.sum() < 0.05 * len(are_tied))

"""Non-negative matrix factorisation by least squares, one coordinate at a time."""

from typing import Any

import numpy as np
from scipy.sparse import csc_array

from portwire.operators.exploring.topic_counts import Sparse
from portwire.operators.exploring.topic_start import leading_places
from portwire.operators.kernel import vector_kernel
from portwire.ports.table import Array

MOST_SWEEPS = 50
TOLERANCE = 1e-4


def first_factor(vectors: Sparse, topics: int, seed: int) -> Array:
    """Rows by topics: of each singular vector, the side that holds more of it, as in NNDSVD."""
    places = leading_places(vectors, topics, seed)
    places *= np.where((places * abs(places)).sum(axis=0) < 0, -1, 1)
    return np.pad(places.clip(0), ((0, 0), (0, topics - places.shape[1])))


def best_factor(matrix: "Sparse | csc_array[Any]", other: Array) -> Array:
    """The non-negative F for which F @ other.T is nearest to the matrix. Each row stands alone."""
    residuals = matrix @ other
    factor = np.zeros_like(residuals)
    _descend(other.T @ other, residuals, factor)
    return np.asarray(factor)


@vector_kernel
def _descend(gram: Array, residuals: Array, factor: Array) -> None:
    for row in range(len(factor)):
        for _ in range(MOST_SWEEPS):
            moved = size = 0.0
            for topic in range(len(gram)):
                if gram[topic, topic] > 0:
                    step = max(residuals[row, topic] / gram[topic, topic], -factor[row, topic])
                    if step:
                        factor[row, topic] += step
                        for other in range(len(gram)):
                            residuals[row, other] -= step * gram[topic, other]
                    moved += abs(step)
                    size += factor[row, topic]
            if moved <= TOLERANCE * size:
                break

"""The nearest rows by Euclidean distance, for k-NN on standardised numbers without gaps.

BLAS finds the candidates in 32 bits, and only their distances are computed exactly.
"""

import numpy as np
from scipy.spatial.distance import cdist

from portwire.operators.similarity.picking import near_best
from portwire.operators.similarity.scorer import Scorer
from portwire.ports.pairs import Pairs, rounded
from portwire.ports.table import Array

LARGEST = 1e12
"""Up to this, no product overflows in 32 bits."""


class EuclideanScorer(Scorer):
    is_similarity = False
    block_scores = 1 << 21

    def __init__(self, first: Array, second: Array) -> None:
        self.first, self.second = np.ascontiguousarray(first), np.ascontiguousarray(second)
        self.height, self.size, self.nbytes = len(first), len(second), 12 * second.size
        # The nearer y is to x, the larger is x·y − ½‖y‖², which is one product.
        halves = np.einsum("rc,rc->r", second, second) / 2
        self.left = np.column_stack([first, np.ones(len(first))]).astype(np.float32)
        self.right = np.column_stack([second, -halves]).astype(np.float32)
        largest = np.linalg.norm(first, axis=1) * np.sqrt(2 * halves.max()) + halves.max()
        self.errors = largest * (second.shape[1] + 8) * float(np.finfo(np.float32).eps)

    def scores(self, rows: range, columns: range) -> Array:
        return cdist(self.first[rows], self.second[columns])

    def near(self, rows: range, k: int) -> Pairs:
        parts = []
        for block in self.blocks(rows):
            some = slice(block.start, block.stop)
            best = near_best(self.left[some] @ self.right.T, k, self.errors[some])
            first, second = (places.astype(np.int32) for places in np.divmod(best, self.size))
            first += block.start
            parts.append(Pairs(first, second, rounded(self.at(first, second))))
        return Pairs.joined(parts)

    def at(self, first: Array, second: Array) -> Array:
        squares = np.zeros(len(first))
        for own, others in zip(self.first.T, self.second.T, strict=True):
            squares += (own[first] - others[second]) ** 2
        return np.sqrt(squares)

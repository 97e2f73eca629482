"""Measures of sets, by how many members two share. An empty set is like no other."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from portwire.operators.similarity.product_search import ProductScorer
from portwire.operators.similarity.scorer import Scorer
from portwire.ports.table import Array

# Of the shared members, and the members of each set.
FORMULAS: dict[str, Callable[[Array, Array, Array], Array]] = {
    "JaccardSimilarity": lambda shared, a, b: shared / (a + b - shared),
    "DiceSimilarity": lambda shared, a, b: 2 * shared / (a + b),
    "OverlapSimilarity": lambda shared, a, b: shared / np.minimum(a, b),
}


class SetScorer(Scorer):
    is_similarity = True

    def __init__(self, measure: str, first: csr_array[Any], second: csr_array[Any]) -> None:
        self.measure = measure
        self.shared = shared = ProductScorer(first, second)
        self.height, self.size, self.nbytes = shared.height, shared.size, shared.nbytes
        # An empty set shares nothing, so counting it as 1 turns 0/0 into 0.
        self.first_sizes, self.second_sizes = (
            np.maximum(np.diff(marks.indptr), 1.0) for marks in (first, second)
        )

    def scores(self, rows: range, columns: range) -> Array:
        return FORMULAS[self.measure](
            self.shared.scores(rows, columns),
            self.first_sizes[rows.start : rows.stop, None],
            self.second_sizes[columns.start : columns.stop],
        )

    def at(self, first: Array, second: Array) -> Array:
        sizes = self.first_sizes[first], self.second_sizes[second]
        return FORMULAS[self.measure](self.shared.at(first, second), *sizes)

"""Cosines and inner products of full vectors, such as embeddings.

BLAS finds the candidates. Its sums depend on the shape of the block, so the scores that come out
are summed again, in the order of the columns.
"""

from functools import cached_property

import numpy as np

from portwire.operators.kernel import kernel
from portwire.operators.similarity.formulas import cosine_of
from portwire.operators.similarity.scorer import Scorer
from portwire.ports.table import Array

TILE = 256


class Vectors:
    def __init__(self, rows: Array) -> None:
        self.rows = np.ascontiguousarray(rows)
        places = np.arange(len(rows), dtype=np.int32)
        self.squares = _products_at(self.rows, self.rows, places, places)
        self.lengths = np.sqrt(self.squares)
        self.inverse_lengths = 1 / np.where(self.lengths > 0, self.lengths, np.inf)

    @cached_property
    def columns(self) -> Array:
        return np.ascontiguousarray(self.rows.T)

    @cached_property
    def directions(self) -> Array:
        """Of length 1, in 32 bits."""
        out = np.empty(self.rows.shape, np.float32)
        return np.asarray(np.multiply(self.rows, self.inverse_lengths[:, None], out=out))


class DenseScorer(Scorer):
    is_similarity = True
    block_scores = 1 << 23

    def __init__(self, first: Array, second: Array, is_cosine: bool) -> None:
        self.second = Vectors(second)
        self.first = self.second if first is second else Vectors(first)
        self.is_cosine = is_cosine
        self.height, (self.size, self.width) = len(first), second.shape
        self.nbytes = 20 * second.size + 12 * first.size * (first is not second)

    def scores(self, rows: range, columns: range) -> Array:
        own, others = slice(rows.start, rows.stop), slice(columns.start, columns.stop)
        products = np.zeros((len(rows), len(columns)))
        _add_products(self.first.rows[own], self.second.columns, columns.start, products)
        if not self.is_cosine:
            return products
        return cosine_of(products, self.first.squares[own, None], self.second.squares[others])

    def at(self, first: Array, second: Array) -> Array:
        products = _products_at(self.first.rows, self.second.rows, first, second)
        if not self.is_cosine:
            return products
        return cosine_of(products, self.first.squares[first], self.second.squares[second])

    def rough(self, rows: range, fine: bool = False) -> tuple[Array, Array]:
        own = slice(rows.start, rows.stop)
        if not self.is_cosine:
            scores = self.first.rows[own] @ self.second.rows.T
            largest = self.first.lengths[own] * self.second.lengths.max()
        else:
            largest = np.sign(self.first.lengths[own])
            if fine:
                scaled = self.first.rows[own] * self.first.inverse_lengths[own, None]
                scores = scaled @ self.second.rows.T
                scores *= self.second.inverse_lengths
            else:
                scores = self.first.directions[own] @ self.second.directions.T
        return scores, largest * (self.width + 8) * float(np.finfo(scores.dtype).eps)


@kernel
def _products_at(first_rows: Array, second_rows: Array, first: Array, second: Array) -> Array:
    products = np.empty(len(first))
    for pair in range(len(first)):
        x, y, total = first_rows[first[pair]], second_rows[second[pair]], 0.0
        for column in range(len(x)):
            total += x[column] * y[column]
        products[pair] = total
    return products


@kernel
def _add_products(rows: Array, columns: Array, start: int, out: Array) -> None:
    for tile in range(0, out.shape[1], TILE):
        for row in range(len(rows)):
            part = out[row, tile : tile + TILE]
            for column in range(len(columns)):
                x, others = rows[row, column], columns[column, start + tile :]
                for other in range(len(part)):
                    part[other] += x * others[other]

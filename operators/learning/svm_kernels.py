"""Kernel values between rows. Those among a table's rows serve all its folds and trials."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from portwire.operators.matrices import Matrix, dense
from portwire.ports.table import Array

NOISE = 1e-14
KEPT_BYTES = 256 << 20


class Kernel(NamedTuple):
    """Radial: exp(−gamma · squared distance ^ power). The others are of gamma · x·x′ + offset."""

    shape: str
    gamma: float
    power: float
    offset: float

    @property
    def is_radial(self) -> bool:
        return self.shape == "radial"

    def of(self, measured: Array) -> Array:
        if self.is_radial:
            values = measured**self.power * -self.gamma
            return np.exp(values, out=values)
        values = measured * self.gamma + self.offset
        return np.tanh(values) if self.shape == "sigmoid" else values**self.power

    def between(self, left: Matrix, right: Matrix) -> Array:
        return self.of(measured(left, right, self.is_radial))


def measured(left: Matrix, right: Matrix, distances: bool) -> Array:
    """Squared distances, or else inner products."""
    products = dense(left @ right.T)
    if distances:
        apart = np.add.outer(_squares(left), _squares(right))
        products *= -2
        products += apart
        apart *= NOISE
        products[products <= apart] = 0  # a root would blow up what is left of a cancellation
    return products


def _squares(matrix: Matrix) -> Array:
    return np.asarray((matrix * matrix).sum(axis=1))


def kernel_matrices(matrix: Matrix, distances: bool) -> Callable[[Kernel], Array]:
    """Measures the rows once, and remembers the latest kernels of that."""
    among = measured(matrix, matrix, distances)
    return lru_cache(max(1, min(8, KEPT_BYTES // among.nbytes)))(partial(Kernel.of, measured=among))

"""Fitting an estimator of scikit-learn so that it repeats, on any thread, and says nothing."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import numpy as np
from scipy.sparse import safely_cast_index_arrays
from sklearn import config_context
from threadpoolctl import ThreadpoolController

from portwire.operators.learning.features import Matrix, is_sparse
from portwire.ports.errors import PortwireError
from portwire.ports.table import Array

SEEDS = 2**32


class _WhileAnyFits:
    """Warning filters and BLAS's threads are global: the first fit sets them, the last resets."""

    def __init__(self) -> None:
        self._lock, self._fits, self._settings = threading.Lock(), 0, ExitStack()

    @contextmanager
    def entered(self) -> Iterator[None]:
        with self._lock:
            if not self._fits:
                self._settings.enter_context(warnings.catch_warnings(action="ignore"))
                # With more threads, BLAS would add in another order.
                self._settings.enter_context(_pools("blas").limit(limits=1))
            self._fits += 1
        try:
            yield
        finally:
            with self._lock:
                self._fits -= 1
                if not self._fits:
                    self._settings.close()


_SETTINGS = _WhileAnyFits()


@cache
def _pools(kind: str) -> Any:
    return ThreadpoolController().select(user_api=kind)


def trained(
    estimator: Any, matrix: Matrix, target: Array, weights: Array | None, threads: int = 1
) -> Any:
    if is_sparse(matrix) and matrix.indices.dtype != np.int32:
        matrix = type(matrix)((matrix.data, *safely_cast_index_arrays(matrix)), matrix.shape)
    with (
        _SETTINGS.entered(),
        _pools("openmp").limit(limits=threads),
        config_context(assume_finite=True),
    ):
        try:
            return estimator.fit(matrix, target, sample_weight=weights)
        except ValueError as error:
            if not any(sign in str(error) for sign in ("overflow", "finite", "inf", "large")):
                raise
            raise PortwireError(
                "The numbers grew too large while it learned. Scale the columns, with Normalize, "
                "or choose milder settings."
            ) from None

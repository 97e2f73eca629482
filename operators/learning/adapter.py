"""Fitting an estimator of scikit-learn so that it repeats, on any thread, and says nothing."""

from __future__ import annotations

import warnings
from typing import Any

from sklearn import config_context

from portwire.operators.matrices import Matrix, with_narrow_indices
from portwire.operators.threads import ProcessWideSetting, one_blas_thread, openmp_threads
from portwire.ports.errors import PortwireError
from portwire.ports.table import Array

SEEDS = 2**32


_no_warnings = ProcessWideSetting(lambda: warnings.catch_warnings(action="ignore"))


def trained(
    estimator: Any,
    matrix: Matrix,
    target: Array,
    weights: Array | None,
    threads: int = 1,
    **more: Any,
) -> Any:
    matrix = with_narrow_indices(matrix)
    with _no_warnings, one_blas_thread, openmp_threads(threads), config_context(assume_finite=True):
        try:
            return estimator.fit(matrix, target, sample_weight=weights, **more)
        except ValueError as error:
            if not any(sign in str(error) for sign in ("overflow", "finite", "inf", "large")):
                raise
            raise PortwireError(
                "The numbers grew too large while it learned. Scale the columns, with Normalize, "
                "or choose milder settings."
            ) from None

"""Multinomial Naive Bayes, which is a linear model of logarithms."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from portwire.operators.learning.deciding import leads
from portwire.operators.learning.features import feature_names, features_of
from portwire.operators.learning.linear_model import contributions, scores
from portwire.operators.learning.training import Training
from portwire.operators.matrices import is_sparse
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.table import Array

if TYPE_CHECKING:
    from portwire.operators.learning.naive_bayes import NaiveBayes

__all__ = ["MEASURE", "contributions", "fit", "scores", "telling"]
MEASURE = "share × log ratio"


def fit(settings: NaiveBayes, training: Training) -> dict[str, Any]:
    encoding, matrix = features_of(training.table, standardise=False)
    if (matrix.data if is_sparse(matrix) else matrix).min(initial=0) < 0:
        name = feature_names(encoding)[(matrix < 0).nonzero()[1][0]]
        raise PortwireError(
            f"Multinomial takes values for counts, and '{name}' has negative ones. Choose "
            "gaussian, or leave that column out.",
            "distribution",
            [Fix("Use gaussian", {"distribution": "gaussian"})],
        )
    counts, totals = training.sums(matrix) + settings.smoothing, training.totals()
    return {
        "encoding": encoding,
        "weights": np.log(counts / counts.sum(axis=0)),
        "intercepts": np.log(totals / totals.sum()),
    }


def telling(fitted: Mapping[str, Any]) -> Array:
    """By the ratio alone, words that occur once would lead."""
    return np.asarray(np.exp(fitted["weights"]) * leads(fitted["weights"]))

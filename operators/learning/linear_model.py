"""Applying and showing a linear model: weights as features by classes, and intercepts."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from portwire.operators.learning.deciding import leads, weighed
from portwire.operators.learning.features import encoded, feature_names
from portwire.operators.learning.heaviest import WORD, class_names
from portwire.operators.matrices import Matrix
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Table


def scores(table: Table, fitted: Mapping[str, Any]) -> Array:
    sums: Array = encoded(table, fitted["encoding"]) @ fitted["weights"] + fitted["intercepts"]
    return sums if len(fitted["seen"]) else sums[:, 0]


def contributions(table: Table, fitted: Mapping[str, Any], chosen: Array) -> Matrix:
    return weighed(encoded(table, fitted["encoding"]), leads(fitted["weights"]), chosen)


def coefficients(fitted: Mapping[str, Any]) -> Table:
    """In the columns' own units. Of two classes, the log odds or margin of the second."""
    encoding, titles = fitted["encoding"], [f"coefficient({name})" for name in class_names(fitted)]
    weights = np.vstack([fitted["intercepts"], fitted["weights"]])
    if encoding["spreads"] is not None:
        numeric = weights[1 : len(encoding["numeric"]) + 1]
        numeric /= encoding["spreads"][:, None]
        weights[0] -= encoding["means"] @ numeric
    if len(titles) == 2:
        weights, titles = np.diff(weights), titles[1:]
    return Table.of(
        {WORD: feature_names(encoding).insert(0, "(intercept)").array}
        | {
            Column(title, ColumnType.REAL): own
            for title, own in zip(titles or ["coefficient"], weights.T, strict=True)
        }
    )

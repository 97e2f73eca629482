"""From a learner's scores to the columns that Apply Model adds."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from portwire.operators.contract import Context
from portwire.operators.learning.learner import prediction_column
from portwire.ports.schema import CONFIDENCE, Column, ColumnType
from portwire.ports.table import Array

ANSWERS = pd.Index(["no", "yes"], dtype="str")
"""The classes of a model that is asked about one class or tag."""
LEAST_SHARE = 1e-3
"""A share of 0 has no logarithm."""


def confidences_of(scores: Array, are_shares: bool, calibration: Mapping[str, Any] | None) -> Array:
    if calibration is None:
        return scores if are_shares else softmax(scores)
    terms = evidence(logarithms_of(scores, are_shares), calibration["scale"])
    return softmax(terms @ calibration["slopes"] + calibration["offsets"])


def logarithms_of(scores: Array, are_shares: bool) -> Array:
    return np.log(scores + LEAST_SHARE) if are_shares else scores


def evidence(logarithms: Array, scale: float) -> Array:
    """Rows by classes by two: the gap to the best score, damped when far, and the confidence."""
    gaps = logarithms - logarithms.max(axis=1, keepdims=True)
    return np.stack([np.arcsinh(gaps / scale), softmax(logarithms)], axis=-1)


def softmax(logarithms: Array) -> Array:
    shares = np.exp(logarithms - logarithms.max(axis=1, keepdims=True, initial=-np.inf))
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


def class_columns(
    fitted: Mapping[str, Any], confidences: Array, least: float, context: Context
) -> dict[Column, Any]:
    """A tie goes to the earlier class."""
    classes, seen = fitted["classes"], fitted["seen"]
    codes = seen[confidences.argmax(axis=1)]
    if least:
        codes[confidences.max(axis=1) < least] = -1
    by_class = np.zeros((len(classes), len(codes)))
    by_class[seen] = confidences.T
    kind = context.memo("categories", lambda: pd.CategoricalDtype(classes), owner=seen)
    prediction = pd.Categorical.from_codes(codes, dtype=kind, validate=False)
    return {prediction_column(fitted["label"], True): prediction} | {
        Column(f"confidence({name})", ColumnType.REAL, CONFIDENCE + name): own
        for name, own in zip(classes.tolist(), by_class, strict=True)
    }

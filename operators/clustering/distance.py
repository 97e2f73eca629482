"""The parameters that say how far apart two rows are, for all who cluster or judge clusters."""

from typing import Any, Literal

from portwire.operators.parameters import parameter

Measure = Literal["automatic", "Euclidean", "cosine"]
NOISE = "noise"
"""The cluster of a row that belongs to none."""


def measure(**hints: Any) -> Any:
    return parameter("automatic", "Automatic is cosine for words, else Euclidean.", **hints)


def standardise(**hints: Any) -> Any:
    return parameter(True, "Each numeric column counts alike, whatever its unit.", **hints)


def words_alone(**hints: Any) -> Any:
    return parameter(True, "If there are words, the other columns do not count.", **hints)

"""Telling apart the components, topics and vectors of different fits."""

from collections.abc import Mapping
from typing import Any
from zlib import crc32

SAMPLED = 1000


def fit_name(fitted: Mapping[str, Any]) -> str:
    """From the first numbers of its arrays, so it stays the same in a stored model."""
    import numpy as np

    arrays = (part for part in fitted.values() if isinstance(part, np.ndarray))
    sample = b"".join(own.flat[:SAMPLED].tobytes() for own in arrays if own.dtype.kind == "f")
    return f"{crc32(sample):08x}"

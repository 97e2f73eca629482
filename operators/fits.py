"""Telling apart the components, topics and vectors of different fits."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any
from zlib import crc32

if TYPE_CHECKING:
    from portwire.ports.table import Table

SAMPLED = 1000


def fit_name(fitted: Mapping[str, Any]) -> str:
    """From the first numbers of its arrays, so it stays the same in a stored model."""
    import numpy as np

    arrays = (part for part in fitted.values() if isinstance(part, np.ndarray))
    sample = b"".join(own.flat[:SAMPLED].tobytes() for own in arrays if own.dtype.kind == "f")
    return f"{crc32(sample):08x}"


def fitted_apart(tables: Iterable["Table"]) -> list[str]:
    """The regular columns and the blocks that have one name, but come from different fits."""
    fits: dict[str, set[str]] = {}
    for table in tables:
        named = [(column.name, column.fit) for column in table.schema.regular]
        for name, fit in [*named, *((block.name, block.fit) for block in table.blocks)]:
            if fit:
                fits.setdefault(name, set()).add(fit)
    return [name for name, own in fits.items() if len(own) > 1]

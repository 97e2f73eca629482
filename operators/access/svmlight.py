"""SVMlight files: a label, then position:value pairs. They become a sparse block."""

import io

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from portwire.ports.block import Block
from portwire.ports.errors import PortwireError
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Table

MOST_FEATURES = 30_000_000


def read_svmlight(text: str) -> Table:
    from sklearn.datasets import load_svmlight_file

    lines = text.encode().splitlines()
    try:
        matrix, labels = load_svmlight_file(io.BytesIO(b"\n".join(lines)), zero_based=True)
    except (ValueError, OverflowError) as error:
        raise PortwireError(
            f"Line {_first_bad(lines):,} is not SVMlight ({error}). Correct it.", "file"
        ) from None
    if matrix.shape[1] > MOST_FEATURES or not np.isfinite(matrix.data).all():
        raise PortwireError(
            f"The file has a position over {MOST_FEATURES:,}, or a value that is not finite.",
            "file",
        )
    first = int(0 not in matrix.indices)  # most files count from 1
    features = csr_array(matrix[:, first:])
    features.eliminate_zeros()
    names = pd.Index(np.arange(first, matrix.shape[1])).astype("str")
    is_whole = bool((labels == np.round(labels)).all() and np.abs(labels).max(initial=0) < 2**53)
    label = Column("label", ColumnType.INTEGER if is_whole else ColumnType.REAL, "label")
    return Table.of(
        {label: pd.Series(labels, dtype="Int64" if is_whole else float)},
        len(labels),
        [Block("feature", names, features)],
    )


def _first_bad(lines: list[bytes]) -> int:
    """By halving, since the library does not say."""
    from sklearn.datasets import load_svmlight_file

    low, high = 0, len(lines)
    while high - low > 1:
        try:
            load_svmlight_file(
                io.BytesIO(b"\n".join(lines[low : (middle := (low + high) // 2)])), zero_based=True
            )
            low = middle
        except (ValueError, OverflowError):
            high = middle
    return low + 1

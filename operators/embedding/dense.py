"""Dense vectors on their way into a table."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from portwire.ports.block import Block
from portwire.ports.memory import require_memory
from portwire.ports.table import Array

BYTES_PER_NUMBER = 40
"""At the peak, while a block is made."""


def require_room(rows: int, width: int) -> None:
    what = f"The vectors of {rows:,} rows do not fit in memory"
    require_memory(rows * width * BYTES_PER_NUMBER, what, "Put a Sample before it.")


def unit_rows(vectors: Array) -> Array:
    """Rows of zeros stay so."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.where(lengths, lengths, 1))


def block_of(name: str, vectors: Array) -> Block:
    """The numbers in the names have leading zeros, so that sorting keeps their order."""
    width = vectors.shape[1]
    names = [f"{name}_{place:0{len(str(width))}}" for place in range(1, width + 1)]
    matrix: Any = csr_array(vectors, dtype=np.float64)
    return Block(name, pd.Index(names, dtype="str"), matrix)

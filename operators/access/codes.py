"""Postal codes, phone numbers and long ids are written like numbers, but must stay as written."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.tables.spelling import Cells
from portwire.ports.table import Array

EXACT = 2.0**53
"""Up to here, a real number holds every integer."""
_CODE = r"^([-+]?0[\dxX]|\+\d{7,}$)"
_TOO_LONG = r"^[-+]?\d{16,}$"


def holds_codes(cells: Cells, values: Cells) -> bool:
    """`values` are the cells as numbers."""
    if any(map(has_code, pa.chunked_array(cells).chunks)):
        return True
    if values.type == pa.int64():
        return False
    if not any(abs(limit or 0) >= EXACT for limit in pc.min_max(values).as_py().values()):
        return False
    huge = cells.filter(pc.greater_equal(pc.abs(values), EXACT))
    return bool(pc.any(pc.match_substring_regex(huge, _TOO_LONG)).as_py())


def has_code(cells: pa.Array) -> bool:
    """Only cells that start with + or with 0 and more than a fraction need the slower pattern."""
    data, edges = bytes_of(cells)
    if len(data) < 2:
        return False
    first = data.take(edges[:-1], mode="clip")
    if not (is_suspect := (first == ord("0")) | (first == ord("+"))).any():
        return False
    rows = np.flatnonzero(is_suspect & (data[1:].take(edges[:-1], mode="clip") != ord(".")))
    rows = rows[edges[rows + 1] - edges[rows] > 1]
    return bool(len(rows) and pc.any(pc.match_substring_regex(cells.take(rows), _CODE)).as_py())


def bytes_of(cells: pa.Array) -> tuple[Array, Array]:
    """And where each cell starts among them. Nothing is copied."""
    _, edge_buffer, byte_buffer = cells.buffers()
    edges = np.frombuffer(edge_buffer, np.int64)[cells.offset : cells.offset + len(cells) + 1]
    return np.frombuffer(byte_buffer or b"", np.uint8), edges

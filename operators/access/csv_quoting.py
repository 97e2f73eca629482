"""Putting much text into quotes, where it needs them, in one pass."""

import numpy as np
import pyarrow as pa

from portwire.operators.kernel import kernel
from portwire.ports.documents import Strings, as_bytes
from portwire.ports.table import Array

QUOTE, SPACE = ord('"'), ord(" ")


def quoted_fields(texts: Strings, marks: str) -> Strings:
    """Those that start with a space, or hold a quote, a line break or one of the marks."""
    data, edges = as_bytes(texts)
    is_mark = np.zeros(256, bool)
    is_mark[list(f'{marks}"\r\n'.encode())] = True
    quotes = np.count_nonzero(data[edges[0] : edges[-1]] == QUOTE)
    out = np.empty(edges[-1] - edges[0] + quotes + 2 * len(texts) + 1, np.uint8)
    out_edges = np.zeros(len(edges), np.int64)
    _quote(data, edges, is_mark, out, out_edges)
    return pa.LargeStringArray.from_buffers(len(texts), pa.py_buffer(out_edges), pa.py_buffer(out))


@kernel
def _quote(data: Array, edges: Array, is_mark: Array, out: Array, out_edges: Array) -> None:
    filled = 0
    for row in range(len(edges) - 1):
        cell = data[edges[row] : edges[row + 1]]
        needs_quotes = len(cell) > 0 and cell[0] == SPACE
        for byte in cell:
            if is_mark[byte]:
                needs_quotes = True
                break
        out[filled] = QUOTE
        filled += needs_quotes
        for byte in cell:  # written twice, and kept twice if it is a quote: that spares a branch
            out[np.uint64(filled)] = out[np.uint64(filled + 1)] = byte
            filled += 1 + (byte == QUOTE)
        out[filled] = QUOTE
        filled += needs_quotes
        out_edges[row + 1] = filled

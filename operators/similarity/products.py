"""Inner products of listed pairs of sparse rows, in the order of the columns as in a block."""

from typing import TypeAlias

import numpy as np

from portwire.operators.kernel import inner_kernel, kernel
from portwire.ports.table import Array

SparseRows: TypeAlias = tuple[Array, Array, Array]
"""Each row's start, and the entries' columns and values."""


@kernel
def products_at(
    first_rows: SparseRows, second_rows: SparseRows, width: int, first: Array, second: Array
) -> Array:
    products = np.empty(len(first))
    query = np.zeros(width)
    for pair in range(len(first)):
        if pair == 0 or first[pair] != first[pair - 1]:
            if pair:
                spread(first_rows, first[pair - 1], False, query)
            spread(first_rows, first[pair], True, query)
        products[pair] = product_with(query, second_rows, second[pair])
    return products


@inner_kernel
def spread(rows: SparseRows, row: int, is_set: bool, query: Array) -> None:
    """Write a row out, or wipe it again."""
    starts, columns, values = rows
    for entry in range(starts[row], starts[row + 1]):
        query[columns[entry]] = values[entry] if is_set else 0.0


@inner_kernel
def product_with(query: Array, rows: SparseRows, row: np.int32) -> float:
    starts, columns, values = rows
    total = 0.0
    for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
        total += query[np.uint32(columns[entry])] * values[entry]
    return total

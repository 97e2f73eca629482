"""Scaling that keeps zeros, and so keeps word vectors sparse."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from portwire.ports.block import Block
from portwire.ports.table import Array, Table


def by_sums(
    block: Block, fitted: Mapping[str, Any] | None, constant: float, chosen: Array | None
) -> Block:
    """A word that the fitted rows lack has the sum 0. A divisor of 0 changes nothing."""
    if fitted is None:
        return block
    divisors = np.append(fitted["sums"], 0)[fitted["words"].get_indexer(block.columns)] + constant
    divisors[divisors == 0] = 1
    return _divided(block, divisors[block.matrix.indices], chosen)


def to_unit_length(table: Table, columns: Sequence[str], chosen: Sequence[Array | None]) -> Table:
    """Over the columns and the chosen words together. Missing values stay, and add nothing."""
    blocks = list(zip(table.blocks, chosen, strict=True))
    squares = np.zeros(len(table))
    for name in columns:
        squares += np.fmax(table.numbers(name) ** 2, 0)
    for block, mask in blocks:
        squares += (block.matrix * block.matrix) @ (
            np.ones(len(block.columns)) if mask is None else mask
        )
    lengths = np.sqrt(np.where(squares > 0, squares, 1))
    cells = {table.schema.require(name): table.numbers(name) / lengths for name in columns}
    scaled = (_divided(b, lengths.repeat(np.diff(b.matrix.indptr)), mask) for b, mask in blocks)
    return table.with_changed(cells).with_blocks(scaled)


def _divided(block: Block, divisors: Array, chosen: Array | None) -> Block:
    """`divisors` has one for each stored value."""
    matrix = block.matrix
    if chosen is not None:
        divisors = np.where(chosen[matrix.indices], divisors, 1)
    parts = matrix.data / divisors, matrix.indices, matrix.indptr
    return replace(block, matrix=csr_array(parts, matrix.shape))

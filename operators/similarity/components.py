"""The connected components of pairs that are read a batch at a time."""

import numpy as np

from portwire.operators.kernel import inner_kernel, kernel
from portwire.ports.pair_table import Selection, same_pairs
from portwire.ports.runner import Runner
from portwire.ports.table import Array


def components(selection: Selection, rows: int, runner: Runner) -> Array:
    """For each row, the earliest row that pairs lead to."""
    parents = np.arange(rows, dtype=np.int32)
    for pairs in selection.map(same_pairs, None, runner):
        _unite(parents, pairs.first, pairs.second)
    while not np.array_equal(higher := parents[parents], parents):
        parents = higher
    return parents


@kernel
def _unite(parents: Array, first: Array, second: Array) -> None:
    for pair in range(len(first)):
        one, other = _root(parents, first[pair]), _root(parents, second[pair])
        parents[max(one, other)] = min(one, other)


@inner_kernel
def _root(parents: Array, row: int) -> int:
    while parents[row] != row:
        parents[row] = parents[parents[row]]
        row = parents[row]
    return row

"""Leading rows through trees that are plain arrays."""

from typing import NamedTuple

import numpy as np

from portwire.operators.kernel import kernel
from portwire.ports.table import Array


class Nodes(NamedTuple):
    """A tree's nodes lie together, each before its children. All positions count from its root."""

    children: Array
    """For each node, where a value up to the threshold leads, and where a higher one. 0: a leaf."""
    features: Array
    thresholds: Array
    values: Array
    """What the tree would answer if it ended at that node: nodes by outputs."""


@kernel
def summed(rows: Array, nodes: Nodes, roots: Array, outputs: Array, start: Array) -> Array:
    """Each tree adds its leaf's values to the scores, from its own first output on."""
    children, features, thresholds, values = nodes
    scores = np.zeros((len(rows), len(start))) + start
    for tree, root in enumerate(roots):
        for row in range(len(rows)):
            node = root
            while children[node, 0]:
                if rows[row, features[node]] > thresholds[node]:
                    node = root + children[node, 1]
                else:
                    node = root + children[node, 0]
            for place in range(values.shape[1]):
                scores[row, outputs[tree] + place] += values[node, place]
    return scores


@kernel
def credited(rows: Array, nodes: Nodes, roots: Array, outputs: Array, shares: Array) -> Array:
    """Each step's change of the scores, weighed by the row's shares, goes to the feature asked."""
    children, features, thresholds, values = nodes
    credits = np.zeros(rows.shape)
    for tree, root in enumerate(roots):
        for row in range(len(rows)):
            node = root
            while children[node, 0]:
                feature = features[node]
                child = root + children[node, int(rows[row, feature] > thresholds[node])]
                for place in range(values.shape[1]):
                    change = values[child, place] - values[node, place]
                    credits[row, feature] += change * shares[row, outputs[tree] + place]
                node = child
    return credits


@kernel
def fill_inner_values(nodes: Nodes, sizes: Array) -> None:
    """In one tree, each inner node gets the mean of the leaves below it."""
    for node in range(len(sizes) - 1, -1, -1):
        low, high = nodes.children[node]
        if low:
            share = sizes[low] / (sizes[low] + sizes[high])
            nodes.values[node] = share * nodes.values[low] + (1 - share) * nodes.values[high]

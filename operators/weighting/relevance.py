"""How much a column, or each word of a block, tells about the label."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array
from scipy.special import xlogy

from portwire.operators.chunks import slices
from portwire.operators.contract import Context
from portwire.operators.learning.features import numbers_of
from portwire.operators.learning.training import FEW_VALUES, Training, training_of
from portwire.operators.matrices import is_sparse, with_values
from portwire.operators.weighting.weight_columns import BY_CUTS
from portwire.ports.schema import Column, ColumnType, require_role
from portwire.ports.table import Array, Table

CELLS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class _Job:
    table: Table
    method: str
    bins: int
    target: Array
    """Classes from 0, or numbers if `classes` is 0."""
    classes: int
    weights: Array

    @cached_property
    def totals(self) -> Array:
        return np.bincount(self.target, self.weights)


def weighed(
    table: Table, columns: list[Column], method: str, bins: int, word_values: bool, context: Context
) -> Array:
    """The weights of these columns and of all words."""
    job = _job(table, method, bins)
    parts = [np.fromiter(context.map(_of_column, columns, job), float)]
    for block in job.table.blocks:
        matrix = block.matrix
        is_dense = (matrix.data < 0).any()  # such as an embedding, where presence tells nothing
        if method == "correlation":
            parts.append(_correlations(matrix, job.target, job.classes, job.weights))
        elif is_dense or (word_values and method in BY_CUTS):
            found = context.map(_of_block_column, range(matrix.shape[1]), (matrix.tocsc(), job))
            parts.append(np.fromiter(found, float))
        else:
            parts.append(_by_presence(matrix, job))
    return np.concatenate(parts).clip(0)


def names_of(table: Table, columns: list[Column]) -> pd.Index[str]:
    names = pd.Index([column.name for column in columns], dtype="str")
    return names.append([table.block_names(block) for block in table.blocks])


def in_classes(table: Table, bins: int) -> Training:
    """The labelled rows, with a numeric label cut into bins."""
    job = _job(table, "relief", bins)
    return Training(job.table, job.target, job.weights, job.classes)


def _job(table: Table, method: str, bins: int) -> _Job:
    label = require_role(table.schema, "label")
    is_number = label.type is ColumnType.REAL or (
        label.type is ColumnType.INTEGER
        and (method == "correlation" or table.frame[label.name].nunique() > FEW_VALUES)
    )
    training = training_of(table, ["numbers" if is_number else "classes"], False).of(table)
    target, classes = training.target, training.classes
    if is_number and method != "correlation":
        target = _binned(target, bins)
        classes = int(target.max()) + 1
    return _Job(training.table, method, bins, target, classes, training.all_weights())


def _of_column(column: Column, job: _Job) -> float:
    if column.type is ColumnType.NOMINAL:
        return _of_groups(job.table.frame[column.name].factorize(use_na_sentinel=False)[0], job)
    return _of_numbers(numbers_of(job.table, (column,))[:, 0], job)


def _of_block_column(place: int, shared: tuple[Any, _Job]) -> float:
    matrix, job = shared
    if job.method not in BY_CUTS:
        return _of_numbers(matrix[:, [place]].toarray().ravel(), job)
    # The zeros of each class count as one heavy row.
    span = slice(*matrix.indptr[place : place + 2])
    target, weights = job.target[matrix.indices[span]], job.weights[matrix.indices[span]]
    rest = job.totals - np.bincount(target, weights, job.classes)
    zeros = np.flatnonzero(rest > 1e-9 * job.totals)
    job = replace(job, target=np.append(target, zeros), weights=np.append(weights, rest[zeros]))
    return _of_numbers(np.append(matrix.data[span], np.zeros(len(zeros))), job)


def _of_numbers(values: Array, job: _Job) -> float:
    """Missing values are left out of a correlation, and else are a group of their own."""
    known = ~np.isnan(values)
    if not known.any():
        return 0.0
    if job.method == "correlation":
        rows = slice(None) if known.all() else known
        return _correlation(values[rows], job.target[rows], job.classes, job.weights[rows])
    groups = np.zeros(len(values), np.int64)
    if job.method == "chi-squared":
        groups[known] = 1 + _binned(values[known], job.bins)
    else:
        groups[known] = 1 + _best_cut(
            values[known], job.target[known], job.weights[known], job.method
        )
    return _of_groups(groups, job)


def _of_groups(groups: Array, job: _Job) -> float:
    size = int(groups.max()) + 1
    if not job.classes:
        return _correlation(job.target, groups, size, job.weights)
    cells = csr_array((job.weights, (groups, job.target)), (size, job.classes)).tocoo()
    by_group, by_class = np.bincount(groups, job.weights), job.totals
    total = by_class.sum()
    lifts = cells.data * total / (by_group[cells.row] * by_class[cells.col])
    if job.method == "Gini index":
        return float(
            (cells.data @ (cells.data / by_group[cells.row]) - by_class @ by_class / total) / total
        )
    if job.method in BY_CUTS:
        gain = float(cells.data @ np.log2(lifts) / total)
        if job.method == "information gain":
            return gain
        return float(_ratio(gain, _bits(by_group / total).sum()))
    chi_squared = max(float(cells.data @ (lifts - 1)), 0)
    if job.method == "chi-squared":
        return chi_squared
    return float(np.sqrt(chi_squared / total / max(min(size, job.classes) - 1, 1)))


def _binned(values: Array, bins: int) -> Array:
    """From 0, with no bin empty. A value that fills several bins stays apart from the others."""
    distinct, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(distinct) <= bins:
        return places
    middles = (np.cumsum(counts) - counts / 2) / len(values)
    return np.unique((middles * bins).astype(np.int64), return_inverse=True)[1][places]


def _best_cut(values: Array, target: Array, weights: Array, method: str) -> Array:
    """Whether each value lies above the cut that is best by that method."""
    order = np.argsort(values)
    ordered, target, weights = values[order], target[order], weights[order]
    below = _running_impurity(target, weights, method)
    above = _running_impurity(target[::-1], weights[::-1], method)[::-1]
    left = below[:-1] + above[1:]
    if method == "gain ratio":
        shares = (weights.cumsum()[:-1] / weights.sum()).clip(0, 1)
        left = _ratio(left - below[-1], _bits(shares) + _bits(1 - shares))
    left = np.where(ordered[:-1] < ordered[1:], left, np.inf)
    return np.asarray(values > ordered[np.append(left, np.inf).argmin()])


def _bits(shares: Array) -> Array:
    return np.asarray(-xlogy(shares, shares) / np.log(2))


def _ratio(gain: Any, entropy: Any) -> Array:
    return np.asarray(gain / np.where(entropy > 1e-12, entropy, np.inf))


def _running_impurity(target: Array, weights: Array, method: str) -> Array:
    """Of the rows up to each one, times their weight. A row changes only its own class's term."""
    own = pd.Series(weights).groupby(target).cumsum().to_numpy()
    before, total = (own - weights).clip(0), np.cumsum(weights)
    if method == "Gini index":
        return np.asarray(total - np.cumsum(own**2 - before**2) / total)
    return np.asarray(xlogy(total, total) - np.cumsum(xlogy(own, own) - xlogy(before, before)))


def _by_presence(matrix: csr_array[Any], job: _Job) -> Array:
    marks = with_values(matrix, np.ones(matrix.nnz))
    counts = _members(job.target, job.classes, job.weights).tocsr() @ marks
    by_class, by_word = job.totals, counts.sum(axis=0)
    total, found = by_class.sum(), np.zeros(matrix.shape[1])
    for some in slices(job.classes, CELLS_AT_ONCE // max(len(found), 1)):
        present, sizes = counts[some].toarray(), by_class[some, None]
        for seen, side in ((present, by_word), ((sizes - present).clip(0), total - by_word)):
            expected = sizes * np.where(side > 1e-12 * total, side / total, np.nan)
            if job.method == "chi-squared":
                found += np.nansum((seen - expected) ** 2 / expected, axis=0)
            elif job.method == "Gini index":
                found += np.nansum((seen - expected) ** 2 * sizes / expected, axis=0) / total**2
            else:
                found += np.nansum(xlogy(seen, seen / expected), axis=0) / total / np.log(2)
    if job.method == "gain ratio":
        shares = (by_word / total).clip(0, 1)
        return _ratio(found, _bits(shares) + _bits(1 - shares))
    return found


def _correlation(values: Array, target: Array, classes: int, weights: Array) -> float:
    near_zero = values - values[0]  # sums of squares of large numbers would lose their digits
    return float(_correlations(near_zero[:, None], target, classes, weights)[0])


def _correlations(matrix: Any, target: Array, classes: int, weights: Array) -> Array:
    """The root of the share of each column's variance that the target explains."""
    shares = weights / weights.sum()
    means, squares = shares @ matrix, shares @ matrix**2
    if classes:
        sizes = np.bincount(target, shares, classes)
        members = _members(target, classes, shares)
        sums = (members.tocsr() if is_sparse(matrix) else members) @ matrix
        explained = 1 / np.where(sizes, sizes, 1) @ sums**2 - means**2
    elif np.ptp(target):
        centred = target - shares @ target
        explained = ((shares * centred) @ matrix) ** 2 / (shares @ centred**2)
    else:
        explained = np.zeros(len(means))
    variances = squares - means**2
    varies = variances > 1e-12 * squares
    return np.asarray(np.sqrt((explained * varies / np.where(varies, variances, 1)).clip(0, 1)))


def _members(target: Array, classes: int, weights: Array) -> csc_array[Any]:
    return csc_array((weights, target, np.arange(len(target) + 1)), (classes, len(target)))

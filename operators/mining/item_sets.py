"""Frequent item sets by Eclat: the rows of a set are the bits that its items' rows share.

Each item is extended only by commoner ones, and only within its own rows, so the bits stay few.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, csr_array

from portwire.operators.mining.fp_growth import SEPARATOR, SETS_SCHEMA
from portwire.ports.label_sets import label_cells
from portwire.ports.runner import Runner
from portwire.ports.stacking import stacked
from portwire.ports.table import Array, Series, Table

Sets: TypeAlias = Array
"""Of one size. A row holds a set's items, and last its frequency."""
WORDS_AT_ONCE = 1 << 19


class TooMany(Exception):
    pass


@dataclass(frozen=True)
class _Job:
    by_row: csr_array[Any]
    by_item: csc_array[Any]
    fewest: int
    sizes: tuple[int, int]
    limit: int


def frequent_sets(
    marks: csr_array[Any],
    fewest: int,
    needed: Array,
    sizes: tuple[int, int],
    limit: int,
    runner: Runner,
) -> list[Sets]:
    """Those in `fewest` rows or more that hold the needed items. An item -1 is in no row."""
    if (needed < 0).any():
        return []
    if len(needed):
        marks = marks[marks[:, needed].sum(axis=1) == len(needed)]
    counts = np.bincount(marks.indices, minlength=marks.shape[1])
    counts[needed] = 0
    items = np.argsort(counts, kind="stable")[np.count_nonzero(counts < fewest) :]
    marks, beyond = marks[:, items], (sizes[0] - len(needed), sizes[1] - len(needed))
    job = _Job(marks, marks.tocsc(), fewest, beyond, limit)
    by_size: dict[int, list[Sets]] = defaultdict(list)
    if len(needed) and marks.shape[0] >= fewest and beyond[0] <= 0 <= beyond[1]:
        by_size[0].append(np.array([[marks.shape[0]]]))
    total = 0
    for found in runner.map(_starting_with, range(len(items) * (beyond[1] > 0)), job):
        if (total := total + sum(map(len, found))) > limit:
            raise TooMany
        for sets in found:
            by_size[sets.shape[1] - 1].append(sets)
    joined = (np.concatenate(by_size[size]) for size in sorted(by_size))
    return [
        np.hstack([np.tile(needed, (len(own), 1)), items[own[:, :-1]], own[:, -1:]])
        for own in joined
    ]


def as_table(found: list[Sets], names: pd.Index[str], rows: int) -> Table:
    """The smallest sets first, and of those the commonest."""
    parts = [Table.outline(SETS_SCHEMA)]
    for sets in found:
        items = np.sort(sets[:, :-1], axis=1)
        order = np.lexsort((*items.T[::-1], -sets[:, -1]))
        items, counts = items[order], sets[order, -1]
        size = pd.array(np.full(len(items), items.shape[1]), "Int64")
        cells = listed(names, items), size, pd.array(counts, "Int64"), counts / rows
        parts.append(Table.of(dict(zip(SETS_SCHEMA.columns, cells, strict=True))))
    return stacked(parts)


def listed(names: pd.Index[str], items: Array) -> Series:
    """A label set for each row of items. -1 stands for none."""
    starts = np.append(0, (items >= 0).sum(axis=1).cumsum())
    return label_cells(names, starts, items[items >= 0], SEPARATOR)


def _starting_with(item: int, job: _Job) -> list[Sets]:
    rows = job.by_item.indices[slice(*job.by_item.indptr[item : item + 2])]
    found = [np.array([[item, len(rows)]])]
    if job.sizes[1] > 1:
        own = job.by_row[rows]
        counts = np.bincount(own.indices, minlength=own.shape[1])
        others = item + 1 + np.flatnonzero(counts[item + 1 :] >= job.fewest)
        found.append(np.column_stack([np.full(len(others), item), others, counts[others]]))
        if job.sizes[1] > 2 and len(others) > 1:
            marks = own[:, others].T.toarray(order="C")
            bits = np.packbits(np.pad(marks, ((0, 0), (0, -len(rows) % 64))), axis=1)
            _extend(found, bits.view(np.uint64), job)
    return [sets for sets in found[max(job.sizes[0], 1) - 1 :] if len(sets)]


def _extend(found: list[Sets], bits: Array, job: _Job) -> None:
    """Level by level. Two sets that differ only in their last item make a candidate."""
    parents, total = np.zeros(len(bits), int), 0
    while len(found) < job.sizes[1]:
        sets, places = found[-1], np.arange(len(bits))
        partners = parents.searchsorted(parents, "right") - places - 1
        if not partners.any():
            return
        work = partners.cumsum() * bits.shape[1] // WORDS_AT_ONCE
        parts = []
        for some in np.split(places, np.flatnonzero(np.diff(work)) + 1):
            first = some.repeat(partners[some])
            second = first + 1 + np.arange(len(first)) - first.searchsorted(first)
            shared = bits[first] & bits[second]
            counts = np.bitwise_count(shared).sum(axis=1, dtype=np.int64)
            kept = np.flatnonzero(counts >= job.fewest)
            if (total := total + len(kept)) > job.limit:
                raise TooMany
            longer = np.column_stack([sets[first[kept], :-1], sets[second[kept], -2], counts[kept]])
            parts.append((longer, shared[kept], first[kept]))
        sets, bits, parents = map(np.concatenate, zip(*parts, strict=True))
        found.append(sets)

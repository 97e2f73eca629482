"""Label sets. A cell is text: its labels, each once, with the column's separator between them.

So whatever sorts, joins or writes text does the same for label sets. "" is the empty set.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from portwire.ports.documents import sorted_distinct
from portwire.ports.table import Array, Series


class LabelMatrix(NamedTuple):
    labels: pd.Index[str]
    """In code-point order."""
    marks: csr_array[Any]
    """Rows by labels, with 1 where a row has a label. A missing cell has none."""


class LabelLists(NamedTuple):
    """The cells as `label_cells` takes them: each keeps its order. A missing cell has no labels."""

    labels: pd.Index[str]
    """In code-point order."""
    starts: Array
    places: Array

    @property
    def rows(self) -> Array:
        """The row of each entry of `places`."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))


def label_lists(cells: Series, separator: str) -> LabelLists:
    texts = pa.chunked_array(pa.array(cells.array, pa.large_string()) or [], pa.large_string())
    lists = pc.split_pattern(texts.combine_chunks().fill_null(""), separator)
    pieces = lists.flatten()
    labels, places = sorted_distinct(pc.if_else(pc.equal(pieces, ""), None, pieces))
    kept = np.flatnonzero(places >= 0)
    starts = kept.searchsorted(lists.offsets.to_numpy()).astype(np.int32)
    return LabelLists(pd.Index(pd.array(labels, dtype="str")), starts, places[kept])


def label_matrix(cells: Series, separator: str) -> LabelMatrix:
    labels, starts, places = label_lists(cells, separator)
    marks = csr_array((np.ones(len(places)), places, starts), (len(cells), len(labels)))
    return LabelMatrix(labels, marks.sorted_indices())


def only_labels(cells: Series, separator: str, wanted: pd.Index[str]) -> Series:
    labels, starts, places = label_lists(cells, separator)
    kept = np.flatnonzero(labels.isin(wanted)[places])
    left = label_cells(labels, kept.searchsorted(starts), places[kept], separator)
    return left.mask(cells.isna().to_numpy())


def label_cells(labels: pd.Index[str], starts: Array, places: Array, separator: str) -> Series:
    """Row r gets `labels[places[starts[r]:starts[r + 1]]]`, in that order."""
    words = pa.array(labels.tolist(), pa.large_string()).take(places)
    lists = pa.LargeListArray.from_arrays(starts.astype(np.int64), words)
    return pd.Series(pd.array(pc.binary_join(lists, pa.scalar(separator, words.type)), dtype="str"))

"""How much more, or less, each group of rows uses each word than the other rows do."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import rel_entr

from portwire.operators.exploring.word_chart import MOST_PANELS, word_chart
from portwire.operators.matrices import one_hot
from portwire.operators.tables.conversion import as_text
from portwire.ports.chart import Chart
from portwire.ports.errors import PortwireError
from portwire.ports.label_sets import LabelMatrix, label_matrix
from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Series, Table

PERIODS = {"year": "datetime64[Y]", "month": "datetime64[M]", "day": "datetime64[D]"}


def groups_of(values: Series, column: Column, period: str) -> LabelMatrix:
    """With a label set, a row may be in several."""
    names: pd.Index[Any]
    if column.type is ColumnType.LABEL_SET:
        return label_matrix(values, column.separator)
    if column.type is ColumnType.DATE_TIME:
        codes, periods = pd.factorize(values.to_numpy().astype(PERIODS[period]), sort=True)
        names = pd.Index(np.datetime_as_string(periods.astype(PERIODS[period])), dtype="str")
    else:
        codes, distinct = values.factorize(sort=column.type is not ColumnType.TEXT)
        names = pd.Index(as_text(pd.Series(distinct)), dtype="str")
    return LabelMatrix(names, one_hot(codes, len(names)))


def compared(
    counts: csr_array[Any], words: pd.Index[str], groups: LabelMatrix, by_rows: bool
) -> tuple[Any, ...]:
    """The columns of Compare Words: group by group, the most distinctive word first."""
    is_grouped = groups.marks.sum(axis=1).clip(max=1)
    lengths = counts.sum(axis=1).clip(max=1 if by_rows else np.inf)
    sizes, totals, whole = groups.marks.T @ lengths, is_grouped @ counts, is_grouped @ lengths
    is_comparable = (sizes > 0) & (sizes < whole)
    if not is_comparable.any():
        raise PortwireError(
            "Nothing to compare: fewer than two groups have words. Choose another column.",
            "attribute",
        )
    group, word, own = _listed(groups.marks.T.tocsr() @ counts, sizes / whole, totals)
    group, word, own = (part[is_comparable[group]] for part in (group, word, own))
    size, other = sizes[group], totals[word] - own
    share, other_share = own / size, other / (whole - size)
    signed = np.sign(share - other_share) * _log_likelihood(own, other, size, whole - size)
    # Half a use stands in for none, which has no ratio.
    ratio = np.log2(np.maximum(own, 0.5) / size * (whole - size) / np.maximum(other, 0.5))
    order = np.lexsort((-signed, group))
    return (
        pd.Categorical.from_codes(group[order], groups.labels).remove_unused_categories(),
        words.array.take(word[order]),
        *(pd.array(part[order].astype(np.int64), dtype="Int64") for part in (own, other)),
        *(part[order] for part in (share, other_share, signed, ratio)),
    )


def _listed(used: csr_array[Any], shares: Array, totals: Array) -> tuple[Array, Array, Array]:
    """Group, word and count, where the group has the word or by chance would have it once."""
    commonest = np.argsort(-totals, kind="stable")
    with np.errstate(divide="ignore"):
        reach = (-totals[commonest]).searchsorted(-1 / shares + 1e-9, side="right")
    words = np.concatenate([commonest[:count] for count in reach])
    expected = csr_array(
        (np.full(len(words), 0.5), words, np.append(0, reach.cumsum())), used.shape
    )
    both = (used + expected).sorted_indices().tocoo()  # the halves only keep the places
    return both.row, both.col, np.floor(both.data)


def _log_likelihood(own: Array, other: Array, size: Array, other_size: Array) -> Array:
    """Dunning's G², over all four cells of the table."""
    rate = (own + other) / (size + other_size)
    terms = (
        rel_entr(count, total * rate) + rel_entr(total - count, total * (1 - rate))
        for count, total in ((own, size), (other, other_size))
    )
    return np.asarray(np.maximum(2 * sum(terms), 0))


def chart_of(comparison: Table, column: str) -> Chart:
    frame = comparison.frame
    groups = frame["group"].cat.categories
    uses = np.bincount(frame["group"].cat.codes, frame.iloc[:, 2].to_numpy(float))
    words = []
    for group in groups[np.sort(np.argsort(-uses, kind="stable")[:MOST_PANELS])]:
        own = frame[frame["group"] == group]
        words.append((group, own["word"].array, own["log-likelihood"].to_numpy()))
    title = f"Distinctive words by {column}"
    return word_chart(title, "log-likelihood", words, len(groups), "groups")

"""Figures of each row's numbers. The zeros of word vectors are counted, not written out."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from portwire.ports.table import Array

CELLS_AT_A_TIME = 1_000_000
_REDUCTIONS: dict[str, Callable[..., Array]] = {
    "minimum": np.fmin.reduce,
    "maximum": np.fmax.reduce,
    "product": np.nanprod,
}


def across(
    numbers: Array, matrices: Sequence[csr_array], function: str, skips_missing: bool
) -> Array:
    words = hstack(matrices, format="csr") if matrices else csr_array((len(numbers), 0))
    is_gap = np.isnan(numbers)
    gaps = is_gap.sum(axis=1) if is_gap.any() else np.zeros(len(numbers), int)
    counts = numbers.shape[1] + words.shape[1] - gaps
    if function == "count":
        return np.asarray(counts if skips_missing else counts + gaps, float)
    with np.errstate(all="ignore"):
        figures = (np.nansum if gaps.any() else np.sum)(numbers, axis=1) + words.sum(axis=1)
        if function != "sum":
            figures /= counts
        if function not in ("sum", "average"):
            zeros = words.shape[1] - np.diff(words.indptr)
            for rows, cells in _packed(numbers, words):
                figures[rows] = _of_rows(cells, zeros[rows], counts[rows], figures[rows], function)
            figures[counts == 0] = np.nan
    return np.asarray(figures if skips_missing else np.where(gaps, np.nan, figures))


def _packed(numbers: Array, words: csr_array) -> Iterator[tuple[Array, Array]]:
    """Some rows with as many words each, and their cells: the numbers, then those words."""
    lengths = np.diff(words.indptr)
    order = np.argsort(lengths, kind="stable")
    for alike in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
        length = int(lengths[alike].max(initial=0))
        step = CELLS_AT_A_TIME // (numbers.shape[1] + length + 1) + 1
        for start in range(0, len(alike), step):
            rows = alike[start : start + step]
            stored = words.data[words.indptr[rows, None] + np.arange(length)]
            yield rows, np.hstack([numbers[rows], stored])


def _of_rows(cells: Array, zeros: Array, counts: Array, means: Array, function: str) -> Array:
    """Beside its cells, each row has so many `zeros`."""
    if function in ("variance", "standard_deviation"):
        offsets = np.where(np.isnan(cells), 0, cells - means[:, None])
        variances = ((offsets**2).sum(axis=1) + zeros * means * means) / (counts - 1)
        return np.asarray(variances if function == "variance" else np.sqrt(variances))
    cells = np.column_stack([cells, np.where(zeros, 0, np.nan)])  # one stands for them all
    if function in _REDUCTIONS:
        return np.asarray(_REDUCTIONS[function](cells, axis=1))
    ordered, rows = np.sort(cells, axis=1), np.arange(len(cells))
    spared = np.maximum(zeros - 1, 0)
    if function == "median":
        middles = np.array([(counts - 1) // 2, counts // 2])
        middles -= np.clip(middles - (cells < 0).sum(axis=1), 0, spared)
        return np.asarray(ordered[rows, middles].mean(axis=0))
    places = np.arange(ordered.shape[1])
    is_new = ordered != np.roll(ordered, 1, axis=1)
    run_lengths = places - np.maximum.accumulate(places * is_new, axis=1)
    return np.asarray(
        ordered[rows, (run_lengths + spared[:, None] * (ordered == 0)).argmax(axis=1)]
    )

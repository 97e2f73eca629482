"""Which of some repeated measurements is best, and which cannot be told from it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr

from portwire.operators.contract import Notes
from portwire.operators.tables.conversion import truths
from portwire.ports.errors import PortwireError, counted
from portwire.ports.table import Array, Table

NOISE = 1e-12
"""Figures that differ by less than this share of their size differ only by rounding."""


@dataclass(frozen=True)
class Measurements:
    values: pd.DataFrame
    """The columns `cell`, `repetition` and `value`, with each pair of the first two once."""
    grid_rows: Array
    first_rows: Array
    """For each cell, a row of the table that belongs to it."""


def measurements_of(
    table: Table, rows: str, columns: str, repetition: str, value: str, notes: Notes
) -> Measurements:
    """Cells are numbered along the grid, whose rows and columns stand as they first appear."""
    down, across = _codes(table, rows), _codes(table, columns)
    _, first_rows, cells = np.unique(
        down * (across.max(initial=0) + 1) + across, return_index=True, return_inverse=True
    )
    values = table.series(value).to_numpy(np.float64, na_value=np.nan)
    if np.isinf(values).any():
        raise PortwireError(f"'{value}' is infinite in a row, so it has no mean. Filter it out.")
    frame = pd.DataFrame({"cell": cells, "value": values})
    frame["repetition"] = (
        _codes(table, repetition) if repetition else frame.groupby("cell").cumcount()
    )
    if gaps := int(np.isnan(values).sum()):
        notes.warn(f"Left out: {counted(gaps, 'row')} without '{value}'.", "value")
    frame = frame.dropna()
    single = frame.groupby(["cell", "repetition"], as_index=False).mean()
    if len(single) < len(frame):
        notes.warn(
            f"Some cells have several rows for one '{repetition}', which count as their mean. "
            "If they differ in another setting, filter by that first.",
            "repetition",
        )
    return Measurements(single, down[first_rows], first_rows)


def compared(
    found: Measurements, lower_is_better: bool, level: float, notes: Notes
) -> tuple[Array, list[Any]]:
    """A row of the table for each cell, and the cells' mean, deviation, p and two marks."""
    cells = pd.RangeIndex(len(found.first_rows))
    by_cell = found.values.groupby("cell")["value"]
    means, deviations = by_cell.mean().reindex(cells), by_cell.std().reindex(cells)
    merits = -means if lower_is_better else means
    is_best = merits >= merits.groupby(found.grid_rows).transform("max") - NOISE * means.abs()
    first_best = is_best.groupby(found.grid_rows).transform("idxmax").to_numpy(np.int64)
    p = _p_values(found.values, first_best).reindex(cells).mask(is_best)
    if untested := int((p.isna() & ~is_best).sum()):
        notes.warn(
            f"Not tested: {counted(untested, 'cell')} with fewer than two repetitions in common "
            "with the best. Repeat the measurement, or choose the column that counts repetitions.",
            "repetition",
        )
    return found.first_rows, [means, deviations, p, truths(is_best), truths(p >= level)]


def _p_values(values: pd.DataFrame, rivals: Array) -> "pd.Series[float]":
    """For each cell, against its rival, over the repetitions that both have."""
    pairs = values.assign(rival=rivals[values["cell"]]).merge(
        values.rename(columns={"cell": "rival", "value": "other"}), on=["rival", "repetition"]
    )
    gaps = pairs["value"] - pairs["other"]
    by_cell = gaps.mask(gaps.abs() <= NOISE * pairs["value"].abs(), 0).groupby(pairs["cell"])
    means, counts = by_cell.mean(), by_cell.count()
    t = (means.abs() / by_cell.sem()).mask(means == 0, 0)
    return pd.Series(2 * stdtr(counts - 1, -t), counts.index).where(counts > 1)


def _codes(table: Table, name: str) -> Array:
    if not name:
        return np.zeros(len(table), np.int64)
    return table.series(name).factorize(use_na_sentinel=False)[0]

"""Made-up rows between neighbours (SMOTE)."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from portwire.operators.contract import Context
from portwire.operators.similarity.choice import ChoosesMeasure
from portwire.operators.similarity.nearest import nearest_rows
from portwire.ports.errors import PortwireError, suggestion
from portwire.ports.memory import require_memory
from portwire.ports.schema import REGULAR, Column, ColumnType, require_role
from portwire.ports.stacking import stacked
from portwire.ports.table import Array, Table, missing

if TYPE_CHECKING:
    from portwire.operators.rows.smote import Smote


def upsampled(table: Table, settings: Smote, context: Context) -> Table:
    labels = table.frame[require_role(table.schema, "label").name]
    counts = labels.value_counts(sort=False).loc[lambda found: found > 0]
    if counts.empty:
        return table
    if (name := settings.minority_class or str(counts.idxmin())) not in counts:
        hint = suggestion(name, counts.index)
        raise PortwireError(f"No row has the class '{name}'. {hint}".strip(), "minority_class")
    size = counts.max() - counts[name] if settings.equalize_classes else settings.upsampling_size
    require_memory(
        4 * size * table.nbytes / len(table), f"{size:,} new rows take", "Ask for fewer."
    )
    rare, random = (
        table.take(np.flatnonzero(labels == name)),
        np.random.default_rng(settings.seed(context)),
    )
    own, others = _neighbours(rare, settings, context)
    drawn = random.integers(len(own), size=size)
    own, others, shares = own[drawn], others[drawn], random.random(size)
    cells: dict[Column, Any] = {}
    for column, values in rare.arrays().items():
        if column.role == "id":
            cells[column] = missing(column.type, size)
        elif column.role == REGULAR and column.type.is_number:
            numbers = rare.numbers(column.name)
            with np.errstate(invalid="ignore"):
                between = numbers[own] + shares * np.nan_to_num(numbers[others] - numbers[own])
            is_whole = column.type is ColumnType.INTEGER
            cells[column] = pd.array(np.rint(between), "Int64") if is_whole else between
        else:
            may_change = column.role == REGULAR and column.type is ColumnType.NOMINAL
            changes = random.random(size) < settings.nominal_change_rate * may_change
            cells[column] = values.take(np.where(changes, others, own))
    places = np.tile(np.arange(size), 2), np.append(own, others)
    mixing = csr_array((np.append(1 - shares, shares), places), (size, len(rare)))
    blocks = [replace(b, matrix=(mixing @ b.matrix).sorted_indices()) for b in rare.blocks]
    return stacked([table, Table.of(cells, size, blocks)], context)


def _neighbours(rare: Table, settings: Smote, context: Context) -> tuple[Array, Array]:
    """Pairs of a row and one of its neighbours. Without any, each row is its own."""
    features = {}
    for column in rare.schema.regular:
        values = rare.frame[column.name]
        if column.type.is_number:
            values = values.astype("float64")
            spread = values.max() - values.min() if settings.normalize else 0
            features[replace(column, type=ColumnType.REAL)] = values / (spread or 1)
        elif column.type is ColumnType.NOMINAL:
            features[column] = values
    if len(rare) > 1 and (features or rare.blocks):
        measure = ChoosesMeasure(measure_types="MixedMeasures")
        k = min(settings.number_of_neighbours, len(rare) - 1)
        pairs = nearest_rows(measure, rare.with_cells(features), None, k, context)
        if len(pairs.first):
            return pairs.first, pairs.second
    return np.arange(len(rare)), np.arange(len(rare))

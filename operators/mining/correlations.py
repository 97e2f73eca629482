"""The correlations among columns and words, and the ways to show them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack

from portwire.operators.contract import Notes
from portwire.operators.learning.features import numbers_of
from portwire.operators.matrices import Matrix, dense
from portwire.operators.mining.correlation_matrix import PAIRS_SCHEMA
from portwire.operators.threads import one_blas_thread
from portwire.ports.chart import Chart, Panel, Trace
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.memory import require_memory
from portwire.ports.schema import Column, ColumnType, unused_name
from portwire.ports.table import Array, Table, nominal

if TYPE_CHECKING:
    from portwire.operators.mining.correlation_matrix import CorrelationMatrix

MOST_COLUMNS = 5000
MOST_DRAWN = 15
FEWER = "Choose fewer columns, or prune the words."


def of_table(
    table: Table, settings: CorrelationMatrix, notes: Notes
) -> tuple[pd.Index[str], Array]:
    chosen = settings.chosen(table.schema, table)
    numbers = {c.name: own for c in chosen if (own := _numbers(table, c)) is not None}
    blocks = [block.select(settings.chosen_in_block(table, block)) for block in table.blocks]
    names = pd.Index(list(numbers), dtype="str").append(list(map(table.block_names, blocks)))
    remedy = "Use Nominal to Numerical or Process Documents first."
    if not len(table):
        raise PortwireError("Its input has no rows. Check the operators before it.")
    if names.empty:
        raise PortwireError(f"No numbers to correlate. {remedy}")
    if len(names) > MOST_COLUMNS:
        raise PortwireError(
            f"Too many columns: {len(names):,}, and the most are {MOST_COLUMNS:,}. {FEWER}"
        )
    if others := [column.name for column in chosen if column.name not in numbers]:
        notes.warn(f"Left out, as they are no numbers: {quoted(others)}. {remedy}")
    columns = np.array(list(numbers.values())).reshape(-1, len(table)).T
    words = hstack([csr_array((len(table), 0)), *(block.matrix for block in blocks)], "csr")
    if settings.method == "Pearson" and not np.isnan(columns).any():
        columns = columns - columns[0]  # sums of squares of large numbers would lose their digits
        return names, _pearson(hstack([csr_array(columns), words], "csr") if blocks else columns)
    require_memory(32 * len(table) * len(names), "Ranks, or pairs with missing values", FEWER)
    frame = pd.DataFrame(np.hstack([columns, words.toarray()]))
    if not np.isnan(columns).any():
        return names, _pearson(frame.rank().to_numpy() - (len(frame) + 1) / 2)
    method: Any = settings.method.lower()
    return names, frame.corr(method).to_numpy().round(12)


def as_table(names: pd.Index[str], matrix: Array) -> Table:
    head = Column(unused_name("column", names), ColumnType.NOMINAL, "id")
    columns = (Column(name, ColumnType.REAL) for name in names)
    return Table.of({head: nominal(names), **dict(zip(columns, matrix, strict=True))})


def pairs(names: pd.Index[str], matrix: Array) -> Table:
    sides = np.triu_indices(len(names), 1)
    order = np.argsort(-abs(matrix[sides]), kind="stable")
    cells: list[Any] = [pd.Categorical.from_codes(side[order], names) for side in sides]
    return Table.of(dict(zip(PAIRS_SCHEMA.columns, [*cells, matrix[sides][order]], strict=True)))


def heat_map(names: pd.Index[str], matrix: Array, unit: str) -> Chart:
    strengths = np.nan_to_num(abs(matrix))
    np.fill_diagonal(strengths, 0)
    drawn = np.sort(np.argsort(-strengths.max(axis=1), kind="stable")[:MOST_DRAWN])
    traces = tuple(Trace(names[at], np.arange(len(drawn)), matrix[at, drawn]) for at in drawn)
    note = f"The {MOST_DRAWN} of {len(names):,} with the strongest pairs." * (
        len(names) > MOST_DRAWN
    )
    return Chart(
        "heat map", "Correlations", "", unit, (Panel("", traces, tuple(names[drawn])),), note=note
    )


def _numbers(table: Table, column: Column) -> Array | None:
    if not column.type.is_string:
        return numbers_of(table, (column,))[:, 0]
    if column.type is not ColumnType.NOMINAL:
        return None
    coded = table.frame[column.name].cat.remove_unused_categories().cat
    return np.where(coded.codes < 0, np.nan, coded.codes) if len(coded.categories) <= 2 else None


@np.errstate(invalid="ignore", over="ignore")
def _pearson(values: Matrix) -> Array:
    """Missing for a column that never changes."""
    with one_blas_thread:
        products = dense(values.T @ values) / values.shape[0]
    means, squares = values.mean(axis=0), products.diagonal().copy()
    products -= np.outer(means, means)
    spreads = np.sqrt(np.where(products.diagonal() > 1e-12 * squares, products.diagonal(), np.nan))
    return np.asarray((products / spreads / spreads[:, None]).clip(-1, 1).round(12))

"""Searching and sorting the table that is on show, over all its rows."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from portwire.engine.sheets import TableSheet
from portwire.operators.tables.conversion import as_text
from portwire.operators.tables.row_filters import Unbounded
from portwire.ports.any_table import AnyTable
from portwire.ports.errors import counted
from portwire.ports.pair_table import PairTable
from portwire.ports.runner import Runner
from portwire.ports.sorting import sort_keys
from portwire.ports.stacking import stacked
from portwire.ports.table import Array, Series, Table

MOST_SORTED_PAIRS = 2_000_000
MOST_SORTED_FILE_ROWS = 10_000


@dataclass(frozen=True)
class Mentions(Unbounded):
    """Rows in which a cell holds the text, in any case, or which have it as a word."""

    text: str

    def columns(self) -> Collection[str] | None:
        return None

    def mask(self, table: Table) -> Array:
        found = np.zeros(len(table), bool)
        for name in table.schema.names:
            found |= self._in(table.frame[name])
        for block in table.blocks:
            is_word = block.columns.str.lower() == self.text.lower()
            found |= block.matrix @ np.asarray(is_word, float) != 0
        return found

    def _in(self, values: Series) -> Array:
        if isinstance(values.dtype, pd.CategoricalDtype):
            return np.append(self._in(pd.Series(values.cat.categories)), False)[
                values.cat.codes.to_numpy()
            ]
        if values.dtype.kind in "ifM" and not re.fullmatch(r"[-\d.: ]+", self.text):
            return np.zeros(len(values), bool)
        return (
            as_text(values)
            .str.contains(self.text, case=False, regex=False)
            .to_numpy(bool, na_value=False)
        )


def arranged(
    table: AnyTable, search: str, sort: tuple[str, bool] | None, runner: Runner
) -> TableSheet:
    """`sort` is a column and whether it descends."""
    notes = []
    positions = np.arange(len(table)) if isinstance(table, Table) else None
    if search:
        source = table
        if isinstance(table, Table):
            positions = np.flatnonzero(Mentions(search).mask(table))
            table = table.take(positions)
        else:
            table = table.where(Mentions(search))
        found = table.count(runner)
        notes.append(f"Found in {found:,} of {counted(source.count(runner), 'row')}.")
    if sort and isinstance(table, PairTable):
        if table.count(runner) > MOST_SORTED_PAIRS:
            notes.append(
                f"The first {MOST_SORTED_PAIRS:,} of {table.count():,} rows in this order."
            )
        table = table.sorted(*sort, MOST_SORTED_PAIRS, runner)
    elif sort and table.is_from_file:
        first, places = _first_in_order(table, sort, runner)
        if len(first) < table.count():
            notes.append(f"The first {len(first):,} of {table.count():,} rows in this order.")
        table, positions = first, None if search else places
    elif sort:
        whole = table.whole(runner)
        order = np.argsort(sort_keys(whole.series(sort[0]), sort[1]), kind="stable")
        table, positions = whole.take(order), None if positions is None else positions[order]
    table.count(runner)
    return TableSheet(table, positions, " ".join(notes))


def _first_in_order(table: AnyTable, sort: tuple[str, bool], runner: Runner) -> tuple[Table, Array]:
    """With their positions. It takes one scan, and room for those rows alone."""
    parts, places, seen = [], [], 0
    for part, order, rows in table.map_rows(_first_of, sort, runner):
        parts.append(part)
        places.append(order + seen)
        seen += rows
        if sum(map(len, parts)) > 3 * MOST_SORTED_FILE_ROWS:
            best, order, _ = _first_of(stacked(parts), sort)
            parts, places = [best], [np.concatenate(places)[order]]
    best, order, _ = _first_of(stacked(parts), sort)
    return best, np.concatenate(places)[order]


def _first_of(rows: Table, sort: tuple[str, bool]) -> tuple[Table, Array, int]:
    keys = sort_keys(rows.series(sort[0]), sort[1])
    order = np.argsort(keys, kind="stable")[:MOST_SORTED_FILE_ROWS]
    return rows.take(order).compacted(), order, len(rows)

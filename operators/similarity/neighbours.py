"""One item's nearest among the pairs of a pair table, for browsing."""

from dataclasses import replace

import numpy as np
import pandas as pd

from portwire.operators.similarity.combined import is_similarity
from portwire.operators.similarity.explanation import reason
from portwire.operators.similarity.nearest import best_first
from portwire.operators.similarity.pair_columns import Side, laid_out, pair_columns
from portwire.ports.pair_table import Layout, Noted, PairTable
from portwire.ports.pairs import ListedPairs, Pairs
from portwire.ports.runner import Runner
from portwire.ports.schema import Column, ColumnType, Schema
from portwire.ports.table import Table

TITLES = ("title", "name", "summary", "subject", "headline", "question")
REASON = Column("reason", ColumnType.TEXT)


def items(table: PairTable) -> Table:
    """The rows that can be a pair's first."""
    return table.comparison.first


def title_column(rows: Table) -> str | None:
    """The column, other than the id, by which a person is likeliest to know a row."""
    strings = [c for c in rows.schema.columns if c.type.is_string and c.role != "id"]
    exact = [c for title in TITLES for c in strings if title == c.name.lower()]
    similar = [c for title in TITLES for c in strings if title in c.name.lower()]
    texts = [column for column in strings if column.type is ColumnType.TEXT]
    return next((column.name for column in (*exact, *texts, *similar, *strings)), None)


def neighbours(table: PairTable, row: int, k: int, runner: Runner) -> PairTable:
    """The k best of an item's pairs with other rows, each with a reason."""
    comparison, selection = table.comparison, table.selection
    pairs = selection.passing(selection.source.of_row(row, comparison.once))
    others = np.where(pairs.first == row, pairs.second, pairs.first)
    pairs = Pairs(np.full(len(others), row, np.int32), others, pairs.scores)
    is_other = (others != row) | (comparison.second is not None)
    similar = is_similarity(comparison)
    pairs = best_first(pairs.take(is_other & ~np.isnan(pairs.scores)), similar, k)
    reasons = list(runner.map(_reason, pairs.second.tolist(), (table, row)))

    first, second = comparison.sides
    title = title_column(second)
    carried: list[tuple[Side, Column]] = [("second", second.schema.require(title))] if title else []
    plain = laid_out(pair_columns(first.schema, second.schema, similar, carried), comparison)
    _, second_id, score, *titles = plain.schema.columns
    sources = [Column(part.name, ColumnType.REAL) for part in comparison.parts]
    computed = {
        **table.layout.noted(pairs).computed,
        REASON.name: Noted.of(pairs, pd.array(reasons, dtype="str")),
    }
    layout = Layout(Schema((second_id, *titles, score, *sources, REASON)), plain.carried, computed)
    return PairTable(replace(comparison, once=False), ListedPairs(pairs), layout)


def _reason(other: int, job: tuple[PairTable, int]) -> str:
    return reason(job[0].comparison, job[1], other)

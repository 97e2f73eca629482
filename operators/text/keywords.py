"""Choosing each document's keywords."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from portwire.operators.contract import Context
from portwire.operators.kernel import kernel
from portwire.operators.similarity.picking import replace_least
from portwire.operators.tables.conversion import as_text
from portwire.operators.text.process_documents import ProcessDocuments
from portwire.operators.text.reading import row_names
from portwire.operators.text.recipe import Recipe
from portwire.operators.text.vectors import vectorise
from portwire.ports.block import Block
from portwire.ports.chart import Chart, ranked
from portwire.ports.errors import PortwireError
from portwire.ports.model import Model
from portwire.ports.schema import WORDS
from portwire.ports.table import Array, Table

if TYPE_CHECKING:
    from portwire.operators.text.extract_keywords import ExtractKeywords

MOST_PANELS = 10
MOST_BARS = 20
CLOUD_WORDS = 40


def candidates(
    table: Table, model: Model | None, settings: ExtractKeywords, context: Context
) -> tuple[csr_array[Any], pd.Index[str]]:
    """The scores of the words that compete in each row, zeros included, and the words."""
    if model is None:
        block = _word_block(table)
        return block.matrix, block.columns
    recipe = Recipe.of(model)
    assert recipe.words
    words = recipe.words.words
    block = next(
        (own for own in table.blocks[::-1] if own.columns.equals(words)), _word_block(table)
    )
    if not (listed := words.isin(block.columns)).sum() == len(block.columns):
        raise PortwireError(
            "Wrong model: the table has words that it lacks. Wire the mod of the Process "
            "Documents that made the table."
        )
    # Only the text tells the counts, and the words whose weight is 0.
    counts = _counts(table, recipe, context).select(listed).matrix
    if settings.without_title_words:
        titles = _counts(table, replace(recipe, columns={settings.title_column: 1.0}), context)
        counts = counts - counts * (titles.select(listed).matrix > 0)
    if settings.among_most_frequent:
        rows, _, entries = best(counts, settings.among_most_frequent)
        counts = csr_array((counts.data[entries], (rows, counts.indices[entries])), counts.shape)
    weights = block.matrix[:, block.columns.get_indexer(words[listed])].sorted_indices()
    scores = np.zeros(counts.nnz)
    _look_up(counts.indptr, counts.indices, weights.indptr, weights.indices, weights.data, scores)
    return csr_array((scores, counts.indices, counts.indptr), counts.shape), words[listed]


def best(matrix: csr_array[Any], most: int) -> tuple[Array, Array, Array]:
    """The row, the rank and the position in `data` of each row's greatest entries."""
    counts = np.minimum(np.diff(matrix.indptr), most)
    rows = np.repeat(np.arange(len(counts)), counts)
    entries = np.empty(len(rows), np.int64)
    # Rounded, so that equal products tie whatever the order of their factors.
    _greatest(matrix.indptr, matrix.data.round(12), counts, int(counts.max(initial=0)), entries)
    return rows, np.arange(len(rows)) - np.repeat(np.cumsum(counts) - counts, counts), entries


def charts(
    table: Table, scores: csr_array[Any], words: pd.Index[str], settings: ExtractKeywords
) -> tuple[Chart, Chart]:
    shown = np.flatnonzero(np.diff(scores.indptr))[:MOST_PANELS]
    titles = as_text(pd.Series(row_names(table, shown, settings.title_column))).fillna("")
    spans = [slice(*scores.indptr[row : row + 2]) for row in shown]
    note = f"The first {len(shown)} of {len(table):,} documents." * (len(table) > MOST_PANELS)

    def chart(kind: str, most: int) -> Chart:
        panels = tuple(
            ranked(title, words[scores.indices[own]], scores.data[own], most)
            for title, own in zip(titles, spans, strict=True)
        )
        empty = (ranked("No words", words[:0], np.empty(0), 0),)
        return Chart(kind, "Keywords", "word", "score", panels or empty, note=note)

    return chart("ranking", min(settings.k, MOST_BARS)), chart("word cloud", CLOUD_WORDS)


def _word_block(table: Table) -> Block:
    return next((own for own in table.blocks[::-1] if own.name.startswith(WORDS)), table.blocks[-1])


def _counts(table: Table, recipe: Recipe, context: Context) -> Block:
    settings = ProcessDocuments(vector_creation="Term Occurrences")
    steps = partial(recipe.run, context)
    return vectorise(recipe.texts(table), table, recipe.words, settings, steps, context).block


@kernel
def _greatest(row_starts: Array, values: Array, counts: Array, most: int, entries: Array) -> None:
    """Each row's `counts` greatest, in order. A tie goes to the earlier one."""
    room, ranked, equals = np.zeros(most), np.zeros(most), np.zeros(most, np.int64)
    filled = 0
    for row, count in enumerate(counts):
        heap, own = room[:count], range(row_starts[row], row_starts[row + 1])
        heap.fill(-np.inf)
        for entry in own:
            if values[entry] > heap[0]:
                replace_least(heap, values[entry])
        for rank in range(count - 1, -1, -1):
            ranked[rank], equals[rank] = heap[0], 0
            replace_least(heap, np.inf)
        for entry in own:
            if values[entry] >= ranked[count - 1]:
                rank, beyond = 0, count
                while rank < beyond:  # the first rank with this value
                    middle = (rank + beyond) // 2
                    is_lower = values[entry] < ranked[middle]
                    rank, beyond = (middle + 1, beyond) if is_lower else (rank, middle)
                if rank + equals[rank] < count:
                    entries[filled + rank + equals[rank]] = entry
                    equals[rank] += 1
        filled += count


@kernel
def _look_up(
    row_starts: Array,
    columns: Array,
    other_starts: Array,
    other_columns: Array,
    values: Array,
    found: Array,
) -> None:
    """The other matrix's value at each entry of the first."""
    for row in range(len(row_starts) - 1):
        other, end = other_starts[row], other_starts[row + 1]
        for entry in range(row_starts[row], row_starts[row + 1]):
            while other < end and other_columns[other] < columns[entry]:
                other += 1
            if other < end and other_columns[other] == columns[entry]:
                found[entry] = values[other]

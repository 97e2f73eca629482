"""Finding a word of the vectors again in the original text."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from portwire.operators.contract import Context
from portwire.operators.text.recipe import Recipe
from portwire.operators.text.sequences import Phrases, matches
from portwire.operators.text.text_columns import TextColumns
from portwire.operators.text.tracing import traced
from portwire.ports.documents import as_bytes
from portwire.ports.model import Model
from portwire.ports.table import Array, Table

TRACED_BYTES = 4 << 20
"""Following tokens takes far more memory than counting them, so its batches are small."""
GROWTH = 16


class Occurrence(NamedTuple):
    row: int
    column: str
    start: int
    end: int
    """In characters, as in a slice."""


@dataclass(frozen=True)
class Contexts:
    occurrences: list[Occurrence]
    """The first ones, in reading order."""
    count_all: Callable[[], int]

    @cached_property
    def total(self) -> int:
        """Counted on first use, as it may take all the rows through the steps."""
        return self.count_all()


def find_contexts(
    table: Table, model: Model, word: str, context: Context, most: int = 300
) -> Contexts:
    """Where a word stands, spelled as the word list of a Process Documents model shows it."""
    recipe = Recipe.of(model)
    assert recipe.words
    wanted = [[[recipe.words.token_of(word)]]] * len(recipe.branches)
    return search(table, _rows_with(word, table, recipe), recipe, wanted, context, most)


def search(
    table: Table,
    rows: Array,
    recipe: Recipe,
    wanted: Sequence[Phrases],
    context: Context,
    most: int,
) -> Contexts:
    """In some rows, for each branch's sequences of final tokens. It reads no more than it must."""
    recipe.texts(table)
    table = table.with_schema(table.schema.only(recipe.columns))

    def counted(rows: Array) -> Array:
        texts = recipe.texts(table.take(rows))
        job = _Job(texts, recipe, wanted, context.detached())
        return np.concatenate(list(context.map(_counts, texts.spans(context.threads), job)))

    counts = counted(rows[:most])
    while counts.sum() < most and len(counts) < len(rows):
        counts = np.append(counts, counted(rows[len(counts) : len(counts) * GROWTH]))
    hits = rows[: len(counts)][(counts > 0) & (np.cumsum(counts) - counts < most)]
    texts = recipe.texts(table.take(hits))
    job = _Job(texts, recipe, wanted, context.detached())
    found = np.concatenate(
        list(context.map(_places, texts.spans(context.threads, TRACED_BYTES), job))
    )
    found[:, 0], names = hits[found[:, 0]], list(recipe.columns)
    return Contexts(
        [Occurrence(row, names[field], *span) for row, field, *span in found[:most].tolist()],
        lambda: int(counts.sum() + counted(rows[len(counts) :]).sum()),
    )


def snippets(
    table: Table, occurrences: Iterable[Occurrence], width: int = 60
) -> list[tuple[str, str, str]]:
    """What stands to the left, the match, and what stands to the right, each on one line."""
    found, cell, text = [], None, ""
    columns: dict[str, TextColumns] = {}
    for row, column, start, end in occurrences:
        if column not in columns:
            columns[column] = TextColumns(table, {column: 1})
        if cell != (row, column):
            cell, text = (row, column), columns[column].texts[0][row].as_py()
        parts = text[max(start - width, 0) : start], text[start:end], text[end : end + width]
        left, match, right = (part.translate(_ON_ONE_LINE) for part in parts)
        found.append((left, match, right))
    return found


_ON_ONE_LINE = str.maketrans("\r\n\t", "   ")


@dataclass(frozen=True)
class _Job:
    texts: TextColumns
    recipe: Recipe
    wanted: Sequence[Phrases]
    context: Context


def _rows_with(word: str, table: Table, recipe: Recipe) -> Array:
    assert recipe.words
    for block in table.blocks:
        if block.columns.equals(recipe.words.words):
            for column in np.flatnonzero(block.columns == word):
                entries = np.flatnonzero(block.matrix.indices == int(column))
                if len(entries):  # none if its weight is 0, as that of a word in every row is
                    return np.asarray(block.matrix.indptr.searchsorted(entries, "right") - 1)
    return np.arange(len(table))


def _counts(span: tuple[int, int], job: _Job) -> Array:
    """Of each row. What several branches find counts once."""
    batch = job.texts.batch(*span)
    counts = np.zeros(batch.count, np.int64)
    results = job.recipe.run(job.context, {"doc": batch}).values()
    for result, phrases in zip(results, job.wanted, strict=True):
        documents = result.compacted()
        cells = documents.offsets.searchsorted(matches(documents, phrases)[0], "right") - 1
        counts = np.maximum(counts, np.bincount(cells % max(batch.count, 1), minlength=batch.count))
    return counts


def _places(span: tuple[int, int], job: _Job) -> Array:
    """A line for each occurrence: row, field, start and end."""
    batch = job.texts.batch(*span)
    source, edges = as_bytes(batch.vocabulary)
    found = [np.empty((0, 4), np.int64)]
    for branch, phrases in zip(job.recipe.branches, job.wanted, strict=True):
        documents, spans = traced(batch, branch, job.context)
        first, which = matches(documents, phrases)
        last = first + np.array([len(phrase) for phrase in phrases], np.int64)[which] - 1
        cells = documents.offsets.searchsorted(first, "right") - 1
        places = np.column_stack([edges[cells], spans[first, 0], spans[last, 1]])
        following_bytes = edges[0] + np.flatnonzero(source[edges[0] : edges[-1]] >> 6 == 2)
        places -= following_bytes.searchsorted(places)
        fields, rows = np.divmod(cells, max(batch.count, 1))
        found.append(np.column_stack([rows + span[0], fields, places[:, 1:] - places[:, :1]]))
    return np.unique(np.concatenate(found), axis=0)

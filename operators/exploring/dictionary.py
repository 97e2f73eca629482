"""A dictionary's entries, their matches in a column of text, and the scores that those make."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from portwire.operators.contract import Context
from portwire.operators.exploring.pieces import are_words, in_pieces, spelled, term_pieces
from portwire.operators.exploring.score_by_dictionary import (
    MATCH_COLUMNS,
    ScoreByDictionary,
    matches_column,
)
from portwire.operators.exploring.term_search import Spans, Term, find, without_overlaps
from portwire.operators.tables.conversion import as_text, from_arrow, nominal_at
from portwire.operators.text.reading import row_column, row_names
from portwire.operators.text.text_columns import TextColumns
from portwire.ports.documents import Documents, strings
from portwire.ports.errors import PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.schema import Column, ColumnType, unused_name
from portwire.ports.table import Array, Table, nominal

CATEGORY, TERM, _, WEIGHT = MATCH_COLUMNS
NO_CATEGORY = "score"
BATCH_BYTES = 32 << 20


class Matches(NamedTuple):
    rows: Array
    entries: Array
    weights: Array
    phrases: pa.ChunkedArray
    """What the text says, from the negating word on if there is one."""
    by_row: pa.ChunkedArray
    words_by_row: Array


def entries_of(
    table: Table, term_column: str, category_column: str = "", weight_column: str = ""
) -> Table:
    """The rows that have a term, as term, category and weight."""
    terms = as_text(table.frame[term_column]).str.strip()
    categories = pd.Series(NO_CATEGORY, terms.index, dtype="str")
    if category_column:
        categories = as_text(table.frame[category_column]).str.strip()
        categories = categories.mask(categories == "").fillna(NO_CATEGORY)
    weights = np.ones(len(table))
    if weight_column:
        weights = table.frame[weight_column].to_numpy(float, na_value=1.0)
    kept = np.array([bool(term_pieces(term, True)) for term in terms.fillna("")], bool)
    if not kept.any():
        raise PortwireError("The dictionary has no rows with a term. Add some.", "term_column")
    return Table.of(
        {TERM: nominal(terms[kept]), CATEGORY: nominal(categories[kept]), WEIGHT: weights[kept]}
    )


class Dictionary:
    def __init__(self, entries: Table, text_column: str, settings: ScoreByDictionary) -> None:
        self.entries, self.text_column, self.settings = entries.frame, text_column, settings
        self.categories = self.entries["category"].cat.codes.to_numpy()
        own_terms = self._terms(self.entries["term"])
        numbers = {term: number for number, term in enumerate(dict.fromkeys(own_terms))}
        self.terms = list(numbers)
        places = np.array([numbers[term] for term in own_terms]), np.arange(len(own_terms))
        self.entries_by_term: csr_array[Any] = csr_array((np.ones(len(own_terms), bool), places))
        # Fewer wildcards come first, and then more letters.
        self.vagueness = np.array(
            [1000 * text.count("*") - len(text) for text in map("".join, own_terms)]
        )

    def scored(self, table: Table, context: Context) -> Table:
        return self.with_scores(table, self.matches(table, context))

    def matches(self, table: Table, context: Context) -> Matches:
        texts = TextColumns(table, {self.text_column: 1.0})
        spans = texts.spans(max(context.threads, texts.texts[0].nbytes // BATCH_BYTES))
        parts = zip(*context.map(_matches, spans, (self, texts)), strict=True)
        rows, entries, weights, phrases, by_row, words = parts
        return Matches(
            np.concatenate(rows),
            np.concatenate(entries),
            np.concatenate(weights),
            pa.chunked_array(phrases),
            pa.chunked_array(by_row),
            np.concatenate(words),
        )

    def with_scores(self, table: Table, found: Matches) -> Table:
        names = self.entries["category"].cat.categories
        require_memory(
            8 * len(names) * len(table),
            f"A column for each of {len(names):,} categories needs too much memory",
            "Check which column of the dictionary holds the categories.",
        )
        scores = np.zeros((len(names), len(table)))
        np.add.at(scores, (self.categories[found.entries], found.rows), found.weights)
        if self.settings.per_hundred_words:
            scores *= 100 / np.maximum(found.words_by_row, 1)
        is_missing = table.frame[self.text_column].isna().to_numpy()
        scores[:, is_missing] = np.nan
        listing = matches_column(table.schema)
        added: dict[Column, Any] = {}
        taken = {*table.schema.names, listing.name}
        for category, own in zip(names, scores, strict=True):
            taken.add(name := unused_name(category, taken))
            added[Column(name, ColumnType.REAL)] = own
        return table.with_columns(added | {listing: from_arrow(found.by_row).mask(is_missing)})

    def listed(self, table: Table, found: Matches) -> Table:
        cells = (
            nominal_at(self.entries["category"], found.entries),
            nominal_at(self.entries["term"], found.entries),
            from_arrow(found.phrases),
            found.weights,
        )
        rows = {row_column(table.schema, MATCH_COLUMNS): row_names(table, found.rows)}
        return Table.of(rows | dict(zip(MATCH_COLUMNS, cells, strict=True)))

    def entries_at(self, spans: Spans) -> tuple[Array, Array]:
        """Pairs of a span and an entry. Each category counts once, by its most specific entry."""
        pairs = self.entries_by_term[spans.terms].tocoo()
        starts, categories = spans.starts[pairs.row], self.categories[pairs.col]
        order = np.lexsort((pairs.col, self.vagueness[pairs.col], categories, starts))
        is_new = np.diff(starts[order], prepend=-1) | np.diff(categories[order], prepend=-1)
        return pairs.row[order[is_new != 0]], pairs.col[order[is_new != 0]]

    def negations(self, spans: Spans, documents: Documents, is_word: Array) -> Array:
        """Where the negation of each span starts, or -1. A word within a match negates nothing."""
        if self.settings.negation == "ignore":
            return np.full(len(spans.starts), -1)
        negating = self._found(self.settings.negation_words, documents)
        last_match = spans.starts.searchsorted(negating.starts, side="right")
        negating = negating.take(np.append(0, spans.stops)[last_match] <= negating.starts)
        nearest = negating.stops.searchsorted(spans.starts, side="right")
        starts, stops = (np.append(-1, part)[nearest] for part in (negating.starts, negating.stops))
        is_barrier = ~is_word
        is_barrier[self._found(self.settings.negation_ends, documents).starts] = True
        barriers = np.append(0, is_barrier.cumsum(dtype=np.int32))
        row_starts = documents.offsets[documents.offsets.searchsorted(spans.starts, "right") - 1]
        reaches = (spans.starts - stops < self.settings.negation_reach) & (starts >= row_starts)
        return np.where(reaches & (barriers[spans.starts] == barriers[stops]), starts, -1)

    def _found(self, words: list[str], documents: Documents) -> Spans:
        terms = list(dict.fromkeys(filter(None, self._terms(words))))
        return without_overlaps(find(terms, documents)) if terms else Spans(*np.empty((3, 0), int))

    def _terms(self, texts: Iterable[str]) -> list[Term]:
        return [term_pieces(text, self.settings.case_sensitive) for text in texts]


def _matches(span: tuple[int, int], job: tuple[Dictionary, TextColumns]) -> Matches:
    dictionary, texts = job
    documents = in_pieces(texts.batch(*span), dictionary.settings.case_sensitive)
    is_word = are_words(documents.vocabulary).to_numpy(zero_copy_only=False)[documents.ids]
    words = np.diff(np.flatnonzero(is_word).searchsorted(documents.offsets))
    spans = without_overlaps(find(dictionary.terms, documents))
    negations = dictionary.negations(spans, documents, is_word)
    if dictionary.settings.negation == "do not count":
        spans, negations = spans.take(negations < 0), negations[negations < 0]
    phrases = _phrases(documents, np.where(negations < 0, spans.starts, negations), spans.stops)
    rows = documents.offsets.searchsorted(spans.starts, side="right") - 1
    distinct = np.flatnonzero(np.diff(spans.starts, prepend=-1))
    lists = pa.LargeListArray.from_arrays(
        rows[distinct].searchsorted(np.arange(documents.count + 1)), phrases.take(distinct)
    )
    by_row = pc.binary_join(lists, strings(["; "])[0])
    which, entries = dictionary.entries_at(spans)
    weights = (
        dictionary.entries["weight"].to_numpy()[entries] * np.where(negations < 0, 1, -1)[which]
    )
    return Matches(rows[which] + span[0], entries, weights, phrases.take(which), by_row, words)


def _phrases(documents: Documents, starts: Array, stops: Array) -> pa.LargeStringArray:
    edges = np.append(0, np.cumsum(stops - starts))
    places = np.repeat(starts - edges[:-1], stops - starts) + np.arange(edges[-1])
    pieces = documents.vocabulary.take(documents.ids[places])
    return spelled(pa.LargeListArray.from_arrays(edges, pieces))

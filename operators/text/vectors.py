"""Running the text steps batch by batch, and merging the counts into word vectors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from portwire.operators.contract import Context, Values
from portwire.operators.tables.conversion import as_strings, convert
from portwire.operators.text.counting import Counts, count_words, read_only, weigh
from portwire.operators.text.merging import places_among
from portwire.operators.text.shelf import Shelf
from portwire.operators.text.spelling import spelled
from portwire.operators.text.text_columns import TextColumns
from portwire.operators.text.weighting import Weighting
from portwire.operators.text.word_totals import MOST_CLASSES, RunningTotals, WordTotals
from portwire.ports.any_table import AnyTable
from portwire.ports.block import Block
from portwire.ports.documents import (
    Documents,
    Spellings,
    Strings,
    as_bytes,
    sorted_distinct,
    strings,
)
from portwire.ports.memory import require_memory
from portwire.ports.schema import WORDS, Column, ColumnType, Schema
from portwire.ports.stacking import stacked
from portwire.ports.table import Array, Series, Table
from portwire.ports.word_list import WordList

if TYPE_CHECKING:
    from portwire.operators.text.process_documents import ProcessDocuments


@dataclass(frozen=True)
class Vectors:
    block: Block
    words: WordList
    tokens: Series
    """Each row's final tokens, if they were asked for."""


@dataclass(frozen=True)
class _Job:
    steps: Callable[[Values], Values]
    keep_tokens: bool
    keep_spellings: bool


class _Texts(NamedTuple):
    columns: TextColumns
    labels: list[str] | None
    classes: Array


class _Counted(NamedTuple):
    counts: Counts
    labels: list[str] | None
    tokens: Strings
    spellings: list[Spellings]


class _Lookup(NamedTuple):
    """A word list's tokens in order, and where each stands in the list. -1 stands last."""

    tokens: tuple[Array, Array]
    places: Array


def vectorise(
    texts: TextColumns,
    table: Table,
    given: WordList | None,
    settings: ProcessDocuments,
    steps: Callable[[Values], Values],
    context: Context,
) -> Vectors:
    labels, classes = _classes(table)
    spans = texts.spans(context.threads)
    parts = [_Texts(texts.part(*span), labels, classes[slice(*span)]) for span in spans]
    job = _Job(steps, settings.keep_text, settings.spell_stems and not given)
    return _vectors(context.map(_counted, parts, job), given, settings, context)


def vectorise_file(
    table: AnyTable,
    weights: Mapping[str, float],
    kept: Schema,
    given: WordList | None,
    settings: ProcessDocuments,
    steps: Callable[[Values], Values],
    context: Context,
) -> tuple[Vectors, Table]:
    """In one scan, with the `kept` columns and blocks. Much text among those stays on disk."""
    names = [column.name for column in kept.columns if column.type is ColumnType.TEXT]
    others, texts = [], Shelf()
    job = _Job(steps, settings.keep_text, settings.spell_stems and not given)
    read = replace(table.schema.only({*weights, *kept.names}), blocks=kept.blocks)

    def counted() -> Iterator[_Counted]:
        shared = job, weights, kept
        for counts, rows in table.with_schema(read).map_batches(_of_rows, shared, context):
            cells = {name: as_strings(rows.frame[name]).combine_chunks() for name in names}
            texts.put(pa.record_batch(cells))
            rest = tuple(column for column in kept.columns if column.name not in names)
            others.append(rows.with_schema(replace(kept, columns=rest)))
            yield counts

    vectors = _vectors(counted(), given, settings, context)
    rows, cells = stacked(others), pa.Table.from_batches(texts.all_at_once())
    values = {
        column: pd.array(cells[column.name], dtype="str")
        if column.name in names
        else rows.frame[column.name]
        for column in kept.columns
    }
    return vectors, rows.with_cells(values)


def _classes(table: Table) -> tuple[list[str] | None, Array]:
    label = table.schema.with_role("label")
    if label and (label.type.is_string or label.type is ColumnType.INTEGER):
        values = convert(table.frame[label.name], Column(label.name, ColumnType.NOMINAL))
        if len(values.cat.categories) <= MOST_CLASSES:
            return values.cat.categories.tolist(), values.cat.codes.to_numpy()
    return None, np.full(len(table), -1)


def _of_rows(rows: Table, job: tuple[_Job, Mapping[str, float], Schema]) -> tuple[_Counted, Table]:
    settings, weights, kept = job
    texts = _Texts(TextColumns(rows, weights), *_classes(rows))
    return _counted(texts, settings), rows.with_schema(kept)


def _counted(texts: _Texts, job: _Job) -> _Counted:
    batch = texts.columns.batch(0, texts.columns.rows)
    results = job.steps({"doc": replace(batch, spellings=() if job.keep_spellings else None)})
    spellings = [own for result in results.values() for own in result.spellings or ()]
    documents = reduce(Documents.beside, results.values())
    del batch, results
    tokens = strings(map(" ".join, documents.tokens()) if job.keep_tokens else [])
    counts = count_words(documents, texts.classes, len(texts.labels or ()))
    return _Counted(counts, texts.labels, tokens, spellings)


class _Batches:
    """The counts of all batches, which wait for the word list."""

    def __init__(self) -> None:
        self.row_starts: list[Array] = []
        self.lengths: list[Array] = []
        self._shelf = Shelf()

    def add(self, counts: Counts) -> None:
        self.row_starts.append(counts.row_starts)
        self.lengths.append(counts.lengths)
        self._shelf.put(pa.record_batch({"words": counts.words}))
        self._shelf.put(pa.record_batch({"columns": counts.columns, "counts": counts.counts}))

    def in_turn(self) -> Iterator[tuple[Strings, Array, Array, Array, Array]]:
        shelved = self._shelf.in_turn()
        for row_starts, lengths in zip(self.row_starts, self.lengths, strict=True):
            (words,), (columns, counts) = next(shelved).columns, next(shelved).columns
            yield words, row_starts, columns.to_numpy(), counts.to_numpy(), lengths


def _vectors(
    found: Iterable[_Counted], given: WordList | None, settings: ProcessDocuments, context: Context
) -> Vectors:
    batches, running, tokens, spellings = _Batches(), RunningTotals(), Shelf(), []
    for counts, labels, own_tokens, own_spellings in found:
        batches.add(counts)
        tokens.put(pa.record_batch({"tokens": own_tokens}))
        spellings += own_spellings
        if not given:
            running.add(WordTotals(counts.words, counts.in_documents, counts.totals, labels))
    entries = sum(int(starts[-1]) for starts in batches.row_starts)
    if given:
        words, lookup = given, context.memo("lookup", partial(_lookup, given), given)
    else:
        words = _word_list(running.finished(), np.concatenate(batches.lengths), settings)
        words = _respelled(words, spellings) if settings.spell_stems else words
        lookup, entries = _lookup(words), int(words.in_documents.sum())
        pa.default_memory_pool().release_unused()  # what the batches took, before the matrix grows
        require_memory(12 * entries, "The word vectors take", "Prune more words, or take a Sample.")
    matrix = _matrix(batches, entries, lookup, words, settings.weighting)
    if words.tokens is not None:  # spellings have another order than their stems
        matrix.sort_indices()
    texts = pa.chunked_array([batch[0] for batch in tokens.all_at_once()])
    return Vectors(
        Block(WORDS, words.words, matrix), words, pd.Series(pd.array(texts, dtype="str"))
    )


def _word_list(found: WordTotals, lengths: Array, settings: ProcessDocuments) -> WordList:
    in_documents, rows = found.in_documents, len(lengths)
    fewest, most = _bounds(in_documents[in_documents > 0], rows, settings)
    kept = (in_documents >= max(fewest, 1)) & (in_documents <= most)
    if 0 < settings.most_words < kept.sum():  # a tie goes by the alphabet
        kept[np.argsort(-in_documents * kept, kind="stable")[settings.most_words :]] = False
    totals = found.totals[kept]
    return WordList(
        words=pd.Index(pd.array(found.words.filter(kept), dtype="str")),
        in_documents=in_documents[kept],
        # Rounded, since the sum of fractional weights would depend on how rows were batched.
        totals=totals.sum(axis=1).round(6),
        class_totals={label: totals[:, i].round(6) for i, label in enumerate(found.labels or ())},
        documents=rows,
        mean_length=lengths.sum() / max(rows, 1),
    )


def _respelled(stems: WordList, tallies: list[Spellings]) -> WordList:
    shown = spelled(strings(stems.words.tolist()), tallies)
    order = pc.sort_indices(shown).to_numpy().astype(np.int64)
    return replace(
        stems,
        words=pd.Index(pd.array(shown.take(order), dtype="str")),
        tokens=stems.words[order],
        in_documents=stems.in_documents[order],
        totals=stems.totals[order],
        class_totals={label: totals[order] for label, totals in stems.class_totals.items()},
    )


def _lookup(words: WordList) -> _Lookup:
    listed = as_strings(pd.Series(words.words if words.tokens is None else words.tokens))
    in_order, positions = sorted_distinct(
        listed.chunk(0) if listed.num_chunks == 1 else listed.combine_chunks()
    )
    places = np.full(len(in_order) + 1, -1, np.int32)
    places[positions[::-1]] = np.arange(len(positions))[::-1]  # of a repeated word, the first
    return _Lookup(as_bytes(in_order), places)


def _bounds(in_documents: Array, rows: int, settings: ProcessDocuments) -> tuple[float, float]:
    """The fewest and the most documents in which a word may stand."""
    match settings.prune_method:
        case "absolute":
            return settings.prune_below_absolute, settings.prune_above_absolute
        case "percentual":
            shares = (settings.prune_below_percent, settings.prune_above_percent)
            fewest, most = (round(share * rows / 100, 9) for share in shares)
            return fewest, most
        case "by ranking" if len(in_documents):
            ranks = (settings.prune_below_rank, settings.prune_above_rank)
            fewest, most = np.quantile(in_documents, ranks, method="lower")
            return fewest, most
    return 0, rows


def _matrix(
    batches: _Batches, entries: int, lookup: _Lookup, words: WordList, weighting: Weighting
) -> csr_array[Any]:
    """With room for at most so many entries. Each batch is let go once it is in."""
    rows = sum(map(len, batches.lengths))
    index_type = np.int32 if entries < 2**31 else np.int64
    starts, columns = np.zeros(rows + 1, index_type), np.empty(entries, index_type)
    values = np.empty(entries)
    scaling = weighting.row_scaling == "length 1", weighting.row_scaling == "sum 1"
    row = 0
    for own_words, row_starts, own_columns, counts, lengths in batches.in_turn():
        targets = lookup.places[places_among(own_words, lookup.tokens)]
        factors, is_listed = np.zeros(len(targets)), targets >= 0
        in_documents = words.in_documents[targets[is_listed]]
        factors[is_listed] = weighting.word_factors(in_documents, words.documents)
        frequencies = weighting.term_frequencies(counts, row_starts, lengths, words.mean_length)
        counted = row_starts, read_only(own_columns), read_only(frequencies)
        weigh(*counted, targets, factors, *scaling, starts[row:], columns, values)
        row += len(lengths)
    for array in (columns, values):  # in place, or scipy would copy them
        array.resize(starts[-1], refcheck=False)
    return csr_array((values, columns, starts), shape=(rows, len(words.words)))

"""Running the text steps batch by batch, and merging the counts into word vectors."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from portwire.operators.contract import Context, Values
from portwire.operators.tables.conversion import convert
from portwire.operators.text.counting import Counts, add_counts, count_words, weigh
from portwire.operators.text.merging import merged
from portwire.operators.text.spelling import spelled
from portwire.operators.text.text_columns import TextColumns
from portwire.operators.text.weighting import Weighting
from portwire.ports.block import Block
from portwire.ports.documents import Documents, Spellings, Strings, strings
from portwire.ports.schema import WORDS, Column, ColumnType
from portwire.ports.table import Array, Series, Table
from portwire.ports.word_list import WordList

if TYPE_CHECKING:
    from portwire.operators.text.process_documents import ProcessDocuments

MOST_CLASSES = 50
"""A label with more values gets no counts per class in the word list."""


@dataclass(frozen=True)
class Vectors:
    block: Block
    words: WordList
    tokens: Series
    """Each row's final tokens, if they were asked for."""


@dataclass(frozen=True)
class _Job:
    texts: TextColumns
    steps: Callable[[Values], Values]
    classes: Array
    class_count: int
    keep_tokens: bool
    keep_spellings: bool


def vectorise(
    texts: TextColumns,
    table: Table,
    given: WordList | None,
    settings: ProcessDocuments,
    steps: Callable[[Values], Values],
    context: Context,
) -> Vectors:
    labels, classes = _classes(table)
    job = _Job(
        texts, steps, classes, len(labels), settings.keep_text, settings.spell_stems and not given
    )
    batches, tokens, tallies = zip(
        *context.map(_process, texts.spans(context.threads), job), strict=True
    )
    if given:
        listed = pa.array(
            (given.words if given.tokens is None else given.tokens).array, pa.large_string()
        )
        found = (pc.index_in(batch.words, listed).fill_null(-1) for batch in batches)
        words, targets = given, [own.to_numpy(writable=True, zero_copy_only=False) for own in found]
    else:
        words, targets = _word_list(batches, labels, len(table), settings)
        if settings.spell_stems:
            words, targets = _respelled(words, targets, [own for batch in tallies for own in batch])
    block = Block(WORDS, words.words, _matrix(batches, targets, words, settings.weighting))
    if words.tokens is not None:  # spellings have another order than their stems
        block.matrix.sort_indices()
    return Vectors(block, words, pd.Series(pd.array(pa.chunked_array(tokens), dtype="str")))


def _classes(table: Table) -> tuple[list[str], Array]:
    label = table.schema.with_role("label")
    if label and (label.type.is_string or label.type is ColumnType.INTEGER):
        values = convert(table.frame[label.name], Column(label.name, ColumnType.NOMINAL))
        if len(values.cat.categories) <= MOST_CLASSES:
            return values.cat.categories.tolist(), values.cat.codes.to_numpy()
    return [], np.full(len(table), -1)


def _process(span: tuple[int, int], job: _Job) -> tuple[Counts, Strings, list[Spellings]]:
    batch = replace(job.texts.batch(*span), spellings=() if job.keep_spellings else None)
    results = job.steps({"doc": batch})
    tallies = [own for result in results.values() for own in result.spellings or ()]
    documents = reduce(Documents.beside, results.values())
    tokens = strings(map(" ".join, documents.tokens()) if job.keep_tokens else [])
    return count_words(documents, job.classes[slice(*span)], job.class_count), tokens, tallies


def _word_list(
    batches: tuple[Counts, ...], labels: list[str], rows: int, settings: ProcessDocuments
) -> tuple[WordList, list[Array]]:
    """The list, and where each batch's words stand in it (-1 for those pruned)."""
    words, positions = merged([batch.words for batch in batches])
    in_documents = np.zeros(len(words), np.int64)
    totals = np.zeros((len(words), len(labels) + 1))
    for batch, own in zip(batches, positions, strict=True):
        add_counts(batch.in_documents, batch.totals, own, in_documents, totals)
    fewest, most = _bounds(in_documents[in_documents > 0], rows, settings)
    kept = (in_documents >= max(fewest, 1)) & (in_documents <= most)
    places = np.where(kept, np.cumsum(kept, dtype=np.int32) - 1, -1)
    listed = WordList(
        words=pd.Index(pd.array(words.filter(kept), dtype="str")),
        in_documents=in_documents[kept],
        # Rounded, since the sum of fractional weights would depend on how rows were batched.
        totals=totals[kept].sum(axis=1).round(6),
        class_totals={label: totals[kept, i].round(6) for i, label in enumerate(labels)},
        documents=rows,
        mean_length=np.concatenate([batch.lengths for batch in batches]).sum() / max(rows, 1),
    )
    return listed, [places[own] for own in positions]


def _respelled(
    stems: WordList, targets: list[Array], tallies: list[Spellings]
) -> tuple[WordList, list[Array]]:
    shown = spelled(strings(stems.words.tolist()), tallies)
    order = pc.sort_indices(shown).to_numpy().astype(np.int64)
    words = replace(
        stems,
        words=pd.Index(pd.array(shown.take(order), dtype="str")),
        tokens=stems.words[order],
        in_documents=stems.in_documents[order],
        totals=stems.totals[order],
        class_totals={label: totals[order] for label, totals in stems.class_totals.items()},
    )
    places = np.append(np.argsort(order), -1).astype(np.int32)
    return words, [places[own] for own in targets]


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
    batches: tuple[Counts, ...], targets: list[Array], words: WordList, weighting: Weighting
) -> csr_array[Any]:
    factors = weighting.word_factors(words.in_documents, words.documents)
    factors = np.append(factors, 0.0)  # for the words that are not listed, at -1
    rows = sum(len(batch.row_starts) - 1 for batch in batches)
    entries = sum(len(batch.counts) for batch in batches)
    index_type = np.int32 if entries < 2**31 else np.int64
    starts, columns = np.zeros(rows + 1, index_type), np.empty(entries, index_type)
    values = np.empty(entries)
    scaling = weighting.row_scaling == "length 1", weighting.row_scaling == "sum 1"
    row = 0
    for batch, own in zip(batches, targets, strict=True):
        frequencies = weighting.term_frequencies(
            batch.counts, batch.row_starts, batch.lengths, words.mean_length
        )
        counted = batch.row_starts, batch.columns, frequencies
        weigh(*counted, own, factors[own], *scaling, starts[row:], columns, values)
        row += len(batch.row_starts) - 1
    used = starts[-1]
    return csr_array((values[:used], columns[:used], starts), shape=(rows, len(words.words)))

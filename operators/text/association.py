"""Counting pairs of neighbouring words, and scoring how strongly they attract each other."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import xlogy

from portwire.operators.contract import Context
from portwire.operators.text.merging import merged
from portwire.operators.text.splitting import at_characters, into_words
from portwire.operators.text.text_columns import TextColumns
from portwire.ports.documents import Strings
from portwire.ports.table import Array

PUNCTUATION = '.,;:!?()[]{}<>"/|=*\n“”„«»…—–。、，！？；：،؟।'
BATCH_BYTES = 32 << 20


@dataclass(frozen=True)
class Neighbours:
    words: pd.Index[str]
    first: Array
    second: Array
    counts: Array
    log_likelihood: Array
    normalised_pmi: Array


def neighbours(texts: TextColumns, fewest: int, context: Context) -> Neighbours:
    """The pairs that occur so often, in the order of the alphabet."""
    batches = list(context.map(_pairs, texts.spans(context.threads, BATCH_BYTES), texts))
    words, places = merged([words for words, _, _ in batches])
    matrix: Any = csr_array((len(words), len(words)), dtype=np.int64)
    for (_, keys, counts), own in zip(batches, places, strict=True):
        matrix += csr_array((counts, (own[keys >> 32], own[keys & 0xFFFFFFFF])), matrix.shape)
    pairs = matrix.tocoo()
    often = pairs.data >= fewest
    first, second, counts = pairs.row[often], pairs.col[often], pairs.data[often]
    sums = counts, matrix.sum(axis=1)[first], matrix.sum(axis=0)[second], matrix.sum()
    scores = _scores(*(np.asarray(own, np.float64) for own in sums))
    return Neighbours(pd.Index(pd.array(words, dtype="str")), first, second, counts, *scores)


def _pairs(span: tuple[int, int], texts: TextColumns) -> tuple[Strings, Array, Array]:
    clauses = at_characters(texts.batch(*span), PUNCTUATION)
    tokens = into_words(clauses.singly(), "letters and digits").with_case("lower").compacted()
    opens = np.zeros(len(tokens.ids) + 1, bool)
    opens[tokens.offsets] = True
    keys = (tokens.ids[:-1].astype(np.int64) << 32 | tokens.ids[1:])[~opens[1:-1]]
    distinct, counts = np.unique(keys, return_counts=True)
    return tokens.vocabulary, distinct, counts


def _scores(both: Array, first: Array, second: Array, total: Array) -> tuple[Array, Array]:
    """Of the two-by-two table of all pairs: with the first word or not, and with the second."""
    cells = (both, first - both, second - both, total - first - second + both)
    margins = (first, total - first, second, total - second)
    ratio = sum(xlogy(n, n) for n in (*cells, total)) - sum(xlogy(n, n) for n in margins)
    surprise = np.log(total / both)
    pmi = np.log(both * total / (first * second))
    normalised = np.divide(pmi, surprise, out=np.ones(len(both)), where=surprise > 0)
    return np.maximum(2 * ratio, 0), normalised.round(12)

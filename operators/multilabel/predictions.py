"""What Apply Model adds for a tagger: the tags, their confidences, and the words behind them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from portwire.operators.contract import Context
from portwire.operators.learning.deciding import BATCH_ROWS, DECIDING
from portwire.operators.matrices import Matrix, largest_in_rows
from portwire.operators.multilabel.choosing import Candidates, chosen
from portwire.operators.multilabel.tagger import Tagger, prediction_column
from portwire.operators.replaying import Asked, Findings
from portwire.ports.block import Block
from portwire.ports.label_sets import label_cells
from portwire.ports.model import FittedStep
from portwire.ports.schema import Column
from portwire.ports.table import Array, Table


def findings_of(
    tagger: Tagger, table: Table, step: FittedStep, asked: Asked, context: Context
) -> Findings:
    label, tags = step.fitted["label"], step.fitted["tags"]
    candidates = Candidates(np.zeros((0, 1), int), np.zeros((0, 1)))
    if len(table):
        candidates = tagger.candidates(table, step, context)
    given = chosen(tagger, candidates, step.fitted["thresholds"])
    given &= candidates.confidences >= asked.least_confidence
    starts, places = np.append(0, np.cumsum(given.sum(axis=1))), candidates.tags[given]
    columns: dict[Column, Any] = {
        prediction_column(label): label_cells(tags, starts, places, label.separator)
    }
    if asked.deciding_words:
        texts = []
        for first in range(0, len(table), BATCH_ROWS):
            own = starts[first : first + BATCH_ROWS + 1]
            pairs = np.repeat(np.arange(len(own) - 1), np.diff(own)), places[own[0] : own[-1]]
            batch, reasons = table.page(first, first + BATCH_ROWS), []
            if len(pairs[0]):
                reasons = tagger.reasons(batch, step, pairs, asked.deciding_words, context)
            texts += _explanations(tags[pairs[1]].tolist(), reasons, own - own[0])
            context.progress(first / len(table))
        columns[DECIDING] = pd.array(texts, dtype="str")
    return Findings(columns, (_confidence_block(tags, candidates),))


def heaviest_names(contributions: Matrix, names: pd.Index[str], most: int) -> list[str]:
    """For each row of a matrix, the names of its largest values."""
    best = largest_in_rows(csr_array(contributions), most)
    words = names[best.indices].tolist()
    # A word that is in two blocks, such as the title's and the body's, is named once.
    return [", ".join(dict.fromkeys(words[a:b])) for a, b in pairwise(best.indptr)]


def _explanations(tags: Sequence[str], reasons: Sequence[str], starts: Array) -> list[str | None]:
    """A tag for which no word spoke is not named."""
    parts = [words and f"{tag}: {words}" for tag, words in zip(tags, reasons, strict=True)]
    return ["; ".join(filter(None, parts[a:b])) or None for a, b in pairwise(starts)]


def _confidence_block(tags: pd.Index[str], candidates: Candidates) -> Block:
    rows, width = candidates.tags.shape
    cells = candidates.confidences.ravel(), candidates.tags.ravel(), np.arange(rows + 1) * width
    matrix = csr_array(cells, (rows, len(tags))).sorted_indices()
    matrix.eliminate_zeros()
    return Block("confidence", "confidence(" + tags + ")", matrix)

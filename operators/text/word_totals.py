"""Adding up the words of batch after batch, in room for the distinct words alone."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from portwire.operators.text.counting import add_counts
from portwire.operators.text.merging import merged
from portwire.ports.documents import Strings
from portwire.ports.table import Array

MOST_CLASSES = 50
"""A label with more values gets no counts per class in the word list."""


@dataclass(frozen=True)
class WordTotals:
    words: Strings
    """In order."""
    in_documents: Array
    totals: Array
    """Words by classes. The last class holds the rows that have none."""
    labels: list[str] | None
    """None if there is no label, or one with too many values."""

    def plus(self, later: WordTotals) -> WordTotals:
        words, positions = merged([self.words, later.words])
        labels = None
        if self.labels is not None and later.labels is not None:
            labels = list(dict.fromkeys(self.labels + later.labels))
            labels = labels if len(labels) <= MOST_CLASSES else None
        classes = {label: place for place, label in enumerate(labels or ())}
        in_documents = np.zeros(len(words), np.int64)
        totals = np.zeros((len(words), len(classes) + 1))
        for part, places in zip((self, later), positions, strict=True):
            own = np.array([*(classes.get(label, -1) for label in part.labels or ()), -1])
            add_counts(part.in_documents, part.totals, places, own, in_documents, totals)
        return WordTotals(words, in_documents, totals, labels)


class RunningTotals:
    """Only lists of similar length are merged, so a long one is not copied for every batch."""

    def __init__(self) -> None:
        self._parts: list[WordTotals] = []

    def add(self, part: WordTotals) -> None:
        while self._parts and len(self._parts[-1].words) <= 2 * len(part.words):
            part = self._parts.pop().plus(part)
        self._parts.append(part)

    def finished(self) -> WordTotals:
        part = self._parts.pop()
        while self._parts:
            part = self._parts.pop().plus(part)
        return part

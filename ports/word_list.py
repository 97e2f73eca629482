"""The words that Process Documents found, with what is needed to weigh new text the same way."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from portwire.ports.schema import Column, ColumnType
from portwire.ports.table import Array, Table
from portwire.ports.table_forms import WORD_LIST_SCHEMA


@dataclass(frozen=True, eq=False)
class WordList:
    words: pd.Index[str]
    """In code-point order."""
    in_documents: Array
    totals: Array
    class_totals: Mapping[str, Array]
    documents: int
    mean_length: float
    """Of the documents, in tokens before pruning."""
    tokens: pd.Index[str] | None = None
    """What the steps make of each word, if stems are shown by their commonest spelling."""

    def token_of(self, word: str) -> str:
        """The final token that a listed word stands for."""
        if self.tokens is None or not (is_word := self.words == word).any():
            return word
        return str(self.tokens[is_word][0])

    @property
    def nbytes(self) -> int:
        return int(self.words.nbytes + self.totals.nbytes * (2 + len(self.class_totals)))

    def as_table(self) -> Table:
        cells = (self.words.array, pd.array(self.in_documents, dtype="Int64"), self.totals)
        values: dict[Column, Any] = dict(zip(WORD_LIST_SCHEMA.columns, cells, strict=True))
        for label, totals in self.class_totals.items():
            values[Column(f"in class ({label})", ColumnType.REAL)] = totals
        return Table.of(values)

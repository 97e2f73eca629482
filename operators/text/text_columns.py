"""A table's text columns, cut into batches of documents."""

from collections.abc import Mapping
from copy import copy

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.tables.conversion import as_strings
from portwire.ports.documents import Documents, Field, Strings
from portwire.ports.table import Table

# Each batch stems its own vocabulary, so few large ones are cheapest.
LARGEST_BATCH_BYTES = 96 << 20
SMALLEST_BATCH_BYTES = 256 << 10


class TextColumns:
    def __init__(self, table: Table, weights: Mapping[str, float]) -> None:
        self.rows = len(table)
        self.fields = [Field(name, weight) for name, weight in weights.items()]
        self.texts = [as_strings(table.frame[name]) for name in weights]

    def batch(self, start: int, stop: int) -> Documents:
        parts = [_contiguous(texts[start:stop]) for texts in self.texts]
        return Documents.of(parts, self.fields, stop - start)

    def part(self, start: int, stop: int) -> "TextColumns":
        part = copy(self)
        part.rows, part.texts = stop - start, [texts[start:stop] for texts in self.texts]
        return part

    def spans(self, threads: int, largest: int = LARGEST_BATCH_BYTES) -> list[tuple[int, int]]:
        """Rows that hold equal amounts of text, in a multiple of `threads` batches."""
        sizes = np.ones(self.rows, np.int64)
        for texts in self.texts:
            sizes += pc.binary_length(texts).fill_null(0).to_numpy()
        total = int(sizes.sum())
        rounds = -(-total // (threads * largest))
        count = max(1, min(threads * rounds, total // SMALLEST_BATCH_BYTES))
        cuts = np.cumsum(sizes).searchsorted(total * np.arange(1, count) / count).tolist()
        return list(zip([0, *cuts], [*cuts, self.rows], strict=True))


def _contiguous(texts: pa.ChunkedArray) -> Strings:
    return texts.chunk(0) if texts.num_chunks == 1 else texts.combine_chunks()

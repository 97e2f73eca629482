"""Cell values as short text, for the terminal and the editor alike."""

import numpy as np
import pandas as pd

from portwire.engine.line_text import shortened
from portwire.operators.tables.conversion import as_text
from portwire.ports.block import Block
from portwire.ports.table import Series


def number_text(number: float) -> str:
    if number.is_integer() and abs(number) < 1e15:
        return str(int(number))
    return f"{number:.4f}" if 1e-3 <= abs(number) < 1e15 else f"{number:.4g}"


def cell_texts(values: Series, longest: int | None) -> list[str | None]:
    """None for a missing value. With no `longest`, nothing is shortened or rounded."""
    if values.dtype.kind == "f" and longest:
        return [None if np.isnan(number) else number_text(number) for number in values.tolist()]
    texts: list[str | None] = [None if pd.isna(text) else text for text in as_text(values).tolist()]
    return [text and shortened(text, longest) for text in texts] if longest else texts


def heaviest_words(block: Block, count: int) -> list[str]:
    """For each row, its words with the largest values."""
    matrix = block.matrix
    rows = []
    for start, stop in zip(matrix.indptr, matrix.indptr[1:], strict=False):
        best = start + np.argsort(-matrix.data[start:stop], kind="stable")[:count]
        words = zip(block.columns[matrix.indices[best]], matrix.data[best].tolist(), strict=True)
        rows.append(" · ".join(f"{word[:40]} {value:.2g}" for word, value in words))
    return rows

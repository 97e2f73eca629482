from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal

from portwire.operators.chunks import chunked
from portwire.operators.parameters import ColumnName, parameter
from portwire.operators.table_step import TableStep
from portwire.operators.text.reading import chosen_text
from portwire.ports.runner import Runner
from portwire.ports.schema import METADATA, Column, ColumnType, unused_name

if TYPE_CHECKING:
    import pyarrow as pa

    from portwire.ports.table import Table

BLANK_LINE = re.compile(r"(?:\r\n?+|\n)[^\S\r\n]*[\r\n]|\u2029")
CHUNK_ROWS = 1000


class SplitText(TableStep):
    """Makes a row of each sentence, paragraph, line or run of words of a text.

    The other columns are repeated, the id too, and 'part' counts from 1 within each text. A table
    without an id gets 'row', the number of the row that a part came from. An empty text keeps its
    row.
    """

    key = "split_text"
    title = "Split Text"
    version = 2
    example = "'It came late. It works.' becomes two rows with the same id."
    keywords = ("sentences", "paragraphs", "chunks", "passages", "segment", "cut document")

    column: ColumnName = parameter("", "Left empty, the one text column.")
    into: Literal["sentences", "paragraphs", "lines", "words"] = parameter(
        "sentences", "A blank line ends a paragraph."
    )
    words: int = parameter(
        100, "Spaces part them.", label="Words a row", when={"into": "words"}, ge=1, le=10**6
    )

    def apply(self, table: Table, runner: Runner) -> Table:
        import numpy as np
        import pandas as pd
        import pyarrow as pa
        import pyarrow.compute as pc

        from portwire.operators.tables.conversion import as_strings
        from portwire.operators.text.part_rows import row_per_part

        column = chosen_text(table.schema, self.column, "column")
        chunks = chunked(as_strings(table.frame[column.name]), CHUNK_ROWS)
        parts = pa.chunked_array(runner.map(_parts, chunks, self), pa.large_list(pa.large_string()))
        counts = pc.list_value_length(parts).to_numpy().astype(np.int64)
        rows = np.repeat(np.arange(len(table)), counts)
        result = row_per_part(table, column, rows, pc.list_flatten(parts), runner)
        numbers = {} if table.schema.with_role("id") else {"row": rows}
        numbers["part"] = np.arange(len(rows)) - np.repeat(np.cumsum(counts) - counts, counts)
        for name, own in numbers.items():
            added = Column(unused_name(name, table.schema.names), ColumnType.INTEGER, METADATA)
            result = result.with_column(added, pd.array(own + 1, dtype="Int64"))
        return result

    def splitter(self) -> Callable[[str], list[str]]:
        from portwire.operators.text.sentences import sentences

        match self.into:
            case "sentences":
                return lambda text: [
                    own for part in BLANK_LINE.split(text) for own in sentences(part)
                ]
            case "paragraphs":
                return BLANK_LINE.split
            case "lines":
                return str.splitlines
        return re.compile(rf"\S++(?:\s++\S++){{0,{self.words - 1}}}+").findall


def _parts(texts: pa.ChunkedArray, settings: SplitText) -> pa.Array:
    import pyarrow as pa

    split = settings.splitter()
    parts: list[Sequence[str | None]] = []
    for text in texts.to_pylist():
        own = [part for part in map(str.strip, split(text or "")) if part]
        parts.append(own if own else (None,))
    return pa.array(parts, pa.large_list(pa.large_string()))

"""Tables as delimited text, piece by piece in UTF-8."""

import csv
import io
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from portwire.operators.access.batches import all_names, written
from portwire.operators.access.date_writing import date_spellings, spelled_dates
from portwire.operators.access.text_cells import end_to_end, joined
from portwire.operators.tables.conversion import as_strings
from portwire.ports.any_table import AnyTable
from portwire.ports.block import Block
from portwire.ports.runner import Runner
from portwire.ports.table import Table

MUCH_TEXT = 2 << 20


def csv_pieces(table: AnyTable, runner: Runner, separator: str = ",") -> Iterator[bytes]:
    header = io.StringIO()
    csv.writer(header, delimiter=separator).writerow(all_names(table, runner))
    yield header.getvalue().removesuffix("\r\n").encode() + b"\n"
    yield from written(table, _lines, (separator, date_spellings(table, runner)), runner)


def _lines(table: Table, job: tuple[str, dict[str, int]]) -> bytes:
    separator, dates = job
    # With one column, no header shows a reader which of these is the separator.
    marks = separator + ",;|\t" * (len(table.schema.names) == 1 and not table.blocks)
    columns = [_fields(table.array(name), marks, dates.get(name)) for name in table.schema.names]
    columns += [_block_fields(block, separator) for block in table.blocks if len(block.columns)]
    if not columns or not len(table):
        return b""
    if len(columns) == 1:  # a blank line would not count as a row
        columns = [pc.if_else(pc.equal(columns[0], ""), '""', columns[0])]
    return end_to_end(joined([*columns[:-1], joined([columns[-1], "\n"])], separator))


def _fields(values: Any, marks: str, date_spelling: int | None = None) -> pa.Array:
    """From a column's array, since a wide table's frame is slow to build."""
    if isinstance(values, pd.Categorical) and len(values.categories) < len(values):
        entries = _fields(values.categories.array, marks)
        return entries.take(pa.array(values.codes, mask=values.codes < 0)).fill_null("")
    if date_spelling is not None:
        texts = spelled_dates(values, date_spelling)
    elif values.dtype.kind in "if":
        numbers = values if values.dtype.kind == "i" else np.asarray(values)
        texts = pa.array(numbers, from_pandas=True).cast(pa.large_string())
    else:
        strings = as_strings(pd.Series(values, copy=False))
        texts = strings.chunk(0) if strings.num_chunks == 1 else strings.combine_chunks()
    texts = texts.fill_null("") if texts.null_count else texts
    if values.dtype.kind in "ifM" and set(marks) <= set(",;|\t"):
        return texts
    if texts.nbytes > MUCH_TEXT:  # below it, loading the kernel takes longer than the work
        from portwire.operators.access.csv_quoting import quoted_fields

        return quoted_fields(texts, marks)
    in_quotes = joined(['"', pc.replace_substring(texts, '"', '""'), '"'])
    escaped = "".join(rf"\x{{{ord(mark):x}}}" for mark in marks)
    return pc.if_else(pc.match_substring_regex(texts, rf'["{escaped}\r\n]|^ '), in_quotes, texts)


def _block_fields(block: Block, separator: str) -> pa.Array:
    """Each row's cells, joined. The zeros are written in runs, never held as numbers."""
    matrix, width = block.matrix, len(block.columns)
    numbers = pc.cast(pa.array(matrix.data), pa.string()).to_pylist()
    lines = []
    for start, stop in zip(matrix.indptr, matrix.indptr[1:], strict=False):
        *gaps, last = (np.diff(matrix.indices[start:stop], prepend=-1, append=width) - 1).tolist()
        cells = (
            f"{'0,' * gap}{number}," for gap, number in zip(gaps, numbers[start:stop], strict=True)
        )
        lines.append(("".join(cells) + "0," * last)[:-1].replace(",", separator))
    return pa.array(lines, pa.large_string())

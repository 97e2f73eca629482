"""From Retrieve's parameters to a table."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from portwire.operators.access.delimited import read_cells
from portwire.operators.access.files import decode, read_bytes
from portwire.operators.access.guessing import GuessOptions, guess_columns
from portwire.operators.access.parquet import MAGIC, read_parquet
from portwire.operators.contract import Notes
from portwire.operators.tables.change_type import retyped
from portwire.operators.tables.conversion import convert
from portwire.ports.errors import PortwireError
from portwire.ports.memory import require_memory
from portwire.ports.runner import INLINE, Runner
from portwire.ports.schema import unknown_column
from portwire.ports.table import Table

if TYPE_CHECKING:
    from portwire.operators.access.retrieve import Retrieve

HEAD_BYTES = 1 << 20
PEAK_BYTES_PER_BYTE = 4


def read_table(
    settings: Retrieve, notes: Notes, head_only: bool = False, runner: Runner = INLINE
) -> Table:
    path = Path(settings.file)
    is_parquet = read_bytes(settings.file, len(MAGIC)) == MAGIC or path.suffix.lower() == ".parquet"
    require_memory(
        PEAK_BYTES_PER_BYTE * path.stat().st_size, f"Reading '{path.name}' takes", "Split the file."
    )
    options = GuessOptions(
        guess_text=settings.guess_text,
        decimal=settings.decimal_character,
        date_format=settings.date_format,
        as_written=frozenset(row.column for row in settings.columns if row.type != "automatic"),
    )
    if settings.format == "parquet" or (settings.format == "automatic" and is_parquet):
        cells, options = read_parquet(path, head_only), replace(options, strings_only=True)
    else:
        data = read_bytes(settings.file, HEAD_BYTES if head_only else -1)
        complete = not head_only or len(data) < HEAD_BYTES
        text = decode(data, settings.encoding, notes, complete)
        if not text or text.isspace():
            raise PortwireError(f"The file '{path.name}' is empty. Choose one with data.", "file")
        del data
        cells, separator = read_cells(text, settings, notes, complete)
        options = replace(options, separator=separator or "", strings_only=separator is None)
    table, decimal = guess_columns(cells, options, notes, runner)
    if not len(table) and not head_only:
        notes.warn(f"The file '{path.name}' has column names but no rows. Check the file.", "file")
    for row in settings.columns:
        if not (column := table.schema.find(row.column)):
            raise unknown_column(row.column, table.schema.names, "columns")
        if row.type != "automatic":
            column = retyped(column, row.type)
            conversion = partial(
                convert, column=column, decimal=decimal, date_format=settings.date_format
            )
            table = table.converted(column, conversion)
        table = table.with_schema(table.schema.assigning(column.name, row.role))
    return table

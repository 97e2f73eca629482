"""From Retrieve's parameters to a table."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa

from portwire.operators.access.delimited import read_cells
from portwire.operators.access.files import as_utf8, decode
from portwire.operators.access.formats import JSON_LINES, SUFFIXES, data_suffix
from portwire.operators.access.guessing import GuessOptions, guess_columns
from portwire.operators.access.sources import Source, is_pattern, sources, stream_of
from portwire.operators.combining.append import appended
from portwire.operators.contract import Notes
from portwire.operators.tables.change_type import retyped
from portwire.operators.tables.conversion import as_label_set, convert, nominal_at
from portwire.operators.tables.leniency import convert_or_miss
from portwire.ports import codec
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.memory import require_memory
from portwire.ports.runner import INLINE, Runner
from portwire.ports.schema import METADATA, REGULAR, Column, ColumnType, unknown_column, unused_name
from portwire.ports.table import Table, nominal
from portwire.ports.values import Value

if TYPE_CHECKING:
    from portwire.operators.access.retrieve import Retrieve

HEAD_BYTES = 1 << 20
MOST_HEAD_FILES = 20
PEAK_BYTES_PER_BYTE = {"delimited": 3, "text": 3, "lines": 6, "parquet": 4, "stored": 2}
"""Formats that pass through Python objects take some twenty."""
_MAGIC = {
    b"PAR1\x15": "parquet",
    b"\xd0\xcf\x11\xe0": "spreadsheet",
    b"PK\x03\x04": "spreadsheet",
    b"<?xml": "xml",
}
_JSON_START = re.compile(rb'\s*(\[\s*)?\{\s*"')


class _Part(NamedTuple):
    """One file: cells whose types are still to be found, or a table if the format declares them."""

    name: str
    content: pa.Table | Table
    options: GuessOptions


def read_file(
    settings: Retrieve, notes: Notes, head_only: bool = False, runner: Runner = INLINE
) -> Value:
    found = sources(settings.file, settings.archive_member, HEAD_BYTES if head_only else None)
    return read_sources(
        islice(found, MOST_HEAD_FILES if head_only else None), settings, notes, head_only, runner
    )


def read_sources(
    found: Iterable[Source], settings: Retrieve, notes: Notes, head_only: bool, runner: Runner
) -> Value:
    options = GuessOptions(
        guess_text=settings.guess_text,
        guess_types=settings.guess_types,
        decimal=settings.decimal_character,
        date_format=settings.date_format,
        as_written=frozenset(row.column for row in settings.columns if row.type != "automatic"),
    )
    parts: list[_Part] = []
    for source in found:
        kind = _format(source, settings.format)
        notes.guessed("format", kind)
        require_memory(
            PEAK_BYTES_PER_BYTE.get(kind, 20) * len(source.data),
            f"Reading '{source.name}' takes",
            "Split the file.",
        )
        if kind == "stored":
            if not isinstance(value := _stored(source), Table):
                return value
            parts.append(_Part(source.name, value, options))
            continue
        try:
            content, own = _read(source, kind, settings, options, notes, head_only, runner)
            parts.append(_Part(source.name, _placed(content, settings), own))
        except PortwireError as error:
            where = f"In '{source.name}': " * (
                source.name not in str(error) and source.name != Path(settings.file).name
            )
            raise PortwireError(where + str(error), error.parameter, error.fixes) from None
    table, decimal = _combined(parts, notes, runner)
    files = [part.name for part in parts]
    if len(parts) > 1 or set("*?") & set(settings.archive_member) or is_pattern(settings.file):
        lengths = [len(part.content) for part in parts]
        names = nominal_at(nominal(files), np.repeat(np.arange(len(parts)), lengths))
        table = table.with_column(
            Column(unused_name("file", table.schema.names), ColumnType.NOMINAL, METADATA), names
        )
    if not len(table) and not head_only:
        notes.warn(f"No rows: {quoted(files)} has none. Check the file.", "file")
    return _as_set(table, settings, decimal) if settings.columns else table


def _as_set(table: Table, settings: Retrieve, decimal: str) -> Table:
    """With the types and roles that the user has set."""
    conversion = convert_or_miss if settings.unreadable_as_missing else convert
    cells = {column.name: (column, values) for column, values in table.cells().items()}
    for row in settings.columns:
        if row.column not in cells:
            raise unknown_column(row.column, table.schema.names, "columns")
        column, values = cells[row.column]
        if row.type == "label_set":
            column, values = as_label_set(column, values)
        elif row.type == "number":
            try:
                values = conversion(values, column := retyped(column, "integer"), decimal)
            except PortwireError:
                values = conversion(values, column := retyped(column, "real"), decimal)
        elif row.type != "automatic":
            column = retyped(column, row.type)
            values = conversion(values, column, decimal, settings.date_format)
        cells[row.column] = replace(column, role=REGULAR), values
    table = table.with_cells(dict(cells.values()))
    schema = table.schema
    for name, role in {row.column: row.role for row in settings.columns}.items():
        schema = schema if role == REGULAR else schema.assigning(name, role)
    return table.with_schema(schema)


def _placed(content: pa.Table | Table, settings: Retrieve) -> pa.Table | Table:
    """Only the columns that are listed by place, under their names."""
    if not (rows := settings.columns_by_place):
        return content
    if (last := max(row.place for row in rows)) > (width := len(content.schema.names)):
        raise PortwireError(
            f"Column {last:,} is listed, but the file has only {width:,}. Check the file and its "
            "separator, or the list.",
            "columns_by_place",
        )
    places, names = [row.place - 1 for row in rows], [row.name for row in rows]
    if len(set(names)) < len(names):
        raise PortwireError("Two columns get the same name. Change one.", "columns_by_place")
    if isinstance(content, pa.Table):
        return content.select(places).rename_columns(names)
    olds = (content.schema.columns[place] for place in places)
    return content.with_cells(
        {replace(c, name=name): content.frame[c.name] for c, name in zip(olds, names, strict=True)}
    )


def _format(source: Source, chosen: str) -> str:
    by_content = next(
        (kind for magic, kind in _MAGIC.items() if source.data[:8].startswith(magic)), None
    )
    by_name = SUFFIXES.get(data_suffix(source.name))
    if chosen != "automatic" or by_name == "stored":
        return by_name if by_name == "stored" else chosen
    return by_content or by_name or ("json" if _JSON_START.match(source.data[:200]) else "text")


def _read(
    source: Source,
    kind: str,
    settings: Retrieve,
    options: GuessOptions,
    notes: Notes,
    head_only: bool,
    runner: Runner,
) -> tuple[pa.Table | Table, GuessOptions]:
    if len(source.data) <= 4096 and not source.data[:].removeprefix(b"\xef\xbb\xbf").strip():
        raise PortwireError(f"The file '{source.name}' is empty. Choose one with data.", "file")
    if kind == "parquet":
        from portwire.operators.access.parquet import read_parquet

        return read_parquet(source, head_only), replace(options, numbers=False, dates=False)
    if kind == "spreadsheet":
        from portwire.operators.access.spreadsheets import read_sheet

        return read_sheet(source, settings, notes), options
    is_json_lines = data_suffix(source.name) in JSON_LINES
    has_head = kind in ("text", "delimited", "lines", "xml") or is_json_lines
    if head_only and has_head and len(source.data) > HEAD_BYTES:
        source = Source(source.name, source.data[:HEAD_BYTES], complete=False)
    if kind == "xml":
        from portwire.operators.access.xml_rows import read_xml

        return read_xml(source, settings, notes), options
    source = replace(source, data=as_utf8(source.data, settings.encoding, notes, source.complete))
    if kind in ("text", "delimited", "lines"):
        cells, separator = read_cells(source, kind, settings, notes, runner)
        return cells, replace(
            options, separator=separator or "", numbers=bool(separator), dates=bool(separator)
        )
    text = decode(source.data, "utf-8", notes, source.complete)
    if kind == "json":
        from portwire.operators.access.json_rows import read_json

        return read_json(text, settings.row_path, notes, source.complete, is_json_lines), options
    if kind == "arff":
        from portwire.operators.access.arff import read_arff

        return read_arff(text, settings.date_format), options
    from portwire.operators.access.svmlight import read_svmlight

    return read_svmlight(text), options


def _combined(parts: list[_Part], notes: Notes, runner: Runner) -> tuple[Table, str]:
    """Types are guessed over all files together, so that 007 in one keeps the others' zeros too."""
    names = [set(part.content.schema.names) for part in parts]
    if uneven := sorted(set.union(*names) - set.intersection(*names)):
        notes.warn(
            f"The files' columns differ: not all have {quoted(uneven)}. "
            "Those rows get missing values.",
            "file",
        )
    options = parts[0].options
    if all(isinstance(part.content, pa.Table) for part in parts) and (
        len({part.options.numbers for part in parts}) == 1
    ):
        with suppress(pa.ArrowException):
            cells = pa.concat_tables([part.content for part in parts], promote_options="permissive")
            return guess_columns(cells, options, notes, runner)
    tables = [
        content if isinstance(content, Table) else guess_columns(content, own, notes, runner)[0]
        for _, content, own in parts
    ]
    decimal = "." if options.decimal == "automatic" else options.decimal
    return tables[0] if len(tables) == 1 else appended(tables), decimal


def _stored(source: Source) -> Value:
    try:
        value: Value = codec.read(stream_of(source.data))
        if not isinstance(value, Value):
            raise TypeError("it holds no table or model")
    except PortwireError:
        raise
    except Exception as error:
        message = (
            f"'{source.name}' is damaged, or was not written by Store ({error}). Store it again."
        )
        raise PortwireError(message, "file") from None
    return value

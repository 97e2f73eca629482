"""From Retrieve's parameters to a table."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa

from portwire.operators.access.delimited import read_cells
from portwire.operators.access.files import as_utf8, decode
from portwire.operators.access.formats import SUFFIXES, data_suffix
from portwire.operators.access.guessing import GuessOptions, guess_columns, label_separators
from portwire.operators.access.large_file import Mapped, stream_of
from portwire.operators.access.overruling import as_set, placed
from portwire.operators.access.sources import Source, is_pattern, sources
from portwire.operators.combining.append import appended
from portwire.operators.contract import Notes
from portwire.operators.tables.conversion import nominal_at
from portwire.ports import codec
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.memory import require_memory
from portwire.ports.runner import INLINE, Runner
from portwire.ports.schema import METADATA, Column, ColumnType, unused_name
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


def open_file(settings: Retrieve, notes: Notes, runner: Runner, threads: int) -> Value:
    """As `read_file`, but one large file stays where it is."""
    found = sources(settings.file, settings.archive_member, None)
    first = list(islice(found, 2))
    if len(first) == 1 and isinstance(first[0].data, Mapped) and not _names_several(settings):
        from portwire.operators.access.streaming import streamed

        notes.guessed("format", kind := format_of(first[0], settings.format))
        whole = partial(_read_whole, settings)
        options = guess_options(settings)
        if table := streamed(first[0], kind, settings, options, notes, threads, whole):
            return table
    return read_sources(chain(first, found), settings, notes, False, runner)


def _read_whole(settings: Retrieve, notes: Notes, runner: Runner) -> Value:
    return read_file(settings, notes, runner=runner)


def _names_several(settings: Retrieve) -> bool:
    return bool(set("*?") & set(settings.archive_member)) or is_pattern(settings.file)


def guess_options(settings: Retrieve) -> GuessOptions:
    return GuessOptions(
        guess_text=settings.guess_text,
        guess_types=settings.guess_types,
        decimal=settings.decimal_character,
        date_format=settings.date_format,
        as_written=frozenset(row.column for row in settings.columns if row.type != "automatic"),
    )


def read_sources(
    found: Iterable[Source], settings: Retrieve, notes: Notes, head_only: bool, runner: Runner
) -> Value:
    options = guess_options(settings)
    parts: list[_Part] = []
    for source in found:
        kind = format_of(source, settings.format)
        notes.guessed("format", kind)
        if head_only and _has_head(source, kind) and len(source.data) > HEAD_BYTES:
            source = Source(source.name, source.data[:HEAD_BYTES], complete=False)
        require_memory(
            PEAK_BYTES_PER_BYTE.get(kind, 20)
            * (0 if head_only and kind == "parquet" else len(source.data)),
            f"Reading '{source.name}' takes",
            "Only a single file of delimited text, Parquet or JSON Lines may be larger than "
            "memory. Convert, join or split your files.",
        )
        if kind == "stored":
            if not isinstance(value := _stored(source), Table):
                return value
            parts.append(_Part(source.name, value, options))
            continue
        try:
            content, own = _read(source, kind, settings, options, notes, head_only, runner)
            parts.append(_Part(source.name, placed(content, settings), own))
        except PortwireError as error:
            where = f"In '{source.name}': " * (
                source.name not in str(error) and source.name != Path(settings.file).name
            )
            raise PortwireError(where + str(error), error.parameter, error.fixes) from None
    table, decimal = _combined(parts, notes, runner)
    files = [part.name for part in parts]
    if len(parts) > 1 or _names_several(settings):
        lengths = [len(part.content) for part in parts]
        names = nominal_at(nominal(files), np.repeat(np.arange(len(parts)), lengths))
        table = table.with_column(
            Column(unused_name("file", table.schema.names), ColumnType.NOMINAL, METADATA), names
        )
    if not len(table) and not head_only:
        notes.warn(f"No rows: {quoted(files)} has none. Check the file.", "file")
    return as_set(table, settings, decimal) if settings.columns else table


def format_of(source: Source, chosen: str) -> str:
    by_content = next(
        (kind for magic, kind in _MAGIC.items() if source.data[:8].startswith(magic)), None
    )
    by_name = SUFFIXES.get(data_suffix(source.name))
    if chosen != "automatic" or by_name == "stored":
        return by_name if by_name == "stored" else chosen
    return by_content or by_name or ("json" if _JSON_START.match(source.data[:200]) else "text")


def _has_head(source: Source, kind: str) -> bool:
    return (kind == "json" and source.is_json_lines) or kind in (
        "text",
        "delimited",
        "lines",
        "xml",
    )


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

        return read_json(
            text, settings.row_path, notes, source.complete, source.is_json_lines
        ), options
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
        len({(p.options.numbers, *label_separators(p.content.schema).items()) for p in parts}) == 1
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

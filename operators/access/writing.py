"""Writing a table in the format that Write Table asks for."""

from __future__ import annotations

import bz2
import codecs
import gzip
import io
import lzma
import os
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import pyarrow as pa

from portwire.operators.access import sheet_writing, text_writing
from portwire.operators.access.atomic import replacing
from portwire.operators.access.batches import all_names, require_disk
from portwire.operators.access.csv_writing import csv_pieces
from portwire.operators.access.delimited import LAYOUT_BYTES
from portwire.operators.access.files import decode, read_bytes
from portwire.operators.access.formats import JSON_LINES
from portwire.operators.access.layout import records, separator_for
from portwire.operators.access.parquet_writing import write_parquet
from portwire.operators.access.said import Said
from portwire.operators.columns.date_parts import date_part
from portwire.operators.tables.dates import written_dates
from portwire.ports.any_table import AnyTable
from portwire.ports.errors import PortwireError, quoted
from portwire.ports.runner import Runner
from portwire.ports.schema import ColumnType
from portwire.ports.table import Table, column_for

if TYPE_CHECKING:
    from portwire.operators.access.write_table import WriteTable


def write_table(table: AnyTable, settings: WriteTable, runner: Runner) -> None:
    path, kind = Path(settings.file), settings.table_format
    with replacing(path, make_folder=True) as file, _packed(file, path) as stream:
        if kind != "svmlight":
            require_disk(table, path, runner)
        is_continued = settings.append_to_file and _copied(path, stream)
        match kind:
            case "delimited":
                separator = separator_for(settings.column_separator) or (
                    "\t" if settings.suffix in (".tsv", ".tab") else ","
                )
                if is_continued:
                    _require_same_columns(all_names(table, runner), separator, settings)
                if settings.date_format:
                    table = table.mapped(partial(_with_dates_written, settings.date_format))
                has_header = settings.write_attribute_names and not is_continued
                pieces = islice(csv_pieces(table, runner, separator), not has_header, None)
                _write_encoded(pieces, settings.encoding, stream, is_continued)
            case "lines":
                _write_encoded(
                    text_writing.lines(table, runner), settings.encoding, stream, is_continued
                )
            case "spreadsheet":
                is_ods, book = settings.suffix == ".ods", io.BytesIO()  # a packed file cannot seek
                if is_ods:
                    sheet_writing.write_ods(table, book, runner)
                else:
                    sheet_writing.write_xlsx(table, book, runner, settings.sheet_name)
                stream.write(book.getbuffer())
            case "parquet":
                write_parquet(table, stream, runner)
            case "json":
                stream.writelines(
                    text_writing.json_rows(table, runner, as_lines=settings.suffix in JSON_LINES)
                )
            case _:
                stream.writelines(getattr(text_writing, kind)(table, runner))


def _copied(path: Path, stream: IO[bytes]) -> bool:
    """Whether there was anything to copy. Its last line is ended."""
    if not path.is_file() or not path.stat().st_size:
        return False
    with path.open("rb") as old:
        shutil.copyfileobj(old, stream)
        old.seek(-1, os.SEEK_END)
        if old.read() not in b"\n\r\0":  # a line end in UTF-16 ends in 0
            stream.write(b"\n")
    return True


def _require_same_columns(names: list[str], separator: str, settings: WriteTable) -> None:
    """Other names will do, since the file's first row may be no header."""
    head = decode(read_bytes(settings.file, LAYOUT_BYTES), settings.encoding, Said(), False)
    old = next((record.cells for record in records(head, separator, True)), names)
    if len(old) != len(names) or (old != names and sorted(old) == sorted(names)):
        raise PortwireError(
            f"The file has {quoted(old)}, and the table {quoted(names)}, so values would land in "
            "the wrong columns. Select and order the columns to match, or check the separator.",
            "append_to_file",
        )


def _with_dates_written(date_format: str, table: Table) -> Table:
    for column in table.schema.columns:
        if column.type is ColumnType.DATE_TIME:
            dates = table.frame[column.name]
            try:
                is_number = date_format == "milliseconds"
                cells = (
                    date_part(dates, "millisecond", "epoch")
                    if is_number
                    else written_dates(dates, date_format)
                )
            except KeyError as letters:
                message = f"The date letters {letters} are unknown. Write a format like dd.MM.yyyy."
                raise PortwireError(message, "date_format") from None
            table = table.with_column(column_for(column.name, cells), cells)
    return table


@contextmanager
def _packed(file: IO[bytes], path: Path) -> Iterator[Any]:
    with ExitStack() as stack:
        match path.suffix.lower():
            case ".gz":
                yield stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))
            case ".bz2":
                yield stack.enter_context(bz2.open(file, "wb"))
            case ".xz":
                yield stack.enter_context(lzma.open(file, "wb"))
            case ".zst":  # Arrow closes what it writes to, so it gets a handle of its own
                own = os.fdopen(os.dup(file.fileno()), "wb")
                yield stack.enter_context(pa.CompressedOutputStream(own, "zstd"))
            case ".zip":
                archive = stack.enter_context(zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED))
                yield stack.enter_context(archive.open(path.stem, "w", force_zip64=True))
            case _:
                yield file


def _write_encoded(
    pieces: Iterator[bytes], encoding: str, stream: IO[bytes], is_continued: bool
) -> None:
    try:
        "".encode(encoding)
        encode = codecs.getincrementalencoder(encoding)().encode
        if is_continued:
            encode("")  # takes the byte-order mark, which the file already has
        is_utf8 = codecs.lookup(encoding).name == "utf-8"
        for piece in pieces:
            stream.write(piece if is_utf8 else encode(piece.decode()))
    except LookupError:
        raise PortwireError(
            f"'{encoding}' is not an encoding. Choose one such as UTF-8.", "encoding"
        ) from None
    except UnicodeEncodeError as error:
        raise PortwireError(
            f"{encoding} has no '{error.object[error.start]}'. Choose UTF-8.", "encoding"
        ) from None

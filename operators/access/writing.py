"""Writing a table in the format that Write Table asks for."""

from __future__ import annotations

import bz2
import codecs
import gzip
import io
import lzma
import os
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import pyarrow as pa

from portwire.operators.access import sheet_writing, text_writing
from portwire.operators.access.atomic import replacing
from portwire.operators.access.batches import dense_batches, require_disk
from portwire.operators.access.csv_writing import csv_pieces
from portwire.operators.access.formats import JSON_LINES
from portwire.operators.access.layout import separator_for
from portwire.ports.errors import PortwireError
from portwire.ports.runner import Runner
from portwire.ports.table import AnyTable

if TYPE_CHECKING:
    from portwire.operators.access.write_table import WriteTable


def write_table(table: AnyTable, settings: WriteTable, runner: Runner) -> None:
    path, kind = Path(settings.file), settings.table_format
    with replacing(path, make_folder=True) as file, _packed(file, path) as stream:
        if kind != "svmlight":
            require_disk(table, path, runner)
        match kind:
            case "delimited":
                separator = separator_for(settings.column_separator) or (
                    "\t" if settings.suffix in (".tsv", ".tab") else ","
                )
                _write_encoded(csv_pieces(table, runner, separator), settings.encoding, stream)
            case "lines":
                _write_encoded(text_writing.lines(table, runner), settings.encoding, stream)
            case "spreadsheet":
                is_ods, book = settings.suffix == ".ods", io.BytesIO()  # a packed file cannot seek
                (sheet_writing.write_ods if is_ods else sheet_writing.write_xlsx)(
                    table, book, runner
                )
                stream.write(book.getvalue())
            case "parquet":
                _write_parquet(table, stream, runner)
            case "json":
                stream.writelines(
                    text_writing.json_rows(table, runner, as_lines=settings.suffix in JSON_LINES)
                )
            case _:
                stream.writelines(getattr(text_writing, kind)(table, runner))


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


def _write_encoded(pieces: Iterator[bytes], encoding: str, stream: IO[bytes]) -> None:
    try:
        "".encode(encoding)
        encode = codecs.getincrementalencoder(encoding)().encode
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


def _write_parquet(table: AnyTable, stream: IO[bytes], runner: Runner) -> None:
    import pyarrow.parquet as pq

    with ExitStack() as stack:
        writer = None
        for batch in dense_batches(table, runner):
            cells = {c.name: pa.array(batch.frame[c.name]) for c in batch.schema.columns}
            for column in batch.schema.columns:
                if column.type.is_string:  # each batch must have the same types
                    is_nominal = column.type == "nominal"
                    cells[column.name] = cells[column.name].cast(
                        pa.dictionary(pa.int32(), pa.large_string())
                        if is_nominal
                        else pa.large_string()
                    )
            part = pa.table(cells)
            writer = writer or stack.enter_context(
                pq.ParquetWriter(stream, part.schema, compression="zstd")
            )
            writer.write_table(part)

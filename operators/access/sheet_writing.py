"""Tables as Excel and OpenDocument sheets. Text is always text, never a formula or a link."""

import math
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from tempfile import TemporaryDirectory
from typing import IO, Any
from xml.sax.saxutils import escape

from portwire.operators.access.batches import all_names, dense_batches, rows_of
from portwire.operators.access.text_writing import json_value, xml_safe
from portwire.ports.any_table import AnyTable
from portwire.ports.errors import PortwireError
from portwire.ports.runner import Runner

MOST_ROWS, MOST_COLUMNS, LONGEST_TEXT = 1_048_575, 16_384, 32_767
_ODS = "application/vnd.oasis.opendocument.spreadsheet"
_URN = "urn:oasis:names:tc:opendocument:xmlns"
_ODS_START = (
    '<?xml version="1.0" encoding="UTF-8"?><office:document-content office:version="1.2" '
    + " ".join(f'xmlns:{name}="{_URN}:{name}:1.0"' for name in ("office", "table", "text", "style"))
    + f' xmlns:number="{_URN}:datastyle:1.0"><office:automatic-styles>'
    + '<number:date-style style:name="iso">'
    + "".join(
        f'<number:{unit} number:style="long"/><number:text>{mark}</number:text>'
        for unit, mark in zip(("year", "month", "day", "hours", "minutes"), "-- ::", strict=True)
    )
    + '<number:seconds number:style="long"/></number:date-style><style:style style:name="date" '
    'style:family="table-cell" style:data-style-name="iso"/></office:automatic-styles><office:body>'
    '<office:spreadsheet><table:table table:name="Sheet1"><table:table-column/>'
)
_ODS_END = "</table:table></office:spreadsheet></office:body></office:document-content>"
_ODS_MANIFEST = (
    f'<manifest:manifest xmlns:manifest="{_URN}:manifest:1.0" manifest:version="1.2">'
    f'<manifest:file-entry manifest:full-path="/" manifest:media-type="{_ODS}"/>'
    '<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/>'
    "</manifest:manifest>"
)


def _rows(table: AnyTable, runner: Runner) -> Iterator[list[object]]:
    """The header, then the rows. What a sheet's numbers and dates cannot hold exactly is text."""
    names = all_names(table, runner)
    if table.count(runner) > MOST_ROWS or len(names) > MOST_COLUMNS:
        raise PortwireError(
            f"A sheet holds {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns. "
            "Write CSV or Parquet instead."
        )
    yield [*names]
    for batch in dense_batches(table, runner):
        for row in rows_of(batch):
            yield [str(json_value(cell)) if _needs_text(cell) else cell for cell in row]


def _needs_text(cell: object) -> bool:
    if isinstance(cell, datetime):
        return cell < datetime(1900, 3, 1)
    return (
        abs(cell) >= 10**15
        if isinstance(cell, int)
        else isinstance(cell, float) and math.isinf(cell)
    )


@contextmanager
def _workbook(stream: IO[bytes]) -> Iterator[Any]:
    """Its rows wait in temporary files, which must go also if the disk is full."""
    from xlsxwriter import Workbook, exceptions

    options = {"constant_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield (book := Workbook(stream, {**options, "tmpdir": folder}))
        try:
            book.close()
        except exceptions.FileCreateError as error:
            raise error.args[0] from None


def write_xlsx(table: AnyTable, stream: IO[bytes], runner: Runner, name: str = "") -> None:
    with _workbook(stream) as book:
        sheet, bold = book.add_worksheet(name or None), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, max(len(table.schema.columns) - 1, 0), 19)
        for down, row in enumerate(_rows(table, runner)):
            for across, cell in enumerate(row):
                if isinstance(cell, str):
                    if len(cell) > LONGEST_TEXT:
                        raise PortwireError(
                            f"Row {down:,} has a text over Excel's {LONGEST_TEXT:,} characters. "
                            "Write CSV or Parquet instead."
                        )
                    if cell.startswith("<r>"):  # in one piece, it would be taken for markup
                        sheet.write_rich_string(down, across, "<", "r", cell[2:])
                    else:
                        sheet.write_string(down, across, cell, None if down else bold)
                elif cell is not None:
                    sheet.write(down, across, cell)


def write_ods(table: AnyTable, stream: IO[bytes], runner: Runner) -> None:
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", _ODS, zipfile.ZIP_STORED)
        archive.writestr("META-INF/manifest.xml", _ODS_MANIFEST)
        with archive.open("content.xml", "w") as content:
            content.write(_ODS_START.encode())
            for row in _rows(table, runner):
                content.write(
                    f"<table:table-row>{''.join(map(_ods_cell, row))}</table:table-row>".encode()
                )
            content.write(_ODS_END.encode())


def _ods_cell(cell: object) -> str:
    if cell is None:
        return "<table:table-cell/>"
    if isinstance(cell, datetime):
        return (
            '<table:table-cell table:style-name="date" office:value-type="date" '
            f'office:date-value="{cell.isoformat()}"/>'
        )
    if not isinstance(cell, str):
        return f'<table:table-cell office:value-type="float" office:value="{cell!r}"/>'
    text = re.sub(r"(?<![^\n ]) | (?=\n|$)", "<text:s/>", escape(xml_safe(cell), {"\r": "&#13;"}))
    paragraphs = "".join(f"<text:p>{line}</text:p>" for line in text.split("\n"))
    return f'<table:table-cell office:value-type="string">{paragraphs}</table:table-cell>'

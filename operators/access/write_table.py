from __future__ import annotations

import re
from typing import Any, Literal

from portwire.operators.access.files import ENCODINGS
from portwire.operators.access.formats import (
    COMPRESSIONS,
    SUFFIXES,
    TableFormat,
    data_suffix,
    only_for,
)
from portwire.operators.access.writer import Writer, require_output_file
from portwire.operators.contract import Context, Notes, Schemas
from portwire.operators.parameters import OutputFile, parameter
from portwire.ports.errors import PortwireError

DELIMITED = only_for("delimited")
PLAIN_TEXT = only_for("delimited", "lines")


class WriteTable(Writer):
    """Writes a table as CSV, TSV, Excel, OpenDocument, Parquet, JSON, XML, ARFF, SVMlight or lines.

    The file's name decides the format; .gz, .bz2, .xz, .zst or .zip after it packs the file. An old
    file is replaced only once the new one is whole. To keep roles and sparse word vectors, use
    Store.
    """

    key = "write_table"
    title = "Write Table"
    example = "result.xlsx gives a spreadsheet, and result.csv.gz a packed CSV file."
    keywords = ("save", "export", "write csv", "write excel", "output")

    file: OutputFile = parameter("")
    format: Literal["automatic", TableFormat] = parameter(
        "automatic", "Automatic goes by the file's name.", rare=True
    )
    column_separator: str = parameter(
        "",
        "Left empty: a tab for .tsv, else a comma.",
        label="Separator",
        suggestions=(",", ";", "tab", "|"),
        when=DELIMITED,
        rare=True,
    )
    encoding: str = parameter(
        "UTF-8",
        "Excel needs UTF-8-sig to show accents.",
        suggestions=("UTF-8-sig", *ENCODINGS),
        when=PLAIN_TEXT,
        rare=True,
    )

    write_attribute_names: bool = parameter(
        True, label="Write the header", when=DELIMITED, rare=True
    )
    append_to_file: bool = parameter(
        False,
        "The rows follow those in the file, without a header.",
        when=PLAIN_TEXT,
        rare=True,
    )
    date_format: str = parameter(
        "",
        "Such as dd.MM.yyyy, or milliseconds. Left empty, ISO's.",
        suggestions=("milliseconds",),
        when=DELIMITED,
        rare=True,
    )
    sheet_name: str = parameter(
        "", "Of an Excel file.", label="Sheet", when=only_for("spreadsheet"), rare=True
    )

    @property
    def suffix(self) -> str:
        return data_suffix(self.file.lower().removesuffix(".zip"))

    @property
    def table_format(self) -> str:
        return (
            self.format
            if self.format != "automatic"
            else {**SUFFIXES, ".txt": "lines"}.get(self.suffix, "")
        )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        schemas = super().predict(inputs, notes)
        notes.guessed("format", self.table_format)
        return schemas

    def require_target(self) -> None:
        require_output_file(self.file)
        if self.table_format in ("", "stored") or self.suffix in (".xls", ".xlsb", ".xlsm"):
            raise PortwireError(
                "Unknown format: end the name in .csv, .xlsx, .parquet, .json or the like.", "file"
            )
        is_packed = self.file.lower().endswith((*COMPRESSIONS, ".zip"))
        if self.append_to_file and (is_packed or self.table_format not in ("delimited", "lines")):
            raise PortwireError(
                "Only plain delimited text and lines can be appended to. Write a .csv file.",
                "append_to_file",
            )
        if len(self.sheet_name) > 31 or re.search(r"[][:*?/\\]|^'|'$", self.sheet_name):
            raise PortwireError(
                "Excel allows 31 characters in a sheet's name, and none of []:*?/\\. Change it.",
                "sheet_name",
            )

    def write(self, value: Any, context: Context) -> None:
        from portwire.operators.access.writing import write_table

        write_table(value, self, context)

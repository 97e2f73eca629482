from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from portwire.operators.access.files import ENCODINGS
from portwire.operators.access.formats import STORED_SUFFIX, TableFormat, only_for
from portwire.operators.addresses import is_url
from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import ColumnName, InputFile, Parameters, parameter
from portwire.operators.tables.change_type import DATE_FORMAT_HELP, UNREADABLE_HELP, TypeName
from portwire.ports.port import Port, PortType
from portwire.ports.schema import REGULAR, ROLES, Schema

TEXT_FORMATS = only_for("delimited", "lines", "json", "arff", "svmlight")
DELIMITED = only_for("delimited")
WITH_HEADER = only_for("delimited", "spreadsheet")
OUTPUT = Port("out", PortType.TABLE, "output", varies=True)


class ColumnPath(Parameters):
    name: str = parameter("")
    path: str = parameter("", min_length=1)


class ColumnSetting(Parameters):
    column: ColumnName = parameter("")
    type: Literal["automatic", TypeName, "number"] = parameter(
        "automatic", "Number is integer if all values are whole, else real."
    )
    role: str = parameter(REGULAR, suggestions=ROLES, min_length=1)


class PlacedColumn(Parameters):
    place: int = parameter(1, "From 1.", ge=1)
    name: str = parameter("", min_length=1)


class Retrieve(Operator):
    """Reads a table from CSV, Excel, OpenDocument, Parquet, JSON, XML, ARFF, SVMlight or text.

    The file may be packed or inside a zip, and named by a path, a wildcard or a URL. Its format,
    encoding, separator and column types are found unless you set them. It also brings back
    whatever Store has kept.

    From 256 MB on, delimited text, Parquet and JSON Lines are read batch by batch, so they may be
    larger than memory. Their types then come from their first rows.
    """

    key = "retrieve"
    title = "Retrieve"
    version = 2
    example = "Choose tickets.csv, and under 'Types and roles' give its column Number the role id."
    keywords = (
        "read",
        "load",
        "import",
        "open",
        "file",
        "csv",
        "tsv",
        "parquet",
        "data",
        "excel",
        "xlsx",
        "json",
        "xml",
        "arff",
        "url",
    )
    outputs = (OUTPUT,)

    file: InputFile = parameter("", "A path, a wildcard such as data/*.csv, or a URL.")
    guess_text: bool = parameter(
        True,
        "Columns of free text become type text, which Process Documents reads. Off: nominal.",
        label="Detect free text",
    )
    columns: list[ColumnSetting] = parameter(
        [], "Columns that are not listed are guessed.", label="Types and roles"
    )
    encoding: str = parameter(
        "", "Left empty, it is found from the file.", suggestions=ENCODINGS, when=TEXT_FORMATS
    )
    column_separators: str = parameter(
        "",
        "One character, 'tab' or 'space'. Left empty, it is found from the file.",
        label="Separator",
        suggestions=(",", ";", "tab", "|", "space"),
        when=DELIMITED,
    )
    comment_characters: str = parameter(
        "",
        "Lines that start with one of these characters are skipped.",
        label="Comment character",
        when=only_for("delimited", "lines"),
    )
    format: Literal["automatic", TableFormat, "stored"] = parameter(
        "automatic", "Lines gives one row for each line, in a column called text.", rare=True
    )
    archive_member: str = parameter(
        "", "Its name, or a wildcard.", label="File in the zip", rare=True
    )
    sheet_name: str = parameter(
        "",
        "Its name or number. Left empty, the first with data.",
        label="Sheet",
        when=only_for("spreadsheet"),
        rare=True,
    )
    imported_cell_range: str = parameter(
        "", "Such as B2:F100.", label="Cell range", when=only_for("spreadsheet"), rare=True
    )
    row_path: str = parameter(
        "",
        "Where the rows are: posts/row in XML, data.items in JSON.",
        when=only_for("xml", "json"),
        rare=True,
    )
    column_paths: list[ColumnPath] = parameter(
        [],
        "A name and a path each, such as @Id or author/name. With none, all values are read.",
        when=only_for("xml"),
        rare=True,
    )
    first_row_as_names: bool = parameter(
        True, "Off: the columns are att1, att2, ...", when=WITH_HEADER, rare=True
    )
    starting_row: int = parameter(
        0,
        "The line of the header. With 0, a title, units and a total are told from the data.",
        ge=0,
        when=WITH_HEADER,
        rare=True,
    )
    use_quotes: bool = parameter(
        True, "Off: quotation marks are ordinary characters.", when=DELIMITED, rare=True
    )
    quotes_character: str = parameter(
        '"',
        label="Quotation mark",
        when={"use_quotes": True},
        rare=True,
        min_length=1,
        max_length=1,
    )
    separator_pattern: str = parameter(
        "",
        "A regular expression in place of the separator, such as \\s+. Each line is then one row.",
        when=DELIMITED,
        rare=True,
    )
    columns_by_place: list[PlacedColumn] = parameter(
        [], "If any are listed, only those are read, under these names.", rare=True
    )
    guess_types: bool = parameter(
        True, "Off: columns without a set type are nominal.", label="Find types", rare=True
    )
    unreadable_as_missing: bool = parameter(False, UNREADABLE_HELP, rare=True)
    decimal_character: Literal["automatic", ".", ","] = parameter(
        "automatic",
        "How numbers are written.",
        when=only_for("delimited", "spreadsheet", "xml"),
        rare=True,
    )
    date_format: str = parameter("", DATE_FORMAT_HELP, rare=True)

    @classmethod
    def outputs_for(cls, parameters: Mapping[str, Any]) -> tuple[Port, ...]:
        is_stored = parameters.get("format") == "stored" or str(
            parameters.get("file")
        ).lower().endswith(STORED_SUFFIX)
        return (replace(OUTPUT, type=PortType.ANY) if is_stored else OUTPUT,)

    @property
    def is_volatile(self) -> bool:
        return is_url(self.file)

    def files(self) -> list[Path]:
        from portwire.operators.access.sources import matching_files

        return matching_files(self.file)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        from portwire.operators.access.reading import read_file

        if is_url(self.file):  # only a run may reach the network
            return {"out": Schema(partial=True)}
        return {
            "out": getattr(read_file(self, notes, head_only=True), "schema", Schema(partial=True))
        }

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.access.reading import open_file

        return {"out": open_file(self, context, context, context.threads)}

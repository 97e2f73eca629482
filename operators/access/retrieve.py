from typing import Literal

from portwire.operators.access.files import ENCODINGS
from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import ColumnName, InputFile, Parameters, parameter
from portwire.operators.tables.change_type import DATE_FORMAT_HELP, TypeName
from portwire.ports.port import Port, PortType
from portwire.ports.schema import REGULAR, ROLES

TEXT_FORMATS = {"format": ("automatic", "delimited", "lines")}
DELIMITED = {"format": ("automatic", "delimited")}


class ColumnSetting(Parameters):
    column: ColumnName = parameter("")
    type: Literal["automatic", TypeName] = parameter("automatic")
    role: str = parameter(REGULAR, suggestions=ROLES, min_length=1)


class Retrieve(Operator):
    """Reads a table from a CSV, TSV, text or Parquet file.

    Encoding, separator and column types are found from the file unless you set them. A text file
    without a separator gives a row for each line.
    """

    key = "retrieve"
    title = "Retrieve"
    example = "Choose tickets.csv, and under 'Types and roles' give its column Number the role id."
    keywords = ("read", "load", "import", "open", "file", "csv", "tsv", "parquet", "data")
    outputs = (Port("out", PortType.TABLE, "output"),)

    file: InputFile = parameter("", "The file to read.")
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
        when=TEXT_FORMATS,
    )
    format: Literal["automatic", "delimited", "lines", "parquet"] = parameter(
        "automatic", "Lines gives one row for each line, in a column called text.", rare=True
    )
    first_row_as_names: bool = parameter(
        True, "Off: the columns are att1, att2, ...", when=DELIMITED, rare=True
    )
    starting_row: int = parameter(
        0,
        "The line on which the table starts. With 0, a title above it is skipped.",
        ge=0,
        when=DELIMITED,
        rare=True,
    )
    use_quotes: bool = parameter(
        True, "Off: quotation marks are ordinary characters.", when=DELIMITED, rare=True
    )
    decimal_character: Literal["automatic", ".", ","] = parameter(
        "automatic", "How numbers are written.", when=DELIMITED, rare=True
    )
    date_format: str = parameter("", DATE_FORMAT_HELP, rare=True)

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        from portwire.operators.access.reading import read_table

        return {"out": read_table(self, notes, head_only=True).schema}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.access.reading import read_table

        return {"out": read_table(self, context, runner=context)}

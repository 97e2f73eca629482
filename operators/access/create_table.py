from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

from portwire.operators.access.retrieve import ColumnSetting, Retrieve
from portwire.operators.contract import Context, Notes, Operator, Schemas, Values
from portwire.operators.parameters import Lines, parameter
from portwire.operators.tables.change_type import DATE_FORMAT_HELP
from portwire.ports.errors import Fix, PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.runner import INLINE

_NAME = "typed.csv"  # by its suffix, an uneven line is an error, not a sign of plain text
_AS_IN_RETRIEVE = (
    "columns",
    "decimal_character",
    "date_format",
    "column_separators",
    "comment_characters",
    "starting_row",
    "guess_types",
    "guess_text",
)


class CreateTable(Operator):
    """Makes a small table from text that you type or paste, also from a spreadsheet.

    The first line names the columns. Values are separated by commas, semicolons or tabs.
    """

    key = "create_table"
    title = "Create Table"
    version = 2
    example = "The lines 'word,score', 'good,1' and 'bad,-1' make a table with two rows."
    keywords = ("type", "paste", "manual", "enter data", "create exampleset")
    outputs = (Port("out", PortType.TABLE, "output"),)

    text: Lines = parameter("name,value\na,1\nb,2", label="Table")
    columns: list[ColumnSetting] = parameter(
        [], "Columns that are not listed are guessed.", label="Types and roles"
    )
    decimal_character: Literal["automatic", ".", ","] = parameter(
        "automatic", "How numbers are written.", rare=True
    )
    date_format: str = parameter("", DATE_FORMAT_HELP, rare=True)

    column_separators: str = parameter(
        "", "Left empty, it is found from the text.", label="Separator", rare=True
    )
    comment_characters: str = parameter(
        "", "Lines that start with one are skipped.", label="Comment character", rare=True
    )
    starting_row: int = parameter(0, "The line of the names. 0: it is found.", rare=True, ge=0)
    guess_types: bool = parameter(
        True, "Off: columns without a set type are nominal.", label="Find types", rare=True
    )
    guess_text: bool = parameter(
        True, "Off: all strings are nominal.", label="Detect free text", rare=True
    )

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        return {"out": self._table(notes).schema}

    def run(self, inputs: Values, context: Context) -> Values:
        return {"out": self._table(context)}

    def _table(self, notes: Notes) -> Any:
        from portwire.operators.access.reading import read_sources
        from portwire.operators.access.sources import Source

        if not self.text.strip():
            raise PortwireError(
                "The table is empty. Type a line of column names, then the rows.", "text"
            )
        shared = {name: getattr(self, name) for name in _AS_IN_RETRIEVE}
        settings = Retrieve(file=_NAME, encoding="utf-8", format="delimited", **shared)
        source = Source(_NAME, self.text.encode(errors="replace"))
        try:
            return read_sources([source], settings, _OwnNotes(notes), False, INLINE)
        except PortwireError as error:
            raise PortwireError(str(error), *_own(error.parameter, error.fixes)) from None


def _own(name: str | None, fixes: Iterable[Fix]) -> tuple[str | None, Iterable[Fix]]:
    """A remark on one of Retrieve's other parameters is one on the text here."""
    return (name, fixes) if name in _AS_IN_RETRIEVE else ("text", ())


class _OwnNotes:
    def __init__(self, notes: Notes) -> None:
        self.notes = notes

    def warn(self, message: str, parameter: str | None = None, fixes: Iterable[Fix] = ()) -> None:
        if message.startswith("No rows"):
            message = "No rows: the table has only the names of its columns."
        self.notes.warn(message, *_own(parameter, fixes))

    def set_macro(self, name: str, value: str | None) -> None:
        pass

    def guessed(self, parameter: str, value: object) -> None:
        if parameter in _AS_IN_RETRIEVE:
            self.notes.guessed(parameter, value)

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from portwire.operators.access.retrieve import ColumnSetting, Retrieve
from portwire.operators.contract import (
    Context,
    Notes,
    Operator,
    Schemas,
    Values,
)
from portwire.operators.parameters import (
    Lines,
    parameter,
)
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.runner import INLINE

if TYPE_CHECKING:
    pass


class CreateTable(Operator):
    """Makes a small table from text that you type or paste, also from a spreadsheet.

    The first line names the columns. Values are separated by commas, semicolons or tabs.
    """

    key = "create_table"
    title = "Create Table"
    example = "The lines 'word,score', 'good,1' and 'bad,-1' make a table with two rows."
    keywords = ("type", "paste", "manual", "enter data", "create exampleset")
    outputs = (Port("out", PortType.TABLE, "output"),)

    text: Lines = parameter("name,value\na,1\nb,2", label="Table")
    columns: list[ColumnSetting] = parameter(
        [], "Columns that are not listed are guessed.", label="Types and roles"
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
        settings = Retrieve(
            file="typed.csv", encoding="utf-8", columns=self.columns, format="delimited"
        )
        return read_sources(
            [Source("typed.csv", self.text.encode(errors="replace"))],
            settings,
            notes,
            False,
            INLINE,
        )

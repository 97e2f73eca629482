from __future__ import annotations

from portwire.operators.access.connection import Connects
from portwire.operators.contract import Context, Notes, Schemas, Values
from portwire.operators.parameters import Lines, parameter
from portwire.ports.errors import PortwireError
from portwire.ports.port import Port, PortType
from portwire.ports.schema import Schema


class ReadDatabase(Connects):
    """Reads the result of a SQL query. It never changes the database.

    A macro in the query is sent as a value, never as SQL, so it cannot name a table or a column.
    Each Run reads anew.
    """

    key = "read_database"
    title = "Read Database"
    example = "SELECT * FROM tickets WHERE year >= %{since} reads the newer tickets."
    keywords = ("sql", "query", "sqlite", "postgresql", "select")
    outputs = (Port("out", PortType.TABLE, "output"),)
    binds_macros = ("query",)

    query: Lines = parameter("")
    guess_text: bool = parameter(
        True, "Off: all strings are nominal.", label="Detect free text", rare=True
    )

    @property
    def is_volatile(self) -> bool:
        return True

    def predict(self, inputs: Schemas, notes: Notes) -> Schemas:
        self.require_database()
        if not self.query.strip():
            raise PortwireError(
                "The query is empty. Write one, such as SELECT * FROM tickets.", "query"
            )
        return {"out": Schema(partial=True)}

    def run(self, inputs: Values, context: Context) -> Values:
        from portwire.operators.access.database import read_query

        self.predict(inputs, context)
        return {"out": read_query(self, context)}

from __future__ import annotations

from typing import Any, Literal

from portwire.operators.access.connection import Connects
from portwire.operators.access.writer import Writer
from portwire.operators.contract import Context
from portwire.operators.parameters import parameter


class WriteDatabase(Writer, Connects):
    """Writes a table into a database, in one transaction: if it fails, nothing has changed."""

    key = "write_database"
    title = "Write Database"
    example = "With results.sqlite as the database, the file is made if it is not there."
    keywords = ("sql", "insert", "sqlite", "postgresql", "save")

    table_name: str = parameter("", label="Table", min_length=1)
    if_exists: Literal["fail", "append", "replace"] = parameter("fail", label="If the table exists")
    schema_name: str = parameter("", "Left empty, the default one.", label="Schema", rare=True)

    def require_target(self) -> None:
        self.require_database()

    def write(self, value: Any, context: Context) -> None:
        from portwire.operators.access.database import write_rows

        write_rows(value, self, context)

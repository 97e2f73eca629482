from __future__ import annotations

from pathlib import Path

from portwire.operators.addresses import HIDDEN
from portwire.operators.contract import Operator
from portwire.operators.parameters import InputFile, parameter
from portwire.ports.errors import PortwireError


class Connects(Operator):
    """The parameters that name a database."""

    database: InputFile = parameter(
        "", "A SQLite file, or a URL such as postgresql://user@host/name, without the password."
    )
    password_variable: str = parameter(
        "",
        "The environment variable that holds the password. Left empty, the system's keyring is "
        "asked for the service portwire and the user name user@host.",
    )

    def files(self) -> list[Path]:
        return []

    def require_database(self) -> None:
        if not self.database or "\0" in self.database:
            raise PortwireError(
                "No database is chosen. Choose a SQLite file, or type a URL.", "database"
            )
        if HIDDEN in self.database:
            raise PortwireError(
                "Password in the URL: it is neither used nor saved. Remove it, and put it in an "
                "environment variable or the keyring.",
                "database",
            )

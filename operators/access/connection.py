from __future__ import annotations

from pathlib import Path

from pydantic import field_validator

from portwire.operators.addresses import HIDDEN, PASSWORD_VARIABLE, only_variable_name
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
        "The name of the environment variable that holds the password, such as SALES_PASSWORD. "
        "Left empty, the system's keyring is asked for the service portwire "
        "and the user name user@host.",
    )

    @field_validator(PASSWORD_VARIABLE)
    @classmethod
    def _keep_secret(cls, typed: str) -> str:
        return only_variable_name(typed)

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

"""Opening a database. A password is fetched here, and never leaves."""

from __future__ import annotations

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from portwire.operators.access.connection import Connects
from portwire.operators.access.files import read_bytes
from portwire.operators.addresses import HIDDEN, is_url
from portwire.ports.errors import Fix, PortwireError


def _password(settings: Connects, url: sa.URL) -> str | None:
    if settings.password_variable:
        if settings.password_variable not in os.environ:
            # Not named, in case it is the password itself that was typed there.
            raise PortwireError(
                "No such environment variable is set. Set it, and start Portwire again.",
                "password_variable",
            )
        return os.environ[settings.password_variable]
    import keyring

    with suppress(keyring.errors.KeyringError):
        return keyring.get_password("portwire", f"{url.username}@{url.host}")
    return None


def _url(settings: Connects) -> sa.URL:
    if not is_url(settings.database):
        return sa.URL.create("sqlite", database=settings.database)
    url = sa.make_url(settings.database.strip().removeprefix("jdbc:"))
    return (
        url.set(drivername="postgresql+psycopg")
        if url.drivername in ("postgres", "postgresql")
        else url
    )


def _require_file(path: str) -> None:
    """SQLite would make an empty database in the place of a missing one."""
    try:
        read_bytes(path, 0)
    except PortwireError as error:
        fix = Fix("Find the file…", choose_file="database")
        raise PortwireError(str(error), "database", [fix]) from None


def _prepare_sqlite(connection: sa.Connection, read_only: bool) -> None:
    driver: Any = connection.connection.dbapi_connection
    driver.isolation_level = None  # else the driver would commit before CREATE and DROP
    driver.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
    if read_only:
        connection.exec_driver_sql("PRAGMA query_only = ON")
    connection.exec_driver_sql("BEGIN")


@contextmanager
def connected(settings: Connects, read_only: bool) -> Iterator[sa.Connection]:
    """In a transaction, which is rolled back unless the caller commits it."""
    password, made = None, None
    try:
        url = _url(settings)
        if is_sqlite := url.get_backend_name() == "sqlite":
            if read_only:
                _require_file(url.database or "")
            elif url.database and not os.path.lexists(url.database):
                made = Path(url.database)
        else:
            url = url.set(password=(password := _password(settings, url)))
        arguments = {"connect_timeout": 10} if url.get_backend_name() == "postgresql" else {}
        engine = sa.create_engine(
            url, poolclass=sa.NullPool, hide_parameters=True, connect_args=arguments
        )
        with engine.connect() as connection:
            if is_sqlite:
                _prepare_sqlite(connection, read_only)
            yield (
                connection.execution_options(postgresql_readonly=read_only)
                if arguments
                else connection
            )
        made = None
    except ImportError as error:
        raise PortwireError(
            f"This database needs a driver ({error.name}). Install it with pip, into "
            "Portwire's environment.",
            "database",
        ) from None
    except (sa.exc.SQLAlchemyError, ValueError) as error:
        cause = str(getattr(error, "orig", None) or error)
        cause = cause.replace(password, HIDDEN) if password else cause  # before it may be cut
        cause = re.sub(r'DECLARE "\w+" CURSOR FOR |\s+\^$', "", cause)  # not the user's own SQL
        cause = " ".join(cause.split())[:400].rstrip(".")
        is_full = re.search(r"disk is full|disk I/O|No space left", cause)
        remedy = "Free some space" if is_full else "Check the address, the password and the names"
        raise PortwireError(
            f"The database refused: {cause}. Nothing was changed. {remedy}."
        ) from None
    finally:
        if made:
            with suppress(OSError):
                made.unlink()

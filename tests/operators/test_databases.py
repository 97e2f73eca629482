import io
import logging
import math
import os
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import keyring
import keyring.cli
import numpy as np
import pandas as pd
import postgres
import pytest
import sqlalchemy as sa
from command import portwire as command
from making import apply, cells, chain, result, table
from postgres import PASSWORD
from test_docs import blocks

from portwire import api
from portwire.engine.check import check
from portwire.engine.frame import Frame
from portwire.engine.preparing import own_key, prepare
from portwire.operators.access import batches, database
from portwire.ports.errors import PortwireError
from portwire.process import file_format
from portwire.process.model import ROOT, Process

PEOPLE = {"n:integer": [1, 2, 3], "name:nominal": ["Ann", "O'Neil", "007"]}


@pytest.fixture(scope="module")
def server():
    with postgres.server() as url:
        yield url


@pytest.fixture(autouse=True)
def vault(monkeypatch):
    """Stands in for the system's keyring."""

    class Vault(keyring.backend.KeyringBackend):
        priority = 1
        entries = {}

        def get_password(self, service, username):
            return self.entries.get((service, username))

        def set_password(self, service, username, password):
            self.entries[service, username] = password

    monkeypatch.setattr(keyring.core, "_keyring_backend", Vault())
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)


class Database:
    def __init__(self, url, **parameters):
        self.url, self.parameters = url, parameters

    def sql(self, *statements):
        """Past Portwire. Returns the last one's rows."""
        with sa.create_engine(self.url, poolclass=sa.NullPool).begin() as connection:
            for statement in statements:
                found = connection.exec_driver_sql(statement)
            return [tuple(row) for row in found] if found.returns_rows else None

    def write(self, value, table_name="t", **parameters):
        parameters |= {**self.parameters, "table_name": table_name}
        return apply("write_database", parameters, inp=value)

    def reader(self, query, **parameters):
        step = ("Read", "read_database", {**self.parameters, "query": query, **parameters})
        return chain(Process(), ROOT, [step])

    def read(self, query, **macros):
        return result(replace(self.reader(query), macros=macros))

    def refusal(self, query, **parameters):
        (problem,) = api.run(self.reader(query, **parameters)).problems
        assert "unexpectedly" not in problem.message
        return problem


@pytest.fixture
def sqlite(tmp_path):
    return Database(f"sqlite:///{tmp_path / 'd.sqlite'}", database=str(tmp_path / "d.sqlite"))


@pytest.fixture
def postgresql(server, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", PASSWORD)
    url = sa.make_url(server).set(drivername="postgresql+psycopg", password=PASSWORD)
    made = Database(url, database=server, password_variable="DB_PASSWORD")
    made.sql("DROP SCHEMA public CASCADE", "CREATE SCHEMA public")
    return made


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request):
    return request.getfixturevalue(request.param)


def test_every_column_type_comes_back(db):
    prose = "A sentence of so many words that nobody would take it for a category, number "
    written = table(
        {
            "whole:integer": [2**63 - 1, -5, None, 0],
            "real:real": [0.1 + 0.2, -math.inf, None, 2.0],
            "code:nominal": ["007", "1", None, "007"],
            "word:nominal": ["NA", "", None, " null "],
            "text:text": [prose + "one\r\n", prose + "'zwei' ü 日本", None, prose + "%s"],
            "when:date_time": ["2024-02-29 23:59:59.123456", "1900-01-01", None, "2500-01-01"],
            'odd %(name)s "?" select:integer': [1, 2, 3, 4],
        }
    )
    db.write(written, "My table")
    read = db.read('SELECT * FROM "My table";')
    assert read.schema == written.schema
    for name in written.schema.names:
        assert cells(read, name) == cells(written, name)


def test_words_become_columns(db):
    db.write(table({"n:integer": [1, 2]}, np.array([[0, 0.5], [2, 0]])))
    assert db.sql("SELECT n, w0, w1 FROM t") == [(1, 0, 0.5), (2, 2, 0)]
    with pytest.raises(PortwireError, match="too many"):
        db.write(table({}, np.ones((1, 1601))), "wide")


def test_no_rows_and_repeated_names(db):
    db.write(table({"n:integer": []}))
    read = db.read("SELECT n, n FROM t")
    assert len(read) == 0 and len(set(read.schema.names)) == 2


def test_text_that_only_looks_like_dates_stays_text(db):
    db.write(table({"day:nominal": ["03/04/2020", "05/06/2020"], "v:nominal": ["1.2.2020", None]}))
    read = db.read("SELECT * FROM t")
    assert cells(read, "day") == ["03/04/2020", "05/06/2020"]
    assert cells(read, "v") == ["1.2.2020", None]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("1.25::numeric", 1.25),
        ("'NaN'::numeric", None),
        ("123456789012345678901234::numeric", "123456789012345678901234"),
        ("9007199254740993::numeric", 9007199254740993),
        ("'Infinity'::numeric", math.inf),
        ("true", "true"),
        ("DATE '2024-01-02'", pd.Timestamp("2024-01-02")),
        ("TIMESTAMPTZ '2024-01-02 12:00+02'", pd.Timestamp("2024-01-02 10:00")),
        ("TIME '12:30:00'", "12:30:00"),
        ("'2024-01-02'::text", "2024-01-02"),
        ("""'{"a": [1]}'::jsonb""", '{"a": [1]}'),
        ("ARRAY[1, 2]", "[1, 2]"),
        ("'\\x00ff'::bytea", "00ff"),
        ("'00000000-0000-0000-0000-00000000000a'::uuid", "00000000-0000-0000-0000-00000000000a"),
        ("$$it's 5:30$$", "it's 5:30"),
    ],
)
def test_types_of_postgresql(postgresql, value, expected):
    assert cells(postgresql.read(f"SELECT {value} AS v"), "v") == [expected]


@pytest.mark.parametrize(
    ("condition", "macro", "expected"),
    [
        ("name = %{m}", "O'Neil", [2]),
        ("name = '%{m}'", "O'Neil", [2]),
        ("name = %{m}", "007", [3]),
        ("name LIKE '%%{m}%'", "'Ne", [2]),
        ("name = 'O''%{m}'", "Neil", [2]),
        ("n >= %{m}", "2", [2, 3]),
        ("n * 1.0 > %{m} LIMIT 1", "1.5", [2]),
        ("name = '%{m}'", "x' OR '1'='1", []),
        ("name = %{m}", "''; DROP TABLE t; --", []),
        ("n % 2 = 0 AND name <> ':m' -- it's %{unset}", "", [2]),
    ],
)
def test_macros_are_bound_values(db, condition, macro, expected):
    db.write(table(PEOPLE))
    assert cells(db.read(f"SELECT n FROM t WHERE {condition}", m=macro), "n") == expected


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM t",
        "DELETE FROM t RETURNING n",
        "DROP TABLE t",
        "SELECT 1; COMMIT; DELETE FROM t; COMMIT",
        "WITH gone AS (DELETE FROM t RETURNING n) SELECT * FROM gone",
        "SELECT nothing FROM nowhere",
    ],
)
def test_reading_never_writes(db, query):
    db.write(table(PEOPLE))
    assert "refused" in db.refusal(query).message
    assert db.sql("SELECT count(*) FROM t") == [(3,)]


def test_each_run_reads_anew(sqlite):
    sqlite.write(table(PEOPLE))
    process = sqlite.reader("SELECT * FROM t")
    assert len(api.run(process).results["res 1"]) == 3
    sqlite.sql("DELETE FROM t WHERE n = 1")
    assert len(api.run(process).results["res 1"]) == 2


def test_fail_append_and_replace(db):
    db.write(table(PEOPLE))
    with pytest.raises(PortwireError, match="Table exists"):
        db.write(table(PEOPLE))
    db.write(table({"name:nominal": ["Bo"], "n:integer": [4]}), if_exists="append")
    assert db.sql("SELECT n, name FROM t WHERE n > 2") == [(3, "007"), (4, "Bo")]
    db.write(table({"other:real": [0.5]}), if_exists="replace")
    assert db.sql("SELECT * FROM t") == [(0.5,)]


@pytest.mark.parametrize(("name", "how"), [("t", "append"), ("t", "replace"), ("new", "fail")])
def test_a_write_that_breaks_off_changes_nothing(db, monkeypatch, name, how):
    def breaking(value, runner):
        yield value
        raise PortwireError("Broken off.")

    db.write(table(PEOPLE))
    before = db.sql("SELECT * FROM t")
    monkeypatch.setattr(database, "dense_batches", breaking)
    with pytest.raises(PortwireError, match="Broken off"):
        db.write(table({"n:integer": [9]}), name, if_exists=how)
    assert db.sql("SELECT * FROM t") == before
    assert sa.inspect(sa.create_engine(db.url, poolclass=sa.NullPool)).get_table_names() == ["t"]


def test_a_row_that_the_database_refuses_undoes_those_before_it(db, monkeypatch):
    monkeypatch.setattr(batches, "PIECE_CELLS", 16)
    db.sql("CREATE TABLE t (n BIGINT PRIMARY KEY)", "INSERT INTO t VALUES (3)")
    with pytest.raises(PortwireError, match="Nothing was changed"):
        db.write(table({"n:integer": [1, 2, 3]}), if_exists="append")
    assert db.sql("SELECT * FROM t") == [(3,)]


@pytest.mark.parametrize(
    ("columns", "how", "message"),
    [
        ({"n:real": [1.5]}, "append", "would round"),
        ({"ü" * 32 + ":real": [1.5]}, "replace", "too long"),
        ({"n:text": ["a\0b"]}, "replace", "refused"),
    ],
)
def test_what_postgresql_cannot_keep_is_refused(postgresql, columns, how, message):
    postgresql.write(table({"n:integer": [1]}))
    with pytest.raises(PortwireError, match=message):
        postgresql.write(table(columns), if_exists=how)
    assert postgresql.sql("SELECT * FROM t") == [(1,)]


def test_a_failure_leaves_no_new_file(sqlite, tmp_path):
    problem = sqlite.refusal("SELECT 1")
    assert "not found" in problem.message
    assert problem.parameter == problem.fixes[0].choose_file == "database"
    with pytest.raises(PortwireError, match="duplicate column"):
        sqlite.write(table({"a:real": [1], "A:real": [2]}))
    assert not list(tmp_path.iterdir())


def test_only_run_writes(db):
    writer = ("Write", "write_database", {**db.parameters, "table_name": "t"})
    process = chain(Process(), ROOT, [("Make", "create_table", {}), writer])
    assert not check(process).problems
    assert len(result(process, "Write:thr")) == 2
    with pytest.raises(sa.exc.DBAPIError):
        db.sql("SELECT * FROM t")
    result(process)
    assert db.sql("SELECT * FROM t") == [("a", 1), ("b", 2)]


def test_the_password_comes_from_the_keyring(postgresql, monkeypatch):
    postgresql.parameters["password_variable"] = ""
    assert "password" in postgresql.refusal("SELECT 1").message
    [line] = blocks("databases.md", "sh")
    monkeypatch.setattr("sys.stdin", io.StringIO(PASSWORD))
    keyring.cli.main(line.replace("analyst@db.example.org", "tester@127.0.0.1").split()[1:])
    assert cells(postgresql.read("SELECT 1 AS n"), "n") == [1]


def test_a_password_in_place_of_its_variable_is_neither_named_nor_kept(postgresql):
    process = postgresql.reader("SELECT 1", password_variable=PASSWORD)
    assert "s3cr3t" not in file_format.dumps(process)
    assert key_of(process) == key_of(postgresql.reader("SELECT 1", password_variable="other!"))
    assert "UNSET" in file_format.dumps(postgresql.reader("SELECT 1", password_variable="UNSET"))
    problem = postgresql.refusal("SELECT 1", password_variable=PASSWORD)
    assert problem.parameter == "password_variable" and PASSWORD not in problem.message


@contextmanager
def keeping_secret(caplog, tmp_path):
    """Collects texts, and looks for the password in them, in the logs and in all files written."""
    caplog.set_level(logging.DEBUG, "sqlalchemy")
    caplog.set_level(logging.DEBUG, "psycopg")
    texts = []
    yield texts
    folders = (tmp_path, os.environ["PORTWIRE_CACHE_DIR"], os.environ["PORTWIRE_STATE_DIR"])
    files = [path for folder in folders for path in Path(folder).rglob("*") if path.is_file()]
    for text in (*texts, caplog.text, *(path.read_text("latin-1") for path in files)):
        assert "s3cr3t" not in text and "ss:word" not in text


def key_of(process):
    operator = prepare(process.nodes["Read"], process.macros, process.folder)
    return own_key(operator, {}, Frame.of(process), process)


@pytest.mark.parametrize("suffix", ["", " but wrong"])
def test_the_password_stays_secret(postgresql, monkeypatch, caplog, tmp_path, suffix):
    process = postgresql.reader("SELECT 1")
    key = key_of(process)
    monkeypatch.setenv("DB_PASSWORD", PASSWORD + suffix)
    with keeping_secret(caplog, tmp_path) as texts:
        file_format.save(process, tmp_path / "p.portwire")
        ran = command("run", tmp_path / "p.portwire")
        texts += [ran.output, repr(api.run(process).problems)]
    assert bool(ran.exit_code) == bool(suffix) and key_of(process) == key


@pytest.mark.parametrize("in_macro", [False, True])
@pytest.mark.parametrize(
    "form",
    [
        "postgresql://tester:{password}@{place}",
        " postgresql://tester@corp:{password}@{place}",
        "postgresql://tester@{place}?password={password}",
        "jdbc:postgresql://{place}?user=tester&password={password}",
    ],
)
def test_a_password_in_the_url_is_refused_and_not_kept(
    postgresql, server, caplog, tmp_path, form, in_macro
):
    def typed(password):
        url = form.format(password=password, place=server.partition("@")[2])
        process = postgresql.reader("SELECT 1", database="%{db}" if in_macro else url)
        return replace(process, macros={"db": url} if in_macro else {})

    process = typed(PASSWORD)
    with keeping_secret(caplog, tmp_path) as texts:
        file_format.save(process, tmp_path / "p.portwire")
        texts += [repr(check(process).problems), repr(api.run(process).problems)]
    assert all("Password in the URL" in text for text in texts)
    assert key_of(process) == key_of(typed("another"))


def test_an_unknown_kind_of_database_is_explained(sqlite):
    assert "nosuch" in sqlite.refusal("SELECT 1", database="nosuch:///x").message

"""Vectors on disk, so that no text is embedded twice."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from zlib import crc32

from portwire.operators.own_folders import cache_root

MOST_BYTES = 1 << 30
DAY = 86_400
_TABLES = """
    pragma synchronous = normal;
    create table if not exists vectors (key blob primary key, used real, vector blob);
    create index if not exists by_use on vectors (used);
"""
_VECTOR = "select cast(vector as blob) from vectors where key=?"
_BYTES_IN_USE = """
    select (page_count - freelist_count) * page_size
    from pragma_page_count, pragma_freelist_count, pragma_page_size
"""
_DROP_OLDEST_TENTH = """
    delete from vectors where rowid in
    (select rowid from vectors order by used limit (select count(*) / 10 + 1 from vectors))
"""


class VectorCache:
    """Those that were used longest ago go first. A fault costs time, never the result."""

    def __init__(self, is_on: bool = True) -> None:
        self.is_on = is_on
        self.path = cache_root() / "vectors.sqlite"
        self.fault = ""

    def find(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}

        def read(database: sqlite3.Connection) -> None:
            for key in keys:
                for (kept,) in database.execute(_VECTOR, [key]):
                    if kept and kept == _with_checksum(key, vector := kept[:-4]):
                        found[key] = vector
            now = time.time()  # noting every use would rewrite the file on every run
            uses = ((now, key, now - DAY) for key in found)
            database.executemany("update vectors set used=? where key=? and used<?", uses)

        self._transact(read)
        return found

    def keep(self, vectors: Mapping[bytes, bytes]) -> None:
        def write(database: sqlite3.Connection) -> None:
            rows = ((key, time.time(), _with_checksum(key, own)) for key, own in vectors.items())
            database.executemany("replace into vectors values (?, ?, ?)", rows)
            while database.execute(_BYTES_IN_USE).fetchone()[0] > MOST_BYTES:
                if not database.execute(_DROP_OLDEST_TENTH).rowcount:
                    break

        self._transact(write)

    def _transact(self, work: Callable[[sqlite3.Connection], None]) -> None:
        if self.fault or not self.is_on:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=30)) as database, database:
                database.executescript(_TABLES)
                work(database)
        except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
            self.fault = str(error)


def _with_checksum(key: bytes, vector: bytes) -> bytes:
    """SQLite does not notice a changed byte."""
    return vector + crc32(key + vector).to_bytes(4)

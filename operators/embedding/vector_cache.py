"""Vectors on disk, so that no text is embedded twice."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing

from portwire.operators.cache_folder import cache_root

MOST_BYTES = 1 << 30
DAY = 86_400
_TABLES = """
    pragma synchronous = normal;
    create table if not exists vectors (key blob primary key, used real, vector blob);
    create index if not exists by_use on vectors (used);
"""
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

    def __init__(self) -> None:
        self.path = cache_root() / "vectors.sqlite"
        self.fault = ""

    def find(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}

        def read(database: sqlite3.Connection) -> None:
            for key in keys:
                found.update(database.execute("select key, vector from vectors where key=?", [key]))
            now = time.time()  # noting every use would rewrite the file on every run
            uses = ((now, key, now - DAY) for key in found)
            database.executemany("update vectors set used=? where key=? and used<?", uses)

        self._transact(read)
        return found

    def keep(self, vectors: Mapping[bytes, bytes]) -> None:
        def write(database: sqlite3.Connection) -> None:
            rows = ((key, time.time(), vector) for key, vector in vectors.items())
            database.executemany("replace into vectors values (?, ?, ?)", rows)
            while database.execute(_BYTES_IN_USE).fetchone()[0] > MOST_BYTES:
                if not database.execute(_DROP_OLDEST_TENTH).rowcount:
                    break

        self._transact(write)

    def _transact(self, work: Callable[[sqlite3.Connection], None]) -> None:
        if self.fault:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=30)) as database, database:
                database.executescript(_TABLES)
                work(database)
        except (OSError, sqlite3.Error) as error:
            self.fault = str(error)

"""A PostgreSQL server of the tests' own: on loopback, behind a password, in a temporary folder."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from needs import need

USER, PASSWORD = "tester", "s3cr3t/p@ss:word"


@contextmanager
def server():
    """Yields its URL, without the password."""
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    need(found, "PostgreSQL is not installed (Debian's package postgresql)")
    owner = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:  # pytest's folders are closed to other users

        def call(program, *arguments):
            command = [found[-1].with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=owner, check=True)

        Path(folder, "password").write_text(PASSWORD)
        if owner:
            for path in (folder, Path(folder, "password")):
                shutil.chown(path, owner)
        login = ("-U", USER, "--pwfile=password", "--auth=scram-sha-256")
        call("initdb", *login, "--encoding=UTF8", "--no-locale", "--no-sync")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        options = f"-h 127.0.0.1 -p {port} -c unix_socket_directories= -c fsync=off"
        call("pg_ctl", "start", "--wait", "-l", "log", "-o", options)
        try:
            yield f"postgresql://{USER}@127.0.0.1:{port}/postgres"
        finally:
            call("pg_ctl", "stop", "--wait", "-m", "immediate")

"""PostgreSQL and MariaDB on loopback, each in a temporary folder, and a line that can be cut."""

import os
import select
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from urllib.parse import quote

PASSWORD = "s3cr@t/ñ?#:word"  # of the account `studypath`, with all that a URL finds awkward
DEBIAN = [*sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True), "/usr/sbin"]
MODE = "ANSI_QUOTES,NO_BACKSLASH_ESCAPES"  # so that both take the same SQL
PROGRAMS = {"postgresql": ("initdb", "postgres"), "mariadb": ("mariadb-install-db", "mariadbd")}


def programs(kind):
    path = os.pathsep.join([*DEBIAN, os.environ["PATH"]])
    return [shutil.which(name, path=path) for name in PROGRAMS[kind]]


@dataclass
class Server:
    kind: str
    port: int

    def url(self, database, port=None):
        account = f"studypath:{quote(PASSWORD, safe='')}"
        return f"{self.kind}://{account}@127.0.0.1:{port or self.port}/{database}"

    def connect(self, database=None):
        """As its administrator."""
        where = {"host": "127.0.0.1", "port": self.port}
        if self.kind == "mariadb":
            import pymysql

            return pymysql.connect(**where, user="root", database=database, sql_mode=MODE)
        import pg8000.dbapi

        return pg8000.dbapi.connect("postgres", **where, database=database or "postgres")

    def run(self, database, *statements):
        with closing(self.connect(database)) as connection:
            connection.autocommit = True  # pg8000's way; PyMySQL commits below
            for statement in statements:
                connection.cursor().execute(statement)
            if self.kind == "mariadb":
                connection.commit()


def insertions(table, columns, rows):
    def literal(value):
        return "NULL" if value is None else "'" + str(value).replace("'", "''") + "'"

    names, rows = ", ".join(f'"{name}"' for name in columns), iter(rows)
    while some := list(islice(rows, 5000)):
        values = ", ".join(f"({', '.join(map(literal, row))})" for row in some)
        yield f'INSERT INTO "{table}" ({names}) VALUES {values}'


@contextmanager
def serving(kind):
    prepare, serve = programs(kind)
    with socket.create_server(("127.0.0.1", 0)) as free:
        server = Server(kind, free.getsockname()[1])
    with tempfile.TemporaryDirectory() as folder:
        how = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.geteuid() == 0:  # neither runs as root
            shutil.chown(folder, "nobody")
            how["user"] = "nobody"
        data = f"{folder}/data"
        if kind == "postgresql":
            first = [prepare, "-D", data, "-U", "postgres", "-E", "UTF8", "--no-locale", "-N"]
            subprocess.run(first, check=True, **how)
            rules = "host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256"
            Path(data, "pg_hba.conf").write_text(rules)
            command = [serve, "-D", data, "-h", "127.0.0.1", "-p", str(server.port), "-k", "", "-F"]
            account = f"CREATE USER studypath PASSWORD '{PASSWORD}'"
        else:
            same = ["--no-defaults", f"--datadir={data}", "--innodb-log-file-size=16M"]
            same += ["--innodb-flush-method=nosync", "--skip-name-resolve", "--skip-sync-frm"]
            first = [prepare, *same, "--auth-root-authentication-method=normal", "--skip-test-db"]
            subprocess.run(first, check=True, **how)
            command = [serve, *same, "--bind-address=127.0.0.1", f"--port={server.port}"]
            command += [f"--socket={folder}/socket", "--character-set-server=utf8mb4"]
            account = f"CREATE USER studypath IDENTIFIED BY '{PASSWORD}'"
        with subprocess.Popen(command, **how) as process:
            try:
                _await(server, process)
                server.run(None, account)
                yield server
            finally:
                process.terminate()


def _await(server, process):
    for _ in range(600):
        assert process.poll() is None, f"{server.kind} stopped as it started"
        with suppress(Exception):
            return server.connect().close()
        time.sleep(0.1)
    raise TimeoutError(server.kind)


@contextmanager
def line(server, cut_at, nth):
    """A port that leads to the server, until the nth query with `cut_at` in it is half answered."""

    def relay():
        asked = 0
        with door.accept()[0] as near, socket.create_connection(("127.0.0.1", server.port)) as far:
            while True:
                for side in select.select([near, far], [], [])[0]:
                    if not (said := side.recv(2**16)):
                        return
                    if side is near:
                        asked += cut_at in said
                        far.sendall(said)
                    elif asked == nth and len(said) > 1000:
                        return near.sendall(said[: len(said) // 2])
                    else:
                        near.sendall(said)

    with socket.create_server(("127.0.0.1", 0)) as door:
        threading.Thread(target=relay, daemon=True).start()
        yield door.getsockname()[1]

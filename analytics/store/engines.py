"""Connections to the two database engines, set up safely, and the number of the stored format."""

import os
import sqlite3
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import duckdb

from analytics.errors import AnalyticsError
from analytics.store import disk

Connection = duckdb.DuckDBPyConnection
FORMAT = 2
SCHEMA = Path(__file__).with_name("schema")
# The storage version is pinned so that a file does not depend on the installed DuckDB.
SAFE: dict[str, Any] = {
    "allocator_background_threads": True,  # so that an idle instance gives its memory back
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "enable_external_file_cache": False,  # an instance outlives the files that it has read
    "python_enable_replacements": False,
    "storage_compatibility_version": "v1.4.0",
    "temp_directory": "",  # else children's data could spill into the current folder
}
# By process, since a fork inherits none of an instance's threads.
_idle: defaultdict[int, deque[Connection]] = defaultdict(lambda: deque(maxlen=4))


@dataclass(frozen=True)
class Tables:
    """An open course: its imports in DuckDB, and everything else in SQLite."""

    con: Connection
    db: sqlite3.Connection


def script(name: str) -> str:
    return (SCHEMA / f"{name}.sql").read_text(encoding="utf-8")


def check_format(version: int, label: str) -> None:
    if version > FORMAT:
        raise AnalyticsError(
            f"{label} was saved by a newer StudyPath (format {version}; this one reads {FORMAT}).",
            "Upgrade StudyPath to open it. Nothing was changed.",
        )
    if version < FORMAT:
        raise disk.Damaged("a file is empty or out of date")


def new_duckdb() -> AbstractContextManager[Connection]:
    """A database in memory, with no tables."""
    return _opened(":memory:", "READ_WRITE")


def read_duckdb(path: Path) -> AbstractContextManager[Connection]:
    return _opened(path, "READ_ONLY")


@contextmanager
def _opened(path: Path | str, options: str) -> Iterator[Connection]:
    """A database, as `course`, in an instance of DuckDB that nobody else is using.

    Starting an instance takes longer than reading a class, so one is used again unless it failed.
    """
    idle = _idle[os.getpid()]
    try:
        instance = idle.pop()
    except IndexError:
        instance = duckdb.connect(config=SAFE)
    try:
        with instance.cursor() as con:
            attach(con, path, "course", options)
            yield con.execute("USE course")
        instance.execute("DETACH course")
    except BaseException:
        instance.close()
        raise
    idle.append(instance)


def create_tables(con: Connection) -> None:
    """Give a new database a course's tables. Each instance keeps an empty set to copy."""
    try:
        con.execute("FROM memory.format")
    except duckdb.CatalogException:
        con.execute(f"USE memory; {script('imports')}; USE course")
    con.execute("COPY FROM DATABASE memory TO course (SCHEMA)")


def attach(con: Connection, path: Path | str, name: str, options: str = "READ_ONLY") -> None:
    literal = str(path).replace("'", "''")  # ATTACH takes no parameters
    disk.patiently(lambda: con.execute(f"ATTACH '{literal}' AS {name} ({options})"))


def save_duckdb(con: Connection, path: Path) -> None:
    """Write an in-memory database to a new file."""
    [(rows,)] = con.execute("SELECT sum(estimated_size) FROM duckdb_tables()").fetchall()
    # Small blocks keep a small class small, but DuckDB packs numbers only into larger ones.
    block = 65536 if rows > 150_000 else 16384
    attach(con, path, "new", f"STORAGE_VERSION 'v1.4.0', BLOCK_SIZE {block}")
    con.execute("COPY FROM DATABASE course TO new; CHECKPOINT new; DETACH new")
    if path.with_name(f"{path.name}.wal").exists():  # closing keeps quiet about a full disk
        raise OSError("the new file was not finished")


def new_sqlite(schema: str = "") -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None)
    db.executescript(f"PRAGMA page_size = 1024; PRAGMA user_version = {FORMAT}; {schema}")
    return db


@contextmanager
def open_sqlite(path: Path, label: str) -> Iterator[sqlite3.Connection]:
    """One transaction on an existing file. Deleted rows are overwritten, and no journal stays."""
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", 30, uri=True)) as db, db:
        db.executescript("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")
        check_format(db.execute("PRAGMA user_version").fetchone()[0], label)
        yield db


def save_sqlite(db: sqlite3.Connection, path: Path) -> None:
    """Write a new file with only the live rows in it."""
    db.execute("VACUUM INTO ?", [str(path)])


def stored(value: Any) -> Any:
    """A value as SQLite keeps it: times as ISO text."""
    return value.isoformat(" ") if isinstance(value, datetime) else value

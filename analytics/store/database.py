"""Opening a course's two files, briefly and behind a lock, so that app and commands can share it.

Entries are changed in place, in a transaction. Anything that touches imports writes both files
anew, because DuckDB overwrites live blocks and keeps deleted bytes. The new pair counts from the
moment that a `ready` file lies beside it; after a kill, whoever opens the course next moves it in.
"""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from analytics.course import clock
from analytics.store import disk, engines, entry_tables, format_1, removals
from analytics.store.engines import Tables
from analytics.store.layout import CourseFiles

LARGEST_KEPT_BYTES = 256_000  # of a result that outlasts an import, as it may well still be good


def locked(
    files: CourseFiles, *, reading: bool = False, wait: bool = True
) -> AbstractContextManager[None]:
    return disk.locked(files.beside("duckdb.lock"), _label(files), reading=reading, wait=wait)


@contextmanager
def read(files: CourseFiles) -> Iterator[Tables]:
    with locked(files, reading=True):
        if _cannot_migrate(files):
            with _migrated(files) as tables:
                yield tables
        else:
            with _entries(files) as db, engines.read_duckdb(files.imports) as con:
                yield _checked(Tables(con, db), files)


@contextmanager
def read_entries(files: CourseFiles) -> Iterator[sqlite3.Connection]:
    if _cannot_migrate(files):
        with read(files) as tables:
            yield tables.db
    else:
        with locked(files, reading=True), _entries(files) as db:
            yield db


@contextmanager
def enter(files: CourseFiles) -> Iterator[sqlite3.Connection]:
    """One transaction on the entries. It does not open the imports."""
    with locked(files), _entries(files) as db:
        yield db
        db.execute("UPDATE course SET entered_at = ?", [engines.stored(clock.now())])
        disk.stamp(files.beside("duckdb.stamp"))


@contextmanager
def rewrite(
    files: CourseFiles, source: CourseFiles | None = None, *, only_adding: bool = False
) -> Iterator[Tables]:
    """The course in memory, or `source` in its stead. If the block succeeds, that is the course."""
    with locked(files):
        _finish(files)
        is_new = not source and _unwritten(files)
        with new(files) if is_new else _in_memory(source or files) as tables:
            yield tables
            _install(tables, files, only_adding=only_adding)


def create(files: CourseFiles) -> None:
    """Give a new course its files, if filling it has not done so."""
    with locked(files), _entries(files):
        pass


@contextmanager
def blank(name: str = "") -> Iterator[Tables]:
    """An empty course, in memory."""
    schema = engines.script("course") + entry_tables.schema()
    with engines.new_duckdb() as con, closing(engines.new_sqlite(schema)) as db:
        engines.create_tables(con)
        con.execute("INSERT INTO format (version) VALUES (?)", [engines.FORMAT])
        db.execute(
            "INSERT INTO course (name, created_at, secret) VALUES (?, ?, ?)",
            [name, engines.stored(clock.now()), secrets.token_hex(32)],
        )
        yield Tables(con, db)


def rename(files: CourseFiles, name: str) -> None:
    with locked(files), _entries(files) as db:
        db.execute("UPDATE course SET name = ?", [name])


def sound_copy(files: CourseFiles) -> dict[Path, bytes]:
    """The course's files as they are on the disk, once every block has been read."""
    opened = _migrated if _cannot_migrate(files) else _in_memory
    with locked(files, reading=True), opened(files) as tables:
        if tables.db.execute("PRAGMA quick_check").fetchone()[0] != "ok":
            raise disk.Damaged("its entries are damaged")
        return {path: path.read_bytes() for path in (files.imports, files.entries) if path.exists()}


def delete(files: CourseFiles) -> None:
    with locked(files):
        lock = files.beside("duckdb.lock")
        beside = set(lock.parent.glob(f"{files.course_id}.*")) - {lock}
        disk.remove(files.staging, files.cache, *beside)
    lock.unlink(missing_ok=True)


def recover(files: CourseFiles) -> None:
    """Finish or discard a change that was cut short. It raises if the course is in use."""
    with locked(files, wait=False):
        _finish(files)


@contextmanager
def _entries(files: CourseFiles) -> Iterator[sqlite3.Connection]:
    if (files.staging / "ready").exists():
        _finish(files)
    if not files.entries.exists():
        with new(files) if _unwritten(files) else _migrated(files) as tables:
            disk.remove(files.beside("duckdb.new"), files.beside("duckdb.new.wal"))  # 1.0's drafts
            _install(tables, files)
    with engines.open_sqlite(files.entries, _label(files)) as db:
        yield db


@contextmanager
def new(files: CourseFiles) -> Iterator[Tables]:
    """An empty course in memory, which keeps the erasures of a deleted one of its name."""
    secret, erased = removals.inherited(files)
    with blank(files.name) as tables:
        tables.db.execute("UPDATE course SET secret = coalesce(?, secret)", [secret])
        tables.db.executemany("INSERT INTO erased VALUES (?, ?)", erased)
        yield tables


@contextmanager
def _migrated(files: CourseFiles) -> Iterator[Tables]:
    """A course of format 1, in memory and in today's format."""
    with blank(files.name) as tables:
        format_1.read_course(files.imports, tables, _label(files))
        yield tables


def _cannot_migrate(files: CourseFiles) -> bool:
    return not files.entries.exists() and disk.is_read_only(files.entries.parent)


@contextmanager
def _in_memory(files: CourseFiles) -> Iterator[Tables]:
    with engines.new_duckdb() as con, closing(engines.new_sqlite()) as db:
        with _entries(files) as entries:
            entries.backup(db)
        engines.attach(con, files.imports, "old")
        con.execute("COPY FROM DATABASE old TO course; DETACH old")
        yield _checked(Tables(con, db), files)


def _unwritten(files: CourseFiles) -> bool:
    """Whether it is a course that is being made, and that nothing has been saved in."""
    return files.unlisted.exists() and not files.imports.exists()


def _checked(tables: Tables, files: CourseFiles) -> Tables:
    [(version, *generation)] = tables.con.execute("FROM format").fetchall()
    engines.check_format(version, _label(files))
    if tuple(generation) != tables.db.execute("SELECT generation FROM course").fetchone():
        raise disk.Damaged("its two files do not belong together")
    return tables


def _install(tables: Tables, files: CourseFiles, *, only_adding: bool = False) -> None:
    generation, ready = secrets.token_hex(8), files.staging / "ready"
    tables.con.execute("UPDATE format SET generation = ?", [generation])
    tables.db.execute("UPDATE course SET generation = ?", [generation])
    disk.folder(files.staging.parent)
    disk.remove(files.staging)
    try:
        disk.folder(files.staging)
        engines.save_duckdb(tables.con, files.staging / files.imports.name)
        engines.save_sqlite(tables.db, files.staging / files.entries.name)
        for path in (*files.staging.iterdir(), files.staging, files.staging.parent):
            disk.sync(path)
        large = [path for path in files.cache.glob("*") if path.stat().st_size > LARGEST_KEPT_BYTES]
        disk.remove(*(large if only_adding else [files.cache]))
        disk.stamp(files.beside("duckdb.stamp"))
        ready.touch()
        disk.sync(files.staging)
    finally:
        _finish(files)


def _finish(files: CourseFiles) -> None:
    if (files.staging / "ready").exists():
        # SQLite would play the old file's journal into the new one.
        disk.remove(files.beside("sqlite-journal"))
        for path in (files.imports, files.entries):
            if (files.staging / path.name).exists():
                disk.replace(files.staging / path.name, path)
    disk.remove(files.staging)


def _label(files: CourseFiles) -> str:
    return f"The course “{files.name}”" if files.name else "A course"

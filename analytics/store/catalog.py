"""The catalog: which courses there are, who may open them, and what was done.

All but the staff, the settings and the audit log can be rebuilt from the courses' own files.
"""

import logging
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from pathlib import Path

from analytics.course import clock
from analytics.errors import AnalyticsError
from analytics.store import database, disk, engines, format_1, layout
from analytics.store.access import OWNER, Viewer
from analytics.store.layout import CATALOG, OLD_CATALOG, CourseFiles

LABEL = "The workspace"
TABLES = ("courses", "members", "grants", "links", "settings", "audit")
REBUILT = "rebuilt"  # in `settings`, until a restore has brought the staff back
UNNAMED = "Recovered course"


@dataclass(frozen=True)
class Catalog:
    courses: dict[str, str]  # name to id, in name order
    members: dict[str, Viewer]
    grants: frozenset[tuple[str, str]]  # e-mail and course id
    settings: dict[str, str]
    last_erasure: int  # its row in the audit log, which hears of it once it is complete; or 0

    def rights(self, email: str) -> set[str]:
        """A word for a member's role and one for each course, to tell later whether one went."""
        return {repr(self.members.get(email)), *(id_ for who, id_ in self.grants if who == email)}


def read(root: Path) -> Catalog:
    return _read(root, disk.revision(_stamp(root), f"{root}/{CATALOG}"))


@contextmanager
def reading(root: Path) -> Iterator[sqlite3.Connection]:
    opened = _migrated_in_memory if _cannot_migrate(root) else _opened
    with _locked(root, reading=True), opened(root) as db:
        yield db


@contextmanager
def writing(root: Path) -> Iterator[sqlite3.Connection]:
    """One transaction."""
    with _locked(root), _opened(root) as db:
        db.execute("BEGIN IMMEDIATE")
        yield db
        disk.stamp(_stamp(root))


def log(
    db: sqlite3.Connection, viewer: Viewer, action: str, course: str = "", detail: str = ""
) -> None:
    """Add to the audit log. Nothing here may identify a learner."""
    row = [engines.stored(clock.now()), viewer.email, action, course, detail]
    db.execute("INSERT INTO audit VALUES (?, ?, ?, ?, ?)", row)


def insert(db: sqlite3.Connection, table: str, rows: Iterable[tuple]) -> None:
    """Add whole rows, except where their key is taken."""
    for row in rows:
        query = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})"
        db.execute(query, list(map(engines.stored, row)))


def unused(name: str, taken: Iterable[str]) -> str:
    """The name, or if that is taken in any letter case, the first free of “Name (2)” and so on."""
    folded = {other.casefold() for other in taken}
    tries = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(free for free in tries if free.casefold() not in folded)


def mark_deleted(files: CourseFiles) -> None:
    """Take a course off the list without needing any room on the disk."""
    with _locked(files.root):
        disk.stamp(_stamp(files.root))
        disk.folder(files.deleted.parent)
        files.deleted.touch()
        disk.sync(files.deleted.parent)


def strike_out(files: CourseFiles) -> None:
    with writing(files.root) as db:
        for table in ("courses", "grants", "links"):
            db.execute(f"DELETE FROM {table} WHERE course_id = ?", [files.course_id])


def prepare(root: Path) -> bool:
    """Make a catalog that is new, of format 1, damaged or lost. Returns whether it had to."""
    with suppress(AnalyticsError):
        if (root / CATALOG).exists() or _cannot_migrate(root):
            read(root)
            return False
    finished = root / "workspace.next"
    with _locked(root):
        if (root / CATALOG).exists():
            with suppress(disk.Damaged), _opened(root):
                return False  # someone else has just made it
        if not finished.exists():
            with closing(engines.new_sqlite(engines.script("workspace"))) as db:
                _fill(db, root)
                disk.remove(draft := root / "workspace.draft")
                engines.save_sqlite(db, draft)
                disk.replace(draft, finished)
        format_1.retire_catalog(root)
        disk.stamp(_stamp(root))
        disk.replace(finished, root / CATALOG)
    return True


def adopt(root: Path) -> None:
    """List the courses whose files are there but which the catalog has lost."""
    for files in layout.courses_on_disk(root, but=read(root).courses.values()):
        if files.unlisted.exists() or files.deleted.exists():
            continue
        name, created, links = "", clock.now(), []
        # One that cannot be read is listed too, so that it can be restored or deleted.
        with suppress(AnalyticsError), database.read_entries(files) as entries:
            name, created = entries.execute("SELECT name, created_at FROM course").fetchone()
            links = entries.execute("SELECT token_hash FROM entered_links").fetchall()
        with writing(root) as db:
            taken = [other for (other,) in db.execute("SELECT name FROM courses")]
            name = unused(name or UNNAMED, taken)
            insert(db, "courses", [(files.course_id, name, created)])
            insert(db, "links", [(token_hash, files.course_id) for (token_hash,) in links])
            log(db, OWNER, "recover course", name)


def _fill(db: sqlite3.Connection, root: Path) -> None:
    """From format 1's catalog, or else from whatever a damaged one still gives."""
    saved: Mapping[str, list[tuple]] | None = format_1.take_over_catalog(root, TABLES)
    if saved is None and layout.courses_on_disk(root):
        logging.getLogger(__name__).warning(
            "The list of courses was damaged or missing, and has been rebuilt from their files. "
            "`studypath restore BACKUP --no-courses` brings back staff, settings and the audit log."
        )
        saved = {"settings": [(REBUILT, "{}")]}
        disk.remove(*root.glob(f"{layout.PENDING}/*.unlisted"))  # in doubt, keep the course
        with closing(sqlite3.connect(_damaged(root) if _damaged(root).exists() else "")) as old:
            for table in TABLES:
                with suppress(sqlite3.DatabaseError):
                    insert(db, table, old.execute(f"SELECT * FROM {table}"))
    for table, rows in (saved or {}).items():
        insert(db, table, rows)


@lru_cache(maxsize=4)
def _read(root: Path, revision: str) -> Catalog:
    with reading(root) as db:
        deleted = {path.stem for path in root.glob(f"{layout.PENDING}/*.deleted")}
        courses = db.execute("SELECT name, course_id FROM courses").fetchall()
        query = "SELECT max(rowid) FROM audit WHERE action IN ('erase', 'delete course')"
        [(last_erasure,)] = db.execute(query)
        members = db.execute("SELECT email, role, sees_names FROM members ORDER BY 1")
        return Catalog(
            courses={
                name: course_id
                for name, course_id in sorted(courses, key=lambda row: row[0].lower())
                if course_id not in deleted
            },
            members={email: Viewer(email, role, bool(names)) for email, role, names in members},
            grants=frozenset(db.execute("SELECT email, course_id FROM grants")),
            settings=dict(db.execute("SELECT name, value FROM settings")),
            last_erasure=last_erasure or 0,
        )


@contextmanager
def _opened(root: Path) -> Iterator[sqlite3.Connection]:
    """A file that proves damaged is set aside, so that the next command rebuilds it."""
    try:
        with engines.open_sqlite(root / CATALOG, LABEL) as db:
            yield db
    except (disk.Damaged, sqlite3.DatabaseError) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if isinstance(error, disk.Damaged) or code in (
            sqlite3.SQLITE_CORRUPT,
            sqlite3.SQLITE_NOTADB,
        ):
            disk.replace(root / CATALOG, _damaged(root))
            raise disk.Damaged("its list of courses is damaged, and will now be rebuilt") from error
        raise


def _cannot_migrate(root: Path) -> bool:
    return not (root / CATALOG).exists() and disk.is_read_only(root)


@contextmanager
def _migrated_in_memory(root: Path) -> Iterator[sqlite3.Connection]:
    if not (saved := format_1.catalog_rows(root, TABLES)):
        raise disk.Damaged("its list of courses is missing")
    with closing(engines.new_sqlite(engines.script("workspace"))) as db:
        for table, rows in saved.items():
            insert(db, table, rows)
        yield db


def _locked(root: Path, *, reading: bool = False) -> AbstractContextManager[None]:
    return disk.locked(root / f"{OLD_CATALOG}.lock", LABEL, reading=reading)


@lru_cache(maxsize=4)
def _stamp(root: Path) -> Path:
    return root / f"{OLD_CATALOG}.stamp"


def _damaged(root: Path) -> Path:
    return root / f"{CATALOG}.damaged"

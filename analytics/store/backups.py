"""A workspace as one zip file, made and restored while others keep working."""

import os
import re
import sqlite3
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from analytics.course import clock
from analytics.errors import AnalyticsError, NotAllowed
from analytics.store import catalog, database, disk, layout, personal_data, removals, synced
from analytics.store.layout import CATALOG, OLD_CATALOG, REMOVALS, RUNS, CourseFiles
from analytics.store.removals import Removed
from analytics.store.sign_ins import hashed
from analytics.store.workspace import Workspace

MEMBER = re.compile(
    r"(workspace|courses/[0-9a-f]{24})\.(duckdb|sqlite)|removals\.jsonl|runs/[\w-]+\.json"
)


@dataclass(frozen=True)
class Backup:
    """An unpacked backup in today's format, whose chosen courses have all been found sound."""

    root: Path
    courses: dict[str, str]  # name to id
    whole: bool  # no one course was chosen
    of_format_1: bool
    # For a workspace that never had these courses: what was erased or revoked since, by where
    # that was found, and whether the workspace that made the backup was among those places.
    removed_since: dict[Path, set[Removed]]
    knows_removals: bool

    def replaces(self, workspace: Workspace) -> list[str]:
        present = catalog.read(workspace.path).courses
        return [name for name, course_id in present.items() if course_id in self.courses.values()]


def is_backup(path: Path) -> bool:
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return bool({CATALOG, OLD_CATALOG} & set(archive.namelist()))
    return False


def back_up(workspace: Workspace, target: BinaryIO) -> list[str]:
    """Write every course that can be read, and return the problems with any that cannot."""
    _require_owner(workspace)
    root, problems = workspace.path, []
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.comment = os.fsencode(root)  # for `_removed_since`
        for course in workspace.courses():
            try:
                copies = database.sound_copy(course.files)
            except AnalyticsError as error:
                problems.append(str(error))
                continue
            for path, content in copies.items():
                archive.writestr(path.relative_to(root).as_posix(), content)
        if (root / CATALOG).exists():  # else it is of format 1, on a read-only disk
            with catalog.reading(root) as db:
                archive.writestr(CATALOG, db.serialize())
        for path in (*root.glob(OLD_CATALOG), *root.glob(REMOVALS), *root.glob(f"{RUNS}/*.json")):
            archive.writestr(path.relative_to(root).as_posix(), path.read_bytes())
    workspace.log("back up")
    return problems


def write_backup(workspace: Workspace, target: Path, if_incomplete: Path) -> list[str]:
    """`back_up` to a file. An earlier one of that name is replaced only by a complete backup."""
    if not target.parent.is_dir():
        raise AnalyticsError(f"There is no folder {target.parent}.", "Nothing was written.")
    if target.exists() and target.stat().st_size and not is_backup(target):
        raise AnalyticsError(f"{target} exists, and is no backup.", "Choose another name.")
    disk.remove(*target.parent.glob("studypath-backup-*.zip.partial"))
    with disk.whole_file(if_incomplete) as stream:
        problems = back_up(workspace, stream)
    if not problems:
        disk.replace(if_incomplete, target)
    return problems


@contextmanager
def opened(workspace: Workspace, source: Path, only: str | None = None) -> Iterator[Backup]:
    """Unpacked inside the workspace, so that children's data is in no shared temporary folder."""
    _require_owner(workspace)
    with source.open("rb") as stream, workspace.reshaping():  # which clears the folder away
        root = disk.folder(workspace.path / layout.PENDING / "backup.unpacked")
        try:
            with zipfile.ZipFile(stream) as archive:
                names = list(filter(MEMBER.fullmatch, archive.namelist()))
                archive.extractall(root, names)
                origin = Path(archive.comment.decode(errors="surrogateescape"))
        except (zipfile.BadZipFile, zlib.error):
            raise AnalyticsError(f"{source.name} is damaged, or is not a backup.") from None
        if not {CATALOG, OLD_CATALOG} & set(names):
            raise AnalyticsError(f"{source.name} is not a backup.", "`studypath backup` makes one.")
        copies = {
            course.name: course.files
            for course in Workspace(root).courses()
            if course.name.casefold() == (only or course.name).casefold()
            and course.files.imports.exists()
        }
        if only and not copies:
            raise AnalyticsError(f"{source.name} holds no course called “{only}”.")
        for files in copies.values():
            database.sound_copy(files)
        courses = {name: files.course_id for name, files in copies.items()}
        ids = set(catalog.read(root).courses.values())
        at_home = not ids or _has_had(workspace.path, ids)
        # Not on another computer's share, which a backup from elsewhere could name.
        is_local = origin.is_absolute() and not origin.drive.startswith("\\")
        old = origin if is_local and not at_home and _has_had(origin, ids) else None
        since = {} if at_home else _removed_since(root, ids, source, old)
        yield Backup(root, courses, not only, CATALOG not in names, since, at_home or bool(old))


def _has_had(root: Path, course_ids: Collection[str]) -> bool:
    """Whether a workspace has, or once had, any of these courses."""
    with suppress(OSError, ValueError):
        had = {files.course_id for files in layout.courses_on_disk(root)}
        return not had.union(one.course_id for one in removals.read(root)).isdisjoint(course_ids)
    return False


def _removed_since(
    unpacked: Path, course_ids: Collection[str], source: Path, old: Path | None
) -> dict[Path, set[Removed]]:
    """From the `old` workspace, and from other backups of these courses beside the `source`."""
    found = {old: removals.read(old)} if old else {}
    for path in sorted(source.parent.glob("*.zip"), reverse=True):
        damaged = (OSError, KeyError, zipfile.BadZipFile, zlib.error)
        with suppress(*damaged), zipfile.ZipFile(path) as other:
            if any(Path(name).stem in course_ids for name in other.namelist()):
                found[path] = removals.parse(other.read(REMOVALS))
    known, news = removals.read(unpacked), {}
    for place, removed in found.items():
        if new := {r for r in removed - known if r.course_id in course_ids or r.kind == "staff"}:
            news[place], known = new, known | new
    return news


def restore(workspace: Workspace, backup: Backup) -> list[str]:
    """Put the backup's courses in place, and return the staff who were let in again.

    Other courses stay, and so do today's staff. Whatever was erased or revoked stays so.
    """
    root, present = workspace.path, catalog.read(workspace.path)
    saved, known = removals.read(backup.root), removals.read(root)
    since = known.union(*backup.removed_since.values()) - saved
    removals.record(root, (saved | since) - known)
    held = {id_: _restore_course(root, backup, id_) for id_ in backup.courses.values()}
    # Into a workspace in use, an old list of staff would let in people who have since left.
    with_staff = not (present.courses or present.members) or catalog.REBUILT in present.settings
    if with_staff:  # the audit log names the other courses too, and a name may be a pupil's
        for course_id in {one.course_id for one in since} - set(backup.courses.values()):
            _erase_from_backup(root, backup, course_id)
    with catalog.reading(backup.root) as old, catalog.writing(root) as db:
        staff = _restore_staff(old, db, since) if with_staff else []
        names = dict(old.execute("SELECT course_id, name FROM courses"))  # as erasure left them
        detail = ", ".join(names[course_id] for course_id in backup.courses.values())
        catalog.log(db, workspace.viewer, "restore", detail=detail)
    synced.rewind(workspace, held)
    for record in backup.root.glob(f"{RUNS}/*.json") if backup.whole else ():
        disk.replace(record, disk.folder(root / RUNS) / record.name)
    return staff


def _restore_course(root: Path, backup: Backup, course_id: str) -> set[int]:
    """Returns the ids of its imports."""
    listed = {id_: name for name, id_ in catalog.read(root).courses.items()}
    files, last_import = CourseFiles(root, course_id, listed.get(course_id, "")), 0
    if files.deleted.exists():
        raise AnalyticsError("A deleted course is still being cleared away.", "Free some space.")
    # Its own list of erasures is a second copy, in case the workspace's was lost.
    with suppress(AnalyticsError), database.read_entries(files) as entries:
        [last_import] = entries.execute("SELECT last_import FROM course").fetchone()
        own = removals.aliases(course_id, entries.execute("SELECT * FROM erased"))
        removals.record(root, own - removals.read(root))
    if course_id not in listed:
        files.unlisted.touch()
    with database.rewrite(files, CourseFiles(backup.root, course_id)) as stored:
        removed = removals.of_course(root, course_id)
        personal_data.carry_out(stored, removed, backup.root, course_id)
        links = {link for (link,) in stored.db.execute("SELECT token_hash FROM entered_links")}
        ended = links & {one.hash for one in removed if one.kind == "link"}
        if backup.of_format_1 and course_id in listed:  # release 1.0 kept no list of ended links
            with catalog.reading(root) as db:
                ended |= links - {link for (link,) in db.execute("SELECT token_hash FROM links")}
        stored.db.executemany("DELETE FROM entered_links WHERE token_hash = ?", zip(ended))
        name = listed.pop(course_id, catalog.UNNAMED)
        if name.startswith(catalog.UNNAMED):
            saved = {id_: name for name, id_ in catalog.read(backup.root).courses.items()}
            name = catalog.unused(saved[course_id], listed.values())
        query = "UPDATE course SET name = ?, last_import = max(last_import, ?)"
        stored.db.execute(query, [name, last_import])
        held = stored.con.execute("SELECT import_id FROM imports").fetchall()
    with catalog.writing(root) as db:
        catalog.insert(db, "courses", [(course_id, name, clock.now())])
        db.execute("UPDATE courses SET name = ? WHERE course_id = ?", [name, course_id])
        db.execute("DELETE FROM links WHERE course_id = ?", [course_id])
        catalog.insert(db, "links", [(link, course_id) for link in links - ended])
    return {import_id for (import_id,) in held}


def _erase_from_backup(root: Path, backup: Backup, course_id: str) -> None:
    files = CourseFiles(backup.root, course_id)
    if files.imports.exists():
        removed = removals.of_course(root, course_id)
        with database.rewrite(files) as stored:
            personal_data.carry_out(stored, removed, backup.root, course_id)


def _restore_staff(
    old: sqlite3.Connection, db: sqlite3.Connection, since: set[Removed]
) -> list[str]:
    """Also the settings and the audit log. Anyone who has lost a right since is left out."""
    listed = {email for (email,) in db.execute("SELECT email FROM members")}
    lost = {one.hash for one in since if one.kind == "staff"}
    staff = [
        email
        for (email,) in old.execute("SELECT email FROM members ORDER BY 1")
        if email not in listed and hashed(email) not in lost
    ]
    for table in ("members", "grants"):
        catalog.insert(
            db, table, [r for r in old.execute(f"SELECT * FROM {table}") if r[0] in staff]
        )
    for table in ("settings", "audit"):
        held = set(db.execute(f"SELECT * FROM {table}"))
        catalog.insert(
            db, table, [r for r in old.execute(f"SELECT * FROM {table}") if r not in held]
        )
    db.execute("DELETE FROM settings WHERE name = ?", [catalog.REBUILT])
    return staff


def _require_owner(workspace: Workspace) -> None:
    if workspace.viewer.role != "owner":
        raise NotAllowed("Backups hold every name, so they are made on the server's command line.")

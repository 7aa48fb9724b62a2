"""A private folder of courses, as one viewer may see it."""

import secrets
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from analytics import wording
from analytics.course import Audience, clock
from analytics.course.settings import decode
from analytics.errors import AnalyticsError, NotAllowed
from analytics.locations import default_workspace
from analytics.store import catalog, database, disk, entry_tables, identities, layout, removals
from analytics.store.access import OWNER, Access, Viewer, access_for
from analytics.store.course import Course
from analytics.store.entries import Settings
from analytics.store.layout import CourseFiles

T = TypeVar("T")
LONGEST_NAME = 120
# Making a course takes the one lock that its name falls to, so several can be made at once.
NAME_LOCKS = 16


@dataclass(frozen=True)
class WorkspaceSettings:
    min_group: int = 10  # smaller groups are hidden outside a teacher's own class
    retention_months: int | None = None
    school_name: str = ""  # heads the board's report

    def __post_init__(self) -> None:
        if self.min_group < 3:
            raise AnalyticsError("Groups of one or two must stay hidden.", "Choose 3 or more.")


class Workspace:
    def __init__(self, path: Path | str | None = None, viewer: Viewer = OWNER) -> None:
        self.path = Path(path or default_workspace()).expanduser().resolve()
        self.viewer = viewer
        self._is_tidy = False
        self._prepare()
        self._first_rights = self._rights()

    def course_names(self) -> list[str]:
        return [course.name for course in self.courses()]

    def courses(self) -> list["Course"]:
        known = catalog.read(self.path)
        return [
            Course(self, course_id, name, access)
            for name, course_id in known.courses.items()
            if (access := self._access(known, course_id))
        ]

    def find(self, name: str) -> Course | None:
        known = catalog.read(self.path)
        if (stored := _stored_name(known, name)) and (
            access := self._access(known, known.courses[stored])
        ):
            return Course(self, known.courses[stored], stored, access)
        return None

    def course(self, name: str) -> Course:
        """Another teacher's course gives the same error as one that does not exist."""
        if course := self.find(name):
            return course
        names = self.course_names()
        known = wording.listed(names, 20)
        raise AnalyticsError(
            f"There is no course called “{name}”.",
            f"Choose one of: {known}." if names else "Import a file, or load the demo school.",
        )

    @contextmanager
    def filling(self, name: str) -> Iterator[Course]:
        """The course of this name, or a new one that exists only if the block succeeds."""
        name = _checked(name)
        if not _stored_name(catalog.read(self.path), name):
            self._tidy()
            with self._name_lock(zlib.crc32(name.casefold().encode(errors="replace"))):
                if not _stored_name(catalog.read(self.path), name):
                    with self._new_course(name) as course:
                        yield course
                    return
        if not (existing := self.find(name)):
            raise AnalyticsError(f"The name “{name}” is taken.", "Choose another for your course.")
        yield existing

    def rename_course(self, name: str, new_name: str) -> None:
        course, new_name = self.course(name), _checked(new_name)
        course.require_custody()
        with self.reshaping():
            if _stored_name(catalog.read(self.path), new_name) not in (None, course.name):
                raise AnalyticsError(f"The name “{new_name}” is taken.", "Choose another.")
            with catalog.writing(self.path) as db:
                query = "UPDATE courses SET name = ? WHERE course_id = ?"
                db.execute(query, [new_name, course.course_id])
                catalog.log(db, self.viewer, "rename course", new_name, f"was {course.name}")
            with suppress(AnalyticsError):  # a damaged course can be renamed too
                database.rename(course.files, new_name)

    def delete_course(self, name: str) -> None:
        """Delete a course for good. This works even on a full disk."""
        course = self.course(name)
        course.require_custody()
        with self.reshaping():
            secret = None
            with suppress(AnalyticsError), database.read_entries(course.files) as db:
                secret = identities.secret(db)
            catalog.mark_deleted(course.files)
            database.delete(course.files)
            with suppress(AnalyticsError):  # the disk is full even now
                removals.record_deletion(course.files, secret)
        self.log("delete course", course.name)

    def setting(self, kind: type[T]) -> T:
        return decode(kind, catalog.read(self.path).settings)

    def audience(self, *, teaches: bool = False) -> Audience:
        """Small groups are hidden from everyone but a class's own teacher."""
        return Audience(0 if teaches else self.setting(WorkspaceSettings).min_group)

    def save(self, settings: Settings) -> None:
        if isinstance(settings, WorkspaceSettings):
            self.require_manager()
        with catalog.writing(self.path) as db:
            entry_tables.apply(db, [settings])
            if isinstance(settings, WorkspaceSettings):
                catalog.log(db, self.viewer, "change settings", detail=repr(settings))

    def log(self, action: str, course: str = "", detail: str = "") -> None:
        """Add to the audit log. Only the owner may go on when the disk is full or read-only."""
        try:
            with catalog.writing(self.path) as db:
                catalog.log(db, self.viewer, action, course, detail)
        except AnalyticsError:
            if self.viewer != OWNER:
                raise

    def last_erasure(self) -> int:
        """A number that changes whenever a person is erased or a course is deleted."""
        return catalog.read(self.path).last_erasure

    def rights_withdrawn(self) -> bool:
        """Whether the viewer has lost anything since this object was made."""
        return not self._first_rights <= self._rights()

    def confirm_rights(self) -> None:
        """For a button or a download that was drawn before an administrator changed something."""
        if self.rights_withdrawn():
            raise NotAllowed("Your access has changed.", "Reload the page.")

    def require_manager(self) -> None:
        self.confirm_rights()
        if not self.viewer.manages:
            raise NotAllowed("Only an administrator can do this.")

    def _prepare(self) -> None:
        """Make the workspace if need be, and put right what a crash or an upgrade has left."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            disk.folder(self.path / layout.COURSES)
            made = catalog.prepare(self.path)
            layout.keep_private(self.path)
        except OSError as error:
            raise AnalyticsError(
                f"{self.path} cannot be used as a workspace ({error.strerror}).",
                "Name a folder that you can write to with --workspace.",
            ) from error
        rebuilt = catalog.REBUILT in catalog.read(self.path).settings
        if made or rebuilt or any(self.path.glob(f"{layout.PENDING}/*")):
            self._tidy()

    def _tidy(self) -> None:
        """Clear up after any crash: once, and not while someone else is making a course."""
        if not self._is_tidy:
            with suppress(AnalyticsError), self.reshaping(wait=False):
                self._is_tidy = True

    def _rights(self) -> set[str]:
        return set() if self.viewer == OWNER else catalog.read(self.path).rights(self.viewer.email)

    def _access(self, known: catalog.Catalog, course_id: str) -> Access | None:
        return access_for(self.viewer, granted=(self.viewer.email, course_id) in known.grants)

    @contextmanager
    def _new_course(self, name: str) -> Iterator[Course]:
        self.confirm_rights()
        if self.viewer.role == "researcher":
            raise NotAllowed("A researcher cannot add a course.", "Ask an administrator.")
        course_id = secrets.token_hex(12)
        course = Course(self, course_id, name, Access(True, True, True))
        disk.folder(course.files.unlisted.parent)
        course.files.unlisted.touch()
        try:
            yield course
            database.create(course.files)
            with catalog.writing(self.path) as db:
                catalog.insert(db, "courses", [(course_id, name, clock.now())])
                if self.viewer != OWNER:
                    catalog.insert(db, "grants", [(self.viewer.email, course_id)])
        finally:
            self._clear_up([course.files.unlisted])

    def _name_lock(self, number: int, *, wait: bool = True) -> AbstractContextManager[None]:
        lock = self.path / layout.COURSES / f"reshaping-{number % NAME_LOCKS}.lock"
        return disk.locked(lock, catalog.LABEL, wait=wait)

    @contextmanager
    def reshaping(self, *, wait: bool = True) -> Iterator[None]:
        """Keep others from making or deleting courses, and clear up any crash before and after."""
        with ExitStack() as held:
            for number in range(NAME_LOCKS):
                held.enter_context(self._name_lock(number, wait=wait))
            pending = disk.folder(self.path / layout.PENDING)
            self._clear_up(pending.iterdir())
            with suppress(AnalyticsError):
                catalog.adopt(self.path)
            try:
                yield
            finally:
                self._clear_up(pending.iterdir())

    def _clear_up(self, pending: Iterable[Path]) -> None:
        for path in list(pending):
            files = CourseFiles(self.path, path.stem)
            with suppress(AnalyticsError):  # the course is in use, or the disk is still full
                if path == files.staging:
                    database.recover(files)
                    continue
                marker = path in (files.unlisted, files.deleted)
                if marker and files.course_id not in catalog.read(self.path).courses.values():
                    database.delete(files)
                if path == files.deleted:
                    catalog.strike_out(files)
                disk.remove(path)


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise AnalyticsError(f"A course needs a name of 1 to {LONGEST_NAME} characters.")
    return name


def _stored_name(known: catalog.Catalog, typed: str) -> str | None:
    if typed in known.courses:
        return typed
    folded = " ".join(typed.split()).casefold()
    return next((name for name in known.courses if name.casefold() == folded), None)

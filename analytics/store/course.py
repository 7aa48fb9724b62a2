"""One class in one term, as one viewer may see and change it."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property
from pathlib import Path
from threading import Lock, RLock
from typing import TYPE_CHECKING, Any, TypeVar

import cachetools
import pandas as pd

from analytics.course import CourseView, clock, col
from analytics.course.audience import NO_REPLAY, sealed
from analytics.course.pseudonyms import pseudonymous
from analytics.course.settings import decode
from analytics.course.view import midnight
from analytics.errors import NotAllowed
from analytics.store import catalog, database, entry_tables
from analytics.store.access import Access
from analytics.store.entries import Change, Choice, Removal
from analytics.store.layout import CourseFiles
from analytics.store.load import Contents, load
from analytics.store.results import CourseStore

if TYPE_CHECKING:
    from analytics.store.workspace import Workspace

T = TypeVar("T")
# Recent views stay in memory, up to about this many events in all, so that a click reads no file.
EVENTS_IN_MEMORY = 8_000_000
ANONYMOUS = Access(teaches=False, individuals=True, names=False)


def _view_in(held: Contents | CourseView) -> Any:
    return held.view if isinstance(held, Contents) else held


def _is_current(view: Any) -> bool:
    now = clock.now(view.settings.time_zone)
    return view.store.is_current and view.now <= now < view.good_until


def _weight(held: Contents | CourseView) -> int:
    return min(max(len(_view_in(held).events), 60_000), EVENTS_IN_MEMORY // 3)


_recent: cachetools.LRUCache = cachetools.LRUCache(EVENTS_IN_MEMORY, getsizeof=_weight)
_recent_lock = Lock()
_loading: defaultdict[Path, RLock] = defaultdict(RLock)


@dataclass(frozen=True)
class Course:
    workspace: "Workspace"
    course_id: str
    name: str
    access: Access

    @cached_property
    def files(self) -> CourseFiles:
        return CourseFiles(self.workspace.path, self.course_id, self.name)

    def view(self, as_of: date | str | None = None) -> CourseView:
        """The course as it stood before a date; by default, as it stands now."""
        if as_of is not None and not self.access.individuals:
            raise NotAllowed(NO_REPLAY)
        day = None if as_of is None else midnight(as_of)
        return self._for_viewer(day, lambda whole: whole.shown(day))

    def whole(self) -> CourseView:
        """Like `view`, but with every term, and the stragglers who came after teaching ended."""
        return self._for_viewer("whole", lambda whole: whole)

    def for_research(self) -> CourseView:
        """The whole course under pseudonyms, even for a viewer who may see names."""
        if not self.access.individuals:
            raise NotAllowed("A row for each learner needs its own permission.")
        return replace(self, access=replace(self.access, names=False)).whole()

    def for_pooling(self) -> "Course":
        """With nothing withheld, for rows that are kept for every viewer and shown only as totals.

        Pseudonyms would drop a class's small groups, which add up to large ones over a school.
        """
        return replace(self, access=replace(self.access, individuals=True, names=True))

    def now(self) -> datetime:
        """The time where the course is taught, with which everything entered in it is dated."""
        return clock.now(self._contents().view.settings.time_zone)

    def people(self) -> pd.DataFrame:
        """Everyone, staff included, with `role`, `status`, `events` and `last_event`."""
        self.require_names()
        people = self._contents().people
        gone = people["withdrawn"] <= max(self._contents().view.as_of, self.now())
        return people.assign(status=gone.map({True: "withdrawn", False: "enrolled"}))

    def staff_count(self) -> int:
        return int((self._contents().people["role"] == "staff").sum())

    def last_active(self) -> pd.Timestamp:
        """When the course last gained an event, a mark or an entry."""
        return self._contents().last_active

    def setting(self, kind: type[T]) -> T:
        """As the teacher saved it, without loading the course."""
        self.require_teacher()
        with database.read_entries(self.files) as db:
            return decode(kind, entry_tables.settings(db))

    def save(self, *changes: Change) -> None:
        """Save entries, removals and settings in this order: all of them, or none."""
        self.require_teacher()
        every = [each for change in changes for each in (change, *self._under_earlier_ids(change))]
        with database.enter(self.files) as db:
            entry_tables.apply(db, every)

    def require_teacher(self) -> None:
        self.workspace.confirm_rights()
        if not self.access.teaches:
            raise NotAllowed(f"Only a teacher of “{self.name}” can change it.")

    def require_names(self) -> None:
        if not self.access.names:
            raise NotAllowed("This needs permission to see learners' names.")

    def require_custody(self) -> None:
        """For renaming, deleting, exporting and erasing, which an administrator may do too."""
        self.workspace.confirm_rights()
        if not (self.access.teaches or self.workspace.viewer.manages):
            raise NotAllowed("Only the course's teacher or an administrator can do this.")

    def _under_earlier_ids(self, change: Change) -> list[Removal]:
        """Taking back a pin or a block must also find one made when the resource had another id."""
        if not (isinstance(change, Removal) and change.kind is Choice):
            return []
        return [
            Removal(Choice, {**change.equal, col.RESOURCE: earlier})
            for earlier, now in self._contents().renamed.items()
            if now == change.equal.get(col.RESOURCE)
        ]

    def _for_viewer(self, which: object, cut: Callable[[CourseView], CourseView]) -> CourseView:
        """The audience boundary, which every view passes on its way out of the store."""
        audience = self.workspace.audience(teaches=self.access.teaches)
        audience = replace(audience, individuals=self.access.individuals)

        def build(before: CourseView | None) -> CourseView:
            contents = self._contents()
            view = replace(cut(contents.view), audience=audience)
            view = view if self.access.names else pseudonymous(view, contents.keys)
            if before is not None:
                view.inherit(before)
            return view

        view = self._remembered((which, audience, self.access.names), build)
        return view if self.access.individuals else sealed(view)

    def _contents(self) -> Contents:
        def read(before: Contents | None) -> Contents:
            with database.read(self.files) as stored:
                if before is None:
                    store = CourseStore(self.files, self.files.revision, self._other)
                else:
                    store = _view_in(before).store.renewed()
                return load(stored, self.name, store, before=before)

        return self._remembered(("contents",), read)

    def _other(self, course_id: str) -> tuple[CourseFiles, str, CourseView | None]:
        """Any viewer of a course may learn from those linked to it, so they come without names."""
        names = {id_: name for name, id_ in catalog.read(self.workspace.path).courses.items()}
        other = Course(self.workspace, course_id, names.get(course_id, ""), ANONYMOUS)
        return other.files, other.files.revision, other.view() if course_id in names else None

    def _remembered(self, what: tuple[Any, ...], compute: Callable[[Any], Any]) -> Any:
        """From memory while it is current. Else from `compute`, given the outdated one or None."""
        key = (self.files, self.name, *what)
        with _recent_lock:
            loading = _loading[self.files.imports]
        with loading:  # a class that clicks together reads the file once
            with _recent_lock:
                held = _recent.get(key)
            if held is None or not _is_current(_view_in(held)):
                held = compute(held)
                with _recent_lock:
                    _recent[key] = held
        return held

"""Tables with rows for every course, kept in the cache so that a list of them opens none."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from threading import Lock
from typing import Any

import cachetools
import msgspec
import pandas as pd

from analytics.course import CourseView, aggregate, clock
from analytics.course.cache import code_version
from analytics.errors import AnalyticsError
from analytics.store import disk, results
from analytics.store.course import Course
from analytics.store.layout import CACHE, CourseFiles
from analytics.store.workspace import Workspace, WorkspaceSettings

Summary = list[dict[str, Any]]  # plain JSON values
BYTES_IN_MEMORY = 40 * results.MEGABYTE  # of JSON: every summary of 1,500 classes


@dataclass(frozen=True)
class Overview:
    """A few rows for each course, which `summarise` makes and the cache keeps under `name`.

    Every viewer shares them, so hide small groups afterwards, and show rows about learners only
    for courses whose names the viewer may see. They are made again once the course or the size of
    a small group changes, or from the day in the first row's `good_until`.
    """

    name: str
    summarise: Callable[[Course], Summary]

    def rows(
        self, workspace: Workspace, report: Callable[[float, str], object] = lambda *_: None
    ) -> pd.DataFrame:
        """Each course's rows under `course`. One that cannot be read has a `problem` instead.

        `report` hears of each course that has to be summed up again.
        """
        courses = workspace.courses()
        found = {course.name: self.kept(course) for course in courses}
        stale = [course for course in courses if found[course.name] is None]
        for done, course in enumerate(stale):
            report(done / len(stale), f"Summing up course {done + 1:,} of {len(stale):,}")
            try:
                found[course.name] = self.of(course)
            except AnalyticsError as error:
                found[course.name] = [{"problem": str(error)}]
        rows = [
            {"course": name, "problem": None, **row}
            for name, theirs in found.items()
            for row in theirs or ()
        ]
        return pd.DataFrame(rows, columns=None if rows else ["course", "problem"])

    def kept(self, course: Course) -> Summary | None:
        """The course's rows as they were saved, if they still hold. Callers share them."""
        files, name = course.files, f"{self.name}.json"
        with suppress(msgspec.DecodeError, UnicodeError, OSError):
            written = disk.revision(f"{files.root}/{CACHE}/{files.course_id}/{name}")
            version, rows, _ = _decoded(files, name, written)
            today = clock.today().isoformat()
            expired = any((row.get("good_until") or "9") <= today for row in rows[:1])
            if version == _version(course, files.revision) and not expired:
                return rows
        return None

    def save(self, course: Course, revision: str, rows: Summary) -> None:
        """Read `revision` before summarising, so that a change made meanwhile is not missed."""
        content = msgspec.json.encode((_version(course, revision), rows))
        results.write(course.files, revision, f"{self.name}.json", content)

    def of(self, course: Course) -> Summary:
        """The course's rows, made now if need be."""
        if (rows := self.kept(course)) is None:
            revision = course.files.revision
            rows = msgspec.json.decode(msgspec.json.encode(self.summarise(course)))
            self.save(course, revision, rows)
        return rows


@cachetools.cached(cachetools.LRUCache(BYTES_IN_MEMORY, lambda held: held[-1]), lock=Lock())
def _decoded(files: CourseFiles, name: str, written: str) -> tuple[str, Summary, int]:
    """A file's version, rows and size. `written` changes with the file."""
    content = results.read(files, name) or b""
    return (*msgspec.json.decode(content, type=tuple[str, Summary]), len(content))


def _version(course: Course, revision: str) -> str:
    return f"{revision} {code_version()} {course.workspace.audience().min_group}"


@aggregate
def _count(view: CourseView, staff: int, last_active: pd.Timestamp) -> Summary:
    times = view.events["time"]
    return [
        {
            "learners": len(view.learners),
            "staff": staff,
            "resources": len(view.resources),
            "events": int(view.events["count"].sum()),
            "first_event": times.iloc[0].isoformat() if len(times) else None,
            "last_event": times.iloc[-1].isoformat() if len(times) else None,
            "last_active": last_active.isoformat(),
            "simulated": view.settings.simulated,
        }
    ]


COUNTS = Overview(
    "counts", lambda course: _count(course.whole(), course.staff_count(), course.last_active())
)


def course_list(workspace: Workspace) -> pd.DataFrame:
    """A row per course. `events` adds up the counts of all learners' events, staff left out."""
    numbers, times = ["learners", "staff", "resources", "events"], ["first_event", "last_event"]
    rows = COUNTS.rows(workspace).reindex(
        columns=["course", *numbers, *times, "simulated", "problem"]
    )
    rows[times] = rows[times].apply(pd.to_datetime, format="ISO8601")
    return rows.astype(dict.fromkeys(numbers, "Int64"))


def expired(workspace: Workspace, today: date, months: int | None = None) -> pd.DataFrame:
    """course, last_active: the courses with no event, mark or entry in the retention period."""
    workspace.require_manager()
    months = months or workspace.setting(WorkspaceSettings).retention_months
    if months is None:
        return pd.DataFrame(columns=["course", "last_active"])
    courses = COUNTS.rows(workspace).reindex(columns=["course", "last_active"])
    courses["last_active"] = pd.to_datetime(courses["last_active"], format="ISO8601")
    old = courses["last_active"] < pd.Timestamp(today) - pd.DateOffset(months=months)
    return courses[old]  # never one that cannot be read

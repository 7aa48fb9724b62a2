"""Where a class and each of its learners stand today, kept so that lists of classes open none."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any

import msgspec
import pandas as pd

from analytics.attendance import rates
from analytics.attention import attention, followups
from analytics.course import DAY, CourseView, col
from analytics.course.records import Records
from analytics.errors import AnalyticsError
from analytics.marks import averages
from analytics.marks.gradebook import tasks
from analytics.people.years import year_groups
from analytics.store.course import Course
from analytics.store.overviews import Overview, Summary


@dataclass(frozen=True)
class LearnerStanding:
    withdrawn: bool
    year: str | None
    average: float | None  # per cent
    attendance: float | None  # a share
    missing: int | None  # None in a course with no work to hand in
    flagged: bool
    in_hand: bool  # off the list only because a teacher has just contacted them
    severity: str | None
    reasons: str
    contacts: int
    last_contact: date | None


@dataclass(frozen=True)
class ClassStanding:
    subject: str | None
    simulated: bool
    over: bool
    assumed_over: bool  # only because its records stop
    records: Records
    learners: dict[str, LearnerStanding]  # by id, those who most need attention first
    good_until: date | None

    @property
    def latest(self) -> date | None:
        return self.records.latest

    @property
    def flagged(self) -> int:
        return sum(theirs.flagged for theirs in self.learners.values())


def standing(course: Course) -> ClassStanding:
    course.require_names()
    return msgspec.convert(STANDING.of(course)[0], ClassStanding)


def of_all(courses: Iterable[Course]) -> tuple[dict[str, ClassStanding], dict[str, str]]:
    """By course id, each one's standing, and what is wrong with those that cannot be read."""
    found, problems = {}, {}
    for course in courses:
        try:
            found[course.course_id] = standing(course)
        except AnalyticsError as error:
            problems[course.course_id] = str(error)
    return found, problems


def summarise(view: CourseView) -> Summary:
    found = ClassStanding(
        subject=view.settings.subject,
        simulated=view.settings.simulated,
        over=view.period.over,
        assumed_over=view.period.assumed,
        records=view.records,
        learners=_learners(view) if len(view.learners) else {},
        good_until=None if view.period.over else _next_change(view),
    )
    return [msgspec.to_builtins(found)]


STANDING = Overview("standing", lambda course: summarise(course.view()))


def _next_change(view: CourseView) -> date | None:
    """The next day on which the clock alone could change a figure."""
    if len(view.events) and view.uploads.empty:  # what learners do here is always up to date
        return (view.now + DAY).date()
    deadlines = view.resources, view.assessments, view.extensions
    times = [
        pd.Series([view.period.over_from]),
        view.entries["followups"]["until"],
        *(table["due"].dt.normalize() + DAY for table in deadlines),
        *(table["time"].dt.normalize() for table in (view.submissions, view.attendance)),
    ]
    coming = [first for some in times if pd.notna(first := some[some > view.now].min())]
    return min(coming).date() if coming else None


def _learners(view: CourseView) -> dict[str, LearnerStanding]:
    ids, listed, marks = view.learners[col.LEARNER], attention(view), averages(view)
    contacts = followups.contacts(view).groupby(level=0)["time"]
    table = pd.DataFrame(
        {
            "withdrawn": view.learners["withdrawn"].notna(),
            "year": year_groups(view),
            "average": marks["average"],
            "attendance": rates(view)["rate"],
            "missing": marks["missing"] if len(tasks(view)) else None,
            "flagged": listed["flagged"].reindex(ids.index, fill_value=False),
            "in_hand": (listed["follow_up"] == followups.CONTACTED).reindex(
                ids.index, fill_value=False
            ),
            "severity": listed["severity"],
            "reasons": listed["reasons"].reindex(ids.index, fill_value=""),
            "contacts": contacts.size().reindex(ids.index, fill_value=0),
            "last_contact": contacts.max().dt.date,
        }
    ).loc[[*listed.index, *ids.index.difference(listed.index)]]
    rows: Any = table.astype("object").where(table.notna(), None).to_dict("index")
    return {ids[at]: LearnerStanding(**row) for at, row in rows.items()}

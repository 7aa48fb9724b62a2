"""Saving what a teacher says about a course, after checking it against the course's data."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import pandas as pd

from analytics import wording
from analytics.course import CourseSettings, CourseView
from analytics.errors import AnalyticsError
from analytics.store import imports
from analytics.store.course import Course

YEAR = pd.Timedelta(days=366)
EARLY_VISITS = pd.Timedelta(days=60)


def change_settings(course: Course, name: str | None = None, **wanted: Any) -> None:
    """Set the name, and fields of CourseSettings. If one is refused, nothing changes.

    What stays as an imported file had it keeps following files.
    """
    view = course.whole()
    changes = {field: new for field, new in wanted.items() if new != getattr(view.settings, field)}
    _check_period(view, replace(view.settings, **changes), changes)
    if (zone := changes.get("time_zone")) and zone not in time_zones():
        raise AnalyticsError(f"“{zone}” is no time zone.", "Use a name such as Europe/Dublin.")
    if earlier := changes.get("earlier_run"):
        others = {other.course_id: other for other in course.workspace.courses()}
        if earlier not in others.keys() - {course.course_id}:
            raise AnalyticsError("The earlier term must be another of your courses.")
        if others[earlier].view().settings.simulated != replace(view.settings, **changes).simulated:
            raise AnalyticsError("A real course and a simulated one cannot be terms of one course.")
    settings = replace(view.setting(CourseSettings), **changes)
    if name is not None and name != course.name:  # the last thing that can be refused
        course.workspace.rename_course(course.name, name)
    if "time_zone" in changes:
        imports.change_zone(course, settings)
    else:
        course.save(settings)


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones())


def holidays_from(rows: Iterable[tuple[date | None, date | None]]) -> tuple[tuple[date, date], ...]:
    """From first and last days as typed: one date alone is a one-day holiday."""
    typed = [[day for day in row if day] for row in rows]
    return tuple(sorted({(days[0], days[-1]) for days in typed if days}))


def _check_period(view: CourseView, settings: CourseSettings, changes: dict[str, Any]) -> None:
    """A slip in the year would hide all activity, or stretch every chart over nothing."""
    if view.events.empty:
        return
    first, last = view.events["time"].iloc[[0, -1]].dt.normalize()
    began = f"The first activity was on {wording.day(first)}."
    if changes.get("teaching_start") and pd.Timestamp(settings.teaching_start) < first - YEAR:
        raise AnalyticsError(
            f"Teaching would begin over a year before the log. {began}", "Check the year."
        )
    # Some learners look in before the first day, so that of a class about to begin may follow them.
    start = pd.Timestamp(changes.get("teaching_start") or last)
    if start > last and not view.now.normalize() <= start <= first + EARLY_VISITS:
        raise AnalyticsError(
            f"Teaching would begin after all the activity, which ends on {wording.day(last)}.",
            "Check the year. For a new class, copy the course under Data › Settings.",
        )
    if changes.get("teaching_end") and pd.Timestamp(settings.teaching_end) < first:
        raise AnalyticsError(
            f"Teaching would end before the log begins. {began}", "Check the year."
        )

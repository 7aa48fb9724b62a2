"""A course boiled down to its results and daily head counts, small enough to keep for hundreds.

The summary is the same for every viewer, and describes no one learner. A day's counts use only
what had been done by then, so that a finished term and a running one compare fairly.
"""

from typing import Any

import numpy as np
import pandas as pd

from analytics.attention import AttentionSettings, attention
from analytics.cohorts.results import FINAL, SO_FAR, learner_results, pass_basis
from analytics.course import DAY, WEEK, Audience, CourseView, aggregate
from analytics.course.audience import OWN_TEACHER
from analytics.course.calendar import class_calendar, days_gone, log_reach, on_holiday, seen
from analytics.progress import course_core, pace_at, stopped_together

# The order of a day's counts. One that the files cannot tell is None, never 0.
COUNTS = ("learners", "enrolled", "started", "active", "on_pace", "completed", "withdrawn")
Flags = dict[str, np.ndarray]  # for each count that is known, learner × day


@aggregate
def summarise(view: CourseView, outsiders: Audience = OWN_TEACHER) -> list[dict[str, Any]]:
    """A row for the whole course (its `group` is None), then one for each roster group.

    `days` has each day's COUNTS, and `steady_days` those for `outsiders`, if they differ.
    `results` has each result's number of learners, their sum and their sum of squares.
    """
    has_log = not view.events.empty
    known_end = bool(view.settings.teaching_end or len(view.outcomes))
    through, limits = view.records.last_day, view.setting(AttentionSettings)
    # When a sheet was imported says that it is fresh, but not which term came first.
    is_dated = view.records.dated or view.settings.teaching_start
    start = view.period.start if is_dated else None
    facts = {
        "subject": view.settings.subject,
        "term": view.settings.term,
        "earlier_run": view.settings.earlier_run,
        "simulated": view.settings.simulated,
        "start": start and f"{start:%Y-%m-%d}",
        "over": view.period.over,
        "over_from": f"{view.period.over_from:%Y-%m-%d}",
        "data_through": through and f"{through:%Y-%m-%d}",
        "added": f"{view.imports['time'].max():%Y-%m-%d}" if len(view.imports) else None,
        "has_log": has_log,
        "pass_basis": pass_basis(view),
        "pass_mark": limits.pass_mark,
        "least_attendance": limits.attendance,
        "reaches_end": view.period.over
        and known_end
        and log_reach(view) + WEEK * DAY > view.period.end,
        "good_until": _next_change(view),
        "core_inferred": has_log and course_core(view).basis == "class",
    }
    flags, groups = _flags(view), view.learners["group"]
    steady, unknown = _steadied(flags, groups, outsiders), _unknown_days(view, flags)
    results = learner_results(view)[[FINAL, SO_FAR, "average", "attendance"]]
    listed = attention(view) if through and len(view.enrolled) else None
    stopped = stopped_together(view).index if has_log else pd.Index([])
    members = {None: groups.index.to_numpy()} | groups.groupby(groups).indices
    rows = []
    for group, theirs in members.items():
        if len(theirs) == 1 and group is not None:
            continue
        days, steady_days = (_counts(some, theirs, unknown) for some in (flags, steady))
        row = {
            "group": group,
            "days": days,
            "steady_days": None if steady_days == days else steady_days,
            "results": {name: _sums(values) for name, values in results.iloc[theirs].items()},
        }
        if listed is not None and len(theirs) > 1:
            own = listed[listed.index.isin(theirs)]
            row |= {name: int(own[name].sum()) for name in ("flagged", "waiting")}
            row["stopped"] = int(stopped.isin(theirs).sum())
        rows.append(facts | dict.fromkeys(("flagged", "waiting", "stopped")) | row)
    return rows


def _counts(flags: Flags, theirs: np.ndarray, unknown: Flags) -> list[list[int | None]]:
    counts = np.full((flags["learners"].shape[1], len(COUNTS)), None)
    for name in flags.keys() & (COUNTS if len(theirs) > 1 else ["learners"]):
        known = ~unknown.get(name, np.zeros(len(counts), dtype=bool))
        counts[known, COUNTS.index(name)] = flags[name][theirs].sum(axis=0)[known]
    return list(counts.tolist())


def _sums(values: pd.Series) -> list[float | None]:
    if (learners := int(values.count())) < 2:
        return [learners, None, None]
    return [learners, float(values.sum()), float((values**2).sum())]


def _next_change(view: CourseView) -> str | None:
    """The next day on which the summary could change with no new data: see `Overview`."""
    days = pd.Series([view.period.over_from, *view.entries["followups"]["until"].dropna()])
    coming = days[days > view.now]
    return f"{coming.min():%Y-%m-%d}" if len(coming) else None


def _flags(view: CourseView) -> Flags:
    learners, has_log = view.learners, not view.events.empty
    days = np.arange(days_gone(view) if has_log else 1)

    def since(times: pd.Series | np.ndarray) -> np.ndarray:
        return _day(view, times)[:, None] <= days

    started = since(seen(view)["first"])
    joined = since(learners["joined"].fillna(view.period.start))
    present = started | (learners["listed"].to_numpy()[:, None] & joined)
    gone = since(learners["withdrawn"])
    # The last day stands for the present, in which the roster may be ahead of the log.
    present[:, -1], gone[:, -1] = True, learners["withdrawn"].notna()
    flags = {"learners": present, "enrolled": ~gone}
    # A log alone shows nobody who stayed away or left, and a gradebook does not say who left.
    if (has_log and learners["listed"].any()) or gone.any():
        flags |= {"withdrawn": gone} | ({"started": started} if has_log else {})
    if has_log:
        visits = class_calendar(view).seen.cumsum(axis=1, dtype="int32")
        flags["active"] = (_in_week(visits) > 0) & ~gone
        if len(course_core(view).resources):
            pace = pace_at(view, pd.date_range(view.period.start + DAY, periods=len(days)))
            flags["on_pace"], flags["expected"] = pace.on_pace & started, pace.expected > 0
            if course_core(view).can_finish:
                flags["completed"] = pace.finished
    return {name: flag & present for name, flag in flags.items()}


def _steadied(flags: Flags, groups: pd.Series, audience: Audience) -> Flags:
    """So that whoever is counted on two days is the same learners, or differs by a whole batch."""
    present, enrolled = flags["learners"], flags["enrolled"]
    days, leaves = np.arange(present.shape[1]), ~enrolled[:, -1]
    if not audience.note:
        return flags
    joined, left = np.zeros(len(groups), dtype="int64"), np.full(len(groups), len(days))
    for rows in groups.groupby(groups.fillna("")).indices.values():
        # Leavers count from the start, or one could be the whole difference between two batches.
        stay, go = rows[~leaves[rows]], rows[leaves[rows]]
        joined[stay] = audience.in_batches(present[stay].argmax(axis=1))
        left[go] = audience.in_batches((present & ~enrolled)[go].argmax(axis=1))
    present, gone = joined[:, None] <= days, left[:, None] <= days
    steady = flags | {"learners": present, "enrolled": present & ~gone}
    if "active" in flags:
        steady["active"] = flags["active"] & ~gone
    if "on_pace" in flags:
        steady["on_pace"] = flags["on_pace"] & (~gone | flags.get("completed", False))
    return steady


def _unknown_days(view: CourseView, flags: Flags) -> Flags:
    """For each count, the days on which it would mislead."""
    if "active" not in flags:
        return {}
    unknown = {"active": _unseen(view)}
    if "on_pace" in flags:
        unknown["on_pace"] = flags["expected"].sum(axis=0) == 0
        if course_core(view).resources["planned"].isna().any():
            unknown["on_pace"] |= _stalled(view, flags, unknown["active"])
    return unknown


def _stalled(view: CourseView, flags: Flags, unseen: np.ndarray) -> np.ndarray:
    """Days on which most of the class had stopped, and with it what is expected of anyone."""
    stopped, days = stopped_together(view), np.arange(len(unseen))
    since = _day(view, stopped).max() if len(stopped) else np.inf
    if view.period.over:
        return days > since
    # It takes weeks to be sure of that, so while a course runs one week away is enough.
    going = (flags["active"] | flags.get("completed", False)) & flags["enrolled"]
    away = 2 * going.sum(axis=0) < flags["enrolled"].sum(axis=0)
    return (days > since) | (away & ~unseen & (days >= WEEK))


def _day(view: CourseView, times: pd.Series | np.ndarray) -> np.ndarray:
    """The course day of each time: 0 if before the start, and infinite if blank."""
    since = np.asarray(times, dtype="datetime64[us]") - view.period.start.to_datetime64()
    return np.nan_to_num(np.floor(since / np.timedelta64(1, "D")), nan=np.inf).clip(min=0)


def _in_week(running: np.ndarray) -> np.ndarray:
    """From running totals, the total of the seven days up to each day."""
    weekly = running.copy()
    weekly[..., WEEK:] -= running[..., :-WEEK]
    return weekly


def _unseen(view: CourseView) -> np.ndarray:
    """Days whose last week was mostly holiday, or a gap between logs: silence there is no news."""
    days = pd.date_range(view.period.start, periods=days_gone(view))
    logged = np.zeros(len(days), dtype=bool)
    for first, last in view.uploads[["first", "last"]].itertuples(index=False):
        logged |= (days >= first.normalize()) & (days <= last)
    logged |= class_calendar(view).events.any(axis=0)
    usable = _in_week((logged & ~on_holiday(view, days.to_numpy())).cumsum())
    return 2 * usable < _in_week(np.arange(1, len(days) + 1))

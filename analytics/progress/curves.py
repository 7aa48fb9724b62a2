"""Completion over time, for the whole class or for any split of it.

`labels` maps learner_id to a group. Learners without a label are left out, and so are groups too
small for the viewer to see.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analytics import wording
from analytics.course import DAY, WEEK, CourseView, aggregate, col
from analytics.course.activity import codes, learner_rows
from analytics.course.calendar import data_end, dated_marks, days_gone, gaps
from analytics.errors import NotEnoughData
from analytics.progress.completion import learner_completion, lesson_completion, require_log
from analytics.stats.survival import LogRank, kaplan_meier, log_rank, median_time
from analytics.styles.groupings import WHOLE_CLASS

MOST_CHECKPOINTS = 20


@aggregate
def weekly_activity(view: CourseView, labels: pd.Series | None = None) -> pd.DataFrame:
    """group, week (from 1), first (its day), days (that the data reach), learners, active, share.

    Active means any event or dated hand-in. It is blank for a week that no imported log covers.
    """
    require_log(view)
    start, gone, marks = view.period.start, days_gone(view), dated_marks(view)
    begins = np.arange(0, gone, WEEK)
    weeks = pd.DataFrame({"week": begins // WEEK + 1, "first": start + begins * DAY})
    weeks["days"] = np.minimum(gone - begins, WEEK)
    seen = np.zeros((len(view.learners), len(weeks)), dtype=bool)
    for rows, learner in ((view.events, codes(view.events)[0]), (marks, learner_rows(view, marks))):
        day = (rows["time"] - start).dt.days.to_numpy()
        inside = (day >= 0) & (day < gone)
        seen[learner[inside], day[inside] // WEEK] = True
    unlogged = pd.Series(False, weeks.index)
    for gap in gaps(view).itertuples():
        unlogged |= weeks["first"].between(gap.first, gap.last - WEEK * DAY)
    tables = []
    for group, members in _groups(view, labels, view.learners):
        active = pd.Series(seen[members.index].sum(axis=0), dtype="Int64")
        active = active.mask(unlogged & (active == 0))
        tables.append(weeks.assign(group=group, learners=len(members), active=active))
    table = pd.concat(tables, ignore_index=True)
    table["share"] = (table["active"] / table["learners"]).astype("float64")
    return table[["group", "week", "first", "days", "learners", "active", "share"]]


@aggregate
def finished_by_day(view: CourseView, labels: pd.Series | None = None) -> pd.DataFrame:
    """group, day (of the course, from 0), date, learners, finished (by its end), share: a count."""
    days, tables = np.arange(days_gone(view)), []
    if not view.audience.individuals:  # a day's rise is often one learner's
        days = np.union1d(days[::WEEK], days[-1])
    for group, members in _groups(view, labels):
        finished = count_by(days + 1, members["finished_on"], view.period.start)
        table = pd.DataFrame({"group": group, "day": days, "date": view.period.start + days * DAY})
        share = finished / len(members)
        tables.append(table.assign(learners=len(members), finished=finished, share=share))
    return pd.concat(tables, ignore_index=True)


@aggregate
def completion_curves(view: CourseView, labels: pd.Series | None = None) -> pd.DataFrame:
    """group, day (from the learner's start), completed, low, high, remaining: an estimate.

    It is Kaplan-Meier's. Whoever has not finished is censored where the data end, even if they
    withdrew: dropping them sooner would reward a class for losing people.
    """
    curves = []
    for group, members in _groups(view, labels):
        followed = np.sort((data_end(view) - members["start"]).dt.days.clip(lower=1))
        days = np.arange(min(followed[-view.audience.fewest()], _days_that_tell(members)))
        curve = kaplan_meier(members["day"], members["finished"], at=days)
        curves.append(curve.rename(columns={"time": "day"}).assign(group=group))
    columns = ["group", "day", "completed", "low", "high", "remaining"]
    return pd.concat(curves, ignore_index=True)[columns]


def _days_that_tell(members: pd.DataFrame) -> float:
    """Once only a few finishers are still followed, a curve would leap to 100% whoever else
    never finished. So it ends with the last of those who have not."""
    unfinished = members["day"][~members["finished"]]
    outlasting = (members["day"] > unfinished.max()).sum()
    return unfinished.max() + 1 if 0 < outlasting < len(unfinished) else np.inf


@aggregate
def completion_summary(view: CourseView, labels: pd.Series | None = None) -> pd.DataFrame:
    """group, learners, withdrawn, on_pace, up_to_date, finished, lessons (a mean), two medians.

    `half_finished_on` is the date by which half had in fact finished. `median_day` is read from
    `completion_curves`, so it is an estimate, in days from each learner's start.
    """
    counts = finished_by_day(view, labels)
    halfway = counts[counts["share"] >= 0.5].groupby("group")["date"].min()
    rows = [
        {
            "group": group,
            "learners": len(members),
            "withdrawn": members["withdrawn"].count(),
            "on_pace": members["on_pace"].sum(),
            "finished": members["finished"].sum(),
            "lessons": members["lessons"].mean(),
            "median_day": median_time(members["day"], members["finished"]),
            "half_finished_on": halfway.get(group),
            "up_to_date": members["up_to_date"].sum(),
        }
        for group, members in _groups(view, labels)
    ]
    return pd.DataFrame(rows).astype(
        {"median_day": "float64", "half_finished_on": "datetime64[us]"}
    )


@aggregate
def finishing_test(view: CourseView, labels: pd.Series) -> LogRank:
    """The log-rank test of whether these groups finish at different rates."""
    table = pd.concat(members.assign(group=group) for group, members in _groups(view, labels))
    return log_rank(table["day"], table["finished"], table["group"])


@aggregate
def time_per_lesson(
    view: CourseView, labels: pd.Series | None = None, completed: pd.DataFrame | None = None
) -> pd.DataFrame:
    """group, lesson, learners, days, minutes: means over those who completed each lesson.

    Figure 10 of Bhaskaran, Marappan and Santhi (2021). It leaves out whoever has not got there.
    `completed` is the rows of `lesson_completion` that count, if not all do.
    """
    completed, tables = lesson_completion(view) if completed is None else completed, []
    for group, members in _groups(view, labels):
        theirs = completed[_among(completed, members)].groupby("lesson", observed=True)
        table = theirs.agg(learners=("day", "size"), days=("days", "mean"))
        tables.append(table.assign(minutes=theirs["minutes"].mean(), group=group).reset_index())
    table = pd.concat(tables, ignore_index=True)
    # One small cell would be given away by the whole class's mean, so its lesson goes altogether.
    fewest = table.groupby("lesson", observed=True)["learners"].transform("min")
    table = table[fewest >= view.audience.fewest(0)].sort_values(
        "lesson", kind="stable", ignore_index=True
    )
    return table[["group", "lesson", "learners", "days", "minutes"]].astype({"lesson": "str"})


@aggregate
def lessons_at_checkpoints(
    view: CourseView,
    labels: pd.Series | None = None,
    completed: pd.DataFrame | None = None,
    start: pd.Timestamp | None = None,
) -> pd.DataFrame:
    """group, day (of the course), lessons: the mean number completed, counting every learner.

    Figure 11 of Bhaskaran, Marappan and Santhi (2021). A trial gives its own `start`, and the
    rows of `lesson_completion` that count.
    """
    completed = lesson_completion(view) if completed is None else completed
    days, tables = checkpoints(view, start=start), []
    for group, members in _groups(view, labels):
        times = completed["time"][_among(completed, members)]
        mean = count_by(days, times, start or view.period.start) / len(members)
        tables.append(pd.DataFrame({"group": group, "day": days, "lessons": mean}))
    return pd.concat(tables, ignore_index=True)


def checkpoints(
    view: CourseView, until: pd.Timestamp | None = None, start: pd.Timestamp | None = None
) -> np.ndarray:
    """Evenly spaced numbers of days gone by, to the end of the data or of the day `until`."""
    end = data_end(view) if until is None else until + DAY
    gone = max((end - (start or view.period.start)).days, 1)
    step = 1 if gone <= MOST_CHECKPOINTS else WEEK * -(-gone // (WEEK * MOST_CHECKPOINTS))
    return np.append(np.arange(0, gone, step), gone)


def count_by(days: np.ndarray, times: pd.Series, start: pd.Timestamp) -> np.ndarray:
    """How many of these times had come once each number of days had gone by."""
    return np.searchsorted(np.sort((times.dropna() - start).dt.days), days)


def _among(completed: pd.DataFrame, members: pd.DataFrame) -> pd.Series:
    return completed[col.LEARNER].cat.codes.isin(members.index)


def _groups(
    view: CourseView, labels: pd.Series | None, table: pd.DataFrame | None = None
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each group that may be shown, with its rows of `table`, else of `learner_completion`."""
    table = learner_completion(view) if table is None else table
    view.audience.require(len(table))
    if labels is None:
        yield WHOLE_CLASS, table
        return
    shown = view.audience.shown(table[col.LEARNER].map(labels).astype("str"))
    if shown.isna().all():
        why = view.audience.note if view.audience.note else "Nobody is in a group."
        raise NotEnoughData("There is no group to show.", why)
    groups = dict(list(table.groupby(shown)))
    for group in wording.in_order(groups):
        yield group, groups[group]

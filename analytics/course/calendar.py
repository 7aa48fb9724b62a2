"""The class's own calendar: how far the data reach, when each learner began, which days count."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analytics.course import columns as col
from analytics.course.activity import codes, learner_rows
from analytics.course.cache import cached
from analytics.course.period import DAY, WEEK, active_within
from analytics.course.view import CourseView
from analytics.course.vocabulary import LATE, PRESENT, UNFINISHED

LONG_WEEKEND = 4 * DAY  # uploads no further apart than this follow on from each other
LONG_ABSENCE = 3 * WEEK  # days


@dataclass(frozen=True, eq=False)
class Calendar:
    """Days are numbered from the first teaching day; anything earlier falls on day 0."""

    start: pd.Timestamp
    events: np.ndarray  # learner × day: how many in the log
    seen: np.ndarray  # learner × day: any event, hand-in, dated mark or presence
    # The class days gone by before each day, and at the end. A day counts by how busy the class
    # was beside its usual week, so holidays and gaps between uploads count for nothing.
    clock: np.ndarray
    # Likewise the days outside holidays on which anyone at all had been seen within the week.
    open_days: np.ndarray

    @property
    def days(self) -> int:
        return self.events.shape[1]

    def day_of(self, times: pd.Series) -> np.ndarray:
        """Blank times fall on day 0, and those after the data on the day after them."""
        days = (times.to_numpy() - self.start.to_datetime64()) / DAY.to_timedelta64()
        return np.nan_to_num(days).clip(0, self.days).astype("int64")

    def class_days_since(self, days: np.ndarray) -> np.ndarray:
        """The class days from each of these days to the data's end, at most the real days."""
        return np.minimum(self.clock[-1] - self.clock[days], self.days - days)


def data_end(view: CourseView) -> pd.Timestamp:
    """The midnight after the log or, without one, after the latest mark or lesson.

    Nobody is judged on days that the records do not reach.
    """
    last = view.records.last_day
    return view.as_of if last is None else pd.Timestamp(last) + DAY


def log_reach(view: CourseView) -> pd.Timestamp:
    """The moment up to which the log can be trusted. What learners do here is never behind."""
    if view.uploads.empty:
        return view.now
    return view.uploads["last"].max() + pd.Timedelta(seconds=1)


def days_gone(view: CourseView) -> int:
    """How many days there are from the first of teaching to the end of the data; at least 1."""
    return max((data_end(view) - view.period.start).days, 1)


@cached
def class_calendar(view: CourseView) -> Calendar:
    start, days = view.period.start, days_gone(view)
    day = (view.events["time"].to_numpy() - start.to_datetime64()) // DAY.to_timedelta64()
    events = np.zeros((len(view.learners), days), dtype="float32")
    cells = codes(view.events)[0] * days + day.clip(min=0)
    np.add.at(events.reshape(-1), cells, view.events["count"].to_numpy("float32"))
    in_term = ~on_holiday(view, pd.date_range(start, periods=days))
    seen, other = events > 0, signs(view)
    present = seen.sum(axis=0) * in_term
    other = other[other["time"] < data_end(view)]
    seen[learner_rows(view, other), (other["time"] - start).dt.days.clip(0, days - 1)] = True
    weeks = np.convolve(present, np.ones(min(WEEK, days)) / min(WEEK, days), "valid")
    # The week that the middle visit falls in, so that long silences do not drag it down.
    weeks = np.sort(weeks)
    usual = weeks[np.searchsorted(weeks.cumsum(), weeks.sum() / 2)]
    is_open = (np.convolve(present, np.ones(WEEK))[:days] > 0) & in_term
    clock, open_days = (np.append(0, np.cumsum(part)) for part in (present / (usual or 1), is_open))
    return Calendar(start, events, seen, clock, open_days)


def still_coming(view: CourseView, times: np.ndarray) -> np.ndarray:
    """On the day of each time, how many are enrolled, less those long absent from the log."""
    calendar = class_calendar(view)
    learner, day = np.nonzero((calendar.events > 0)[view.enrolled.index])
    ever, lately = (
        active_within(span, day, learner, calendar.days) for span in (calendar.days, LONG_ABSENCE)
    )
    days = calendar.day_of(pd.Series(times.ravel())).clip(max=calendar.days - 1)
    return len(view.enrolled) - (ever - lately)[days].reshape(times.shape)


def on_holiday(view: CourseView, times: ArrayLike) -> np.ndarray:
    days = np.asarray(times).astype("datetime64[D]")
    off = np.zeros(days.shape, dtype=bool)
    for first, last in view.settings.holidays:
        off |= (days >= np.datetime64(first)) & (days <= np.datetime64(last))
    return off


def gaps(view: CourseView) -> pd.DataFrame:
    """first, last: the spells of teaching that no imported log covers, so far as it can be told."""
    uploads = view.uploads.sort_values("first")
    covered_to = uploads["last"].cummax().shift().fillna(view.period.start)
    between = pd.DataFrame({"first": covered_to, "last": uploads["first"]})
    return between[between["last"].dt.normalize() - between["first"].dt.normalize() > LONG_WEEKEND]


@cached
def seen(view: CourseView) -> pd.DataFrame:
    """first, last, by row of `view.learners`: when each was seen, in the log or by `signs`."""
    own = view.events["time"].where(view.events["count"] > 0)
    events = own.groupby(view.events[col.LEARNER], observed=False).agg(["min", "max"])
    other = signs(view)
    other = other.groupby(learner_rows(view, other))["time"].agg(["min", "max"])
    both = pd.concat([events.reset_index(drop=True), other]).groupby(level=0)
    return pd.DataFrame({"first": both["min"].min(), "last": both["max"].max()})


def starts(view: CourseView) -> pd.Series:
    """The day each learner joined, else was first active, but never before teaching began."""
    began = view.learners["joined"].fillna(seen(view)["first"]).dt.normalize()
    return began.fillna(view.period.start).clip(lower=view.period.start)


def signs(view: CourseView) -> pd.DataFrame:
    """learner_id, time: when someone was there, by a dated mark, a lesson or a quiz."""
    register, questions = view.attendance, view.question_marks
    came = register[register["dated"] & register["status"].isin([PRESENT, LATE])]
    began = questions[(questions["attempt"] == UNFINISHED) & (questions["time"] < view.as_of)]
    return pd.concat(rows[[col.LEARNER, "time"]] for rows in (dated_marks(view), came, began))


def dated_marks(view: CourseView) -> pd.DataFrame:
    """The rows of `view.submissions` that show a learner was there on a day."""
    marks = view.submissions
    return marks[marks["dated"] & ~marks["excused"] & (marks["time"] < view.now.normalize() + DAY)]

"""When a course is taught: its first and last day, whether it is over, and who belongs to it."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from analytics import wording
from analytics.course import columns as col
from analytics.course.records import SILENT_DAYS, Records
from analytics.course.settings import CourseSettings

DAY = pd.Timedelta(days=1)
WEEK = 7  # days
QUIET = 0.3  # a week with less than this share of a typical week's learners is not teaching
STRAY_SHARE = 0.08  # early birds and stragglers are each at most this share of all activity
WITH_OUTCOME = 0.9  # once this share has a final result, the course is over
INTAKE_DAYS, SMALLEST_INTAKE = 4 * WEEK, 3  # a new class arrives within this long of its first
RUSH = 3  # and at least this many times as fast as people came just before


@dataclass(frozen=True)
class Period:
    start: pd.Timestamp
    end: pd.Timestamp  # the last day: as set, else the last of teaching so far
    over_from: pd.Timestamp  # the day from which the course is over, unless more is imported
    over: bool
    assumed: bool  # it is over only in that its records stop


@dataclass(frozen=True)
class LeftOut:
    """What a course holds that its view does not show."""

    late_events: int = 0
    earlier_learners: int = 0  # of a term before `new_term`
    new_term: pd.Timestamp | None = None

    def sentences(self, period: Period) -> list[str]:
        said = []
        if self.new_term is not None:
            said.append(
                f"A new class began on {wording.day(self.new_term)}. Activity before then is left "
                f"out, with {wording.counted(self.earlier_learners, 'learner')} not seen since."
            )
        if self.late_events:
            late = wording.counted(self.late_events, "action")
            said.append(
                f"The course ended on {wording.day(period.end)}, so we leave out {late} after that."
                if period.over
                else f"We leave out {late} dated in the future."
            )
        return said


def teaching_period(
    events: pd.DataFrame,
    settings: CourseSettings,
    now: pd.Timestamp,
    with_outcome: float = 0,
    records: Records | None = None,
) -> Period:
    """The teacher's first and last day, or else the log's, or else the marks' and the register's.

    The course is over after a last day that was set. Without one, it is over when nearly everyone
    has a final result, or when no week has been one of teaching for SILENT_DAYS.
    """
    first = last = now.normalize()
    if records and records.first and not records.has_log:
        first, last = pd.Timestamp(records.first), pd.Timestamp(records.latest)
    elif len(events) and not (settings.teaching_start and settings.teaching_end):
        first, last = _busy_span(events)
    start = pd.Timestamp(settings.teaching_start or first)
    end = pd.Timestamp(settings.teaching_end or max(start, last))
    assumed = False
    if settings.teaching_end:
        over_from = end + DAY
    elif with_outcome > WITH_OUTCOME:
        over_from = min(end + DAY, now.normalize())
    else:
        over_from = end + (SILENT_DAYS + 1) * DAY
        assumed = now >= over_from
    return Period(min(start, end), end, over_from, now >= over_from, assumed)


def new_term(events: pd.DataFrame, settings: CourseSettings) -> pd.Timestamp | None:
    """Where a course was used again for a new class, the day on which the latest one arrived.

    The class before was once active together, and most of it has now been gone for SILENT_DAYS.
    The new one came in a rush, unlike the steady trickle of a self-paced course.
    A first day that is set in its time says that the two are one class.
    """
    times = events["time"]
    if events.empty or times.iloc[-1] - times.iloc[0] < SILENT_DAYS * DAY:
        return None
    origin = times.iloc[0].normalize()
    first, last = (((times.iloc[rows] - origin) // DAY).to_numpy() for rows in _end_rows(events))
    began, long_ago = 0, last.max() - SILENT_DAYS
    visits = cache(lambda: _visits(events))  # slow, and most courses never need them
    for arrival in np.unique(first):
        before = (first < arrival) & (last >= began)
        gone = (before & (last < min(arrival, long_ago))).sum()
        newcomers = ((first >= arrival) & (first < arrival + INTAKE_DAYS)).sum()
        stayed, trickle = before.sum() - gone, (before & (first >= arrival - INTAKE_DAYS)).sum()
        is_intake = newcomers >= max(SMALLEST_INTAKE, gone / 10, stayed, RUSH * trickle)
        if is_intake and gone > stayed and arrival - began >= INTAKE_DAYS:
            day, learner = visits()
            theirs = (day >= began) & (day < arrival)
            if active_within(WEEK, day[theirs], learner[theirs], arrival).max() > before.sum() / 2:
                began = int(arrival)
    found = origin + began * DAY
    one_class = pd.Timestamp(settings.teaching_start) < found - SILENT_DAYS * DAY
    return None if not began or one_class or pd.Timestamp(settings.teaching_end) < found else found


def active_within(span: int, day: np.ndarray, learner: np.ndarray, days: int) -> np.ndarray:
    """For each of `days`, how many different learners were active in the `span` days up to it.

    `day` and `learner` list the visits, each learner's in order.
    """
    # A visit counts until the learner's next, and for the span at most.
    following = pd.Series(day).groupby(learner).shift(-1).to_numpy()
    until = np.fmin(following, day + span).astype("int64")
    return (np.bincount(day, minlength=days) - np.bincount(until, minlength=days)[:days]).cumsum()


def _busy_span(events: pd.DataFrame) -> tuple[pd.Timestamp, pd.Timestamp]:
    """The first day of the first busy week, and the last day before any long quiet tail."""
    day, learner = _visits(events)
    active = np.bincount(day)
    share_gone = active.cumsum() / active.sum()

    def typical(weeks: np.ndarray) -> float:
        """The week that the middle visit falls in: years of near silence do not drag it down."""
        return float(np.median(np.repeat(weeks[: len(active)], active)))

    visits = np.convolve(active, np.ones(WEEK))
    busy = QUIET * typical(visits)
    opens = (active >= busy / WEEK) & (visits[WEEK - 1 :] >= busy) | (share_gone > STRAY_SHARE)
    # The end goes by how many came, not how often, so a class that looks in once has come back.
    people = active_within(WEEK, day, learner, len(active))
    enough = max(QUIET * typical(people), min(2, people.max()))
    taught = (active > 0) & (people >= enough)
    last = max(np.flatnonzero(taught).max(initial=0), np.argmax(share_gone >= 1 - STRAY_SHARE))
    if day[-1] - last <= SILENT_DAYS:
        last = day[-1]
    origin = events["time"].iloc[0].normalize()
    return origin + int(np.argmax(opens)) * DAY, origin + int(last) * DAY


def _end_rows(events: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The row numbers of each learner's first event and of their last, for those who have any."""
    ids, rows = events[col.LEARNER].cat, np.arange(len(events))
    first, last = np.full(len(ids.categories), len(events)), np.full(len(ids.categories), -1)
    np.minimum.at(first, ids.codes.to_numpy(), rows)
    np.maximum.at(last, ids.codes.to_numpy(), rows)
    return first[last >= 0], last[last >= 0]


def _visits(events: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each day (from the log's first) on which a learner was active, with their row number."""
    days = events["time"].to_numpy().astype("datetime64[D]")
    ids = events[col.LEARNER].cat
    cells = (days - days[0]).astype("int64") * len(ids.categories) + ids.codes.to_numpy()
    return np.divmod(pd.unique(cells), len(ids.categories))

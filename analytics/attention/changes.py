"""The class now and in earlier weeks: what the list is compared with, and the tiles."""

from dataclasses import replace
from typing import NamedTuple

import msgspec
import numpy as np
import pandas as pd

from analytics.attention import followups
from analytics.attention.reasons import lessons, reasons
from analytics.course import DAY, WEEK, CourseView, aggregate, cached, col
from analytics.course.activity import learner_rows
from analytics.course.cache import kept_by
from analytics.course.calendar import data_end, seen
from analytics.course.ledger import EXCUSED, UPLOADED, ledger
from analytics.marks import averages

WEEKS = 6
A_WEEK = WEEK * DAY


class Earlier(NamedTuple):
    """The list that the present one is compared with."""

    day: pd.Timestamp  # the morning after its records end
    uploaded: pd.Timestamp | None  # when they came; None for a week that is only replayed


@cached
def records_end(view: CourseView) -> pd.Timestamp:
    """The midnight after the log or, without one, after the latest mark or lesson."""
    times = pd.concat([view.submissions["time"], view.attendance["time"]])
    if len(view.events) or times.empty:
        return data_end(view)
    return min(times.max().normalize() + DAY, view.as_of)


def records_begin(view: CourseView) -> pd.Timestamp:
    times = pd.concat([view.submissions["time"], view.attendance["time"]])
    return view.period.start if len(view.events) else times.min()


@cached
def earlier(view: CourseView) -> Earlier | None:
    """The earlier upload nearest to a week ago. A first upload has none: nobody saw a list."""
    end, imports = records_end(view), view.imports
    days = imports["reach"].dt.normalize() + DAY
    nearest = (days[days < end] - (end - A_WEEK)).abs()[::-1]
    if len(nearest):
        row = nearest.idxmin()
        if not view.replay or days[row] == end - A_WEEK:
            return Earlier(days[row], imports["time"][row])
    # What learners do on their own pages is never uploaded.
    live = len(view.events) and view.uploads.empty
    return Earlier(end - A_WEEK, None) if view.replay or live else None


@cached
def snapshot(view: CourseView, when: Earlier | None = None) -> pd.DataFrame:
    """Each learner's figures, now or earlier, by row of `view.learners`, for those then enrolled.

    points and keys (of their reasons, as JSON), active (within the week), handed_in and missing
    (of the work that was owed), average, and came and lessons (in the register's latest week).
    """
    if when is None:
        return _figures(view, records_end(view))

    def replayed() -> pd.DataFrame:
        past = (_as_uploaded(view, when.uploaded) if when.uploaded else view).at(when.day)
        rows = learner_rows(view, past.enrolled)
        return _figures(past, when.day).assign(row=rows).reset_index(drop=True)

    written = list(view.entries["materials"][col.RESOURCE])
    inputs = __name__, view.fingerprint, when, written
    return kept_by(view, (repr(inputs),), replayed).set_index("row")


@aggregate
@cached
def tiles(view: CourseView, weeks: int = WEEKS) -> pd.DataFrame:
    """The class's last weeks, oldest first. The last row is now, and the one before it the
    earlier upload, if there is one. A figure is blank where the records do not give it.

    day (the last with records), learners, active (how many, within the week), attendance (the
    share, in the register's latest week), handed_in (the share of the work owed so far),
    average (per cent) and need_you (as `flagged` in `attention`).
    """
    end = records_end(view)
    before = earlier(view) or Earlier(end - A_WEEK, None)
    steps = [before, *(Earlier(before.day - n * A_WEEK, None) for n in range(1, weeks))]
    rows = [
        _totals(view, snapshot(view, when), when.day, when.uploaded or when.day)
        for when in steps[: weeks - 1][::-1]
        if when.day > records_begin(view)
    ]
    return pd.DataFrame([*rows, _totals(view, snapshot(view), end, None)])


def _as_uploaded(view: CourseView, time: pd.Timestamp) -> CourseView:
    """Without the marks, register and roster that came later, though they speak of earlier days."""
    imports, marks = view.imports, view.submissions
    had = imports[imports["time"] <= time]
    new_roster = imports["roster"].any() and not had["roster"].any()
    return replace(
        view,
        learners=view.learners.assign(listed=False) if new_roster else view.learners,
        submissions=marks[~(marks["imported_at"] > time)],
        attendance=view.attendance if had["register"].any() else view.attendance[:0],
    )


def _figures(view: CourseView, end: pd.Timestamp) -> pd.DataFrame:
    found, book, rows = reasons(view), ledger(view), view.learners.index
    each = [found.get(row, ()) for row in rows]
    state = book.state[:, book.items["owed_from"].notna()]
    theirs = lessons(view).query("week == 0 and counts").groupby("learner")["came"]
    logged = len(view.events) and data_end(view) > end - A_WEEK
    return pd.DataFrame(
        {
            "points": np.array([sum(one.points for one in own) for own in each], dtype="int64"),
            "keys": [msgspec.json.encode(followups.keys_of(own)).decode() for own in each],
            "active": (seen(view)["last"] >= end - A_WEEK).astype(float) if logged else np.nan,
            "handed_in": ((state >= UPLOADED) & (state != EXCUSED)).sum(axis=1),
            "missing": book.missing.sum(axis=1),
            "average": averages(view)["average"],
            "came": theirs.sum().reindex(rows, fill_value=0),
            "lessons": theirs.size().reindex(rows, fill_value=0),
        },
        rows,
    ).loc[view.enrolled.index]


def _totals(
    view: CourseView, figures: pd.DataFrame, end: pd.Timestamp, moment: pd.Timestamp | None
) -> dict[str, object]:
    def share(part: str, whole: pd.Series) -> float:
        shown = whole.any() and not view.audience.too_small(int((whole > 0).sum()))
        return figures[part].sum() / whole.sum() if shown else np.nan

    listed = figures["keys"][figures["points"] > 0]
    decided = followups.standing(view, listed, moment)
    hidden = view.audience.too_small(len(figures))
    need_you = len(listed.index.difference(decided.index[decided["holds"]]))
    return {
        "day": end - DAY,
        "learners": len(figures),
        "active": np.nan if hidden else figures["active"].sum(min_count=1),
        "attendance": share("came", figures["lessons"]),
        "handed_in": share("handed_in", figures["handed_in"] + figures["missing"]),
        "average": share("average", figures["average"].notna()),
        "need_you": np.nan if hidden else need_you,
    }

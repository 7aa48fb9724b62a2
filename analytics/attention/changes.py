"""The class now and in earlier weeks: what the list is compared with, and the tiles."""

from dataclasses import replace
from typing import NamedTuple

import msgspec
import numpy as np
import pandas as pd

from analytics.attendance import lessons
from analytics.attention import followups
from analytics.attention.reasons import reasons
from analytics.course import DAY, WEEK, CourseView, cached, col
from analytics.course.activity import learner_rows
from analytics.course.cache import kept_by
from analytics.course.calendar import class_calendar, data_end, log_reach, seen
from analytics.course.ledger import EXCUSED, UPLOADED, ledger
from analytics.marks import averages
from analytics.marks.gradebook import class_average, in_order

WEEKS = 6
IN_A_PICTURE = 8  # weeks, marks or lessons
A_WEEK = WEEK * DAY
SAME_CLASS = 0.8  # of those with a mark now, who must have had one for a week's average to compare


class Earlier(NamedTuple):
    """The list that the present one is compared with."""

    day: pd.Timestamp  # the morning after its records end
    uploaded: pd.Timestamp | None  # when they came; None for a week that is only replayed


@cached
def earlier(view: CourseView) -> Earlier | None:
    """The earlier upload nearest to a week ago. A first upload has none: nobody saw a list."""
    end, imports = data_end(view), view.imports
    imports = imports[imports["reach"] >= view.period.start]  # not an earlier term's
    days = (imports["reach"].dt.normalize() + DAY).clip(upper=end)
    came = imports["time"].dt.normalize()
    if view.replay:
        exact = imports["time"][days == end - A_WEEK]
        return Earlier(end - A_WEEK, exact.max() if len(exact) else None)
    older = days < days.max()
    if not view.records.has_log:
        # A gradebook can change without reaching any further, and a register need not reach as far.
        older = (came < came.max()) | (days < days.groupby(imports["register"]).transform("max"))
    if older.any():
        row = (days[older] - (days.max() - A_WEEK)).abs()[::-1].idxmin()
        times, time = view.imports["time"], imports["time"][row]
        if came[row] < came.max():  # that day's files were one sitting
            time = times[times.dt.normalize() == came[row]].max()
        return Earlier(days[row], time)
    # What learners do on their own pages is never uploaded.
    return Earlier(end - A_WEEK, None) if view.records.has_log and view.uploads.empty else None


@cached
def snapshot(view: CourseView, when: Earlier | None = None) -> pd.DataFrame:
    """Each learner's figures, now or earlier, by row of `view.learners`, for those then enrolled.

    points and keys (of their reasons, as JSON), active (within the week), handed_in and missing
    (of the work that was owed), and came and lessons (in the register's latest week). The same in
    every row: the class's average, and how many learners are `marked`.
    """
    if when is None:
        return _figures(view, data_end(view))

    def replayed() -> pd.DataFrame:
        past = _as_uploaded(view, when.day, when.uploaded) if when.uploaded else view.at(when.day)
        rows = learner_rows(view, past.enrolled)
        return _figures(past, when.day).assign(row=rows).reset_index(drop=True)

    written = list(view.entries["materials"][col.RESOURCE])
    inputs = __name__, view.fingerprint, when, written
    return kept_by(view, (repr(inputs),), replayed).set_index("row")


@cached
def tiles(view: CourseView, weeks: int = WEEKS) -> pd.DataFrame:
    """The class's last weeks, oldest first. The last row is now, and the one before it the
    earlier upload, if there is one. A figure is blank where the records do not give it.

    day (the last with records), learners, active (how many, within the week), attendance (the
    share, in the register's latest week), handed_in (the share of the work owed so far),
    average (per cent) and need_you (as `flagged` in `attention`). Two weeks can differ by one
    learner, so this is not for a viewer of totals.
    """
    end = data_end(view)
    before = earlier(view) or Earlier(end - A_WEEK, None)
    steps = [before, *(Earlier(before.day - n * A_WEEK, None) for n in range(1, weeks))]
    rows = [
        _totals(view, snapshot(view, when), when.day, when.uploaded or when.day)
        for when in steps[: weeks - 1][::-1]
        if when.day > view.period.start
    ]
    table = pd.DataFrame([*rows, _totals(view, snapshot(view), end, None)])
    marked = table.pop("marked")
    table.loc[marked < SAME_CLASS * marked.iloc[-1], "average"] = np.nan
    # No replayed week has the undated records, so it would differ by them alone.
    marks, replayed = view.submissions, table.index[: 0 if before.uploaded else -1]
    if (marks["time"] == marks["imported_at"])[marks["time"] >= before.day].any():
        table.loc[replayed, ["handed_in", "average", "need_you"]] = np.nan
    if not view.attendance["dated"][view.attendance["time"] >= before.day].all():
        table.loc[replayed, ["attendance", "need_you"]] = np.nan
    return table


def last_weeks(view: CourseView, row: int) -> dict[str, list[float]]:
    """A learner's latest records as shares, oldest first, under the name of each kind."""
    if view.records.has_log:
        days = class_calendar(view).seen[row][::-1][: IN_A_PICTURE * WEEK]
        weeks = np.add.reduceat(days, range(0, len(days), WEEK), dtype="int64")
        found = {"Days active": list(weeks[::-1] / WEEK)}
    else:
        marks = in_order(view)
        found = {"Marks": list(marks["percent"][marks["learner"] == row][-IN_A_PICTURE:] / 100)}
    theirs = lessons(view).loc[lambda rows: rows["learner"] == row].tail(IN_A_PICTURE)
    return found | {"Lessons": list(theirs["came"].astype("float64").where(theirs["counts"]))}


def _as_uploaded(view: CourseView, day: pd.Timestamp, time: pd.Timestamp) -> CourseView:
    """Without the records that came later, though they speak of earlier days."""
    imports, marks, register = view.imports, view.submissions, view.attendance
    had = imports[imports["time"] <= time]
    new_roster = imports["roster"].any() and not had["roster"].any()
    taken = (register["time"] < day).where(register["dated"], register["time"] <= time)
    marks, register = marks[~(marks["imported_at"] > time)], register[taken & had["register"].any()]
    if not view.replay:  # what is undated bears the day of its upload, which may be later
        marks, register = (
            rows.assign(time=rows["time"].mask(rows["time"] >= day, day - DAY))
            for rows in (marks, register)
        )
        if view.records.has_log:  # a log that was exported on Monday morning lacks the rest of it
            reach, uploads = had["reach"].max(), view.uploads
            uploads = uploads[uploads["first"] <= reach]
            uploads = uploads.assign(last=uploads["last"].clip(upper=reach))
            view = replace(view, events=view.events[view.events["time"] <= reach], uploads=uploads)
    learners = view.learners.assign(listed=False) if new_roster else view.learners
    return replace(view, learners=learners, submissions=marks, attendance=register).at(day)


def _figures(view: CourseView, end: pd.Timestamp) -> pd.DataFrame:
    """The table of `snapshot`, for records that stop at `end`."""
    found, book, rows = reasons(view), ledger(view), view.learners.index
    each = [found.get(row, ()) for row in rows]
    state = book.state[:, book.items["owed_from"].notna()]
    theirs = lessons(view).query("week == 0 and counts").groupby("learner")["came"]
    logged = view.records.has_log and data_end(view) > end - A_WEEK
    # A whole week, even if the log stops early on its last day.
    since = (reach if end - DAY < (reach := log_reach(view)) < end else end) - A_WEEK
    return pd.DataFrame(
        {
            "points": np.array([sum(one.points for one in own) for own in each], dtype="int64"),
            "keys": [msgspec.json.encode(followups.keys_of(own)).decode() for own in each],
            "active": (seen(view)["last"] >= since).astype(float) if logged else np.nan,
            "handed_in": ((state >= UPLOADED) & (state != EXCUSED)).sum(axis=1),
            "missing": book.missing.sum(axis=1),
            "average": class_average(view),
            "marked": averages(view)["average"].count(),
            "came": theirs.sum().reindex(rows, fill_value=0),
            "lessons": theirs.size().reindex(rows, fill_value=0),
        },
        rows,
    ).loc[view.enrolled.index]


def _totals(
    view: CourseView, figures: pd.DataFrame, end: pd.Timestamp, moment: pd.Timestamp | None
) -> dict[str, object]:
    """A row of `tiles`, from a `snapshot` and the follow-ups made before `moment`."""

    def share(part: str, whole: pd.Series) -> float:
        return figures[part].sum() / whole.sum() if whole.any() else np.nan

    listed = figures["keys"][figures["points"] > 0]
    decided = followups.standing(view, listed, moment)
    need_you = len(listed.index.difference(decided.index[decided["holds"]]))
    return {
        "day": end - DAY,
        "learners": len(figures),
        "active": figures["active"].sum(min_count=1),
        "attendance": share("came", figures["lessons"]),
        "handed_in": share("handed_in", figures["handed_in"] + figures["missing"]),
        "average": figures["average"].max(),
        "marked": figures["marked"].max(),
        "need_you": float(need_you),
    }

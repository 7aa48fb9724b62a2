"""News of the class as a whole, which no list of names shows: its figures, a drop, work due."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analytics import wording
from analytics.attendance import lessons
from analytics.attention.changes import A_WEEK, tiles
from analytics.attention.reasons import AttentionSettings, reasons
from analytics.course import DAY, WEEK, CourseView, cached
from analytics.course.calendar import data_end, on_holiday
from analytics.course.items import TASK
from analytics.course.ledger import NOT_OPENED, OPENED, ledger
from analytics.marks.gradebook import in_order

DROP = 2 / 3  # of those who came the week before; fewer is news about the whole class
FEWEST_LOST = 4  # learners, so that a small class's ordinary ups and downs are not
# Each column of `tiles`: its label, whether it is in per cent, and whether more is better.
FIGURES = {
    "active": ("Active in the week", False, True),
    "attendance": ("Attendance in the week", True, True),
    "handed_in": ("Work handed in", True, True),
    "average": ("Average mark", True, True),
    "need_you": ("Need you", False, False),
}


def in_words(
    view: CourseView, *, dated: bool = True
) -> Iterator[tuple[str, str, str, bool | None, list[float]]]:
    """Each figure of `tiles` that is known: its label, value, change (since when, if `dated`),
    whether that is for the better, and its weeks."""
    weeks = tiles(view)
    since = f" since {view.day(weeks['day'].iloc[-2])}" if dated and len(weeks) > 1 else ""
    for name, (label, in_percent, more_is_better) in FIGURES.items():
        scale = 100 if name in ("attendance", "handed_in") else 1
        values = (scale * weeks[name].astype("float64")).round()
        now, step = values.iloc[-1], values.diff().iloc[-1]
        if pd.isna(now):
            continue
        value = f"{now:.0f}%" if in_percent else f"{now:,.0f} of {weeks['learners'].iloc[-1]:,}"
        change, better = f"No change{since}" if step == 0 else "", None
        if abs(step) > 0:
            size = wording.counted(abs(int(step)), "point") if in_percent else f"{abs(step):,.0f}"
            change = f"{'Up' if step > 0 else 'Down'} {size}{since}"
            better = bool(step > 0) == more_is_better
        # Writing to someone takes them off the list, but is not yet a change in the class.
        if name == "need_you" and step < 0 and (aside := len(reasons(view)) - int(now)):
            change, better = f"{change}; {aside:,} followed up", None
        yield label, value, change, better, list(weeks[name])


@cached
def class_drop(view: CourseView) -> str:
    """What fell for the class as a whole in its latest week, or else nothing."""
    if view.period.over and view.records.has_log:  # a log thins out at the end of every course
        return ""
    return fewer_active(view) or _fewer_came(view) or _lower_marks(view)


@cached
def due_soon(view: CourseView) -> pd.DataFrame:
    """title, due, learners, lacking (in words): work due within a week that some have not begun."""
    book = ledger(view)
    items = book.items
    soon = (items["due"] >= view.now.normalize()) & (items["due"] < view.now + A_WEEK)
    soon &= (items["role"] == TASK) & ~items["deleted"] & items["owed_from"].isna()
    items = items[soon & (not view.period.over or view.events.empty)].sort_values(
        "due", kind="stable"
    )
    cells = np.ix_(view.enrolled.index, items.index)
    in_log = (items.index < len(view.resources)) & (len(view.events) > 0)
    furthest = np.where(items["watched"], OPENED, NOT_OPENED)
    items = items[["title", "due"]].assign(
        learners=((book.state[cells] <= furthest) & ~book.others[cells]).sum(axis=0),
        lacking=np.select([~in_log, items["watched"]], ["no mark yet", "not begun"], "not opened"),
    )
    return items[items["learners"] > 0]


def fewer_active(view: CourseView) -> str:
    end, size = data_end(view), len(view.enrolled)
    days = pd.date_range(end=end - DAY, periods=WEEK)
    if view.events.empty or view.period.over or on_holiday(view, days).any():
        return ""
    weeks = tiles(view, 2)["active"]
    if len(weeks) < 2 or not _dropped(weeks.iloc[-1], weeks.iloc[-2]):
        return ""
    return (
        f"Only {weeks.iloc[-1]:,.0f} of {size:,} learners were active in the week to "
        f"{view.day(end - DAY)}, down from {weeks.iloc[-2]:,.0f}."
    )


def _fewer_came(view: CourseView) -> str:
    register = lessons(view).query("dated and counts")
    register = register[register["learner"].isin(view.enrolled.index)]  # as in the tile
    rates = register.groupby("week")["came"].mean().head(2)
    if len(rates) < 2 or not _dropped(*(rates * len(view.enrolled))):
        return ""
    return (
        f"Attendance fell to {rates.iloc[0]:.0%} in the week to "
        f"{view.day(register['time'].max())}, from {rates.iloc[1]:.0%}."
    )


def _lower_marks(view: CourseView) -> str:
    """The latest work's marks against the same learners' earlier ones."""
    marks = in_order(view).query("weight > 0")
    if marks.empty:
        return ""
    latest = marks[marks["item"] == marks["item"].iloc[-1]]
    theirs = marks[marks["learner"].isin(latest["learner"])]
    before = theirs[theirs["time"] < latest["time"].min()]
    now, usual = latest["percent"].mean(), before["percent"].mean()
    is_news = latest["time"].max() >= data_end(view) - A_WEEK
    enough = len(latest) >= max(len(view.enrolled) / 2, FEWEST_LOST)
    if not (is_news and enough and usual - now >= view.setting(AttentionSettings).mark_drop):
        return ""
    return (
        f"Marks fell across the class: {now:.0f}% on average in “{latest['title'].iloc[0]}”, "
        f"after {usual:.0f}% in earlier work."
    )


def _dropped(now: float, before: float) -> bool:
    return now < DROP * before and before - now >= FEWEST_LOST

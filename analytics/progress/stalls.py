"""Where each learner stands in the lessons, and the resources after which they stop."""

import numpy as np
import pandas as pd

from analytics import wording
from analytics.course import WEEK, CourseView, aggregate, cached, col
from analytics.course.calendar import class_calendar, data_end
from analytics.course.items import PLACE
from analytics.course.ledger import NOT_OPENED, ledger
from analytics.progress.completion import (
    learner_completion,
    lesson_completion,
    lessons,
    require_core,
)
from analytics.progress.core import course_core

DONE, BEGUN = "Done", "Begun"
FURTHER_ON = 0.1  # of what is expected by now


@cached
def lesson_grid(view: CourseView) -> pd.DataFrame:
    """A row for each enrolled learner, by name and least far first, and a column for each lesson.

    A cell is DONE, BEGUN (something in the lesson was opened) or blank.
    """
    titles, completed = pd.Index(lessons(view)["lesson"]), lesson_completion(view)
    book = ledger(view)
    learner, item = np.nonzero(
        (book.state != NOT_OPENED) & (book.items["role"] != PLACE).to_numpy()
    )
    lesson = titles.get_indexer(book.items["unit"])[item]
    states = np.full((len(view.learners), len(titles)), None)
    states[learner[lesson >= 0], lesson[lesson >= 0]] = BEGUN
    states[completed[col.LEARNER].cat.codes, completed["lesson"].cat.codes] = DONE
    rows = learner_completion(view)["done"][view.enrolled.index].sort_values(kind="stable").index
    return pd.DataFrame(states[rows], view.learners["name"][rows], titles, dtype="object")


@aggregate
@cached
def stalls(view: CourseView) -> pd.DataFrame:
    """resource_id, title, next (the title after it), reached, stopped, share: most stopped first.

    See `stalled_after` for who counts as stopped.
    """
    return stalls_among(view, view.learners.index.to_numpy())


def stalls_among(view: CourseView, members: np.ndarray) -> pd.DataFrame:
    """`stalls`, counting only these rows of `view.learners`."""
    core, after = require_core(view), stalled_after(view)[members]
    found = core.resources[[col.RESOURCE, "title"]].assign(
        next=core.resources["title"].shift(-1),
        reached=(~np.isnat(core.done[members])).sum(axis=0),
        stopped=np.bincount(after[after >= 0], minlength=core.done.shape[1]),
    )
    found = found[found["stopped"] > 0]
    found = found[~view.audience.hidden(found["stopped"], rest=int((after < 0).sum()))]
    found = found.sort_values("stopped", ascending=False, kind="stable", ignore_index=True)
    return found.assign(share=found["stopped"] / found["reached"])


def who_stalled(view: CourseView) -> pd.Series:
    """By row of `view.learners`, the id of the resource after which each stalled, if they did."""
    ids = course_core(view).resources[col.RESOURCE].reset_index(drop=True)
    after = stalled_after(view) if len(ids) else np.full(len(view.learners), -1)
    return ids.reindex(after).reset_index(drop=True)


def stalls_sentence(found: pd.DataFrame) -> str:
    """Sums up `stalls`. It is empty if nobody has stalled."""
    if found.empty:
        return ""
    most, stalled = found.iloc[0], wording.counted(int(found["stopped"].sum()), "learner")
    if len(found) > 1 and most["stopped"] == found["stopped"].iloc[1]:
        return f"{stalled} stopped along the way, at different places."
    return (
        f"{stalled} stopped along the way, most often after “{most['title']}”: "
        f"{most['stopped']:,} of the {most['reached']:,} who did it."
    )


@cached
def stalled_after(view: CourseView) -> np.ndarray:
    """For each learner, the place in the core of the last thing that they did, or -1.

    It is -1 unless they have stalled: they are off pace, the class has gone on beyond that place,
    and they have withdrawn or done nothing new of the core for a week of class days.
    """
    core, table, calendar = require_core(view), learner_completion(view), class_calendar(view)
    # NaT is the smallest integer; and from the end, so that one day's ties go to the furthest.
    last = core.done.shape[1] - 1 - core.done[:, ::-1].astype("int64").argmax(axis=1)
    when = pd.Series(core.done[np.arange(len(last)), last])
    rested = calendar.class_days_since(calendar.day_of(when)) > WEEK
    # Someone who skipped a lot but reached where the class is has not stopped anywhere.
    due = (core.resources["expected"] < data_end(view)).to_numpy()
    beyond = due & np.isnat(core.done) & (np.arange(len(due)) > last[:, None])
    left_behind = beyond.sum(axis=1) >= max(FURTHER_ON * due.sum(), 1)
    gone = rested | table["withdrawn"].notna()
    return np.where(when.notna() & ~table["on_pace"] & left_behind & gone, last, -1)

"""The order of the attention list: six signals, each relative to the class, and their weights.
With no log, it goes by marks and the register alone.

Only activity, marks and attendance go in. Styles, gender, age, groups and results never do.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd

from analytics.attendance import lessons
from analytics.course import WEEK, CourseView, cached, col
from analytics.course.activity import codes, first_opens
from analytics.course.calendar import Calendar, class_calendar, data_end
from analytics.course.ledger import UPLOADED, ledger
from analytics.marks import gradebook

WEIGHTS_FILE = Path(__file__).with_name("risk_weights.json")
HALF_LIFE = WEEK  # of activity, in class days
FADE = 0.7  # what a piece of work counts for, beside the one after it
LATELY = 0.25  # the share of the order that recent marks decide, where there is no log
# What missing every lesson weighs: in log odds beside a log, and in points off an average beside
# marks alone. Both are judgements, and were fitted to nothing.
ABSENCE_WITH_LOG, ABSENCE_WITH_MARKS = 4, 25


@cache
def shipped_weights() -> dict[str, float]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes())["weights"]


def fitted_on() -> list[str]:
    """The public courses that the shipped weights have seen, where they would score too well."""
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes())["fitted_on"]


def risk_scores(view: CourseView, weights: Mapping[str, float] | None = None) -> pd.Series:
    """Higher is worse, for each of `view.enrolled`. Only the order means anything."""
    if not view.records.has_log and weights is None:
        scores = ABSENCE_WITH_MARKS * _absence(view) - _attainment(view)
    else:
        scores = signals(view) @ pd.Series(weights or shipped_weights())
        scores += ABSENCE_WITH_LOG * _absence(view)
    # Rounded, so that learners with the same record tie whatever the order of the sums.
    return scores.round(9)


def days_idle(view: CourseView) -> pd.Series:
    """Days since the last event in the log, which most platforms rank by: our baseline."""
    events = view.events[view.events["count"] > 0]
    last = events.groupby(col.LEARNER, observed=False)["time"].max().reset_index(drop=True)
    idle = (data_end(view) - last.dt.normalize()).dt.days - 1
    return idle.fillna(np.inf)[view.enrolled.index]


@cached
def signals(view: CourseView) -> pd.DataFrame:
    """A row for each of `view.enrolled`. A signal without data is the same for everyone."""
    calendar = class_calendar(view)
    joined = calendar.day_of(view.learners["joined"])
    table = pd.DataFrame(
        {
            "presence": _presence(calendar, joined),
            "coverage": _coverage(view, calendar, joined),
            "missing_work": _missing_work(view),
            "marks": _marks(view),
            **_timeliness(view),
        }
    ).loc[view.enrolled.index]
    return table.assign(
        presence=np.log((table["presence"] + 0.1) / (table["presence"].median() + 0.1)),
        coverage=(table["coverage"].round(9).rank() - 0.5) / len(table) - 0.5,
    )


def _attainment(view: CourseView) -> pd.Series:
    """The running average, drawn towards a mean in which the nth piece counts n times.

    The first says what is already lost. The second heeds small pieces too, which show habits, and
    the latest most. Missing work is a zero in both.
    """
    tasks = gradebook.tasks(view)
    percent = np.where(ledger(view).missing[:, tasks.index], 0, gradebook.percents(view))
    percent, tasks = percent[:, tasks[col.ASSESSMENT].notna()], tasks.dropna(subset=col.ASSESSMENT)
    weight = gradebook.weights(view).reindex(tasks[col.ASSESSMENT]).to_numpy()
    known = pd.DataFrame(percent).notna()
    average, lately = (
        pd.Series(np.nan_to_num(percent) @ each) / (known @ each)
        for each in (weight, np.arange(len(tasks)) + 1.0)
    )
    return _or_usual(view, average.fillna(lately) * (1 - LATELY) + lately * LATELY)


def _absence(view: CourseView) -> pd.Series:
    """The share of lessons missed, in which the nth counts n times."""
    rows = lessons(view).query("counts and back >= 0")
    rows = rows.assign(weight=rows.groupby("learner").cumcount() + 1.0)
    sums = rows.assign(missed=rows["absent"] * rows["weight"]).groupby("learner")
    return _or_usual(view, sums["missed"].sum() / sums["weight"].sum())


def _or_usual(view: CourseView, values: pd.Series) -> pd.Series:
    """For each of `view.enrolled`. Someone with no record counts as average."""
    values = values.reindex(view.enrolled.index).astype("float64")
    return values.fillna(values.mean()).fillna(0)


def _age(calendar: Calendar) -> np.ndarray:
    """The class days that have followed each day."""
    return calendar.class_days_since(np.arange(calendar.days) + 1)


def _presence(calendar: Calendar, joined: np.ndarray) -> np.ndarray:
    """Days active, recent ones most. Before joining, a learner counts as an average one."""
    active = calendar.seen
    before = (np.arange(calendar.days) < joined[:, None]) & ~active
    average = active.sum(axis=0) / max(len(active), 1)
    weight = 0.5 ** (_age(calendar) / HALF_LIFE)
    # Unlike `@`, this makes no copy of learners × days in floats.
    return np.einsum("ld,d", active, weight) + np.einsum("ld,d", before, average * weight)


def _coverage(view: CourseView, calendar: Calendar, joined: np.ndarray) -> np.ndarray:
    """Resources opened, each by how many of the class opened it and how lately they did."""
    opens, size = first_opens(view), len(view.resources)
    (learner, resource), day = codes(opens), calendar.day_of(opens["time"])
    openers = np.bincount(resource, minlength=size)
    age = np.bincount(resource, _age(calendar)[day], size) / np.maximum(openers, 1)
    usual_day = np.bincount(resource, day, size) / np.maximum(openers, 1)
    share = openers / max(len(joined), 1)
    opened = np.where(usual_day < joined[:, None], share, 0)
    opened[learner, resource] = 1
    return opened @ (share * 0.5 ** (age / HALF_LIFE))


def _missing_work(view: CourseView) -> np.ndarray:
    """Work due and not handed in: the latest counts most, and so does what nearly all did."""
    book = ledger(view)
    owed = book.items.dropna(subset="owed_from")
    back = owed["owed_from"].rank(method="dense", ascending=False) - 1
    weight = FADE**back * (owed["came"] / len(view.enrolled)) ** 2
    weight /= back.groupby(back).transform("size")
    return book.missing[:, owed.index] @ weight.to_numpy(dtype=float)


def _marks(view: CourseView) -> np.ndarray:
    """Marks in standard deviations from each item's mean."""
    marks = gradebook.in_order(view)
    by_item = marks.groupby(col.ASSESSMENT)["percent"]
    standard = (marks["percent"] - by_item.transform("mean")) / (by_item.transform("std") + 1)
    return _mean(view, marks["learner"], standard.clip(-3, 3).fillna(0))


def _timeliness(view: CourseView) -> dict[str, np.ndarray]:
    """How late in the class's queue work came in, and how often after its due date."""
    book = ledger(view)
    learner, item = np.nonzero((book.state >= UPLOADED) & ~np.isnat(book.time))
    work = pd.DataFrame({"time": book.time[learner, item], "late": book.late[learner, item]})
    by_item = work.groupby(item)
    queue = (by_item["time"].rank() - 0.5) / by_item["time"].transform("size") - 0.5
    late = work["late"] - by_item["late"].transform("mean")
    return {"queue": _mean(view, learner, queue), "late": _mean(view, learner, late)}


def _mean(view: CourseView, learner: np.ndarray | pd.Series, values: pd.Series) -> np.ndarray:
    """Each learner's mean, drawn towards zero while it rests on only a few pieces of work."""
    size = len(view.learners)
    return np.bincount(learner, values, size) / (np.bincount(learner, minlength=size) + 1.5)

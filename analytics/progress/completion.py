"""How far each learner has come, lesson by lesson. Withdrawn learners stay in every table."""

import numpy as np
import pandas as pd

from analytics.course import DAY, CourseView, aggregate, cached, col
from analytics.course.activity import codes, nth_earliest, seconds_spent
from analytics.course.calendar import data_end, starts
from analytics.course.items import TASK, items
from analytics.errors import NotEnoughData
from analytics.progress.core import Core, course_core, pace

NO_CORE = (
    "Half the class has not done any one thing, so nothing counts as keeping up yet.",
    "Say what is required under Data › Outline.",
)


@aggregate
def require_log(view: CourseView) -> None:
    if view.events.empty and view.records.through:
        raise NotEnoughData(
            "Pace, material and paths need a log of what learners opened online.",
            view.remedy("This class has none. Marks shows how it is doing."),
        )
    if view.events.empty:
        raise NotEnoughData(
            "There is no activity yet.", view.remedy("Add the course's access log.")
        )


def require_core(view: CourseView) -> Core:
    require_log(view)
    core = course_core(view)
    if core.resources.empty:
        raise NotEnoughData(*NO_CORE)
    return core


@cached
def learner_completion(view: CourseView) -> pd.DataFrame:
    """A row for each of `view.learners`, in their order.

    learner_id, start, withdrawn (a date); done, expected (core resources), share (of the core),
    on_pace (never true of the withdrawn, unless they finished); lessons (completed); finished,
    finished_on; day (from their start to finishing, else to the end of the data); and
    days_per_lesson, minutes_per_lesson (means over their completed lessons; minutes are blank
    where the log has no times of day); and up_to_date (on pace, with no work missing).
    """
    core, start, progress = require_core(view), starts(view), pace(view)
    finished_on = pd.Series(nth_earliest(core.done, core.needed)).dt.normalize()
    finished_on = finished_on.where(progress["finished"])
    last_day = data_end(view) - DAY
    lessons = lesson_completion(view).groupby(col.LEARNER, observed=False)
    return view.learners[[col.LEARNER, "withdrawn"]].assign(
        start=start,
        done=progress["done"],
        expected=progress["expected"],
        share=progress["done"] / len(core.resources),
        on_pace=progress["on_pace"],
        lessons=lessons.size().to_numpy(),
        finished=progress["finished"],
        finished_on=finished_on,
        day=(finished_on.fillna(last_day) - start).dt.days.clip(lower=0),
        days_per_lesson=lessons["days"].mean().to_numpy(),
        minutes_per_lesson=lessons["minutes"].mean().to_numpy(),
        up_to_date=progress["up_to_date"],
    )


@cached
def lessons(view: CourseView) -> pd.DataFrame:
    """lesson, resources (in the core), planned: the units that have a core, in course order."""
    by_lesson = require_core(view).resources.groupby("unit", sort=False)
    table = by_lesson.agg(resources=(col.RESOURCE, "size"), planned=("planned", "max"))
    return table.rename_axis("lesson").reset_index()


@cached
def lesson_completion(view: CourseView) -> pd.DataFrame:
    """learner_id, lesson, time, day, days, minutes: a row for each lesson a learner completed.

    A lesson is a unit of the ledger. It takes all of its core's tasks, and the same share of its
    core as the course does. `day` counts from the learner's start, `days` from the lesson they
    completed before, and `minutes` is time spent in the lesson.
    """
    core, titles = require_core(view), pd.Index(lessons(view)["lesson"])
    lesson_of = titles.get_indexer(core.resources["unit"])
    is_task = (core.resources["role"] == TASK).to_numpy()

    def completed_at(inside: np.ndarray) -> np.ndarray:
        enough = nth_earliest(core.done[:, inside], core.needed_of(inside.sum()))
        return np.column_stack([enough, core.done[:, inside & is_task]]).max(axis=1)

    times = np.column_stack([completed_at(lesson_of == n) for n in range(len(titles))])
    learner, lesson = np.nonzero(~np.isnat(times))
    when = times[learner, lesson]
    table = pd.DataFrame(
        {
            col.LEARNER: pd.Categorical.from_codes(learner, view.learners[col.LEARNER].array),
            "lesson": pd.Categorical.from_codes(lesson, titles),
            "time": when,
            "day": ((when - starts(view).to_numpy()[learner]) // DAY.to_timedelta64()).clip(min=0),
            "minutes": _minutes(view, titles)[learner, lesson],
        }
    ).iloc[np.lexsort((when, learner))]
    before = table.groupby(col.LEARNER)["day"].shift(fill_value=0)
    return table.assign(days=table["day"] - before).reset_index(drop=True)


def _minutes(view: CourseView, titles: pd.Index) -> np.ndarray:
    """learner × lesson: time spent on any of its resources, blank where the log cannot tell."""
    shape = (len(view.learners), len(titles))
    if view.events["daily"].all() and view.events["duration_seconds"].isna().all():
        return np.full(shape, np.nan)
    seconds = seconds_spent(view).to_numpy()
    learner, resource = codes(view.events)
    lesson = np.append(titles.get_indexer(items(view)["unit"]), -1)[resource]
    known = (lesson >= 0) & ~np.isnan(seconds)
    cells, size = (learner * len(titles) + lesson)[known], shape[0] * shape[1]
    minutes = np.bincount(cells, seconds[known], size) / 60
    return np.where(np.bincount(cells, minlength=size) > 0, minutes, np.nan).reshape(shape)

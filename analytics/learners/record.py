"""The records as tables: a row for everyone, and one learner's weeks and work beside the class."""

import numpy as np
import pandas as pd

from analytics import wording
from analytics.attendance import rates
from analytics.course import WEEK, CourseView, cached, col
from analytics.course.calendar import class_calendar, seen
from analytics.course.ledger import work
from analytics.marks import averages, gradebook
from analytics.names import by_name, fold
from analytics.plan import next_steps

NO_RECORD = "Missing"
RESULTS = {
    "started": "Started, no hand-in recorded",
    "uploaded": "Uploaded, not finally submitted",
    "handed in": "Handed in",
    "excused": "Excused",
}
FEWEST_TO_COMPARE = 5  # with fewer, the class's middle would tell a family about other children

LATELY = 4 * WEEK  # days


@cached
def class_table(view: CourseView) -> pd.DataFrame:
    """Everyone by name, with those who withdrew last, under their row numbers in `view.learners`.

    learner_id, name, group, last_seen, days_active (of the records' last 28), average (per cent),
    attendance (from 0 to 1), missing, next_step. What the course has no records of is blank.
    """
    learners, marks = view.learners, averages(view)
    days = class_calendar(view).seen[:, -LATELY:].sum(axis=1) if len(view.events) else None
    has_work = len(view.submissions) > 0 or marks["missing"].any()
    table = learners[[col.LEARNER, "name", "group"]].assign(
        last_seen=seen(view)["last"],
        days_active=pd.Series(days, learners.index, dtype="Int64"),
        average=marks["average"],
        attendance=rates(view)["rate"],
        missing=pd.Series(marks["missing"] if has_work else None, learners.index, dtype="Int64"),
        next_step=next_steps(view, view.enrolled).reindex(learners.index, fill_value="Withdrew"),
    )
    gone = by_name(learners)["withdrawn"].notna()
    return table.loc[gone.sort_values(kind="stable").index]


def headline(view: CourseView) -> str:
    """The class table in a sentence."""
    said = f"{wording.counted(len(view.enrolled), 'learner')} enrolled"
    if owing := int((averages(view)["missing"][view.enrolled.index] > 0).sum()):
        said += f", {owing:,} of them with work missing"
    return f"{said}."


def search(table: pd.DataFrame, typed: str) -> pd.DataFrame:
    """The rows with every typed word in their name, id or group."""
    if not (words := fold(typed).split()):
        return table
    texts = (table["name"] + " " + table[col.LEARNER] + " " + table["group"].fillna("")).map(fold)
    return table.loc[[all(word in text for word in words) for text in texts]]


@cached
def weekly_activity(view: CourseView, learner_id: str) -> pd.DataFrame:
    """week (its first day), days (on which they were active), and the class's low, middle and high:
    the quartiles among those who were in the class that week."""
    calendar, learners = class_calendar(view), view.learners
    first_days = np.arange(0, calendar.days, WEEK)
    days = np.add.reduceat(calendar.seen, first_days, axis=1, dtype="int8").astype("int64")
    joined = calendar.day_of(learners["joined"])[:, None]
    left = calendar.day_of(learners["withdrawn"].fillna(view.as_of))[:, None]
    in_class = pd.DataFrame(days).where((joined < first_days + WEEK) & (left > first_days))
    quartiles = in_class.quantile([0.25, 0.5, 0.75]).T.set_axis(["low", "middle", "high"], axis=1)
    own = {
        "week": calendar.start + pd.to_timedelta(first_days, "D"),
        "days": days[view.learner(learner_id).name],
    }
    return pd.DataFrame(own).join(quartiles[in_class.count() >= FEWEST_TO_COMPARE])


@cached
def work_and_marks(view: CourseView, learner_id: str) -> pd.DataFrame:
    """title, date, result (in words), percent, middle (the class's): their work, oldest first.

    It has all that they have begun or that is missing. Work with no date of its own has its due
    date, and work with neither comes first, as on Marks.
    """
    by_item = gradebook.in_order(view).groupby(col.ASSESSMENT)["percent"]
    middle = by_item.median()[by_item.size() >= FEWEST_TO_COMPARE]
    tasks = work(view, learner_id)
    tasks = tasks[tasks["missing"] | tasks["state"].isin([*RESULTS, "marked"])]
    unplaced = gradebook.tasks(view).query("not placed")[col.ASSESSMENT].dropna()
    tasks = tasks.sort_values(col.ASSESSMENT, key=lambda ids: ~ids.isin(unplaced), kind="stable")
    results = [
        NO_RECORD
        if task.missing
        else RESULTS.get(task.state, f"{task.score:.4g} of {task.max_score:.4g}")
        + (", late" if task.late else "")
        for task in tasks.itertuples()
    ]
    table = tasks.assign(
        date=tasks["time"].mask(tasks["missing"]).fillna(tasks["due"]),
        result=pd.array(results, dtype="str"),
        middle=middle.reindex(tasks[col.ASSESSMENT]).to_numpy(),
    )
    return table[["title", "date", "result", "percent", "middle"]].reset_index(drop=True)

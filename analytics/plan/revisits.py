"""What to go over again, after a weak mark."""

import numpy as np
import pandas as pd

from analytics.course import CourseView, cached, col
from analytics.course.activity import codes
from analytics.course.items import MATERIAL
from analytics.marks.gradebook import in_order
from analytics.plan.syllabus import A_WEEK, syllabus
from analytics.recommend.ratings import rating

LOW_RATING = 2  # under 60%
RECENT = 4 * A_WEEK  # before the class's latest mark
MOST_REVISITS = 2


def revisits(view: CourseView, rows: np.ndarray, offered: np.ndarray) -> pd.DataFrame:
    """row, column, mark: for each weak mark, the latest first, its unit's first main material.

    `offered` is `rows` × `syllabus`, and row and column are places in it. With no such material
    the step is the work itself. A step is dropped once it has been opened since the mark.
    """
    marks, course = _weak_marks(view), syllabus(view)
    marks = marks.assign(row=pd.Index(rows).get_indexer(marks["learner"])).query("row >= 0")
    row, own = marks["row"].to_numpy(), marks["column"].to_numpy()
    column = np.where(offered[row, own], own, -1)
    behind = ((course["role"] == MATERIAL) & course["main"]).to_numpy()
    stage = course["stage"].to_numpy()
    for work in np.unique(own):
        theirs, material = own == work, np.flatnonzero(behind & (stage == stage[work]))
        if len(material):
            usable = offered[np.ix_(row[theirs], material)]
            first = material[usable.argmax(axis=1)]
            column[theirs] = np.where(usable.any(axis=1), first, column[theirs])
    marks = marks.assign(column=column, item=course.index[column], own=column == own)[column >= 0]
    marks = marks[~_gone_over(view, marks)].drop_duplicates(["row", "column"])
    marks = marks.groupby("row").head(MOST_REVISITS).sort_values("row", kind="stable")
    facts = zip(marks["score"], marks["max_score"], marks["title"], marks["own"], strict=True)
    words = [
        f"Marked {got:g} of {most:g}"
        + (": go over it again" if itself else f" in “{on}”, and this is its material")
        for got, most, on, itself in facts
    ]
    return marks[["row", "column"]].assign(mark=pd.array(words, dtype="str"))


@cached
def _weak_marks(view: CourseView) -> pd.DataFrame:
    """A low mark that is above the class's middle says more about the test than the learner."""
    marks = in_order(view.released).query("placed and not excused")
    middle = marks.groupby(col.ASSESSMENT)["percent"].transform("median")
    weak = (rating(marks["percent"]) <= LOW_RATING) & (marks["percent"] <= middle)
    marks = marks[weak & ~(marks["time"] < marks["time"].max() - RECENT)]
    ids = syllabus(view)[col.ASSESSMENT].reset_index(drop=True).dropna()
    column = np.append(ids.index, -1)[pd.Index(ids).get_indexer(marks[col.ASSESSMENT])]
    marks = marks.assign(column=column)[column >= 0]
    return marks.sort_values(["time", "percent"], ascending=[False, True])


def _gone_over(view: CourseView, marks: pd.DataFrame) -> np.ndarray:
    """Only material counts, since a look at the work itself may be only to read the mark."""
    if marks.empty:
        return np.zeros(0, dtype=bool)
    events = view.events.iloc[view.events["time"].searchsorted(marks["time"].min()) :]
    latest = events["time"].groupby(list(codes(events))).max()
    opened = latest.reindex(pd.MultiIndex.from_frame(marks[["learner", "item"]])).to_numpy()
    return (opened > marks["time"].to_numpy()) & ~marks["own"].to_numpy()

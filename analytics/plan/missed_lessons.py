"""Lessons to catch up on. With a log, the ledger has their material, and these are not needed."""

import numpy as np
import pandas as pd

from analytics.course import CourseView, col
from analytics.recommend.lists import in_control_arm

LATEST_LESSONS, MOST_STEPS = 5, 2
REASON = "Not at this lesson: ask what was covered"


def missed_lessons(view: CourseView, rows: np.ndarray) -> pd.DataFrame:
    """learner_id, resource_id, title, reason: these learners' recent absences, the latest first."""
    register = view.attendance[:0] if view.records.has_log else view.attendance
    theirs = view.learners[col.LEARNER].iloc[rows[~in_control_arm(view)[rows]]]
    latest = register[register[col.LEARNER].isin(theirs)].groupby(col.LEARNER).tail(LATEST_LESSONS)
    missed = latest[latest["status"].isin(["absent", "excused"])][::-1]
    titles = [
        f"The lesson of {view.day(one.time)}" if one.dated else f"The lesson “{one.session}”"
        for one in missed.itertuples()
    ]
    steps = missed[[col.LEARNER]].assign(
        resource_id="register: " + missed["session"], title=pd.array(titles, "str"), reason=REASON
    )
    return steps.drop_duplicates([col.LEARNER, "title"]).groupby(col.LEARNER).head(MOST_STEPS)

"""Counts of the register."""

import pandas as pd

from analytics.course import CourseView, cached, col

STATUSES = ["present", "late", "absent", "excused"]


@cached
def rates(view: CourseView) -> pd.DataFrame:
    """A row for each of `view.learners`: learner_id, name, sessions, a count for each status, and
    rate, the share of lessons that they came to, late or not, of those not excused."""
    counts = view.attendance.groupby([col.LEARNER, "status"]).size().unstack(fill_value=0)
    counts = counts.reindex(index=view.learners[col.LEARNER], columns=STATUSES, fill_value=0)
    counts = counts.astype("int64").set_axis(view.learners.index).rename_axis(columns=None)
    came = counts["present"] + counts["late"]
    table = view.learners[[col.LEARNER, "name"]].assign(sessions=counts.sum(axis=1)).join(counts)
    return table.assign(rate=came / (came + counts["absent"]))

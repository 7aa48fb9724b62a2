"""Each learner's results: whether they pass, their average mark and their attendance."""

import numpy as np
import pandas as pd

from analytics.attendance import rates
from analytics.attention import AttentionSettings
from analytics.attention.track_record import BAD_OUTCOME
from analytics.course import CourseView, cached, col
from analytics.course.period import WITH_OUTCOME
from analytics.marks import averages

RESULTS = {"pass_rate": "Passing", "average": "Average mark", "attendance": "Attendance"}
# A difference of no more points than this is taken not to matter.
MARGIN = 5
MARGINS = dict.fromkeys(RESULTS, MARGIN) | {"attendance": 2}
FINAL, SO_FAR = "final results", "marks so far"  # what a pass rests on
GOOD_OUTCOME = r"(?i)pass|distinction|merit|credit|complete|achieved|^\s*(?:yes|[abcp][+*-]?)\s*$"


@cached
def learner_results(view: CourseView) -> pd.DataFrame:
    """By row of `view.learners`: the RESULTS, and a pass (1 or 0) on each of FINAL and SO_FAR."""
    average = averages(view)["average"]
    # Rounded, so that 29 of 58 does not fall a hair short of 50%.
    reached = average.round(9) >= view.setting(AttentionSettings).pass_mark
    passes = {FINAL: _passed(view), SO_FAR: reached.astype("float64").where(average.notna())}
    results = {"average": average, "attendance": rates(view)["rate"]}
    return pd.DataFrame({"pass_rate": passes[pass_basis(view)], **results, **passes})


def pass_basis(view: CourseView) -> str:
    return FINAL if _passed(view).notna().any() else SO_FAR


def one_point(measure: str) -> float:
    """A percentage point in this measure's unit: marks are in per cent, and the rest are shares."""
    return 1 if measure == "average" else 0.01


def per_cent(value: float, measure: str) -> str:
    return f"{value / one_point(measure):.0f}%"


@cached
def _passed(view: CourseView) -> pd.Series:
    """Blank for all until nearly everyone enrolled has an outcome that says pass or fail."""
    given = view.outcomes.set_index(col.LEARNER)["outcome"].astype("str")
    outcome = given.reindex(view.learners[col.LEARNER]).set_axis(view.learners.index)
    bad, good = (outcome.str.contains(words) for words in (BAD_OUTCOME, GOOD_OUTCOME))
    if not (bad | good)[view.enrolled.index].mean() > WITH_OUTCOME:
        return pd.Series(np.nan, outcome.index)
    left = view.learners["withdrawn"].notna()
    return pd.Series(np.select([bad, good, left], [0, 1, 0], np.nan), outcome.index)

"""Who has stopped coming, and whether most of the class has."""

import numpy as np
import pandas as pd

from analytics.course import DAY, WEEK, CourseView, aggregate, cached
from analytics.course.calendar import LONG_ABSENCE, class_calendar, seen

TOGETHER = 2 * WEEK * DAY  # learners who stop within this long of each other stop together


@cached
def absences(view: CourseView) -> pd.DataFrame:
    """last, longer, long: for each enrolled learner who has been seen.

    `longer` is how many more class days they have been away than the more regular classmates. Those
    pass slowly once most have stopped, so `long` goes by the days on which anyone still came.
    """
    calendar, last = class_calendar(view), seen(view)["last"][view.enrolled.index].dropna()
    away_from = np.maximum(
        calendar.day_of(last + DAY), calendar.day_of(view.learners["joined"][last.index])
    )
    idle = pd.Series(calendar.class_days_since(away_from), last.index)
    return last.to_frame().assign(
        longer=(idle - idle.quantile(0.25, interpolation="lower")).round(),
        long=calendar.open_days[-1] - calendar.open_days[away_from] >= LONG_ABSENCE,
    )


@cached
def stopped_together(view: CourseView) -> pd.Series:
    """When each was last seen, if half the class stopped at about one time; else empty."""
    last = absences(view).query("long")["last"].sort_values()
    sizes = last.searchsorted(last + TOGETHER, "right") - np.arange(len(last))
    if sizes.max(initial=0) < max(len(view.enrolled) / 2, 2):
        return last[:0]
    return last.iloc[sizes.argmax() : sizes.argmax() + sizes.max()]


@aggregate
def collapse(view: CourseView) -> str:
    """What every account of the class leads with, if half of it has stopped; else empty."""
    stopped = stopped_together(view)
    if stopped.empty or view.audience.too_small(len(stopped)):
        return ""
    return (
        f"{len(stopped):,} of {len(view.enrolled):,} learners have stopped: "
        f"none of them has been seen since {view.day(stopped.max())}."
    )

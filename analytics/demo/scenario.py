"""What to simulate, and the term's calendar."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from analytics.demo.subjects import SUBJECTS
from analytics.errors import AnalyticsError

DAY = 86_400  # the simulator counts seconds from the first morning's midnight


@dataclass(frozen=True)
class Scenario:
    learners: int = 28
    resources: int | None = None  # else the subject's 116
    events_per_learner: int | None = None  # the mean over a whole term; else about 150
    # Log-odds of opening a resource that suits a learner, per standard deviation of their style.
    # At 0, styles are independent of everything else.
    style_effect: float = 0.0
    trial_share: float | None = None  # who gets recommendations; None holds no trial
    # Standard deviations of diligence and of ability that recommendations add.
    trial_effect: float = 0.0
    subject: str = "Biology"
    groups: int = 1
    start: date = date(2025, 9, 1)  # a Monday keeps lessons on weekdays
    weeks: int = 12  # of teaching; a week's holiday comes halfway
    today: date | None = None  # only what happened before this day; else the whole term
    seed: int = 0

    def __post_init__(self) -> None:
        sizes = (self.learners, self.resources, self.events_per_learner, self.groups, self.weeks)
        if any(size is not None and size < 1 for size in sizes):
            raise AnalyticsError("A simulated class needs at least one of everything.")
        if self.subject not in SUBJECTS:
            raise AnalyticsError(
                f"“{self.subject}” cannot be simulated.", f"Choose one of: {', '.join(SUBJECTS)}."
            )
        if self.trial_effect and self.trial_share is None:
            raise AnalyticsError("A trial effect needs a trial.", "Set trial_share too.")

    @property
    def holiday(self) -> tuple[date, date]:
        first = self.start + timedelta(days=self._days_before_holiday)
        return first, first + timedelta(days=6)

    @property
    def end(self) -> date:
        return self.start + timedelta(weeks=self.weeks + 1, days=-1)

    @property
    def finished(self) -> bool:
        return self.today is None or self.today > self.end

    def clock(self, seconds: np.ndarray) -> np.ndarray:
        """Times from seconds of teaching, which step over the holiday."""
        elapsed = seconds + 7 * DAY * (seconds >= self._days_before_holiday * DAY)
        return np.datetime64(self.start, "us") + elapsed.astype("timedelta64[s]")

    @property
    def _days_before_holiday(self) -> int:
        return 7 * -(-self.weeks // 2)

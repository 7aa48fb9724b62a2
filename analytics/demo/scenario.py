"""What to simulate, and the term's calendar."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd

from analytics.course import col
from analytics.demo.subjects import SUBJECTS
from analytics.errors import AnalyticsError

DAY_SECONDS = 86_400  # the simulator counts seconds from the first morning's midnight

MARKED = {"test": 10, "assignment": 40}  # out of
CATALOGUE_COLUMNS = [
    col.RESOURCE,
    "title",
    "module",
    "lesson",
    "kind",
    "format",
    "position",
    "required",
]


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
    # Log-odds added to doing required work and handing it in. At 0, a class misses much.
    discipline: float = 0.0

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
        elapsed = seconds + 7 * DAY_SECONDS * (seconds >= self._days_before_holiday * DAY_SECONDS)
        return np.datetime64(self.start, "us") + elapsed.astype("timedelta64[s]")

    @property
    def _days_before_holiday(self) -> int:
        return 7 * -(-self.weeks // 2)


class Slot(NamedTuple):
    name: str
    kind: str
    format: str | None
    required: bool
    appeal: float  # log-odds that an average learner opens it
    minutes: float
    homework: bool
    priority: int  # a small course keeps the lowest


OVERVIEW = Slot("Overview", "overview", None, False, 0.3, 3, False, 9)
ASSIGNMENT = Slot("Assignment", "assignment", None, True, 3.0, 22, True, 6)
LESSON = (
    Slot("Introduction", "introduction", None, True, 3.4, 4, False, 1),
    Slot("Video", "video", "visual", False, 0.9, 6, False, 2),
    Slot("Reading", "content", "verbal", False, 0.3, 7, False, 3),
    Slot("Worked example", "example", "concrete", False, 0.6, 6, False, 4),
    Slot("The big idea", "content", "abstract", False, -0.4, 5, False, 5),
    Slot("Practice", "exercise", None, True, 2.4, 12, True, 7),
    Slot("Discussion", "forum", "group", False, -0.5, 5, True, 8),
    Slot("Think it over", "application", "solo", False, -0.7, 8, True, 8),
    Slot("Quiz", "test", None, True, 3.0, 9, True, 0),
)


def catalogue(scenario: Scenario) -> pd.DataFrame:
    """The resources in order, with their slot's facts, `lesson_number` and the day `taught`.

    It does not depend on the seed, so two runs of a subject share their resources.
    """
    rows = _syllabus(scenario.subject, part=1)
    per_part = len(rows)
    for part in range(2, -(-(scenario.resources or 0) // per_part) + 1):
        rows += _syllabus(scenario.subject, part)
    table = pd.DataFrame(rows)
    table = table.nsmallest(scenario.resources or per_part, "priority").sort_index()
    table = table.reset_index(drop=True)

    lesson = table.groupby(["module", "lesson"], sort=False).ngroup().to_numpy()
    week, weekday = np.divmod(lesson * scenario.weeks * 5 // (lesson.max() + 1), 5)
    taught = pd.Series(7 * week + weekday)
    module_week = pd.Series(week).groupby(table["module"]).transform("min").to_numpy()
    sunday_night = (7 * week + 7) * DAY_SECONDS - 60
    quality = np.random.default_rng(list(scenario.subject.encode())).normal(size=(len(table), 2))
    return table.assign(
        resource_id=[f"{scenario.subject[:3].lower()}-{n + 1:03}" for n in table.index],
        position=table.index + 1,
        lesson_number=lesson,
        taught=taught,
        opens_day=7 * np.maximum(module_week - 1, 0),
        opens=lambda rows: scenario.clock(rows["opens_day"].to_numpy() * DAY_SECONDS),
        due=pd.Series(scenario.clock(sunday_night)).where(table["kind"].isin(list(MARKED))),
        appeal=table["appeal"] + 0.45 * quality[:, 0],
        difficulty=quality[:, 1],
    )


def _syllabus(subject: str, part: int) -> list[dict]:
    suffix = f" {part}" if part > 1 else ""
    rows = []
    for module, lessons in SUBJECTS[subject].items():
        slots = [(OVERVIEW, lessons[0], module)]
        slots += [(slot, lesson, lesson) for lesson in lessons for slot in LESSON]
        slots += [(ASSIGNMENT, lessons[-1], module)]
        rows += [
            slot._asdict()
            | {"module": module + suffix, "lesson": lesson}
            | {"title": f"{slot.name}: {topic}{suffix}"}
            for slot, lesson, topic in slots
        ]
    return rows

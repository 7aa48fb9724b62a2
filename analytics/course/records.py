"""How far each kind of record reaches. With no log, this is what dates a class."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

import pandas as pd

from analytics import wording
from analytics.course import columns as col

if TYPE_CHECKING:
    from analytics.course.view import CourseView

ACTIVITY, MARKS, REGISTER = "activity", "marks", "register"


@dataclass(frozen=True)
class Records:
    through: dict[str, date]  # the latest day of each kind that there is
    undated: list[str]  # the kinds that have no dates, and so count from when they were added
    first: date | None  # the earliest day with a mark or a lesson, likewise
    first_dated: date | None
    # What learners do on their own pages stands for a log only where no marks or register came.
    has_log: bool

    @property
    def latest(self) -> date | None:
        return max(self.through.values(), default=None)

    @property
    def last_day(self) -> date | None:
        """The day up to which learners are judged: the log's last, if there is one."""
        return self.through[ACTIVITY] if self.has_log else self.latest

    @property
    def kinds(self) -> str:
        return " and ".join(self.through)

    def in_words(self, today: date | None = None) -> str:
        """Such as “activity and marks to 3 March, register added 28 February”.

        Days in the year of `today` need no year.
        """
        kinds = defaultdict(list)
        for kind, day in self.through.items():
            when = wording.day(day, year=today is None or day.year != today.year)
            kinds[f"{'added' if kind in self.undated else 'to'} {when}"].append(kind)
        said = ", ".join(f"{' and '.join(some)} {when}" for when, some in kinds.items())
        return said or "no records yet"

    def dateline(self) -> str:
        """For under a title: one day if that tells it all, or else each kind's."""
        if len(set(self.through.values())) == 1 and not self.undated:
            return wording.data_through(self.latest)
        return self.in_words()


def has_date(marks: pd.DataFrame) -> pd.Series:
    """For rows of `view.submissions`: their time is their own or a due date, not the import's."""
    return marks["dated"] | (marks["time"] != marks["imported_at"])


def records(view: "CourseView") -> Records:
    marks, register = view.submissions, view.attendance
    kinds = {
        MARKS: (marks["time"], has_date(marks), marks[col.ASSESSMENT]),
        REGISTER: (register["time"], register["dated"], register["session"]),
    }
    through = {} if view.data_through is None else {ACTIVITY: view.data_through.date()}
    undated, firsts, dated_firsts = [], [], []
    for kind, (times, dated, column) in kinds.items():
        if times.empty:
            continue
        # An undated column among dated ones says nothing of when the class was taught.
        is_dated = column[dated].nunique() > column.nunique() / 2
        counted = times[dated] if is_dated else times
        through[kind] = min(counted.max(), view.now).date()
        undated += [] if is_dated or dated[times.idxmax()] else [kind]
        firsts.append(min(counted.min(), view.now).date())
        dated_firsts += [times[dated].min().date()] if dated.any() else []
    on_paper = bool(firsts) and view.uploads.empty and view.imports["reach"].notna().any()
    first, first_dated = min(firsts, default=None), min(dated_firsts, default=None)
    return Records(through, undated, first, first_dated, ACTIVITY in through and not on_paper)

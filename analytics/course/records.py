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
SILENT_DAYS = 56  # a shorter quiet spell may be a holiday, or a class that has collapsed


@dataclass(frozen=True)
class Records:
    through: dict[str, date]  # the latest day of each kind that there is
    undated: list[str]  # the kinds that have no dates, and so count from when they were added
    first: date | None  # the first day with a mark or a lesson
    latest: date | None  # the last with any record, but for a sheet added long after the rest
    # What learners do on their own pages stands for a log only where no marks or register came.
    has_log: bool

    @property
    def last_day(self) -> date | None:
        """The day up to which learners are judged: the log's last, if there is one."""
        return self.through[ACTIVITY] if self.has_log else self.latest

    @property
    def dated(self) -> bool:
        return len(self.through) > len(self.undated)

    def in_words(self, today: date | None = None) -> str:
        """Such as “activity and marks to 3 March, register added 28 February”.

        Days near `today` have no year.
        """
        kinds = defaultdict(list)
        for kind, day in self.through.items():
            when = wording.day(day, today)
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
    began, undated = {}, []
    for kind, (times, dated, column) in kinds.items():
        if times.empty:
            continue
        # An undated column among dated ones says nothing of when the class was taught.
        if column[dated].nunique() > column.nunique() / 2:
            times = times[dated]
        elif not dated[times.idxmax()]:
            undated.append(kind)
        began[kind], through[kind] = (min(t, view.now).date() for t in (times.min(), times.max()))
    # Nor does a sheet that first came long after the dated records end.
    end = max((day for kind, day in through.items() if kind not in undated), default=view.today)
    late = [kind for kind in undated if (began[kind] - end).days > SILENT_DAYS]
    latest = max((day for kind, day in through.items() if kind not in late), default=None)
    on_paper = bool(began) and view.uploads.empty and view.imports["reach"].notna().any()
    first = min(began.values(), default=None)
    return Records(through, undated, first, latest, ACTIVITY in through and not on_paper)

"""Every course side by side, from its kept summary. No course file is opened."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import numpy as np

from analytics.cohorts.results import SO_FAR
from analytics.cohorts.summary import COUNTS, summarise
from analytics.course import WEEK
from analytics.course.audience import Audience
from analytics.store.overviews import Overview
from analytics.store.workspace import Workspace

COHORTS = Overview("cohorts", lambda course: summarise(course.view(), course.workspace.audience()))

NO_DATA, CURRENT, STALE, ENDED, UNREADABLE = "No data", "Up to date", "Stale", "Ended", "Unreadable"
TERM_APART_DAYS = 28  # courses that start closer together than this belong to one term
NEARLY_AS_LONG_DAYS = 14
STALE_WITHOUT_LOG = 4 * WEEK  # days: marks come less often than clicks
Counts = Sequence[int | None]  # in the order of COUNTS
Sums = Sequence[float | None]  # a result's learners, their sum and their sum of squares
Terms = dict[str, list[tuple[date, list["Cohort"]]]]  # by subject: each term's start and classes
NOTHING: Counts = (None,) * len(COUNTS)
NO_SUMS: Sums = (None, None, None)


@dataclass(eq=False)
class Cohort:
    """One course's summary, with the size below which this viewer may not see a group."""

    course: str
    audience: Audience
    parts: dict[str | None, dict[str, Any]]  # its rows by group; None is the whole course
    earlier: list["Cohort"] = field(default_factory=list)
    superseded: bool = False  # it is another's earlier term

    def fact(self, name: str) -> Any:
        """Something true of the whole course, or None."""
        value = self.parts[None].get(name)
        return None if value != value else value  # a table turns None into NaN

    def day(self, name: str) -> date | None:
        return (iso := self.fact(name)) and date.fromisoformat(iso)

    @property
    def days(self) -> int:
        """How many course days its log covers."""
        return len(self.fact("days")) if self.fact("has_log") else 0

    @property
    def earlier_name(self) -> str | None:
        if len(self.earlier) > 1:
            return f"{len(self.earlier)} classes of {self.earlier[0].fact('term') or 'that term'}"
        return self.earlier[0].course if self.earlier else None

    def status(self, today: date) -> str:
        through, over_from = self.day("data_through"), self.day("over_from")
        if through is None or over_from is None:
            return UNREADABLE if self.fact("problem") else NO_DATA
        if today >= over_from:
            return ENDED
        lasts = WEEK if self.days else STALE_WITHOUT_LOG
        return STALE if (today - through).days > lasts else CURRENT

    def counts(self, group: str | None, day: int) -> Counts:
        """After that many course days (0 is the present). Of a hidden group, nothing."""
        days = self._days_of(group)
        if not isinstance(days, list) or day > self.days or self.is_hidden(group, day):
            return NOTHING
        counts = days[day - 1] if days[day - 1][0] else NOTHING  # nobody yet is not a count
        return _without_active(counts) if self.is_hidden(group, day, "enrolled") else counts

    def sums(self, group: str | None, result: str) -> Sums:
        """Of one of the summary's results, as it stands now."""
        if group not in self.parts or self.fact("problem"):
            return NO_SUMS
        hidden = self.is_hidden(group, 0) or self.is_hidden(group, 0, result)
        sums: Sums = self.parts[group]["results"][result]
        return NO_SUMS if hidden or sums[1] is None else sums

    def earlier_sums(self, group: str | None, result: str) -> Sums:
        """Over the whole of the earlier term. Its classes are added up."""
        found = [
            sums
            for past in self.earlier
            if (sums := past.sums(group, result))[0]
            and (result != SO_FAR or past.fact("pass_mark") == self.fact("pass_mark"))
        ]
        return np.array(found, dtype="float64").sum(axis=0).tolist() if found else NO_SUMS

    def is_hidden(self, group: str | None, day: int, among: str = "learners") -> bool:
        """`among` is one of the COUNTS, or those who have one of the summary's results."""
        if not self.audience.note or self.fact("problem") or day > self.days:
            return False

        def size(part: str | None) -> int:
            if among in COUNTS:
                return self._days_of(part)[day - 1][COUNTS.index(among)] or 0
            return self.parts[part]["results"][among][0]

        if group is None:
            return self.audience.too_small(size(None))
        groups = [part for part in self.parts if part is not None]
        sizes = [size(part) for part in groups]
        rest = size(None) - sum(sizes)
        return groups.index(group) in self.audience.to_hide(sizes, rest=rest)

    def earlier_counts(self, group: str | None, day: int) -> Counts:
        """The earlier term at the same course day, or at its end. Its classes are added up."""
        found = []
        for past in self.earlier:
            reached = past.fact("reaches_end") or day - past.days <= NEARLY_AS_LONG_DAYS
            if day and past.days and reached and group in past.parts:
                counts = past.counts(group, min(day, past.days))
                counts = _without_active(counts) if day > past.days else counts
                found += [counts] if counts[0] is not None else []
        if len(found) < 2:
            return found[0] if found else NOTHING
        totals = np.array(found, dtype="float64").sum(axis=0)
        return [None if np.isnan(total) else int(total) for total in totals]

    def _days_of(self, group: str | None) -> Any:
        part = self.parts.get(group, {})
        steady = part.get("steady_days")
        return steady if self.audience.note and isinstance(steady, list) else part.get("days")


def cohorts(
    workspace: Workspace,
    *,
    for_outsiders: bool = False,
    report: Callable[[float, str], object] = lambda *_: None,
) -> list[Cohort]:
    """In name order. `for_outsiders` hides small groups in the viewer's own classes too."""
    courses = {course.name: course for course in workspace.courses()}
    parts: dict[str, dict[str | None, dict[str, Any]]] = defaultdict(dict)
    table = COHORTS.rows(workspace, report)
    names = list(table.columns)
    for values in table.to_numpy(dtype="object"):
        row = dict(zip(names, values, strict=True))
        parts[row["course"]][row["group"] if isinstance(row.get("group"), str) else None] = row
    by_id = {
        course.course_id: Cohort(
            name,
            workspace.audience(teaches=course.access.teaches and not for_outsiders),
            parts[name],
        )
        for name, course in courses.items()
        if name in parts
    }
    terms = _terms_by_subject(list(by_id.values()))
    for cohort in by_id.values():
        linked = by_id.get(cohort.fact("earlier_run"))
        cohort.earlier = [linked] if linked else _previous_term(cohort, terms)
        for past in cohort.earlier:
            past.superseded = True
    return list(by_id.values())


def _without_active(counts: Counts) -> Counts:
    return [None if name == "active" else n for name, n in zip(COUNTS, counts, strict=True)]


def _terms_by_subject(every: Sequence[Cohort]) -> Terms:
    """For each subject, its terms that have any data, each with its first day, oldest first."""
    terms: Terms = defaultdict(list)
    dated = [
        (start, one) for one in every if one.fact("data_through") and (start := one.day("start"))
    ]
    for start, cohort in sorted(dated, key=lambda pair: pair[0]):
        if subject := cohort.fact("subject"):
            known = terms[subject.casefold()]
            if known and _same_term(cohort, start, *known[-1]):
                known[-1][1].append(cohort)
            else:
                known.append((start, [cohort]))
    return terms


def _previous_term(cohort: Cohort, terms: Terms) -> list[Cohort]:
    start, subject = cohort.day("start"), cohort.fact("subject") or ""
    for began, classes in reversed(terms.get(subject.casefold(), [])):
        before = start and began < start and not _same_term(cohort, start, began, classes)
        if before and classes[0].fact("simulated") == cohort.fact("simulated"):
            return classes
    return []


def _same_term(cohort: Cohort, start: date, began: date, classes: Sequence[Cohort]) -> bool:
    ours, theirs = cohort.fact("term"), classes[0].fact("term")
    return ours == theirs if ours and theirs else (start - began).days < TERM_APART_DAYS

"""Who needs attention across several classes, with each person once."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from analytics.attention import SEVERITIES, who_needs_you
from analytics.people.person import Person
from analytics.people.standing import ClassStanding, LearnerStanding
from analytics.store.course import Course
from analytics.store.directory import Directory
from analytics.wording import counted, in_order

NO_YEAR = "Unknown year"
LISTED = "list those flagged in several subjects"  # in the audit log
Standings = Mapping[str, ClassStanding]  # by course id


class Flag(NamedTuple):
    course: Course
    learner_id: str
    subject: str
    standing: LearnerStanding
    place: float  # in its class's list, as a share of the class

    @property
    def order(self) -> tuple[int, float]:
        return SEVERITIES.index(self.standing.severity or SEVERITIES[-1]), self.place


@dataclass(frozen=True)
class Concern:
    person: Person
    flags: list[Flag]  # worst first
    year: str

    @property
    def subjects(self) -> int:
        return len({flag.subject.casefold() for flag in self.flags})


def concerns(directory: Directory, standings: Standings, *, in_hand: bool = False) -> list[Concern]:
    """Those flagged in a running class: the most urgent first, then those with most flags.

    `in_hand` adds the flags that are held back only because a teacher has just made contact.
    """
    flags, years = defaultdict(list), defaultdict[int | None, list[str]](list)
    for course_id, whole in standings.items():
        if whole.over:
            continue
        course = directory.courses[course_id]
        for at, (learner_id, theirs) in enumerate(whole.learners.items()):
            number = directory.number(course, learner_id)
            years[number] += [theirs.year] if theirs.year else []
            if number is not None and (theirs.flagged or (in_hand and theirs.in_hand)):
                subject, place = whole.subject or course.name, at / len(whole.learners)
                flags[number].append(Flag(course, learner_id, subject, theirs, place))
    found = [
        Concern(
            Person.of(directory, number),
            sorted(theirs, key=lambda flag: flag.order),
            max(years[number], key=years[number].count, default=NO_YEAR),
        )
        for number, theirs in flags.items()
    ]
    return sorted(
        found, key=lambda one: (one.flags[0].order[0], -len(one.flags), one.flags[0].place)
    )


def in_several(directory: Directory, standings: Standings) -> list[Concern]:
    """Those flagged in two subjects or more: by year group, and in each the most flagged first."""
    found = [one for one in concerns(directory, standings, in_hand=True) if one.subjects > 1]
    years = in_order({one.year for one in found} - {NO_YEAR})
    return sorted(found, key=lambda one: ([*years, NO_YEAR].index(one.year), -one.subjects))


def as_table(found: list[Concern]) -> pd.DataFrame:
    """year, name, learner_id, subjects, courses, severity, reasons, last_contact."""
    rows = [
        (
            one.year,
            one.person.name,
            next(iter(one.person.ids), one.flags[0].learner_id),
            one.subjects,
            ", ".join(flag.course.name for flag in one.flags),
            one.flags[0].standing.severity,
            " ".join(f"{flag.course.name}: {flag.standing.reasons}" for flag in one.flags),
            max(filter(None, (flag.standing.last_contact for flag in one.flags)), default=None),
        )
        for one in found
    ]
    columns = "year name learner_id subjects courses severity reasons last_contact"
    table = pd.DataFrame(rows, columns=columns.split())
    return table.astype({"subjects": "int64", "last_contact": "datetime64[us]"})


def headline(found: list[Concern], classes: int) -> tuple[str, str]:
    """Sums up `concerns`: a sentence, and what to add under it."""
    where = f"in your {counted(classes, 'running class', 'running classes')}"
    if not found:
        return f"Nobody stands out {where}.", ""
    urgent = sum(one.flags[0].standing.severity == SEVERITIES[0] for one in found)
    first, _, rest = who_needs_you(len(found), urgent, where).partition(". ")
    if several := sum(len(one.flags) > 1 for one in found):
        rest += f" {several:,} {'is' if several == 1 else 'are'} listed in more than one class."
    return f"{first.rstrip('.')}.", rest.strip()

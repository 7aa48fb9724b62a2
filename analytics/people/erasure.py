"""A learner's rights: all that is held on them, and its removal from every byte of a course."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import pandas as pd

from analytics import wording
from analytics.course import col
from analytics.errors import AnalyticsError
from analytics.people.identity.erased import Mention
from analytics.people.person import Person, left_out
from analytics.store import personal_data
from analytics.store.course import Course
from analytics.store.directory import Directory, Place

MOST_LISTED = 10


def held_on(course: Course, learner_id: str) -> dict[str, pd.DataFrame]:
    """Every stored row about one person, by table: as imported, and as entered."""
    _require_person(course, learner_id)
    return personal_data.rows_of(course, learner_id)


def preview(course: Course, learner_id: str) -> personal_data.Plan:
    """The `mentions` of this person, sure ones first, and the `others` that they would go from."""
    _require_person(course, learner_id)
    return personal_data.plan(course, learner_id)


def erase(course: Course, learner_id: str, blank: Collection[Mention] | None = None) -> None:
    """Remove a person for good, and blank these of their `mentions`: by default, the sure ones.

    They go from the other terms of a course that was split, too. Only keyed hashes stay, so that no
    old file or backup brings them back.
    """
    _require_person(course, learner_id)
    personal_data.erase(course, learner_id, blank)
    names = {other.course_id: other.name for other in course.workspace.courses()}
    course.workspace.log("erase", names[course.course_id], "one person")  # it may have held theirs


@dataclass(frozen=True)
class Elsewhere:
    """Among the viewer's other courses."""

    key: str  # theirs in the course that was asked about
    places: list[Place]
    cautions: list[str]

    def to_erase(self, chosen: Iterable[Place]) -> list[tuple[Course, str]]:
        """Each course with their id there. Of the terms of a split one, one erasure reaches all."""
        by_key = {member.clues.key: (course, member.learner_id) for course, member in chosen}
        return [place for key, place in by_key.items() if key != self.key]


def elsewhere(course: Course, learner_id: str) -> Elsewhere:
    _require_person(course, learner_id)
    directory = Directory(course.workspace)
    if (number := directory.number(course, learner_id)) is None:
        raise AnalyticsError(f"“{course.name}” has just changed.", "Try again.")
    places = sorted(directory.places(number), key=lambda p: p[0].course_id != course.course_id)
    cautions = [f"“{name}” cannot be read, so it was not searched." for name in directory.unread]
    addresses = {address for _, member in places for address in member.clues.addresses}
    sharing = [
        f"{member.name} in “{directory.courses[course_id].name}”"
        for other, theirs in directory.people.items()
        for course_id, member in theirs
        if other != number and not addresses.isdisjoint(member.clues.addresses)
    ]
    if sharing:
        listed = wording.listed(sharing, MOST_LISTED)
        cautions.append(f"Left out, with the same e-mail address but taken for others: {listed}.")
    if namesakes := left_out(directory, Person(places)):
        cautions.append(namesakes)
    return Elsewhere(places[0][1].clues.key, places[1:], cautions)


def _require_person(course: Course, learner_id: str) -> None:
    course.require_custody()
    if learner_id not in set(course.people()[col.LEARNER]):
        raise AnalyticsError(
            f"“{course.name}” has nobody with the id “{learner_id}”.",
            "`studypath learners` lists the ids.",
        )

"""Everyone in several courses, joined into people, without opening a course that has not changed.

Each course's part lies in its own cache, so an undo, an erasure or its deletion takes that along.
"""

from collections.abc import Sequence
from contextlib import suppress
from threading import Lock

import cachetools
import msgspec

from analytics.course import CourseSettings
from analytics.course.pseudonyms import pseudonym
from analytics.course.settings import decode
from analytics.errors import AnalyticsError
from analytics.people.identity.across import Clues, clues_in, link
from analytics.store import database, entry_tables, identities
from analytics.store.batch import EARLIER_TERM
from analytics.store.course import Course
from analytics.store.entries import NO_TEXT
from analytics.store.layout import CourseFiles
from analytics.store.overviews import Overview, Summary
from analytics.store.workspace import Workspace

PEOPLE = """
    SELECT learner_id, coalesce(e.name, p.name, learner_id), email,
           nullif(coalesce(e."group", p."group"), ?), coalesce(e.role, p.role, '') = 'staff'
    FROM people p LEFT JOIN entered_people e USING (learner_id) ORDER BY learner_id"""


class Member(msgspec.Struct, frozen=True, gc=False):
    """Someone as one course has them."""

    learner_id: str
    name: str
    email: str | None
    group: str | None
    staff: bool
    simulated: bool
    clues: Clues


Place = tuple[Course, Member]
Version = tuple[CourseFiles, str]  # with their revision
People = dict[int, list[tuple[str, Member]]]  # by their number: each course's id, and them there


class Directory:
    """The people of the courses whose names the viewer may see. No other course has any say."""

    def __init__(self, workspace: Workspace, among: Sequence[Course] | None = None) -> None:
        workspace.confirm_rights()
        self.workspace = workspace
        among = workspace.courses() if among is None else among
        self.courses = {course.course_id: course for course in among if course.access.names}
        self.people, self._numbers = _joined(list(self.courses.values()))
        self.unread = [c.name for id_, c in self.courses.items() if id_ not in self._numbers]

    def number(self, course: Course, learner_id: str) -> int | None:
        """The same wherever one person is, though only within this directory."""
        return self._numbers.get(course.course_id, {}).get(learner_id)

    def places(self, number: int) -> list[Place]:
        return [(self.courses[course_id], member) for course_id, member in self.people[number]]


def person_numbers(courses: Sequence[Course]) -> list[dict[str, int]]:
    """For counting each person once, under any audience: a number by learner id, for each course.

    The ids are those of the viewer's own views, so pseudonyms where they may not see names.
    """
    found: dict[str, dict[str, int]] = {course.course_id: {} for course in courses}
    named = {course.course_id for course in courses if course.access.names}
    for number, places in _joined(courses)[0].items():
        for id_, member in places:
            found[id_][member.learner_id if id_ in named else pseudonym(member.clues.key)] = number
    return [found[course.course_id] for course in courses]


def _summarise(course: Course) -> Summary:
    with database.read(course.files) as stored:
        entry_tables.expose(stored, "people")
        rows = stored.con.execute(PEOPLE, [NO_TEXT]).fetchall()
        query = "SELECT import_id FROM imports WHERE kind = ?"
        copied = [id_ for (id_,) in stored.con.execute(query, [EARLIER_TERM]).fetchall()]
        keys = identities.first_keys(stored.db)
        clues = clues_in(identities.by_learner(stored.con), keys, copied)
        simulated = decode(CourseSettings, entry_tables.settings(stored.db)).simulated
    if simulated:
        clues = {learner_id: _unreal(theirs) for learner_id, theirs in clues.items()}
    members = [
        Member(id_, name, email, group, staff, simulated, clues[id_])
        for id_, name, email, group, staff in rows
    ]
    # As text, to be read straight into members. A school's worth of lists and dictionaries would
    # stay in memory, and hold up the server at every sweep for garbage.
    return [{"members": msgspec.json.encode(members).decode()}]


MEMBERS = Overview("members", _summarise)


def _unreal(clues: Clues) -> Clues:
    """So that a simulated learner is never taken for a real one."""
    ids, counted = (
        tuple((f"simulated {space}", id_) for space, id_ in some)
        for some in (clues.ids, clues.counted)
    )
    return msgspec.structs.replace(clues, ids=ids, counted=counted, addresses=(), numbers=())


def _joined(courses: Sequence[Course]) -> tuple[People, dict[str, dict[str, int]]]:
    """Without any course that cannot be read just now."""
    readable = {}
    for course in courses:
        with suppress(AnalyticsError):
            version = (course.files, course.files.revision)
            readable[version] = _members(version, course)
    return _linked(readable)


@cachetools.cached(cachetools.LRUCache(4096), key=lambda version, _: version, lock=Lock())
def _members(version: Version, course: Course) -> list[Member]:
    return msgspec.json.decode(MEMBERS.of(course)[0]["members"], type=list[Member])


@cachetools.cached(cachetools.LRUCache(8), key=tuple, lock=Lock())
def _linked(courses: dict[Version, list[Member]]) -> tuple[People, dict[str, dict[str, int]]]:
    people: People = {}
    numbers: dict[str, dict[str, int]] = {files.course_id: {} for files, _ in courses}
    linked = link([[member.clues for member in members] for members in courses.values()])
    for course_id, members, given in zip(numbers, courses.values(), linked, strict=True):
        for member, number in zip(members, given, strict=True):
            people.setdefault(number, []).append((course_id, member))
            numbers[course_id][member.learner_id] = number
    return people, numbers

"""One person across the courses whose names the viewer may see."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import pandas as pd

from analytics.course import col
from analytics.errors import AnalyticsError, NotAllowed
from analytics.names import bare_id, name_key, words
from analytics.people.identity.across import could_be_one
from analytics.people.standing import standing
from analytics.store.directory import Directory, Member, Place
from analytics.store.workspace import Workspace
from analytics.wording import counted, in_order, listed, with_id

RUNNING, FINISHED, WITHDRAWN, EARLIER, UNREAD = (
    "running", "finished", "withdrawn", "earlier term", "cannot be read",
)  # fmt: skip
COLUMNS = [
    "name", "course", col.LEARNER, "group", "status", "average", "attendance", "missing", "flagged",
    "severity", "reasons", "contacts", "last_contact", "latest",
]  # fmt: skip
TYPES = {
    "average": "float64", "attendance": "float64", "missing": "Int64", "flagged": "boolean",
    "contacts": "Int64", "last_contact": "datetime64[us]", "severity": "str",
    "latest": "datetime64[us]",
}  # fmt: skip
NO_FLAG = {"flagged": False, "severity": None, "reasons": ""}  # nobody can act on a past course
MOST_NAMESAKES = 10
MOST_AT_ONCE = 30  # people; each may need a dozen courses summed up


@dataclass(frozen=True)
class Person:
    places: list[Place]

    @classmethod
    def of(cls, directory: Directory, number: int) -> "Person":
        """Only as a learner: where they teach is no part of it."""
        return cls([place for place in directory.places(number) if not place[1].staff])

    @property
    def name(self) -> str:
        """The commonest way in which their courses write it."""
        named = [m.name for _, m in self.places if m.name != m.learner_id or m.clues.names]
        return max(named or [self.places[0][1].name], key=named.count)

    @property
    def key(self) -> str:
        """Theirs alone, and the same whatever happens to other people."""
        return min(course.course_id + member.clues.key for course, member in self.places)

    @property
    def simulated(self) -> bool:
        return any(member.simulated for _, member in self.places)

    @property
    def ids(self) -> list[str]:
        """The commonest first, and no name or address that only stands in for one."""
        ids = [m.learner_id for _, m in self.places if m.learner_id not in (m.name, m.email)]
        return sorted(in_order(set(ids)), key=ids.count, reverse=True)

    @property
    def particulars(self) -> str:
        """What tells them from a namesake."""
        members = [member for _, member in self.places]
        said = [
            listed(in_order({m.group for m in members if m.group}), 3),
            listed(self.ids, 3),
            listed(in_order({m.email for m in members if m.email}), 1),
            listed(in_order(course.name for course, _ in self.places), 3),
        ]
        return " · ".join(filter(None, said))


def open_directory(workspace: Workspace) -> Directory:
    viewer = workspace.viewer
    directory = Directory(workspace)
    if not directory.courses and viewer.role not in ("owner", "teacher") and not viewer.sees_names:
        raise NotAllowed("This needs permission to see learners' names.")
    return directory


def search(directory: Directory, text: str, *, only_exact: bool = False) -> list[Person]:
    """The learners with this id, address or name, and then those whose names begin that way.

    With `only_exact`, the latter are given only if there are none of the former.
    """
    text = " ".join(text.split())
    parts, key, address, id_ = words(text), name_key(text), text.casefold(), bare_id(text)

    def is_exact(member: Member) -> bool:
        return (
            address == member.learner_id.casefold()
            or address in member.clues.addresses
            or any(id_ == theirs for _, theirs in member.clues.ids)
            or (bool(key) and key in map(name_key, (member.name, *member.clues.names)))
        )

    def begins(name: str) -> bool:
        # Chinese and Japanese names have no space to begin after.
        return all(
            any(w.startswith(part) or (not part.isascii() and part in w) for w in words(name))
            for part in parts
        )

    exact, begun = [], []
    for number, places in directory.people.items() if text else ():
        members = [member for _, member in places if not member.staff]
        if any(map(is_exact, members)):
            exact.append(Person.of(directory, number))
        elif parts and any(map(begins, {n for m in members for n in (m.name, *m.clues.names)})):
            begun.append(Person.of(directory, number))
    tiers = [exact] if exact and only_exact else [exact, begun]
    return [one for tier in tiers for one in sorted(tier, key=_fullest_first)]


def left_out(directory: Directory, person: Person) -> str:
    """A caution about whoever has their name and may be them, though nothing joins the two."""
    courses = {course.course_id for course, _ in person.places}
    clues = [member.clues for _, member in person.places]
    found = in_order(
        f"{with_id(member.name, member.learner_id)} in “{directory.courses[course_id].name}”"
        for places in directory.people.values()
        if courses.isdisjoint(course_id for course_id, _ in places)
        and could_be_one(clues, [member.clues for _, member in places])
        for course_id, member in places
        if not member.staff and member.simulated == person.simulated
    )
    said = "Left out, with the same name but no id or address in common"
    return f"{said}: {listed(found, MOST_NAMESAKES)}." if found else ""


def courses_of(person: Person) -> pd.DataFrame:
    """A row for each of their courses, running ones first, under its position in `places`."""
    rows: list[dict[str, object]] = []
    for course, member in person.places:
        row: dict[str, object] = {
            "course": course.name,
            col.LEARNER: member.learner_id,
            "group": member.group,
        }
        try:
            whole = standing(course)
        except AnalyticsError:
            rows.append(row | {"status": UNREAD})
            continue
        if (theirs := whole.learners.get(member.learner_id)) is None:
            rows.append(row | {"status": EARLIER})
        else:
            status = WITHDRAWN if theirs.withdrawn else FINISHED if whole.over else RUNNING
            row |= asdict(theirs) | {"status": status, "latest": whole.latest}
            rows.append(row if status == RUNNING else row | NO_FLAG)
    table = pd.DataFrame(rows).assign(name=person.name).reindex(columns=COLUMNS).astype(TYPES)
    order = in_order(table["course"])
    return table.iloc[
        sorted(
            table.index,
            key=lambda at: (rows[at]["status"] != RUNNING, order.index(table["course"][at])),
        )
    ]


def headline(person: Person, rows: pd.DataFrame) -> str:
    """Sums up `courses_of`."""
    running = rows[rows["status"] == RUNNING]
    if running.empty:
        return f"{person.name} is in no course that is running now."
    flagged, missing = running["course"][running["flagged"]], running["missing"].sum()
    said = f"{person.name} is in {counted(len(running), 'running course')}"
    where = " and ".join(flagged) if len(flagged) < 3 else f"{len(flagged)} of them"
    said += f", and flagged in {where}." if len(flagged) else ", with no flag."
    return said + (f" {counted(missing, 'piece')} of work missing." if missing else "")


def find(directory: Directory, who: str, course: str | None = None) -> list[Person]:
    """At least one person, for a command. With `course`, only those who are in that one."""
    found = search(directory, who, only_exact=True)
    if course:
        wanted = directory.workspace.course(course).course_id
        found = [one for one in found if any(c.course_id == wanted for c, _ in one.places)]
    if not found:
        raise AnalyticsError(
            f"No learner has the id, e-mail address or name “{who}”.", "Try a part of the name."
        )
    if len(found) > MOST_AT_ONCE:
        raise AnalyticsError(
            f"{len(found):,} people fit “{who}”.", "Give more of the name, an id, or a course."
        )
    return found


def look_up(people: Sequence[Person]) -> pd.DataFrame:
    """Their `courses_of`, audited, with a `person` number that tells them apart."""
    for one in people:
        record_look(one)
    rows = {number: courses_of(one) for number, one in enumerate(people, 1)}
    return pd.concat(rows, names=["person"]).reset_index(level=0).reset_index(drop=True)


def person(workspace: Workspace, who: str, course: str | None = None) -> pd.DataFrame:
    """A row for each course of whoever has this id, e-mail address or name.

    Where that is several people, `person` numbers them. `course` keeps only those who are in it.
    """
    return look_up(find(open_directory(workspace), who, course))


def record_look(person: Person) -> None:
    """The audit log names each course, and never the learner."""
    for course, _ in person.places:
        course.workspace.log("look up a person", course.name)


def _fullest_first(person: Person) -> tuple[tuple[str, ...], int]:
    return words(person.name), -len(person.places)

"""Giving teachers the courses that Moodle says they teach, for as long as it says so.

Nobody is let in this way: only a teacher whom an administrator has put on the staff list gains.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from analytics.store import members
from analytics.store.course import Course
from analytics.store.workspace import Workspace


@dataclass(frozen=True)
class MoodleTeachers:
    """A workspace's setting: by course id and address, whether it was Moodle that gave the course.

    Each is offered once, so what an administrator takes away stays away, and what they gave stays.
    """

    offered: dict[str, dict[str, bool]] = field(default_factory=dict)


def offer(workspace: Workspace, taught: Sequence[tuple[Course, frozenset[str]]]) -> dict[str, str]:
    """From each course's teachers in Moodle. Returns, by course name, what there is to say."""
    staff = {one.email: one for one in members.members(workspace).itertuples()}
    before = workspace.setting(MoodleTeachers).offered
    offered: dict[str, dict[str, bool]] = defaultdict(dict)
    give, take, said = defaultdict(list), defaultdict(list), defaultdict(list)
    for course, teachers in taught if staff else ():
        earlier = before.get(course.course_id, {})
        for email in sorted({*teachers, *earlier}):
            has_it = email in staff and course.name in staff[email].courses
            if email not in teachers:
                if has_it and earlier[email]:
                    take[email].append(course.name)
                    said[course.name].append(f"Taken from {email}, who no longer teaches it.")
            elif email in earlier or has_it:
                offered[course.course_id][email] = earlier.get(email, False) and has_it
            elif email in staff and staff[email].role == "teacher":
                offered[course.course_id][email] = True
                give[email].append(course.name)
                said[course.name].append(f"Given to {email}.")
            else:
                said[course.name].append(f"Not given to {email}, who is not listed as a teacher.")
    # In this order, a crash leaves nobody with a course that a later run would not take back.
    for email, names in take.items():
        members.change_member(workspace, email, take=names)
    if offered != before:
        workspace.save(MoodleTeachers(dict(offered)))
    for email, names in give.items():
        members.change_member(workspace, email, give=names)
    return {name: " ".join(sentences) for name, sentences in said.items()}

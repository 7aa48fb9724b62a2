"""When a course that seems to be the one may be taken for it: one rule for a folder and Moodle.

Any teacher can give a course any name, or upload a file with any id in it, and must not get a
colleague's class for that.
"""

from collections.abc import Collection

from analytics.errors import AnalyticsError
from analytics.store import members
from analytics.store.course import Course


class Undecided(AnalyticsError):
    """Whoever runs the sync must say which course each source goes into."""

    def __init__(self, problem: str, *sources: object) -> None:
        links = " ".join(f'--link "{source}=NAME"' for source in sources)
        super().__init__(problem, f"Run it once with {links}, for that course or a new one.")


def doubt_about(course: Course, teachers: Collection[str] = ()) -> str | None:
    """It may be open only to the source's own `teachers`, and to those who see all names anyway."""
    for one in members.members(course.workspace).itertuples():
        gains = course.name in one.courses and one.role != "researcher" and not one.sees_names
        if gains and one.email not in teachers:
            return f"It seems to be for “{course.name}”, which is open to {one.email}."
    return None

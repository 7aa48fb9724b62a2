"""Who may sign in, learners' rights, copies, and letting go of data."""

from collections.abc import Callable
from functools import partial

from pages.parts.privacy import course, school, staff
from pages.widgets import context, show

workspace = context.workspace()
manages, courses = workspace.viewer.manages, workspace.courses()
show.title("People and privacy")
if context.public_url():
    show.answer("Teachers see their own courses, administrators totals, researchers no names.")
else:
    show.answer("Everything stays on this computer, and only this computer can open StudyPath.")


def keeping() -> None:
    school.rules(workspace)
    school.backup(workspace)


sections: dict[str, Callable[[], object]] = {}
if manages:
    sections["Staff"] = partial(staff.draw, workspace)
if named := [one for one in courses if one.access.names]:
    sections["One learner's data"] = lambda: course.one_learner(context.pick_course(named))
if courses:
    sections["A whole course"] = lambda: course.whole_course(context.pick_course(courses))
if manages:
    sections["Keeping and deleting"] = keeping
    sections["Audit log"] = partial(staff.audit_log, workspace)
show.tabs(sections, "privacy")

"""Who may sign in, learners' rights, copies, and letting go of data."""

from collections.abc import Callable
from functools import partial

from pages.parts.privacy import course as privacy_course
from pages.parts.privacy import school, staff
from pages.widgets import context, show

workspace = context.workspace()
course = context.choose_course("People and privacy")
manages = workspace.viewer.manages
if context.public_url():
    show.answer("Teachers see their own courses, administrators totals, researchers no names.")
else:
    show.answer("Everything stays on this computer, and only this computer can open StudyPath.")


def copies_and_deleting() -> None:
    if manages:
        school.rules(workspace)
        school.backup(workspace)
    if course:
        privacy_course.whole_course(course)


sections: dict[str, Callable[[], object]] = {}
if manages:
    sections["Staff"] = partial(staff.draw, workspace)
if course and course.access.names:
    sections["One learner's data"] = partial(privacy_course.one_learner, course)
if course or manages:
    sections["Keeping and deleting"] = copies_and_deleting
if manages:
    sections["Audit log"] = partial(staff.audit_log, workspace)
show.tabs(sections, "privacy")

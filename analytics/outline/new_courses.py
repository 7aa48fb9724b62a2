"""Starting a course: from nothing, or as the next term of another."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date

import pandas as pd

from analytics.course import CourseView, col
from analytics.course.activity import course_order
from analytics.course.pseudonyms import name_replacer
from analytics.errors import AnalyticsError, NotAllowed
from analytics.outline.grid import STORED, draft, more_to_come, own_titles
from analytics.store.course import Course
from analytics.store.entries import (
    AssessmentCorrection,
    MessageTemplate,
    ResourceCorrection,
    WrittenMaterial,
)
from analytics.store.workspace import Workspace
from analytics.styles.routines import RoutineSettings
from analytics.styles.study_groups import StudyGroupSettings


@contextmanager
def new_course(workspace: Workspace, name: str) -> Iterator[Course]:
    """An empty course, which exists only if the block succeeds."""
    with workspace.filling(name) as course:
        if course.name in workspace.course_names():
            raise AnalyticsError(f"The name “{course.name}” is taken.", "Choose another.")
        yield course


def copy_course(course: Course, name: str, start: date) -> Course:
    """The outline, materials and settings, with every date moved, and nothing of any learner."""
    if not course.access.teaches:
        raise NotAllowed(f"Only a teacher of “{course.name}” can copy it.")
    view = course.view()
    resources = draft(view).query("not deleted")[[col.RESOURCE, *STORED]]
    shift = pd.Timestamp(start) - _start(view)
    resources = resources.assign(opens=resources["opens"] + shift, due=resources["due"] + shift)
    materials = view.entries["materials"]
    quizzes = view.assessments[col.ASSESSMENT].isin(materials.query("quiz != ''")[col.RESOURCE])
    # With no title, a mark column's link waits until a mark sheet brings that column.
    assessments = view.assessments.assign(
        title=view.assessments["title"].where(quizzes),
        due=(view.assessments["due"] + shift).where(quizzes),
    )
    assessments = assessments[assessments[col.RESOURCE].isin(resources[col.RESOURCE])]
    # Erasing one of this term's learners will not visit the copy, so no name goes into it.
    unnamed = name_replacer(course.whole(), defaultdict(lambda: "a learner"))
    resources, materials, assessments, templates = (
        table.map(lambda cell: unnamed(cell) if isinstance(cell, str) else cell)
        for table in (resources, materials, assessments, view.entries["templates"])
    )
    end = view.settings.teaching_end
    settings = replace(
        view.settings,
        term=None,
        teaching_start=start,
        teaching_end=max(end + shift.to_pytimedelta(), start) if end else None,
        holidays=(),
        more_to_come=(more_to_come(view) and not view.period.over) or None,
        earlier_run=course.course_id,
    )
    with new_course(course.workspace, name) as copy:
        copy.save(
            *ResourceCorrection.each(resources),
            *WrittenMaterial.each(materials),
            *AssessmentCorrection.each(assessments),
            *MessageTemplate.each(templates),
            settings,
            view.setting(RoutineSettings),
            view.setting(StudyGroupSettings),
        )
    return copy


def match_copied(course: Course) -> None:
    """Hand each copied row of the outline to the new term's resource of the same title.

    A platform numbers its resources afresh each term. Left apart, the copy would be a required
    resource that nobody ever opens.
    """
    view = course.whole()
    if view.settings.earlier_run is None:
        return
    rows = course_order(view).assign(title=own_titles(view.resources))
    written = rows[col.RESOURCE].isin(view.entries["materials"][col.RESOURCE])
    copied = rows[rows["listed"] & (rows["opened_by"] == 0) & ~written & ~rows["deleted"]]
    is_new = ~rows["listed"] & rows["position"].isna()
    if view.earlier:  # a backup lists its items too, under this term's ids
        is_new |= ~rows[col.RESOURCE].isin(view.earlier.resources[col.RESOURCE]) & ~written
    copied, logged = copied[~is_new[copied.index]], rows[is_new]
    copied, logged = (table.drop_duplicates("title", keep=False) for table in (copied, logged))
    new_ids = logged[["title", col.RESOURCE]].rename(columns={col.RESOURCE: "new_id"})
    pairs = copied.merge(new_ids, on="title")
    if pairs.empty:
        return
    # Links to mark columns that have yet to arrive are known only from the earlier run.
    marks = pd.concat([view.assessments, view.earlier.assessments if view.earlier else None])
    links = marks.drop_duplicates(col.ASSESSMENT).merge(
        pairs[[col.RESOURCE, "new_id"]], on=col.RESOURCE
    )
    course.save(
        *(ResourceCorrection.removal(resource_id=old_id) for old_id in pairs[col.RESOURCE]),
        *ResourceCorrection.each(pairs[list(STORED)].assign(resource_id=pairs["new_id"])),
        *AssessmentCorrection.each(links[[col.ASSESSMENT]].assign(resource_id=links["new_id"])),
    )


def _start(view: CourseView) -> pd.Timestamp:
    """A course that nobody has opened yet starts with its first date."""
    dates = pd.concat([view.resources["opens"], view.resources["due"]]).dropna()
    untaught = view.events.empty and not view.settings.teaching_start
    return dates.min().normalize() if untaught and len(dates) else view.period.start

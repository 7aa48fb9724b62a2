"""Making courses of the earlier terms of a course that was used again."""

from dataclasses import replace

import pandas as pd

from analytics.course import CourseSettings, CourseView, col
from analytics.course.calendar import seen
from analytics.errors import AnalyticsError
from analytics.outline.new_courses import new_course
from analytics.store import imports
from analytics.store.batch import EARLIER_TERM, Batch
from analytics.store.course import Course


def can_split(view: CourseView) -> bool:
    """Whether the view leaves out an earlier class, and no earlier run is linked yet."""
    return view.left_out.new_term is not None and view.earlier is None and not view.replay


def split_course(course: Course) -> list[Course]:
    """Copy each earlier term to a new course, linked as the next one's earlier run. Oldest first.

    The course itself keeps every row, since its platform will send them again with each log.
    """
    course.require_teacher()
    view = course.view()
    if not can_split(view):
        raise AnalyticsError(
            f"“{course.name}” has only one class in it."
            if view.left_out.new_term is None
            else f"“{course.name}” has an earlier run already.",
            "Nothing was changed.",
        )
    term = view
    terms: list[CourseView] = []
    while term.left_out.new_term is not None:
        term = course.whole().at(term.left_out.new_term)
        terms.insert(0, term)
    copies: list[Course] = []
    for term in terms:
        name = f"{course.name}, {term.period.start:%B %Y}"
        settings = CourseSettings(
            subject=view.settings.subject,
            time_zone=view.settings.time_zone,
            simulated=view.settings.simulated,
            earlier_run=copies[-1].course_id if copies else None,
        )
        with new_course(course.workspace, name) as copy:
            imports.add_split(copy, course, _as_batch(term))
            copy.save(settings)
        copies.append(copy)
    course.save(replace(course.view().setting(CourseSettings), earlier_run=copies[-1].course_id))
    return copies


def _as_batch(term: CourseView) -> Batch:
    """Those who were seen in the term. The class list and the due dates may be a later class's."""
    term = term.only(term.learners[col.LEARNER][seen(term)["first"].notna()])
    ids, marks = pd.Index(term.learners[col.LEARNER]), term.submissions.query("dated")

    def numbered(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(person=ids.get_indexer(rows[col.LEARNER])).drop(columns=col.LEARNER)

    questions = term.question_marks.dropna(subset=col.LEARNER)
    work = term.assessments[term.assessments[col.ASSESSMENT].isin(marks[col.ASSESSMENT])]
    lessons = term.attendance.query("dated")
    people = term.learners[[col.LEARNER, "name", "email", "group"]].assign(source_id=ids)
    return Batch(
        f"Split from “{term.course}”",
        EARLIER_TERM,
        people=numbered(people.assign(name=people["name"].mask(people["name"] == ids))),
        resources=term.resources[[col.RESOURCE, "title", "module", "lesson", "kind", "position"]],
        events=numbered(term.events),
        assessments=work[[col.ASSESSMENT, "title", "weight"]],
        attendance=numbered(lessons[[col.LEARNER, "session", "time", "status"]]),
        question_marks=numbered(questions[questions[col.ASSESSMENT].isin(marks[col.ASSESSMENT])]),
        scores=numbered(
            marks[[col.LEARNER, col.ASSESSMENT, "score", "max_score", "excused", "time"]]
        ),
    )

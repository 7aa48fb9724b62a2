"""Starting another course: empty, or as the next term of this one."""

import streamlit as st

from analytics.errors import AnalyticsError
from analytics.outline.new_courses import copy_course, new_course
from analytics.people.class_list import add_learners
from analytics.store.course import Course
from pages.widgets import context, show
from pages.widgets.drafts import Draft

BY_HAND = "No platform? Write a course here"


def copy(course: Course) -> None:
    show.text(
        "The outline, texts and quizzes come along, with their dates moved. Learners do not. "
        "Next steps in the new term learn from this one."
    )
    draft = Draft(f"copy {course.course_id}")
    with draft.form(width=560):
        name, start = draft.field(st.text_input, "Name of the copy"), draft.day("Its first day")
        if draft.button("Copy the course"):
            if start is None:
                raise AnalyticsError("The copy has no first day.", "Choose one.")
            _open(copy_course(course, name, start))


def start_empty() -> None:
    draft = Draft("new course")
    with draft.form(width=560):
        name = draft.field(st.text_input, "Name of the course", placeholder="Such as Science 8B")
        names = draft.field(
            st.text_area, "Its learners, one name a line", help="Or add them later."
        )
        if draft.button("Start the course"):
            with new_course(context.workspace(), name) as course:
                if names.strip():
                    add_learners(course, names.splitlines())
            _open(course)


def _open(course: Course) -> None:
    context.hold(course=course.name, learner=None, date=None, tab="Outline")
    show.saved(f"“{course.name}” is ready. This is its outline.")

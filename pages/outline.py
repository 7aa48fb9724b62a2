"""The course's modules, lessons and resources: what there is, in what order, and by when."""

from functools import partial

import streamlit as st

from pages.parts.outline import grid, new_courses, writing
from pages.widgets import context, show

if not context.workspace().course_names():
    show.title("Course outline")
    show.answer("No platform? Name a course, and write it here.")
    new_courses.start_empty()
    st.stop()

course, view = context.open_course("Course outline", dated=False, teaches=True)
sections = {
    "Outline": grid.resources,
    "Add a resource": writing.add,
    "Texts and quizzes": writing.edit,
    "New course or term": new_courses.draw,
}
show.tabs({name: partial(draw, course, view) for name, draw in sections.items()}, "outline")

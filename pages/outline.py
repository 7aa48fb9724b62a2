"""The course's modules, lessons and resources: what there is, in what order, and by when."""

from functools import partial

import streamlit as st

from pages.parts import outline_grid, outline_terms, outline_writing
from pages.widgets import context, show

if not context.workspace().course_names():
    show.title("Course outline")
    show.answer("No platform? Name a course, and write it here.")
    outline_terms.start_empty()
    st.stop()

course, view = context.open_course("Course outline", dated=False, teaches=True)
sections = {
    "Outline": outline_grid.resources,
    "Add a resource": outline_writing.add,
    "Texts and quizzes": outline_writing.edit,
    "Link marks": outline_grid.marks,
    "New course or term": outline_terms.draw,
}
show.tabs({name: partial(draw, course, view) for name, draw in sections.items()}, "outline")

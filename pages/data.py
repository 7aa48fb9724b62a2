"""All that a teacher sets up: files, the class list, the outline and the course's settings."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.parts.data import history, platforms, receipt, samples, settings, upload, waiting
from pages.parts.outline import grid, new_courses
from pages.parts.people import everyone
from pages.widgets import context, show

ADD_FILES = "Add files"


def add_files() -> None:
    if upload.draw(workspace):
        return
    with show.problem_in_place():
        waiting.draw(workspace)
    platforms.draw()
    if course and course.access.teaches:
        with show.problem_in_place():
            history.draw(course)
    show.folded(new_courses.BY_HAND, new_courses.start_empty)
    show.folded("A sample class, and blank templates", partial(samples.draw, workspace))


workspace = context.workspace()
# Asked for by `context.go("data", tab=..., fold=...)`, or in the address.
if tab := context.held("tab"):
    st.session_state["data tab"] = tab
if fold := context.held("fold"):
    st.session_state[f"{fold} open"] = True
context.hold(tab=None, fold=None)
if receipt.waiting():
    show.title("Data")
    receipt.draw(workspace)
elif (course := context.choose_course("Data")) and course.access.teaches:
    sections: dict[str, Callable[[], object]] = {
        ADD_FILES: add_files,
        "Class list": partial(everyone.draw, course),
        "Outline": partial(grid.draw, course),
        "Settings": partial(settings.draw, course),
    }
    # Files that were chosen, and the answers about them, last only while they are drawn.
    begun = st.session_state.get("files") or "waiting file" in st.session_state
    show.tabs(sections, "data", kept=ADD_FILES if begun else "")
else:
    add_files()

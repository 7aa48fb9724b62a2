"""Which courses need a look, and which groups of learners are behind?"""

from collections.abc import Callable

import streamlit as st

from analytics.cohorts import ENDED, Selection, choices, cohorts
from analytics.course import clock
from analytics.errors import NotEnoughData
from pages.parts.courses import board, gaps, overview
from pages.widgets import context, show

RUNNING, EVERY = "Running now", "All terms"

workspace, today = context.workspace(), clock.today()
heading = st.container(horizontal=True, vertical_alignment="bottom", key="top")
with heading:
    show.title("Courses")
with st.spinner("Summing up the courses that have changed"):
    every = cohorts(workspace)
if not every:
    raise NotEnoughData("There is no course yet.", "Each appears here once its files are added.")

known = choices(every)
spans = [RUNNING, EVERY] if any(one.status(today) != ENDED for one in every) else [EVERY]
subject = None
with heading:
    term = st.selectbox("Term", [*spans, *known["term"]], width=170)
    if known["subject"]:
        subject = st.selectbox("Subject", known["subject"], None, placeholder="All", width=150)
chosen = Selection(None if term in spans else term, subject, running=term == RUNNING)

sections: dict[str, Callable[[], object]] = {
    "Overview": lambda: overview.draw(every, chosen, today, heading),
    "Gaps": lambda: gaps.draw(every, chosen, today),
    "Report for the board": lambda: board.draw(chosen, today),
}
show.tabs(sections, "courses")

"""Which courses need a look, and which groups of learners are behind?"""

from collections.abc import Callable

import streamlit as st

from analytics.cohorts import ENDED, Cohort, Selection, choices, cohorts
from analytics.course import clock
from analytics.errors import NotEnoughData
from pages.parts.courses import board, gaps, overview
from pages.parts.person import tab as person
from pages.widgets import context, show

RUNNING, EVERY = "Running now", "All terms"

workspace, today = context.workspace(), clock.today()
heading = show.title("Courses")


def selected() -> tuple[list[Cohort], Selection]:
    """Asked for by each tab that needs it, so that a search does not wait for every course."""
    bar = st.empty()
    every = cohorts(workspace, report=bar.progress)
    bar.empty()
    known = choices(every)
    spans = [RUNNING, EVERY] if any(one.status(today) != ENDED for one in every) else [EVERY]
    with heading:
        terms = [*spans, *known["term"]]
        term = terms[0]
        if len(terms) > 1:
            term = st.selectbox("Term", terms, key="courses term", width=160, **overview.FILTER)
        subject = overview.pick("Subject", known["subject"], "All subjects")
    return every, Selection(None if term in spans else term, subject, running=term == RUNNING)


if not workspace.courses():
    raise NotEnoughData("There is no course yet.", "Each appears here once its files are added.")
sections: dict[str, Callable[[], object]] = {
    "Overview": lambda: overview.draw(*selected(), today, heading),
    "Gaps": lambda: gaps.draw(*selected(), today),
    "Report for the board": lambda: board.draw(selected()[1], today),
}
if person.offered():
    sections["Find a person"] = person.draw
show.tabs(sections, "courses")

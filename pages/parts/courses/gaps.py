"""Which groups of learners do worse than their classmates, over many courses at once?"""

from datetime import date
from typing import Any

import streamlit as st

from analytics import wording
from analytics.cohorts import Cohort, Selection, select
from analytics.cohorts.gap_words import VERDICTS, gaps_found, gaps_in_words, main_gaps
from analytics.cohorts.gaps import gaps, named_courses
from pages.widgets import context, show, tables

COLUMNS = {
    "who": "Group",
    "verdict_text": tables.tagged("Finding", {VERDICTS["different"]: "soon"}),
    "what": "On",
    "figure_text": "Theirs",
    "gap_text": "Gap, in points",
    "against": "Against",
    "people": "Learners",
}
METHOD = (
    "A gap is the difference within each course, pooled by least squares with an intercept for "
    "each course. Someone in several courses counts once in its uncertainty. Ordered bands are "
    "compared lowest against highest. Verdicts have Holm's correction, so that about one table in "
    "twenty at most has a false one; the intervals are not corrected."
)
ONE_QUESTION = (
    "One question takes less evidence than many. Trust this only for a question that you had "
    "before you saw the whole table."
)


def draw(every: list[Cohort], chosen: Selection, today: date) -> None:
    workspace, courses = context.workspace(), select(every, chosen, today)
    offered = [one.course for one in courses]
    all_of_them = f"All {wording.counted(len(offered), 'course')}"
    choices = st.container(horizontal=True)
    kept: dict[str, Any] = {"persist_state": "session"}
    names = choices.multiselect(
        "Only these courses", offered, placeholder=all_of_them, width=520, key="gaps in", **kept
    )
    courses = named_courses(workspace, courses, names)
    with st.spinner("Comparing within each course"):
        found = gaps(workspace, every, courses)
    known = found.table["characteristic"].unique()
    if by := choices.selectbox(
        "Ask only about", known, None, placeholder="Everything", width=240, key="gaps by", **kept
    ):
        found = gaps(workspace, every, courses, [by])
        show.note(ONE_QUESTION)
    show.answer(gaps_found(found.table), *main_gaps(found.table))
    words = gaps_in_words(found.table)
    show.table(words, "Gaps", COLUMNS)
    show.note(" ".join(found.notes))

    def details() -> None:
        show.text(METHOD)
        about = {"who": "Group", "against": "Against", "what": "On"}
        sizes = {"people": "Learners", "learners": "Their places", "courses": "Courses"}
        show.table(words, "Gaps in detail", about | {"interval": "95% interval"} | sizes)

    show.folded("Details", details)

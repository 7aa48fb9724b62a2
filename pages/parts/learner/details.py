"""The sections of a learner's screen."""

import pandas as pd
import streamlit as st

from analytics import wording
from analytics.attention import followups
from analytics.course import CourseView, col
from analytics.learner_page import written_answers
from analytics.learners import work_and_marks
from analytics.plan import SECTIONS, plan, why_no_list
from analytics.styles.dimensions import DIMENSIONS, PREFERS, pole_of
from analytics.styles.profiles import ESTIMATE_NOTE, EVIDENCE_NOTE, SOURCES, profiles
from analytics.styles.routines import routine
from pages.widgets import show

FIRST_STEPS = 3
NOTES_IN_VIEW = 3


def first_steps(view: CourseView, learner_id: str) -> None:
    titles = plan(view, learner_id)["title"].head(FIRST_STEPS)
    lines = [f"{place}. {title}" for place, title in enumerate(titles, 1)]
    show.text("\n".join(lines) or why_no_list(view, learner_id))


def notes(view: CourseView, learner_id: str) -> None:
    show.heading("Follow-ups and notes")
    rows = followups.history(view, learner_id)
    lines = [
        f"{wording.day(row.time)}: {row.action}"
        + (f", off the list until {view.day(row.until)}" if pd.notna(row.until) else "")
        + (f"\n“{row.note}”" if pd.notna(row.note) else "")
        for row in rows.itertuples()
    ]
    with st.container(height=200 if len(lines) > NOTES_IN_VIEW else "content", border=False):
        show.text("\n".join(lines) or "None yet.")


def marks(view: CourseView, learner_id: str) -> None:
    rows = work_and_marks(view, learner_id)
    if rows.empty:
        said = f"There are no marks for this learner{' by this day' if view.replay else ''}."
        wanting = view.submissions.empty and not view.replay
        show.notice(f"{said} Add a mark sheet under Set up › Data." if wanting else said)
        return
    columns = {
        "title": "Work",
        "date": show.day("Date"),
        "result": "Result",
        "percent": show.number("Mark (%)", 0),
        "middle": show.number("Middle of the class (%)", 0),
    }
    filled = {name: look for name, look in columns.items() if rows[name].notna().any()}
    show.table(rows, "Work and marks", filled)


def whole_plan(view: CourseView, learner_id: str) -> None:
    rows = plan(view, learner_id)
    if rows.empty:
        show.notice(why_no_list(view, learner_id))
        return
    columns = {"section": "To do", "title": "Step", "reason": "Why"}
    show.table(rows.assign(section=rows["section"].map(SECTIONS)), "Plan", columns)


def preferences(view: CourseView, learner_id: str) -> None:
    profile = profiles(view).loc[view.learner(learner_id).name]
    poles = {name: pole_of(name, profile[name]) for name in DIMENSIONS if pd.notna(profile[name])}
    if not poles:
        show.notice("Unknown. The four questions under Learning styles would tell.")
        return
    rows = pd.DataFrame(
        {
            "leans": pole,
            "prefers": PREFERS[pole],
            "strength": profile[f"{name}_strength"],
            "source": SOURCES[profile[f"{name}_source"]],
        }
        for name, pole in poles.items()
    )
    columns = {"leans": "Leans", "prefers": "Prefers", "strength": "How much", "source": "From"}
    show.table(rows, "Preferences", columns)
    if steps := routine(view, learner_id):
        show.text("\n".join(["Worth trying:", *(f"• {step}" for step in steps)]))
    show.note(f"{ESTIMATE_NOTE} {EVIDENCE_NOTE}" if profile["provisional"] else EVIDENCE_NOTE)


def own_words(view: CourseView, learner_id: str) -> None:
    answers = written_answers(view).dropna(subset="text")
    theirs = answers[answers[col.LEARNER] == learner_id].fillna({"about": "The course"})
    if theirs.empty:
        show.notice("What a learner writes on their own page appears here.")
    for answer in theirs.itertuples():
        show.note(f"{answer.about} · {wording.day(answer.time)}")
        show.text(answer.text)

"""The tabs of a learner's screen."""

from html import escape

import pandas as pd
import streamlit as st

from analytics.attention import attention, followups, has_records
from analytics.course import CourseView, col
from analytics.learner_page import written_answers
from analytics.learners import went_well, work_and_marks
from analytics.learners.charts import charts
from analytics.plan import plan, why_no_list
from analytics.store.course import Course
from analytics.styles.dimensions import DIMENSIONS, PREFERS, pole_of
from analytics.styles.profiles import ESTIMATE_NOTE, EVIDENCE_NOTE, SOURCES, profiles
from analytics.styles.routines import routine
from analytics.wording import capital
from pages.parts import my_page
from pages.parts.marks import attendance
from pages.parts.this_week import follow_up
from pages.widgets import context, names, show


def overview(course: Course, view: CourseView, learner_id: str) -> None:
    row = view.learner(learner_id).name
    words, pictures = st.columns(2, gap="large")
    with words:
        if facts := follow_up.why(view, learner_id):
            listed = attention(view).loc[row] if course.access.names and has_records(view) else {}
            tag = names.severity_tag(listed["severity"]) if listed.get("flagged") else ""
            _section(f"What stands out{tag}", facts)
        steps = st.empty()
        if good := went_well(view)[row]:
            _section("What went well", f"<p>{escape(capital(good))}.</p>")
        _section("Follow-ups and notes", _notes(view, learner_id))
        _section("In their own words", _own_words(view, learner_id))
    with pictures:
        for title, chart in charts(view, learner_id).items():
            show.chart(chart, title)
        attendance.draw_learner(view, learner_id)
    # Last, so that the rest is on screen while the recommender is fitted.
    with steps:
        _section("Next steps", _steps(view, learner_id))


def marks(course: Course, view: CourseView, learner_id: str) -> None:
    rows = work_and_marks(view, learner_id)
    columns = {
        "title": "Work",
        "date": show.day("Date"),
        "result": "Result",
        "percent": show.number("Mark (%)", 0),
        "middle": show.number("Typical in the class (%)", 0),
    }
    filled = {name: look for name, look in columns.items() if rows[name].notna().any()}
    show.table(rows, "Work and marks", filled)


def poles(view: CourseView, learner_id: str) -> dict[str, str]:
    """By dimension, the way that they lean, where that is known."""
    profile = profiles(view).loc[view.learner(learner_id).name]
    return {name: pole_of(name, profile[name]) for name in DIMENSIONS if pd.notna(profile[name])}


def preferences(course: Course, view: CourseView, learner_id: str) -> None:
    profile = profiles(view).loc[view.learner(learner_id).name]
    rows = pd.DataFrame(
        {
            "leans": pole,
            "prefers": PREFERS[pole],
            "strength": profile[f"{name}_strength"],
            "source": SOURCES[profile[f"{name}_source"]],
        }
        for name, pole in poles(view, learner_id).items()
    )
    columns = {"leans": "Leans", "prefers": "Prefers", "strength": "How much", "source": "From"}
    show.table(rows, "Preferences", columns)
    _section("Worth trying", "".join(f"<p>{escape(one)}</p>" for one in routine(view, learner_id)))
    show.note(f"{ESTIMATE_NOTE} {EVIDENCE_NOTE}" if profile["provisional"] else EVIDENCE_NOTE)


def own_page(course: Course, view: CourseView, learner_id: str) -> None:
    served = "" if context.public_url() else " Learners can open it only on a school server."
    show.note(f"This is a preview: try anything, and nothing is saved.{served}")
    with st.container(border=True, width=720):
        my_page.preview(course, learner_id)


def _section(heading: str, html: str) -> None:
    if html:
        st.html(f'<div class="sp-facts"><h2 class="sp-name">{heading}</h2>{html}</div>')


def _steps(view: CourseView, learner_id: str) -> str:
    rows = plan(view, learner_id)
    if rows.empty:
        return f"<p>{why_no_list(view, learner_id)}</p>"
    lines = (
        f"<li><b>{escape(step.title)}</b> <small>{escape(step.reason)}</small></li>"
        for step in rows.itertuples()
    )
    return f"<ol>{''.join(lines)}</ol>"


def _notes(view: CourseView, learner_id: str) -> str:
    return "".join(
        f"<p><b>{view.day(row.time)}:</b> {row.action}"
        + (f", off the list until {view.day(row.until)}" if pd.notna(row.until) else "")
        + (f"\n“{escape(row.note)}”</p>" if pd.notna(row.note) else "</p>")
        for row in followups.history(view, learner_id).itertuples()
    )


def _own_words(view: CourseView, learner_id: str) -> str:
    answers = written_answers(view).dropna(subset="text")
    theirs = answers[answers[col.LEARNER] == learner_id].fillna({"about": "The course"})
    return "".join(
        f"<p><b>{escape(one.about)}, {view.day(one.time)}:</b> {escape(one.text)}</p>"
        for one in theirs.itertuples()
    )

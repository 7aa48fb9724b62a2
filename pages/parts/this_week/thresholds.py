"""The form in which a teacher says what it takes to be listed."""

from dataclasses import asdict, replace

import streamlit as st

from analytics.attention import AttentionSettings
from analytics.attention.reasons import LAST_LESSONS, LIMITS
from analytics.course import CourseView
from analytics.errors import AnalyticsError
from analytics.store.course import Course
from pages.widgets import show
from pages.widgets.drafts import Draft

LABELS = {
    "quiet_days": "Days away, at least",
    "missing": "Pieces of work missing, at least",
    "pass_mark": "Average mark under (%)",
    "zeros": "Zeros, at least",
    "mark_drop": "Marks down by, at least (points)",
    "absences": f"Absences in the last {LAST_LESSONS} lessons, at least",
    "attendance": "Attendance under (%)",
}


def draw(course: Course, view: CourseView) -> None:
    saved = view.setting(AttentionSettings)
    draft = Draft(f"thresholds {course.course_id}", asdict(saved))
    records = {
        ("quiet_days",): view.events,
        ("missing",): view.events if view.submissions.empty else view.submissions,
        ("pass_mark", "zeros", "mark_drop"): view.submissions,
        ("absences", "attendance"): view.attendance,
    }
    show.note("Any one of these puts a learner on the list. They are for this course only.")
    with draft.form():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            typed = {
                name: draft.field(
                    st.number_input,
                    LABELS[name],
                    *LIMITS[name],
                    draft[name],
                    help=f"The usual setting is {getattr(AttentionSettings, name)}.",
                    width=280,
                )
                for names, rows in records.items()
                for name in names
                if len(rows)
            }
        if draft.button("Save", type="primary"):
            try:
                course.save(replace(saved, **draft.edits(typed)))
            except AnalyticsError as error:
                show.problem(str(error))
            else:
                show.saved("Saved. The list now goes by these numbers.")

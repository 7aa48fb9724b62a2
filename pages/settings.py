"""What a teacher can say about a course."""

from dataclasses import asdict
from datetime import date

import streamlit as st

from analytics import wording
from analytics.outline.course_settings import change_settings, holidays_from, time_zones
from analytics.progress import course_core
from pages.widgets import context, show
from pages.widgets.drafts import Draft

COMPLETE_WHEN = {
    "auto": "Completed, where the log records that; else opened",
    "opened": "Opened",
    "completed": "Completed",
}


def clearable_date(label: str, saved: date | None) -> date | None:
    """Streamlit lets a date be cleared only if its default is empty, so this goes by its key."""
    key = f"{label} {draft.key} {saved}"
    st.session_state.setdefault(key, saved)
    return st.date_input(
        label, None, date(1990, 1, 1), date(2099, 12, 31), key, format="YYYY-MM-DD"
    )


course, view = context.open_course("Course settings", dated=False, teaches=True)
settings, workspace = view.settings, context.workspace()
others = {other.course_id: other.name for other in workspace.courses() if other.name != course.name}
if settings.earlier_run and settings.earlier_run not in others:
    others[settings.earlier_run] = "A course that is gone, or is not yours"
zones = [None, *time_zones()]
saved = {"settings": settings, "name": course.name, "others": others}
draft = Draft(f"settings {course.course_id}", asdict(settings) | saved)
settings, others = draft["settings"], draft["others"]

if view.records.dated or settings.teaching_start:
    start, end = wording.day(view.period.start), wording.day(view.period.end)
    show.answer(f"Teaching is counted from {start} to {end}.")

with st.form(draft.key, border=False, enter_to_submit=False):
    when, what = st.columns(2, gap="large")
    with when:
        show.heading("Teaching period")
        with st.container(horizontal=True):
            first = clearable_date("First day", settings.teaching_start)
            last = clearable_date("Last day", settings.teaching_end)
        show.note(
            "Leave a day empty to have it read from the files. "
            "Once the course is over, later activity is left out."
        )
        show.heading("Holidays")
        holidays = []
        for number, (begins, ends) in enumerate([*settings.holidays, (None, None)], 1):
            with st.container(horizontal=True):
                begins = clearable_date(f"Holiday {number}, from", begins)
                holidays.append((begins, clearable_date(f"Holiday {number}, to", ends)))
        show.note("Nobody counts as away on these days. Save to add another; clear one to drop it.")
        zone = st.selectbox(
            "Time zone",
            zones,
            zones.index(settings.time_zone) if settings.time_zone in zones else 0,
            format_func=lambda name: name or "This computer's",
        )
    with what:
        show.heading("Course")
        name = st.text_input("Name", draft["name"])
        with st.container(horizontal=True):
            subject = st.text_input("Subject", settings.subject or "")
            term = st.text_input("Term", settings.term or "")
        earlier = st.selectbox(
            "Earlier run, to compare with and learn from",
            [None, *others],
            [None, *others].index(settings.earlier_run),
            format_func=lambda course_id: others.get(course_id, "None"),
        )
        show.heading("What counts as complete")
        complete_when = st.selectbox(
            "Material counts once it is",
            COMPLETE_WHEN,
            list(COMPLETE_WHEN).index(settings.complete_when),
            format_func=lambda choice: COMPLETE_WHEN[choice],
        )
        share = st.slider(
            "Share of the core needed to finish", 0.01, 1.0, settings.finish_share, 0.01, "percent"
        )
        if len(course_core(view).resources):
            show.note(course_core(view).definition)
        simulated = st.checkbox("These learners are simulated, not real", settings.simulated)
    save = draft.button("Save", type="primary")

if save:
    typed = {
        "teaching_start": first,
        "teaching_end": last,
        "holidays": holidays_from(holidays),
        "time_zone": zone,
        "subject": subject.strip() or None,
        "term": term.strip() or None,
        "earlier_run": earlier,
        "complete_when": complete_when,
        "finish_share": round(share, 4),
        "simulated": simulated,
        "name": name,
    }
    edits = draft.edits(typed)
    change_settings(course, **edits)
    if "name" in edits:
        context.hold(course=workspace.course(name).name)
    show.saved("The settings are saved.")

with st.container(horizontal=True):
    if st.button("Groups, staff and withdrawals", icon=":material/group:", type="tertiary"):
        context.go("people")
    if st.button(
        "What is required, and when it is due", icon=":material/list_alt:", type="tertiary"
    ):
        context.go("outline")

"""What a teacher can say about a course, and what can be done with it as a whole."""

from dataclasses import asdict
from functools import partial
from typing import Any

import streamlit as st

from analytics import wording
from analytics.course import CourseSettings, CourseView
from analytics.errors import NotEnoughData
from analytics.outline.course_settings import change_settings, holidays_from, time_zones
from analytics.progress import course_core
from analytics.store.course import Course
from pages.parts.outline import new_courses
from pages.parts.privacy import course as privacy_course
from pages.parts.privacy import school
from pages.widgets import context, show
from pages.widgets.drafts import Draft

COMPLETE_WHEN = {
    "auto": "Completed, or opened if the log shows no more",
    "opened": "Opened",
    "completed": "Completed",
}


def draw(course: Course) -> None:
    with show.problem_in_place():  # a damaged course can still be deleted, below
        _form(course, course.view())
    show.folded("Copy this course to the next term", partial(new_courses.copy, course))
    show.folded("Back up, share for research, or delete", partial(_as_a_whole, course))
    if not context.public_url() and st.button(
        "Staff, who did what, and how long data is kept", icon=":material/shield:", type="tertiary"
    ):
        context.go("privacy")  # which only a school's server has in its menu


def _as_a_whole(course: Course) -> None:
    if course.workspace.viewer.manages:
        school.backup(course.workspace)
    privacy_course.whole_course(course)


def _form(course: Course, view: CourseView) -> None:
    workspace, settings = course.workspace, view.settings
    others = {one.course_id: one.name for one in workspace.courses() if one.name != course.name}
    if settings.earlier_run and settings.earlier_run not in others:
        others[settings.earlier_run] = "A course that is gone, or is not yours"
    saved = {"settings": settings, "name": course.name, "others": others}
    draft = Draft(f"settings {course.course_id}", asdict(settings) | saved)
    if view.records.dated or settings.teaching_start:
        start, end = wording.day(view.period.start), wording.day(view.period.end)
        show.answer(f"Teaching is counted from {start} to {end}.")
    else:
        show.answer("The files give no dates for this course.")
    with draft.form():
        left, right = st.columns(2, gap="large")
        with left:
            typed = _dates(draft, draft["settings"])
        with right:
            typed |= _about(draft, draft["settings"])
            if len(view.resources):
                typed |= _finishing(draft, view)
        if draft.button("Save", type="primary"):
            edits = draft.edits(typed | {"holidays": holidays_from(typed["holidays"])})
            if not edits:  # the browser sends nothing of a date that is half typed
                raise NotEnoughData("Nothing has been changed.", "Type a date as year, month, day.")
            change_settings(course, **edits)
            if "name" in edits:
                context.hold(course=workspace.course(edits["name"]).name)
            show.saved("The settings are saved.")


def _dates(draft: Draft, settings: CourseSettings) -> dict[str, Any]:
    hint = "Leave it empty to use the dates in your files."
    with st.container(horizontal=True):
        first = draft.day("First day", settings.teaching_start, help=hint)
        last = draft.day(
            "Last day", settings.teaching_end, help=f"{hint} Later activity is left out."
        )
    holidays = []
    for number, (begins, ends) in enumerate([*settings.holidays, (None, None)], 1):
        with st.container(horizontal=True):
            begins = draft.day(f"Holiday {number}, from", begins)
            holidays.append((begins, draft.day(f"Holiday {number}, to", ends)))
    show.note("Days in a holiday do not count as days away. Save, and you can add another.")
    zones = [None, *time_zones()]
    zone = draft.field(
        st.selectbox,
        "Time zone",
        zones,
        zones.index(settings.time_zone) if settings.time_zone in zones else 0,
        format_func=lambda name: name or "This computer's",
    )
    simulated = draft.field(st.checkbox, "These learners are not real people", settings.simulated)
    return {
        "teaching_start": first,
        "teaching_end": last,
        "holidays": holidays,
        "time_zone": zone,
        "simulated": simulated,
    }


def _about(draft: Draft, settings: CourseSettings) -> dict[str, Any]:
    name, others = draft.field(st.text_input, "Name", draft["name"]), draft["others"]
    with st.container(horizontal=True):
        subject = draft.field(st.text_input, "Subject", settings.subject or "")
        term = draft.field(st.text_input, "Term", settings.term or "")
    typed = {"name": name, "subject": subject.strip() or None, "term": term.strip() or None}
    if others:
        typed["earlier_run"] = draft.field(
            st.selectbox,
            "The same course in an earlier term",
            [None, *others],
            [None, *others].index(settings.earlier_run),
            format_func=lambda course_id: others.get(course_id, "None"),
            help="StudyPath compares this class with that one, and learns from it.",
        )
    return typed


def _finishing(draft: Draft, view: CourseView) -> dict[str, Any]:
    complete_when = draft.field(
        st.selectbox,
        "An item counts as done once it is",
        list(COMPLETE_WHEN),
        list(COMPLETE_WHEN).index(draft["complete_when"]),
        format_func=COMPLETE_WHEN.__getitem__,
    )
    core = course_core(view)
    share = draft.field(
        st.slider,
        "How much of the required work is enough to finish",
        *(0.01, 1.0, draft["finish_share"], 0.01, "percent"),
    )
    if len(core.resources):
        show.note(core.definition)
    return {"complete_when": complete_when, "finish_share": round(share, 4)}

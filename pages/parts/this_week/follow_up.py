"""A learner's reasons, and the dialog in which a teacher follows them up."""

from collections.abc import Sequence
from datetime import date, timedelta
from html import escape

import streamlit as st

from analytics.attention import followups
from analytics.attention.reasons import Reason, reasons
from analytics.course import CourseView
from analytics.errors import AnalyticsError
from analytics.store.course import Course
from pages.widgets import context, drafts, show

# Each button's label, and what it does.
BUTTONS = {
    followups.CONTACTED: ("I have made contact", "Off the list for a week."),
    followups.NO_CONCERN: ("Not a concern", "Off the list for four weeks."),
    followups.WRONG: ("This is wrong", "Off the list until there is a new reason."),
    followups.NOTED: ("Only save the note", "Changes nothing on the list."),
}


def is_open(course: Course, view: CourseView) -> bool:
    """A replay shows the past, which nobody can follow up."""
    return course.access.teaches and not view.replay


def as_html(theirs: Sequence[Reason]) -> str:
    return "".join(
        f'<p class="sp-text"><b>{reason.kind}:</b> {escape(reason.fact)}.</p>' for reason in theirs
    )


def record(
    course: Course, learner_id: str, action: str, note: str = "", until: date | None = None
) -> None:
    context.workspace()  # a dialog runs by itself, so the viewer's rights are confirmed again
    view = course.view()
    followups.follow_up(course, learner_id, action, course.now(), until=until, note=note)
    if note:
        drafts.unsent().pop(_note_key(course, learner_id), None)
    done = "your note is saved" if action == followups.NOTED else f"marked as “{action}”"
    show.saved(f"{view.learner(learner_id)['name']}: {done}.")


@st.dialog("Follow up", width="medium")
def dialog(course: Course, view: CourseView, learner_id: str) -> None:
    from pages.parts.this_week import writing

    learner = view.learner(learner_id)
    show.heading(learner["name"])
    st.html(as_html(reasons(view).get(learner.name, [])) or "<p>Nothing stands out.</p>")
    with st.container(gap="xsmall"):
        writing.to_one(course, view, learner_id)
    label, key = "Note (only staff see it)", _note_key(course, learner_id)
    look = {"max_chars": followups.LONGEST_NOTE, "height": 68}
    note = drafts.field(st.text_area, label, key, "", drafts.unsent, **look)
    with st.form("follow up", border=False, enter_to_submit=False):
        with st.container(horizontal=True):
            pressed = [
                action
                for action, (words, effect) in BUTTONS.items()
                if st.form_submit_button(
                    words,
                    help=effect,
                    type="primary" if action == followups.CONTACTED else "secondary",
                )
            ]
        with st.container(horizontal=True, vertical_alignment="bottom"):
            today = view.today
            usual = today + timedelta(days=followups.DAYS_OFF[followups.SNOOZED])
            until = st.date_input("Snooze until", usual, today, format="YYYY-MM-DD", width=150)
            snooze = st.form_submit_button("Snooze")
    show.note("Whatever you choose, the name comes back if there is a new reason.")
    try:
        if snooze:
            record(course, learner_id, followups.SNOOZED, note, until)
        elif pressed:
            record(course, learner_id, pressed[0], note)
    except AnalyticsError as error:
        show.problem(str(error))


def _note_key(course: Course, learner_id: str) -> str:
    return f"note {course.course_id} {learner_id}"

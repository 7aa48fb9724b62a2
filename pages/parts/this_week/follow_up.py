"""A learner's reasons, and the dialog in which a teacher follows them up."""

from datetime import date, timedelta
from html import escape

import streamlit as st

from analytics.attention import followups
from analytics.attention.reasons import gravest_first, reasons
from analytics.course import CourseView
from analytics.errors import AnalyticsError
from analytics.store.course import Course
from pages.parts.this_week import writing
from pages.widgets import context, drafts, show

IN_THE_PAST = "This is an earlier day. Press Back to now to write to someone or follow them up."
# Each button's label, and what it does.
BUTTONS = {
    followups.CONTACTED: ("I have made contact", "Off the list for a week."),
    followups.NOTED: ("Only save the note", "Changes nothing on the list."),
    followups.NO_CONCERN: ("Not a concern", "Off the list for four weeks."),
    followups.WRONG: ("This is wrong", "Off the list until there is a new reason."),
}


def is_open(course: Course, view: CourseView) -> bool:
    """Nobody can be followed up on an earlier day."""
    return course.access.teaches and not view.replay


def why(view: CourseView, learner_id: str) -> str:
    """Their reasons in full, as HTML. Empty if they have none."""
    theirs = gravest_first(reasons(view).get(view.learner(learner_id).name, ()))
    return "".join(f"<p><b>{reason.kind}:</b> {escape(reason.fact)}.</p>" for reason in theirs)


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


@st.dialog("Follow up", width="large")
def dialog(course: Course, view: CourseView, learner_id: str) -> None:
    name = escape(view.learner(learner_id)["name"])
    facts = why(view, learner_id) or "<p>Nothing stands out.</p>"
    st.html(f'<div class="sp-facts"><h2 class="sp-name">{name}</h2>{facts}</div>')
    message, outcome = st.columns([3, 2], gap="medium")
    with message, st.container(gap="xsmall"):
        writing.to_one(course, view, learner_id)
    with outcome:
        try:
            _outcome(course, view, learner_id)
        except AnalyticsError as error:
            show.problem(str(error))


def _outcome(course: Course, view: CourseView, learner_id: str) -> None:
    """Not a form: its button would be sent ahead of the edit that the same click ends, and that
    edit would then ask for a dialog that has gone."""
    label, key = "Note (only staff see it)", _note_key(course, learner_id)
    look = {"max_chars": followups.LONGEST_NOTE, "height": 120}
    note = drafts.field(st.text_area, label, key, "", drafts.unsent, **look)
    with st.container(horizontal=True, gap="xsmall"):
        pressed = [
            action
            for action, (words, effect) in BUTTONS.items()
            if st.button(
                words, help=effect, type="primary" if action == followups.CONTACTED else "secondary"
            )
        ]
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        usual = view.today + timedelta(days=followups.DAYS_OFF[followups.SNOOZED])
        until = st.date_input("Snooze until", usual, view.today, format="YYYY-MM-DD", width=150)
        snooze = st.button("Snooze")
    show.note("A name always comes back if there is a new reason.")
    if snooze:
        record(course, learner_id, followups.SNOOZED, note, until)
    elif pressed:
        record(course, learner_id, pressed[0], note)


def _note_key(course: Course, learner_id: str) -> str:
    return f"note {course.course_id} {learner_id}"

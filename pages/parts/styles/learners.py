"""Each learner's profile, the evidence behind it, and the teacher's correction."""

import streamlit as st

from analytics.course import CourseView
from analytics.store.course import Course
from analytics.styles.balance import NOBODY_KNOWN
from analytics.styles.dimensions import POLES
from analytics.styles.profiles import (
    CORRECTIONS,
    class_list,
    correct,
    correction,
    enrolled_profiles,
    learner_profile,
)
from analytics.styles.routines import routine
from analytics.wording import counted
from pages.parts.styles import questions
from pages.widgets import context, show
from pages.widgets.drafts import Draft

ONE_LEARNER = "See or correct one learner"
NO_CORRECTION = "No correction"
SCALES = {name: " or ".join(poles) for name, poles in POLES.items()}


def draw(course: Course, view: CourseView, editable: bool) -> None:
    profiles = enrolled_profiles(view)
    whole = f"{profiles['style'].count():,} of {counted(len(profiles), 'learner')}"
    guessed = "A question mark means estimated from the log." * bool(profiles["provisional"].any())
    show.answer(f"All four preferences are known for {whole}.", guessed)
    if course.access.teaches:
        show.folded("Ask the four questions", lambda: questions.ask(course, view, editable))
    show.folded(ONE_LEARNER, lambda: _one_learner(course, view, editable))
    columns = {"name": "Learner", **SCALES, "cluster": "Cluster", "source": "From"}
    show.table(class_list(view), "Profiles", columns)


def ask_first(course: Course, view: CourseView, editable: bool) -> None:
    """In place of `draw`, while nothing is known."""
    show.answer(f"{NOBODY_KNOWN} Four questions take a minute to answer.")
    questions.ask(course, view, editable)
    if editable and len(view.enrolled):
        show.folded(ONE_LEARNER, lambda: _one_learner(course, view, editable))


def _one_learner(course: Course, view: CourseView, editable: bool) -> None:
    learner_id = context.choose_learner(view.enrolled)
    left, right = st.columns(2, gap="large")
    with left:
        show.heading("Prefers")
        show.text("\n".join(learner_profile(view, learner_id)))
    with right:
        show.heading("Suggested activities")
        show.text("\n\n".join(routine(view, learner_id)) or "None yet, so offer a mix.")
    if editable:
        _correct(course, view, learner_id)


def _correct(course: Course, view: CourseView, learner_id: str) -> None:
    saved, typed = dict.fromkeys(SCALES, NO_CORRECTION) | correction(view, learner_id), {}
    draft = Draft(f"correction {course.course_id} {learner_id}", saved)
    with draft.form(border=True):
        show.text("You know this learner better? Your correction comes before any other source.")
        for column, (name, label) in zip(st.columns(len(SCALES)), SCALES.items(), strict=True):
            options = [NO_CORRECTION, *CORRECTIONS[name]]
            typed[name] = draft.field(column.selectbox, label, options, options.index(draft[name]))
        if draft.button("Save correction"):
            said = {name: to for name, to in draft.merged(typed).items() if to != NO_CORRECTION}
            correct(course, learner_id, said, course.now())
            show.saved("The correction is saved." if said else "There is now no correction.")

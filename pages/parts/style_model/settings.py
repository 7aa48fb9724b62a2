"""The style model's settings: anyone may try others, and a teacher may save them."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import streamlit as st

from analytics.course import CourseView
from analytics.stats.cross_validation import FOLDS
from analytics.store.course import Course
from analytics.styles.charts import membership_chart
from analytics.styles.evaluation import Evaluation
from analytics.styles.inputs import AGE_BANDS, pool_of, poolable
from analytics.styles.settings import ModelSettings, Reading
from pages.widgets import show
from pages.widgets.drafts import Draft

READINGS: dict[Reading, str] = {
    "auto": "An ensemble, but only if it wins on held-out learners",
    "literal": "Nobody: take the answers as given",
    "ensemble": "The ensemble, always (the paper's way)",
    "ensemble-per-dimension": "The per-dimension ensemble, always",
}
BREAKPOINTS = ("Beginner up to", "Intermediate from", "Intermediate up to", "Advanced from")


def in_hand(course: Course, view: CourseView) -> ModelSettings:
    """Those being tried, else the saved ones, less any course that this viewer may not pool."""
    settings = st.session_state.get(_key(course)) or view.setting(ModelSettings)
    allowed = poolable(course) if settings.pool else {}
    return replace(settings, pool=tuple(other for other in settings.pool if other in allowed))


def described(views: Sequence[CourseView], settings: ModelSettings, result: Evaluation) -> str:
    return " · ".join(
        [
            f"Trained on {', '.join(view.course for view in views)}",
            f"{FOLDS}-fold cross-validation, seed {settings.seed}",
            f"k = {result.k} on all of them",
            "with gender" if result.uses_gender else "without gender",
        ]
    )


def draw(course: Course, view: CourseView, before: ModelSettings) -> None:
    key = _key(course)
    draft = Draft(key, asdict(view.setting(ModelSettings)))
    with draft.form():
        settings = _fields(draft, course, before)
        with st.container(horizontal=True):
            if st.button("Evaluate with these", type="primary"):
                st.session_state[key] = settings
                st.rerun()
            if course.access.teaches and draft.button("Save for this course"):
                course.save(ModelSettings(**draft.merged(asdict(settings))))
                st.session_state.pop(key, None)
                show.saved("The settings are saved, and this course's profiles now follow them.")


def _fields(draft: Draft, course: Course, before: ModelSettings) -> ModelSettings:
    others = poolable(course)
    left, right = st.columns(2, gap="large")
    with left:
        show.text(
            f"The inputs are the four answers, prior performance, an age band "
            f"({', '.join(AGE_BANDS[1:])}) and, if you wish, gender."
        )
        pooled = draft.field(
            st.multiselect,
            "Also train on",
            list(others.values()),
            [others[course_id] for course_id in before.pool],
            placeholder="This course only",
        )
        gender = draft.field(st.checkbox, "Use gender as an input", before.gender)
        seed = draft.field(st.number_input, "Seed", 0, None, before.seed, width=160)
        reading = draft.field(
            st.radio,
            "Who reads the four answers of learners with no ILS result",
            list(READINGS),
            list(READINGS).index(before.reading),
            format_func=READINGS.__getitem__,
            disabled=not course.access.teaches,
        )
    with right:
        show.text("Prior performance fits three fuzzy levels, to degrees that add up to 1.")
        boxes = zip(st.columns(len(BREAKPOINTS)), BREAKPOINTS, before.breakpoints, strict=True)
        first, second, third, fourth = (
            draft.field(box.number_input, label, 0.0, 100.0, float(at), 5.0, "%g")
            for box, label, at in boxes
        )
        settings = ModelSettings((first, second, third, fourth), gender, seed, reading)
        show.chart(membership_chart(settings.breakpoints), "Fuzzy levels of prior performance")
    return replace(settings, pool=pool_of(course, pooled))


def _key(course: Course) -> str:
    return f"style model {course.course_id}"

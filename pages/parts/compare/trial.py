"""Do recommendations help these learners? Set a randomised trial up, then read its result."""

from datetime import timedelta
from functools import partial

import streamlit as st

from analytics import trial, wording
from analytics.compare import Study
from analytics.compare.charts import Picture, spread_picture
from analytics.course import CourseView
from analytics.errors import NotEnoughData
from analytics.store.course import Course
from analytics.styles.groupings import groupings
from analytics.trial import Trial, charts
from pages.parts.compare import result
from pages.parts.compare.result import Layout, kept
from pages.widgets import show


def offered(course: Course, view: CourseView) -> bool:
    return bool(view.setting(Trial).started) or (course.access.teaches and trial.can_start(view))


def draw(course: Course, view: CourseView) -> None:
    if view.setting(Trial).started is None:
        _set_up(course, view)
        return
    if course.access.teaches:
        trial.assign_late_joiners(course)
    _read(course.view())
    if course.access.teaches:
        show.folded("Who is in which group", partial(_manage, course))


def _set_up(course: Course, view: CourseView) -> None:
    today, enrolled, term_end = view.today, view.head_count.enrolled, view.settings.teaching_end
    measures, layout, key = trial.offered_measures(view), Layout(), f"trial {course.course_id}"
    with layout.choices:
        percent = st.number_input(
            "Get recommendations (%)",
            min_value=1,
            max_value=99,
            value=50,
            step=10,
            help="Half and half gives the surest result.",
            **kept(f"{key} share"),
        )
        measure = st.selectbox(
            "Judged on", list(measures), 0, measures.__getitem__, **kept(f"{key} measure")
        )
        ends = st.date_input(
            "Last day",
            term_end if term_end and term_end > today else today + timedelta(weeks=6),
            min_value=today + timedelta(days=1),
            format="YYYY-MM-DD",
            **kept(f"{key} ends"),
        )
    share = percent / 100
    with layout.body:
        show.answer(
            trial.prospect(enrolled, share),
            "A trial draws lots. Some learners get recommendations, and the rest get the course in "
            "order. Everyone keeps all the material.",
        )
        helped, control = trial.arm_sizes(enrolled, share)
        needed = f"about {trial.learners_needed(share):,}"
        show.tiles(
            [
                show.Tile("Get recommendations", f"{helped:,}"),
                show.Tile("Get the course in order", f"{control:,}"),
                show.Tile("Learners needed to show a modest effect", needed),
            ]
        )
        starts = st.button("Fix these choices and draw the lots", type="primary")
    with layout.details:
        power = " ".join(trial.power_sentences(enrolled, share))
        show.text(f"{power}\nBoth groups get a like mix of higher and lower attainment.")
        with st.container(horizontal=True):
            within = st.selectbox(
                "Also balance by",
                groupings(view),
                None,
                str.capitalize,
                placeholder="Nothing else",
                **kept(f"{key} within"),
            )
            seed = st.number_input(
                "Seed", 0, 10**9, None, placeholder="Drawn at random", **kept(f"{key} seed")
            )
    if starts:
        trial.start_trial(course, ends, measure, share, within=within, seed=seed)
        show.saved(f"The trial has begun. Until {wording.day(ends)}, every plan follows it.")


def _read(view: CourseView) -> None:
    found, layout = trial.trial_result(view), Layout()
    study, [main] = found.together, found.main.measures
    measure = result.choose_measure(layout, study, main)
    decides = f"“{main}” was fixed beforehand, and decides the trial. The rest is for interest."
    warnings = [*found.cautions, *[decides] * (measure != main)]
    notes = [decides] * (measure == main) + list(study.notes)
    result.draw(
        layout, study, measure, notes, warning=" ".join(warnings), picture=partial(_picture, view)
    )
    if layout.details.open:
        with layout.details:
            show.note(
                f"{trial.design_sentence(view)} Only what a learner did after their draw counts. "
                f"Every p but that of “{main}” has Holm's correction."
                + " These figures are interim."
                * found.interim
            )
            if found.balance:
                show.heading("Balance at the start")
                table = found.table.query("role == 'balance'")
                show.table(table, "Balance at the start", result.EVERY_TEST)


def _picture(view: CourseView, study: Study, measure: str) -> Picture | None:
    """The measure's own chart if it has one, else how the two groups lie."""
    if measure not in charts.BY_MEASURE:
        return spread_picture(study, measure)
    try:
        return Picture(charts.BY_MEASURE[measure](view), "")
    except NotEnoughData as lack:
        show.notice(str(lack))
        return None


def _manage(course: Course) -> None:
    columns = {"name": "Learner", "group": "Group", "time": show.day("Drawn on")}
    show.table(trial.assigned(course.view()), "Trial groups", columns)
    sure = st.checkbox("I want to discard this trial and its groups, for good")
    if st.button("Discard the trial", disabled=not sure):
        trial.discard_trial(course)
        show.saved("The trial is discarded, and everyone gets recommendations.")

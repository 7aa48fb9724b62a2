"""A row for each class, which opens it."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from analytics import wording
from analytics.attention import in_words, tiles
from analytics.course import clock
from analytics.errors import AnalyticsError
from analytics.people.concerns import Standings
from analytics.people.standing import ClassStanding
from analytics.store.course import Course
from pages.widgets import context, paging, show

AT_FIRST = 6
STALE_DAYS = 7


def running(courses: Sequence[Course], standings: Standings) -> set[str]:
    """By name, or if not all fit, those with the most flagged first. Returns the ids shown."""
    by_name = {course.name: course for course in courses}
    courses = [by_name[name] for name in wording.in_order(by_name)]
    if len(courses) > AT_FIRST:
        _choose("Open a class", courses, standings)
        courses.sort(key=lambda course: -standings[course.course_id].flagged)
        show.note("The classes with the most learners who need you come first.")
    shown = paging.first(courses, "classes", AT_FIRST)
    with st.container(key="classes", gap="xsmall"):
        for course in shown:
            _row(course, standings[course.course_id])
    paging.more(courses, "classes", AT_FIRST)
    return {course.course_id for course in shown}


def finished(courses: Sequence[Course], standings: Standings) -> None:
    if courses:
        show.heading(wording.counted(len(courses), "finished class", "finished classes"))
        said = "Nobody in these is on this week's list."
        if any(standings[course.course_id].assumed_over for course in courses):
            said += " A class also counts as finished once its records have long stopped."
        show.note(said)
        _choose("Open a finished class", courses, standings)


def _choose(label: str, courses: Sequence[Course], standings: Standings) -> None:
    names = {
        course.name: f"{course.name} · {standings[course.course_id].records.dateline()}"
        for course in courses
    }
    if name := st.selectbox(label, wording.in_order(names), None, names.__getitem__, width=520):
        _open(name)


def _row(course: Course, whole: ClassStanding) -> None:
    reach, today = whole.records.in_words(clock.today()), clock.today()
    about, figures = wording.capital(reach) + " · simulated" * whole.simulated, []
    try:
        if whole.records.through:
            view = course.view()
            figures = [show.Tile(*figure) for figure in in_words(view, dated=False)]
            if any(figure.change for figure in figures):
                about += f"<br>Compared with {view.day(tiles(view)['day'].iloc[-2])}"
    except AnalyticsError as error:
        show.problem(str(error))
    days = (today - whole.latest).days if whole.latest else 0
    stale = f'<span class="sp-tag sp-soon">{days:,} days old</span>' if days > STALE_DAYS else ""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        name = f'<h2 class="sp-name">{escape(course.name)}{stale}</h2>'
        st.html(f'{name}<p class="sp-note">{about}</p>', width=260)
        show.tiles(figures)
        if st.button("Open", key=f"open {course.course_id}"):
            _open(course.name)


def _open(name: str) -> None:
    context.go("this_week", course=name, date=None, learner=None)

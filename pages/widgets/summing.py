"""Summing up many classes without keeping the page waiting for the last of them."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import streamlit as st

from analytics.course import clock
from analytics.people.standing import STANDING, ClassStanding, of_all
from analytics.store.course import Course
from analytics.wording import counted
from pages.widgets import show

T = TypeVar("T")
UNDER_WAY, DONE = "under way", "done"
PATIENCE = 4  # seconds, after which the page is drawn with the classes that are ready


@contextmanager
def standings(courses: Sequence[Course]) -> Iterator[dict[str, ClassStanding]]:
    """Those that are ready, by course id. After the block the rest are made, and it runs again."""
    before = st.session_state.pop("summing", None)
    version = clock.today(), [(c.course_id, c.name, c.access, c.files.revision) for c in courses]
    known, ready = st.session_state.pop("summed up", (None, {}))
    if known == version:
        st.session_state["summed up"] = version, ready
        st.empty()  # in the bar's place, so that the rest of the page stays where it is
        yield ready
        return
    # Where the disk takes no results, the last run must wait for all of them.
    patient = before == DONE
    # A click meanwhile is answered at once.
    bar, deadline = st.empty(), time.monotonic() + (0 if before == UNDER_WAY else PATIENCE)
    waiting = [course for course in courses if STANDING.kept(course) is None]

    def report() -> None:
        bar.progress(1 - len(waiting) / len(courses), _still(len(waiting)))

    while waiting and not patient and time.monotonic() < deadline:
        report()
        of_all([waiting.pop(0)])
    later = set() if patient else {course.course_id for course in waiting}
    ready, problems = of_all(course for course in courses if course.course_id not in later)
    if later:
        st.session_state["summing"] = UNDER_WAY
        report()
    else:
        bar.empty()
    if problems:
        show.problem(next(iter(problems.values())) + _more(len(problems) - 1))
    elif not later:
        st.session_state["summed up"] = version, ready
    yield ready
    if later:
        while waiting:
            report()
            of_all([waiting.pop(0)])
        st.session_state["summing"] = DONE
        show.again()


def once(of: dict[str, ClassStanding], make: Callable[[], T]) -> T:
    """What `make` gives, worked out again only when `standings` gives new ones."""
    if st.session_state.get("made of standings", (None,))[0] is not of:
        st.session_state["made of standings"] = of, make()
    return st.session_state["made of standings"][1]


def _still(number: int) -> str:
    return f"Summing up {counted(number, 'more class', 'more classes')}, not yet counted below"


def _more(number: int) -> str:
    return f" {counted(number, 'other course')} cannot be read either." if number else ""

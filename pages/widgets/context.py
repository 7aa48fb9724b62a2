"""The workspace, course, date and learner in hand. They hold across pages and reloads."""

import hashlib
from collections.abc import Sequence
from datetime import date

import pandas as pd
import streamlit as st

from analytics import wording
from analytics.course import CourseView, col
from analytics.errors import NotAllowed, NotEnoughData
from analytics.locations import APP
from analytics.names import by_name
from analytics.store.course import Course
from analytics.store.workspace import Workspace
from pages.widgets import show


def workspace() -> Workspace:
    """As the signed-in viewer may see it. Only the gate puts it here."""
    opened: Workspace = st.session_state["workspace"]
    opened.confirm_rights()
    return opened


def public_url() -> str | None:
    """Where learners reach a school's server; None on a laptop, which serves nobody else."""
    return st.session_state.get("public_url")


def open_course(
    title: str, *, dated: bool = True, individuals: bool = True
) -> tuple[Course, CourseView]:
    """Head the page with its title, the course and date pickers, and who is counted.

    A page that shows only totals says `individuals=False`; one with no past to replay says
    `dated=False`.
    """
    course = choose_course(title, dated=dated, individuals=individuals)
    if course is None and workspace().courses():
        raise NotAllowed("This page shows individual learners, which needs its own permission.")
    if course is None:
        raise NotEnoughData("There is no course yet.", "Add a file under Set up › Data.")
    view = course.view(held("date") if dated else None)
    show.note(_standing(view))
    return course, view


def choose_course(title: str, *, dated: bool = False, individuals: bool = False) -> Course | None:
    """Only the title and the pickers, for a page that must work even if the course is damaged."""
    courses = [one for one in workspace().courses() if one.access.individuals or not individuals]
    with show.title(title):
        if not courses:
            return None
        course = pick_course(courses, label_visibility="collapsed")
        if not course.access.individuals:  # the store gives a viewer of totals no replay
            _settle("date", None)
        elif dated:
            _choose_date()
    return course


def pick_course(courses: Sequence[Course], **look: object) -> Course:
    """A picker of these courses, drawn here. The page's downloads are then of the one picked."""
    by_id = {course.course_id: course.name for course in courses}
    last_id, last_name = st.session_state.get("last course", (None, None))
    if last_id in by_id and held("course") == last_name:
        hold(course=by_id[last_id])  # someone else may have renamed it
    hold(course=held("course") or in_hand(courses).name)
    name = _choose("Course", "course", list(by_id.values()), width=300, **look)
    course = workspace().course(name)
    st.session_state["last course"] = (course.course_id, course.name)
    st.session_state["head"]["course"] = course.name
    if course.access.names and not course.access.teaches:
        _log_names_seen(course)
    return course


def in_hand(courses: Sequence[Course]) -> Course:
    """The one that is held; failing that, the first that the viewer teaches, or the first."""
    name = held("course")
    return max(courses, key=lambda course: (course.name == name, course.access.teaches))


def choose_learner(learners: pd.DataFrame) -> str:
    """Pick one of these rows of `view.learners`."""
    if learners.empty:
        raise NotEnoughData("This course has no learners yet.", "Add a roster or a log.")
    names = by_name(learners).set_index(col.LEARNER)["name"].to_dict()
    if (asked := held("learner")) and asked not in names:
        if found := next((id_ for id_ in names if _code(id_) == asked), None):
            hold(learner=found)
        else:
            st.session_state["learner gone"] = True  # `_choose` is about to draw the page again
    chosen = _choose("Learner", "learner", list(names), format_func=names.get, width=360)
    if st.session_state.pop("learner gone", False):
        show.caution(f"The learner you had open is not on this list, so this is {names[chosen]}.")
    return chosen


def hold(**chosen: str | None) -> None:
    """Make a `course`, `learner` or `date` the one in hand from the next run on."""
    for name, value in chosen.items():
        st.session_state[f"held_{name}"] = value


def held(name: str) -> str | None:
    return st.session_state.setdefault(f"held_{name}", st.query_params.get(name))


def keep_in_url() -> None:
    """Changing page clears the URL's query, and a reload or a bookmark needs it back."""
    if not _in_address().items() <= st.query_params.to_dict().items():
        st.query_params.update(_in_address())


def go(page: str, **chosen: str | None) -> None:
    """Open another page, by its file's name, with these choices in hand."""
    hold(**chosen)
    st.switch_page(APP / "pages" / f"{page}.py", query_params=_in_address())


def _in_address() -> dict[str, str]:
    return {name: value for name in ("course", "date") if (value := held(name))}


def _code(learner_id: str) -> str:
    """What stands for a learner in an address. That reaches logs, and an id may be their name."""
    course_id, _ = st.session_state.get("last course", ("", ""))  # a simulated class has none
    return hashlib.sha256(f"{course_id} {learner_id}".encode()).hexdigest()[:12]


def _choose(label: str, name: str, options: Sequence[str], **look: object) -> str:
    if held(name) not in (None, *options):
        # It has gone since the page was drawn. A click meant for it must not reach another.
        _settle(name, None)
        show.again()
    # The widget's own state dies with its page, so the choice is held beside it.
    st.session_state[name] = held(name) or options[0]
    chosen = st.selectbox(label, options, key=name, on_change=_picked, args=(name,), **look)  # type: ignore[call-overload]
    _settle(name, chosen)
    return chosen


def _choose_date() -> None:
    typed = pd.to_datetime(held("date"), format="%Y-%m-%d", errors="coerce")
    day = typed.date() if pd.notna(typed) and 1990 <= typed.year < 2100 else None
    st.session_state["date"] = day
    _settle("date", day.isoformat() if day else None)
    with st.popover(
        f"Back at {wording.day(day)}" if day else "Go back to",
        icon=":material/history:",
        type="primary" if day else "secondary",
        key="going back",
    ):
        st.date_input(
            "See the class as it was on the morning of",
            value=None,
            key="date",
            min_value=date(1990, 1, 1),
            max_value=date(2099, 12, 31),
            format="YYYY-MM-DD",
            on_change=_picked,
            args=("date",),
        )
    if day:
        st.button("Back to now", on_click=hold, kwargs={"date": None})


def _picked(name: str) -> None:
    value = st.session_state[name]
    hold(**{name: None if value is None else str(value)})
    if name == "course":  # another course has other dates and other learners
        hold(date=None, learner=None)


def _settle(name: str, value: str | None) -> None:
    hold(**{name: value})
    if value is None:
        st.query_params.pop(name, None)
        return
    written = _code(value) if name == "learner" else value
    if st.query_params.get(name) != written:
        st.query_params[name] = written


def _log_names_seen(course: Course) -> None:
    logged = st.session_state.setdefault("names_seen", set())
    if course.course_id not in logged:
        workspace().log("see names", course.name)
        logged.add(course.course_id)


def _standing(view: CourseView) -> str:
    """Who is counted, how far the records reach, and what is left out."""
    learners, enrolled = view.head_count
    gone = learners - enrolled
    parts = [
        wording.counted(learners, "learner") + (f", {gone:,} withdrawn" if gone else ""),
        *([view.records.dateline()] if view.records.through else []),
        *(["simulated data"] if view.settings.simulated else []),
        *view.left_out.sentences(view.period),
    ]
    return " · ".join(parts)

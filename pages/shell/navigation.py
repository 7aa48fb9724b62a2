"""Which screens there are, and which can work for this viewer and this course.

This only tidies the menu. What a viewer can get from a course is decided in the store.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from analytics.course.items import has_tasks
from analytics.course.records import ACTIVITY, REGISTER
from analytics.errors import AnalyticsError
from analytics.locations import APP
from analytics.store.course import Course
from analytics.store.workspace import Workspace
from pages.shell import gate
from pages.widgets import context

FOLDER = APP / "pages"
MENU_WIDTH = 210  # pixels


@dataclass(frozen=True)
class Screen:
    file: str
    title: str
    icon: str
    offered_to: str  # one of the words that `_standing` gives
    needs: str = "nothing"  # one of those that `_at_hand` gives


SECTIONS = {
    "": (Screen("my_classes", "My classes", "dashboard", "teaches several"),),
    "Class": (
        Screen("this_week", "This week", "flag", "names", "records"),
        Screen("learners", "Learners", "group", "individuals", "learners"),
        Screen("next_steps", "Next steps", "signpost", "individuals", "things to do"),
        Screen("marks", "Marks", "grading", "individuals", "work or a register"),
        Screen("progress", "Progress", "trending_up", "anyone", "activity"),
        Screen("styles", "Learning styles", "category", "anyone", "learners"),
    ),
    "School": (
        Screen("courses", "Courses", "school", "anyone", "a course"),
        Screen("compare", "Compare", "balance", "anyone"),
    ),
    "Research": (
        Screen("benchmark", "Benchmark", "leaderboard", "researches", "activity"),
        Screen("style_model", "Style model", "grid_on", "researches"),
        Screen("papers", "The papers", "article", "researches"),
    ),
    "Set up": (
        Screen("data", "Data", "upload", "teaches"),
        Screen("privacy", "People and privacy", "shield", "holds data", "a server"),
    ),
}
# Opened from other screens, and not from the menu.
UNLISTED = (Screen("learner", "Learner", "person", "individuals"),)


def chosen_page(workspace: Workspace) -> st.Page:
    """Draw the viewer's menu, and return the page that they are on.

    A screen that lacks its data leaves the menu, but a bookmark still opens it and is told why.
    """
    courses = workspace.courses()
    standing, at_hand = _standing(workspace, courses), _at_hand(courses)
    at_hand = at_hand | {"a server"} if context.public_url() else at_hand - {"a server"}

    def pages(screens: Sequence[Screen], *, listed: bool = True) -> list[st.Page]:
        return [
            st.Page(
                FOLDER / f"{screen.file}.py",
                title=screen.title,
                icon=f":material/{screen.icon}:",
                visibility="visible" if listed and screen.needs in at_hand else "hidden",
            )
            for screen in screens
            if screen.offered_to in standing
        ]

    menu = {section: pages(screens) for section, screens in SECTIONS.items()}
    welcome = st.Page(
        FOLDER / "welcome.py",
        title="Welcome",
        icon=":material/home:",
        default=True,
        visibility="hidden" if courses else "visible",
    )
    menu[""] += [welcome, *pages(UNLISTED, listed=False)]
    if workspace.viewer.role != "owner":
        leave = st.Page(gate.sign_out_screen, title="Sign out", icon=":material/logout:")
        menu["Account"] = [leave]
    st.set_page_config(initial_sidebar_state=MENU_WIDTH)
    page = st.navigation({name: found for name, found in menu.items() if found}, expanded=True)
    context.keep_in_url()
    return page


def _at_hand(courses: Sequence[Course]) -> set[str]:
    """The words for `Screen.needs` that are true of the course in hand."""
    if not courses:
        return {"nothing"}
    try:
        view = context.in_hand(courses).view()
    except AnalyticsError:  # it is damaged, as its screens will say
        return {screen.needs for screens in SECTIONS.values() for screen in screens}
    kinds, learners = view.records.through, view.head_count.learners
    words = {
        "nothing": True,
        "a course": True,
        "learners": learners,
        "records": kinds,
        "activity": ACTIVITY in kinds,
        "things to do": learners and len(view.resources) + len(view.assessments),
        "work or a register": REGISTER in kinds or (kinds and has_tasks(view)),
    }
    return {word for word, holds in words.items() if holds}


def _standing(workspace: Workspace, courses: Sequence[Course]) -> set[str]:
    """The words for `Screen.offered_to` that are true of the viewer."""
    viewer = workspace.viewer
    taught = sum(course.access.teaches for course in courses)
    teaches = viewer.role in ("owner", "teacher") or taught > 0
    words = {
        "anyone": True,
        "teaches": teaches,
        "teaches several": taught > 1,
        "names": teaches or viewer.sees_names,
        "individuals": teaches or viewer.sees_names or viewer.role == "researcher",
        "holds data": viewer.manages or courses,
        "researches": viewer.role in ("owner", "researcher"),
    }
    return {word for word, holds in words.items() if holds}

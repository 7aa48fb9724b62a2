"""Which pages there are, and who is offered each.

This only tidies the menu. What a viewer can get from a course is decided in the store.
"""

from dataclasses import dataclass

import streamlit as st

from analytics.locations import APP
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
    offered_to: str  # any of the words that `_standing` gives


SECTIONS = {
    "": (Screen("my_classes", "My classes", "dashboard", "teaches several"),),
    "My class": (
        Screen("this_week", "This week", "flag", "names"),
        Screen("learners", "Learners", "person", "individuals"),
        Screen("next_steps", "Next steps", "signpost", "individuals"),
        Screen("marks", "Marks", "grading", "individuals"),
        Screen("progress", "Progress", "trending_up", "anyone"),
        Screen("styles", "Learning styles", "category", "anyone"),
    ),
    "Set up": (
        Screen("data", "Add data", "upload", "teaches"),
        Screen("people", "Class list", "group", "teaches"),
        Screen("outline", "Course outline", "list_alt", "teaches"),
        Screen("links", "Learners' links", "qr_code", "teaches"),
        Screen("settings", "Course settings", "settings", "teaches"),
    ),
    "School": (
        Screen("courses", "Courses", "school", "anyone"),
        Screen("compare", "Compare groups", "balance", "anyone"),
        Screen("surveys", "Surveys", "ballot", "anyone"),
        Screen("trial", "Trial", "science", "anyone"),
        Screen("privacy", "Privacy", "shield", "anyone"),
        Screen("access", "Staff access", "key", "manages"),
    ),
    "Research": (
        Screen("benchmark", "Benchmark", "leaderboard", "researches"),
        Screen("style_model", "Style model", "grid_on", "researches"),
        Screen("papers", "The papers", "article", "researches"),
    ),
}
# Opened from other screens, and not from the menu.
UNLISTED = (Screen("learner", "Learner", "person", "individuals"),)


def chosen_page(workspace: Workspace) -> st.Page:
    """Draw the viewer's menu, and return the page that they are on."""
    standing = _standing(workspace)
    menu = {
        section: [
            st.Page(FOLDER / f"{s.file}.py", title=s.title, icon=f":material/{s.icon}:")
            for s in screens
            if s.offered_to in standing
        ]
        for section, screens in SECTIONS.items()
    }
    welcome = st.Page(
        FOLDER / "welcome.py",
        title="Welcome",
        icon=":material/home:",
        default=True,
        visibility="hidden" if workspace.course_names() else "visible",
    )
    menu[""] += [welcome] + [
        st.Page(FOLDER / f"{s.file}.py", title=s.title, visibility="hidden")
        for s in UNLISTED
        if s.offered_to in standing
    ]
    if workspace.viewer.role != "owner":
        leave = st.Page(gate.sign_out_screen, title="Sign out", icon=":material/logout:")
        menu["Account"] = [leave]
    st.set_page_config(initial_sidebar_state=MENU_WIDTH)
    page = st.navigation({name: pages for name, pages in menu.items() if pages}, expanded=True)
    context.keep_in_url()
    return page


def _standing(workspace: Workspace) -> set[str]:
    """The words for `Screen.offered_to` that are true of the viewer."""
    viewer = workspace.viewer
    taught = sum(course.access.teaches for course in workspace.courses())
    teaches = viewer.role in ("owner", "teacher") or taught > 0
    words = {
        "anyone": True,
        "teaches": teaches,
        "teaches several": taught > 1,
        "names": teaches or viewer.sees_names,
        "individuals": teaches or viewer.sees_names or viewer.role == "researcher",
        "manages": viewer.manages,
        "researches": viewer.role in ("owner", "researcher"),
    }
    return {word for word, holds in words.items() if holds}

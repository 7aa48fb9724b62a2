"""Which pages there are, and who is offered each."""

from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from analytics.errors import AnalyticsError, NotEnoughData
from analytics.store.workspace import Workspace
from pages.widgets import show

FOLDER = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Screen:
    file: str
    title: str
    icon: str


SECTIONS = {
    "My class": (
        Screen("this_week", "This week", "flag"),
        Screen("learner", "One learner", "person"),
        Screen("next_steps", "Next steps", "signpost"),
        Screen("completion", "Completion", "trending_up"),
        Screen("styles", "Learning styles", "category"),
        Screen("paths", "Paths", "route"),
    ),
    "Set up": (
        Screen("data", "Add data", "upload"),
        Screen("people", "Class list", "group"),
        Screen("outline", "Course outline", "list_alt"),
        Screen("links", "Learners' links", "qr_code"),
        Screen("settings", "Course settings", "settings"),
    ),
    "School": (
        Screen("cohorts", "Cohorts", "school"),
        Screen("compare", "Compare groups", "balance"),
        Screen("surveys", "Surveys", "ballot"),
        Screen("privacy", "Privacy", "shield"),
        Screen("access", "Staff access", "key"),
    ),
    "Research": (
        Screen("benchmark", "Benchmark", "leaderboard"),
        Screen("style_model", "Style model", "grid_on"),
        Screen("workings", "Paper's method", "function"),
        Screen("trial", "Trial", "science"),
    ),
}


def run() -> None:
    st.session_state["workspace"] = Workspace()
    pages = {
        section: [
            st.Page(FOLDER / f"{s.file}.py", title=s.title, icon=f":material/{s.icon}:")
            for s in screens
            if (FOLDER / f"{s.file}.py").exists()
        ]
        for section, screens in SECTIONS.items()
    }
    pages[""] = [st.Page(lambda: None, title="Start", url_path="start", default=True)]
    page = st.navigation(pages, position="top")
    show.begin()
    try:
        page.run()
    except NotEnoughData as error:
        show.notice(str(error))
    except AnalyticsError as error:
        show.problem(str(error))

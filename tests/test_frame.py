"""What all screens share: the menu, the address and short tables."""

import pandas as pd
import pytest
import streamlit as st

from pages.widgets import show, tables
from tests.builders import make_course, page_text

ALWAYS = {"Compare", "Style model", "The papers", "Data"}
PEOPLE = {"Learners", "Learning styles"}
DAYS = [f"2025-03-{day:02} 09:00" for day in range(3, 20)]
COURSES = {
    "nothing yet": ({}, set()),
    "a roster": ({"learners": list("abc")}, PEOPLE),
    "a gradebook": (
        {"scores": [{"learner_id": "a", "assessment_id": "essay", "score": 5}]},
        PEOPLE | {"This week", "Next steps", "Marks"},
    ),
    "a log with no hand-ins": (
        {"events": [("a", "reading", day) for day in DAYS]},
        PEOPLE | {"This week", "Next steps", "Progress", "Benchmark"},
    ),
}


@pytest.fixture
def menu(page, monkeypatch):
    listed, navigation = set(), st.navigation

    def record(sections, **options):
        listed.clear()
        listed.update(
            p.title for some in sections.values() for p in some if p.visibility != "hidden"
        )
        return navigation(sections, **options)

    def offered(**held):
        page("data", **held)
        return listed

    monkeypatch.setattr(st, "navigation", record)
    return offered


def test_before_any_data_there_are_five_entries(menu):
    assert menu() == ALWAYS | {"Welcome"}


@pytest.mark.parametrize("kind", COURSES)
def test_the_menu_follows_the_course_in_hand(kind, workspace, menu):
    records, offered = COURSES[kind]
    make_course(workspace, "Another", events=[("z", "r", DAYS[0])])
    make_course(workspace, "In hand", **records)
    assert menu(course="In hand") == ALWAYS | offered | {"My classes", "Courses"}


def test_a_bookmark_to_a_screen_that_cannot_work_says_why(workspace, page):
    make_course(workspace, **COURSES["a gradebook"][0])
    assert "need a log" in page_text(page("progress"))


def test_a_short_table_writes_each_kind_of_value():
    rows = pd.DataFrame(
        {
            "name": ["<b>&", None],
            "count": [12345, 0],
            "share": [0.4785, None],
            "mean": [2.0, 1 / 3],
            "day": pd.to_datetime(["2025-03-04", None]),
            "late": [True, False],
        }
    )
    looks = {"share": show.percent("Share"), "mean": show.number("Mean", 1), "day": show.day("Day")}
    html = tables.as_html(rows, "Rows", {name: name for name in rows} | looks)
    cells = [cell.partition(">")[2].partition("</td>")[0] for cell in html.split("<td")[1:]]
    assert cells[:6] == ["&lt;b&gt;&amp;", "12,345", "48%", "2.0", "4 March 2025", "Yes"]
    assert cells[6:] == ["–", "0", "–", "0.3", "–", "No"]


def test_an_address_opens_the_same_learner_and_does_not_name_them(workspace, page):
    make_course(workspace, learners=["Ann Oak", "Bo Elm"])
    address = dict(page("learner", learner="Bo Elm").query_params)
    assert "Elm" not in str(address)
    [code] = pd.Series(address["learner"])
    assert page("learner", learner=code).selectbox("learner").value == "Bo Elm"

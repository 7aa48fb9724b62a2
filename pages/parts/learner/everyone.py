"""The class's table, with a search and a choice of order."""

import pandas as pd
import streamlit as st

from analytics.attention import AttentionSettings, has_records, the_list
from analytics.course import CourseView
from analytics.learners import class_table
from analytics.learners.record import LATELY
from analytics.store.course import Course
from pages.widgets import names
from pages.widgets.tables import Html

BY_NAME = "Name"
# Each order's column, and whether the smallest come first.
ORDERS = {
    "Who needs you most": ("place", True),
    "Longest away": ("last_seen", True),
    "Lowest average": ("average", True),
    "Highest average": ("average", False),
    "Lowest attendance": ("attendance", True),
    "Most work missing": ("missing", False),
    "Group": ("group", True),
}
COLUMNS = {
    "name": "Learner",
    "severity": "On the list",
    "group": "Group",
    "last_seen": "Last seen",
    "days_active": "Days active in 4 weeks",
    "average": "Average",
    "attendance": "Attendance",
    "missing": "Missing",
    "next_step": "Next step",
}


def draw(course: Course, view: CourseView) -> None:
    table = class_table(view).assign(severity=None, place=None)
    if course.access.names and has_records(view):
        flagged = the_list(view).assign(place=lambda rows: range(len(rows)))
        table = table.assign(severity=flagged["severity"], place=flagged["place"])
    filled = {name for name in table if table[name].notna().any()}
    orders = [BY_NAME, *(words for words, (name, _) in ORDERS.items() if name in filled)]
    with st.container(horizontal=True):
        rows = names.found(table)
        order = st.selectbox("Sort by", orders, key="order", persist_state="session", width=240)
    if order in ORDERS:
        name, rising = ORDERS[order]
        never_seen = "first" if name == "last_seen" else "last"
        rows = rows.sort_values(name, ascending=rising, kind="stable", na_position=never_seen)
    columns = {name: label for name, label in COLUMNS.items() if name in filled}
    names.table(rows.drop(columns="place"), "Learners", columns, lambda some: _cells(view, some))


def _cells(view: CourseView, rows: pd.DataFrame) -> dict[str, list[object]]:
    limits = view.setting(AttentionSettings)

    def meter(share: float, words: str, is_low: bool = False) -> Html:
        bar = f'<span class="sp-meter"><i style="width:{min(max(share, 0), 1):.0%}"></i></span>'
        return Html(bar + (f'<b class="sp-worse">{words}</b>' if is_low else words))

    looks = {
        "severity": lambda word: Html(names.severity_tag(word)),
        "last_seen": view.day,
        "days_active": lambda days: meter(days / LATELY, str(days)),
        "average": lambda mark: meter(mark / 100, f"{mark:.0f}%", round(mark) < limits.pass_mark),
        "attendance": lambda rate: meter(rate, f"{rate:.0%}", 100 * rate < limits.attendance),
        "missing": lambda count: Html(f'<b class="sp-worse">{count}</b>') if count else "0",
    }
    return {
        name: [None if pd.isna(value) else look(value) for value in rows[name]]
        for name, look in looks.items()
    }

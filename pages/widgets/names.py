"""Learners in HTML: a name that opens their screen, a table of such names, and a severity's tag."""

from collections.abc import Callable, Mapping
from html import escape
from urllib.parse import quote, unquote

import pandas as pd
import streamlit as st

from analytics.attention import SEVERITIES
from analytics.course import col
from analytics.learners import search
from pages.widgets import context, show, tables
from pages.widgets.tables import Html

MOST_ROWS = 200
# A link would load the app afresh, and a button of Streamlit's for each name is slow to draw.
SCRIPT = """export default function ({ setTriggerValue }) {
  document.body.onclick = ({ target }) => {
    const name = target.closest("button.sp-link");
    if (name) setTriggerValue("opened", { ...name.dataset });
  };
}"""


def listen() -> None:
    """Once, near the top of any page that shows a `link`."""
    component = st.components.v2.component("names", js=SCRIPT)
    if opened := component(key="names", data={}, on_opened_change=lambda: None).opened:
        course, learner = (unquote(opened[name]) for name in ("course", "learner"))
        if course:
            context.hold(course=course, date=None)
        context.go("learner", learner=learner)


def link(learner_id: str, name: str, course: str = "") -> Html:
    """`course` is for a learner who is not of the course in hand."""
    whom = f'data-course="{quote(course)}" data-learner="{quote(learner_id)}"'
    return Html(f'<button class="sp-link" {whom}>{escape(name)}</button>')


def found(rows: pd.DataFrame) -> pd.DataFrame:
    """A search box, and the rows that it finds."""
    typed = st.text_input("Find by name, id or group", type="search", live=True, width=360)
    return search(rows, typed or "")


def table(
    rows: pd.DataFrame,
    name: str,
    columns: Mapping[str, str],
    cells: Callable[[pd.DataFrame], Mapping[str, list[object]]],
) -> None:
    """Like `show.table`, for rows with an id and a name. For the rows that are shown, `cells`
    gives any columns that are to be drawn otherwise."""
    if rows.empty:
        return show.notice("Nobody matches that.")
    shown = rows[:MOST_ROWS]
    drawn = {**cells(shown), "name": list(map(link, shown[col.LEARNER], shown["name"]))}
    shown = shown.assign(**{key: pd.Series(one, shown.index, object) for key, one in drawn.items()})
    st.html(tables.as_html(shown, name, columns))
    if len(rows) > len(shown):
        show.note(f"The first {len(shown)} of {len(rows):,}. Search above, or download them all.")
    show.offer_csv(name, lambda: rows)


def severity_tag(severity: object) -> str:
    """A word and one to three dots, so that colour is never the only sign. Empty for none."""
    if severity not in SEVERITIES:
        return ""
    dots = ("●" * (len(SEVERITIES) - SEVERITIES.index(severity))).ljust(len(SEVERITIES), "○")
    words = f'<span aria-hidden="true">{dots}</span> {str(severity).capitalize()}'
    return f'<span class="sp-tag sp-{severity}">{words}</span>'

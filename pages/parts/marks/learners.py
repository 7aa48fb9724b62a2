"""The tab of Marks that shows every learner against every piece of work."""

import math
from collections.abc import Iterable
from html import escape

import pandas as pd
import streamlit as st

from analytics.course import CourseView
from analytics.marks import heat_map
from analytics.marks.gradebook import tasks
from analytics.store.course import Course
from analytics.wording import counted, in_order
from pages.widgets import show

FIXED = ("Learner", "Average", "Trend", "Missing")
ROWS, COLUMNS = 50, 10  # at a time; with more columns, a laptop would not show the latest
MIDDLE = 55  # per cent: lower marks are shaded orange, and higher ones blue
LEVEL = 5  # points: a smaller trend gets no arrow


def draw(course: Course, view: CourseView) -> None:
    titles = list(tasks(view)["title"])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rows = heat_map.in_rows(view, st.selectbox("Order", list(heat_map.ORDERS), width=180))
        groups = view.learners["group"]
        if groups.nunique() > 1:
            named = in_order(groups.dropna().unique())
            group = st.selectbox("Group", named, None, placeholder="All", width=180)
            rows = rows[groups[rows.index] == group] if group else rows
        summary, found = heat_map.summed_up(view, rows, fifths=len(rows) > ROWS), rows
        if len(rows) > ROWS and (typed := st.text_input("Find a name", width=180).strip()):
            found = rows[rows["name"].str.contains(typed, case=False, regex=False)]
        found = found.iloc[_part("Learners", len(found), ROWS)]
        columns = range(len(titles))[_part("Work", len(titles), COLUMNS, from_the_end=True)]
    st.html(_table(view, summary, found, {n: titles[n] for n in columns}))
    show.offer_csv("Marks", lambda: heat_map.as_sheet(view))
    gone = len(view.learners) - len(view.enrolled)
    show.note(
        f"{heat_map.KEY} The average counts zeros, and leaves out missing work. Of several "
        "attempts, the latest counts. The trend sets the latest marks, up to three, against the "
        "earlier ones, in points."
        + (f" {counted(gone, 'learner')} withdrew: see the download." if gone else "")
    )


def _part(label: str, count: int, size: int, *, from_the_end: bool = False) -> slice:
    """Let the user choose which of too many to see."""
    starts = range(count - size, -size, -size) if from_the_end else range(0, count, size)
    parts = {
        f"{max(start, 0) + 1:,} to {min(start + size, count):,} of {count:,}": start
        for start in starts
    }
    start = parts[st.selectbox(label, list(parts), width=200)] if count > size else 0
    return slice(max(start, 0), start + size)


def _table(
    view: CourseView, summary: pd.DataFrame, rows: pd.DataFrame, titles: dict[int, str]
) -> str:
    cells = heat_map.cells(view)
    head = "".join(
        f'<th scope="col" title="{escape(title)}"><span>{escape(title)}</span>'
        for title in titles.values()
    )
    sums = (
        _row(label, means["average"], means["trend"], "", map(_cell, means[list(titles)]))
        for label, means in summary.iterrows()
    )
    each = []
    for row in rows.itertuples():
        at = row.Index, list(titles)
        theirs = map(_cell, cells.percent[at], cells.sign[at], cells.late[at])
        each.append(_row(row.name, row.average, row.trend, row.missing or "", theirs))
    fixed = "".join(f'<th scope="col">{word}' for word in FIXED)
    return (
        '<div class="sp-heat" tabindex="0" role="region" aria-label="Marks by learner"><table>'
        f'<thead><tr>{fixed}{head}<tbody class="sp-sums">{"".join(sums)}<tbody>{"".join(each)}'
        "</table></div>"
    )


def _row(label: str, average: float, trend: float, missing: int | str, cells: Iterable[str]) -> str:
    arrow = "▲ " if trend >= LEVEL else "▼ " if trend <= -LEVEL else ""
    change = "" if math.isnan(trend) else f"{arrow}{round(trend)}".replace("-", "−")
    return (
        f'<tr><th scope="row" title="{escape(label)}">{escape(label)}{_cell(average)}'
        f"<td>{change}<td>{missing}{''.join(cells)}"
    )


def _cell(percent: float, sign: str = "", late: bool = False) -> str:
    words = sign if math.isnan(percent) else f"{percent:.0f}"
    words = f"<u>{words}</u>" if late else words
    if math.isnan(percent):
        return f'<td class="sp-missing">{words}' if sign == heat_map.MISSING else f"<td>{words}"
    hue, far = ("213 94 0", 0) if percent < MIDDLE else ("43 123 186", 100)
    depth = 0.55 * min((percent - MIDDLE) / (far - MIDDLE), 1)
    return f'<td style="background:rgb({hue}/{depth:.0%})">{words}'

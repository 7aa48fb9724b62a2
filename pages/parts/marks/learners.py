"""The tab of Marks that shows every learner against every piece of work."""

import math
from collections.abc import Iterable

import streamlit as st

from analytics.course import CourseView
from analytics.marks import charts, findings, heat_map
from analytics.marks.gradebook import tasks
from analytics.wording import ONE_LINE, counted, in_order
from pages.widgets import heat_map as grid
from pages.widgets import show

MIDDLE = 55  # per cent: lower marks are shaded orange, and higher ones blue
LEVEL = 5  # points: a smaller trend gets no arrow


def draw(view: CourseView) -> None:
    said, standing = findings.headline(view), findings.standing(view)
    if len(said) > ONE_LINE:
        said, *rest = (f"{clause}." for clause in findings.to_do(view))
        standing = " ".join(filter(None, [*rest, standing]))
    show.answer(said, standing)
    _heat_map(view)
    show.offer_csv("Marks", lambda: heat_map.as_sheet(view))
    gone = len(view.learners) - len(view.enrolled)
    show.note(
        f"{heat_map.KEY} The average counts zeros, but not missing work. Of several tries, the "
        "last counts. Trend is how far the latest marks (up to three) are above the earlier ones."
        + (f" {counted(gone, 'learner')} withdrew: see the download." if gone else "")
    )
    if len(view.scores) and len(view.events):
        show.folded("Do more active learners get higher marks?", lambda: _activity(view))


def _heat_map(view: CourseView) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rows = heat_map.in_rows(view, st.selectbox("Order", list(heat_map.ORDERS), width=180))
        groups = view.learners["group"]
        if groups.nunique() > 1:
            named = in_order(groups.dropna().unique())
            group = st.selectbox("Group", named, None, placeholder="All", width=150)
            rows = rows[groups[rows.index] == group] if group else rows
        is_long = len(rows) > grid.ROWS
        summary = heat_map.summed_up(view, rows, fifths=is_long)
        if is_long and (typed := st.text_input("Find a name", width=150).strip()):
            rows = rows[rows["name"].str.contains(typed, case=False, regex=False)]
        rows = rows.iloc[grid.choose("Learners", grid.parts(range(len(rows)), grid.ROWS))]
        columns = grid.choose("Work", _sets_of_columns(view))
    cells, each = heat_map.cells(view), []
    for row in rows.itertuples():
        at = row.Index, columns
        theirs = map(_cell, cells.percent[at], cells.sign[at], cells.late[at])
        each.append(_row(row.name, row.average, row.trend, row.missing or "", theirs))
    sums = (
        _row(str(label), means["average"], means["trend"], "", map(_cell, means[columns]))
        for label, means in summary.iterrows()
    )
    titles = tasks(view)["title"].iloc[columns]
    grid.draw("Marks by learner", ("Average", "Trend", "Missing"), titles, sums, each)


def _sets_of_columns(view: CourseView) -> dict[str, list[int]]:
    """The latest first. Where not all fit, the nearly empty ones come last."""
    every = range(len(tasks(view)))
    thin = heat_map.nearly_empty(view) if len(every) > grid.COLUMNS else []
    full = grid.parts(sorted(set(every) - set(thin)), grid.COLUMNS, last_first=True)
    few = grid.parts(thin, grid.COLUMNS, last_first=True)
    return full | {f"Few did: {label}": columns for label, columns in few.items()}


def _row(label: str, average: float, trend: float, missing: int | str, cells: Iterable[str]) -> str:
    trend = round(trend, 0) + 0  # as it is shown, and never −0
    arrow = "▲ " if trend >= LEVEL else "▼ " if trend <= -LEVEL else ""
    change = "" if math.isnan(trend) else f"{arrow}{trend:.0f}".replace("-", "−")
    return grid.row(label, [_cell(average), f"<td>{change}<td>{missing}", *cells])


def _cell(percent: float, sign: str = "", late: bool = False) -> str:
    words = sign if math.isnan(percent) else f"{percent:.0f}"
    words = f"<u>{words}</u>" if late else words
    if math.isnan(percent):
        return f'<td class="sp-missing">{words}' if sign == heat_map.MISSING else f"<td>{words}"
    hue, far = ("213 94 0", 0) if percent < MIDDLE else ("43 123 186", 100)
    depth = 0.55 * min((percent - MIDDLE) / (far - MIDDLE), 1)
    return f'<td style="background:rgb({hue}/{depth:.0%})">{words}'


def _activity(view: CourseView) -> None:
    sentence, method = findings.activity_sentences(view)
    show.text(sentence)
    if len(table := findings.activity_and_marks(view)):
        show.chart(charts.activity_chart(table), "Activity against marks")
    some = f" The dots are {charts.MOST_DOTS:,} learners, picked at random."
    show.note(
        "This does not show that one causes the other. Work on paper leaves no activity."
        + some * (len(table) > charts.MOST_DOTS)
    )
    if method:
        show.folded("Details", lambda: show.text(method))

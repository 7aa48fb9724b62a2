"""The tab of Progress that goes lesson by lesson: how long each takes, and who has done which."""

import streamlit as st

from analytics.course import CourseView, aggregate, cached
from analytics.output.theme import Chart
from analytics.progress import charts, outlook
from analytics.progress.stalls import lesson_grid
from pages.widgets import groups, show

ROWS = 40


def lessons(view: CourseView, by: str | None, *, individuals: bool) -> None:
    show.heading("Time per lesson")
    _time(view, by)
    if individuals:
        show.heading("Who has done what")
        _grid(view)
    share, verb = view.settings.finish_share, outlook.outlook(view).verb
    show.note(f"A lesson counts once all its work is in and {share:.0%} of it is {verb}.")
    groups.caveat(view, by)


def _time(view: CourseView, by: str | None) -> None:
    lines = outlook.lesson_time_lines(view, by)
    if lines.empty:
        show.notice("Too few learners have got through a lesson to show this yet.")
        return
    left_out = groups.left_out(outlook.group_sizes(view, by))
    show.chart(_time_chart(view, by, left_out), "Time per lesson")
    show.note(
        "Only those who got through a lesson count here, so slow learners are missing from the "
        "later ones. Unless the log gives them, minutes are an estimate: the gaps between clicks, "
        "up to 30 each."
    )
    columns = {
        "lesson": "Lesson",
        "group": "Group",
        "learners": "Got through it",
        "minutes": show.number("Estimated minutes", 0),
        "days": show.number("Days since the lesson before", 1),
    }
    show.table(lines, "Time per lesson", columns)


def _grid(view: CourseView) -> None:
    cells, first = lesson_grid(view), 0
    if len(cells) > ROWS:
        first = st.selectbox(
            "Learners, furthest behind first",
            range(0, len(cells), ROWS),
            format_func=lambda row: f"{row + 1:,} to {min(row + ROWS, len(cells)):,}",
            width=260,
        )
    show.chart(_grid_chart(view, first), "Learners by lessons")
    table = cells.rename_axis(index="Learner").reset_index(allow_duplicates=True)
    show.offer_csv("Lesson grid", lambda: table)
    show.note("The grid has everyone in the class who has not withdrawn.")


@aggregate
@cached
def _time_chart(view: CourseView, by: str | None, left_out: tuple[str, ...]) -> Chart:
    lines = outlook.lesson_time_lines(view, by)
    return charts.lesson_time_chart(lines[~lines["group"].isin(left_out)])


@cached
def _grid_chart(view: CourseView, first: int) -> Chart:
    return charts.grid_chart(lesson_grid(view).iloc[first : first + ROWS])

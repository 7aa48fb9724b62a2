"""The tabs of Marks about each piece of work: how it went, and what it counts for."""

import streamlit as st
from streamlit import column_config as column

from analytics.course import CourseView, col
from analytics.marks import by_item, charts, findings
from analytics.marks.columns import change_columns, mark_columns
from analytics.store.course import Course
from pages.widgets import show
from pages.widgets.drafts import Draft

FIGURES = {
    "mean": "Average",
    "earlier_mean": "Last term",
    "lowest": "Lowest",
    "median": "Middle",
    "highest": "Highest",
}


def results(course: Course, view: CourseView) -> None:
    table = by_item(view)
    if marked := table["mean"].count():
        show.chart(charts.spread_by_item(table), "Spread of marks")
        some = f" These are the latest {charts.MOST_ROWS}." if marked > charts.MOST_ROWS else ""
        show.note(f"Lines run from lowest to highest, and bars hold the middle half.{some}")
    columns = {
        "title": "Work",
        "due": show.day("Due"),
        "handed_in": "Handed in",
        "late": "Late",
        "missing": "Missing",
        "zeros": "Zeros",
        **{name: show.number(f"{label} (%)", 0) for name, label in FIGURES.items()},
    }
    show.table(table, "Work", {name: look for name, look in columns.items() if table[name].count()})
    notes = ["Handed in counts uploads and marks too."]
    if len(view.enrolled) < len(view.learners):
        notes.append("Those who withdrew are in every figure but Missing.")
    if view.earlier is None:
        notes.append("For last term's averages, link an earlier run under Data › Settings.")
    show.note(" ".join(notes))


def activity(course: Course, view: CourseView) -> None:
    sentence, method = findings.activity_sentences(view)
    show.text(sentence)
    if len(table := findings.activity_and_marks(view)):
        show.chart(charts.activity_chart(table), "Activity against marks")
    if len(table) > charts.MOST_DOTS:
        show.note(f"The dots are {charts.MOST_DOTS:,} of {len(table):,} learners, drawn at random.")
    show.note("A link does not show that one causes the other. Work on paper leaves no activity.")
    if method:
        with st.expander("Details"):
            show.text(method)


def setup(course: Course, view: CourseView) -> None:
    view = course.view()  # today's, even in a replay
    titles = view.resources.set_index(col.RESOURCE)["title"]
    saved = mark_columns(view)
    saved = saved.assign(resource=saved[col.RESOURCE].map(titles).astype("str"))
    ids = {title: id_ for id_, title in titles.items()}
    draft = Draft(f"mark columns {course.course_id}", {"rows": saved, "ids": ids})
    ids = draft["ids"]
    columns = {
        "title": column.TextColumn("Work", disabled=True),
        "weight": column.NumberColumn("Weight (0 or more)", min_value=0, required=True),
        "due": show.day("Due"),
    }
    words = "Work with a weight of 2 counts twice as much as work with 1, and 0 does not count."
    if ids:
        columns["resource"] = column.SelectboxColumn("Is about", options=sorted(ids), width="large")
        words += (
            " Work that is about an item takes that item's name and due date, and a low mark"
            " brings back its lesson."
        )
    show.text(f"{words} Work that comes in a later file gets the middle weight of these.")
    with st.form(draft.key, border=False):
        rows = draft["rows"][list(columns)]
        grid = st.data_editor(
            rows, column_config=columns, hide_index=True, placeholder="", alt="Weights and dates"
        )
        if draft.button("Save", type="primary"):
            edits = draft.cell_edits("rows", grid, "title")
            for cells in edits.values():
                if "resource" in cells:
                    cells[col.RESOURCE] = ids.get(cells.pop("resource"))
            change_columns(course, edits)
            show.saved("Saved." if edits else "There is no change to save.")

"""The tab of Marks about each piece of work: how it went, and what it counts for."""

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

NOT_MISSING = (
    "Work is not missing before it is due, if few did it, if it is excused or another group's, or "
    "if the learner sent something to a box for late work."
)


def can_weigh(course: Course, view: CourseView) -> bool:
    return len(view.assessments) > 0 and course.access.teaches


def draw(course: Course, view: CourseView) -> None:
    table = by_item(view)
    show.answer(findings.weakest_work(view))
    if can_weigh(course, view):
        show.folded("Set weights and dates", lambda: _weights(course))
    if table.empty:
        return
    if marked := table["mean"].count():
        show.chart(charts.spread_by_item(table), "Spread of marks")
        some = f" These are the latest {charts.MOST_ROWS}." if marked > charts.MOST_ROWS else ""
        show.note(
            f"A line goes from the lowest mark to the highest. Half the marks are in its bar.{some}"
        )
    columns = {
        "title": "Work",
        "due": show.day("Due"),
        "handed_in": "Handed in",
        "late": "Late",
        "missing": "Missing",
        **({"zeros": "Zeros"} if marked else {}),
        **{name: show.number(f"{label} (%)", 0) for name, label in FIGURES.items()},
    }
    show.table(table, "Work", {name: look for name, look in columns.items() if table[name].count()})
    notes = ["Handed in counts uploads and marks too."]
    if (table["handed_in"] + table["missing"] < len(view.enrolled)).any():
        notes.append(NOT_MISSING)
    if len(view.enrolled) < len(view.learners):
        notes.append("Those who withdrew are in every figure but Missing.")
    if marked and view.earlier is None and course.access.teaches:
        notes.append("To see last term's averages, choose the earlier term under Data › Settings.")
    show.note(" ".join(notes))


def _weights(course: Course) -> None:
    view = course.view()  # today's, even when the page has gone back
    titles = view.resources.set_index(col.RESOURCE)["title"]
    saved = mark_columns(view)
    saved = saved.assign(resource=saved[col.RESOURCE].map(titles).astype("str"))
    ids = {title: id_ for id_, title in titles.items()}
    draft = Draft(f"mark columns {course.course_id}", {"rows": saved, "ids": ids})
    ids = draft["ids"]
    columns = {
        "title": column.TextColumn("Work", disabled=True),
        # With no limits, since the grid drops what is outside them in silence. Saving checks it.
        "weight": column.NumberColumn("Weight"),
        "due": show.day("Due"),
    }
    words = (
        "A weight of 2 counts twice as much as 1, and 0 does not count. Work that you add later "
        "gets the middle one of these weights."
    )
    if ids:
        columns["resource"] = column.SelectboxColumn(
            "Goes with", options=sorted(ids), width="large"
        )
        words += (
            " If work goes with a lecture, a low mark brings that lesson back. If it goes with a"
            " quiz or an upload box, the two become one."
        )
    with draft.form():
        show.text(words)
        grid = draft.grid(draft["rows"][list(columns)], "Weights and dates", column_config=columns)
        if draft.button("Save", type="primary"):
            edits = draft.cell_edits("rows", grid, "title")
            for cells in edits.values():
                if "resource" in cells:
                    cells[col.RESOURCE] = ids.get(cells.pop("resource"))
            change_columns(course, edits)
            show.saved("Saved." if edits else "There is no change to save.")

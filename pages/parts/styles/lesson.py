"""For planning a lesson: study groups, the 16 routines, and what the course's material lacks."""

import streamlit as st

from analytics.course import CourseView
from analytics.store.course import Course
from analytics.styles.balance import cluster_counts
from analytics.styles.coverage import coverage, gap_summary, has_sorts
from analytics.styles.routines import RoutineSettings, activities, routine_table, save_routines
from analytics.styles.sheets import routine_sheet
from pages.parts.styles import groups
from pages.widgets import printing, show
from pages.widgets.drafts import Draft


def draw(course: Course, view: CourseView, editable: bool) -> None:
    if course.access.names:  # a teacher's task for the groups may well name someone
        groups.draw(course, view, editable)
    show.folded("The 16 routines", lambda: _routines(course, view, editable))
    if has_sorts(view):
        show.folded("What the material lacks", lambda: _material(view))


def _routines(course: Course, view: CourseView, editable: bool) -> None:
    show.text(
        "A routine is four activities, one for each of a learner's preferences. "
        "A learner with no clear preference is offered both kinds."
    )
    printing.offer("Print the routines", "Routines", lambda: routine_sheet(view))
    if editable:
        show.folded("Edit the routines", lambda: _edit(course, view))
    columns = {
        "cluster": "Cluster",
        "name": "Prefers",
        "learners": "Learners",
        "routine": "Suggested activities",
    }
    rows = routine_table(view).assign(learners=cluster_counts(view)["learners"])
    show.table(rows, "Routines", columns)


def _material(view: CourseView) -> None:
    show.text(gap_summary(view))
    columns = {
        "material": "Material",
        "pole": "Suits",
        "leans": "The class prefers it",
        "resources": "Items",
        "lacking": "Lessons with none",
        "lacking_in": "Which",
    }
    show.table(coverage(view), "Material by side", columns)
    show.note("This uses each item's kind and format. You can set them under Data › Outline.")


def _edit(course: Course, view: CourseView) -> None:
    table, additions = routine_table(view), view.setting(RoutineSettings).additions
    rows = table.set_index("style")[["name"]]
    rows["addition"] = [additions.get(style, "") for style in rows.index]
    draft = Draft(f"routines {course.course_id}", {**activities(view), "rows": rows})
    with draft.form():
        show.note("Learners see these words on their own page. Clear a box to get our words back.")
        sides = st.columns(2)
        worded = {
            pole: draft.field(sides[number % 2].text_area, pole, draft[pole], 70, max_chars=600)
            for number, pole in enumerate(activities(view))
        }
        edited = draft.grid(
            draft["rows"],
            "Further activities",
            column_config={"name": "Cluster", "addition": "A further activity for this cluster"},
            disabled=["name"],
            height=250,
        )
        if draft.button("Save routines"):
            further = draft.merged_table("rows", edited, "name")["addition"].fillna("")
            save_routines(course, draft.merged(worded), further.to_dict())
            show.saved("The routines are saved.")

"""For planning a lesson: the 16 routines, and what the course's material lacks."""

import streamlit as st

from analytics.course import CourseView
from analytics.store.course import Course
from analytics.styles.balance import cluster_counts
from analytics.styles.coverage import coverage, gap_summary
from analytics.styles.routines import RoutineSettings, activities, routine_table, save_routines
from analytics.styles.sheets import routine_sheet
from pages.widgets import printing, show
from pages.widgets.drafts import Draft

ROOM_FOR_THREE_LINES = 84


def routines(course: Course, view: CourseView, editable: bool) -> None:
    show.text(
        "Each routine joins four suggested activities, one from each scale. "
        "A balanced learner is offered both sides."
    )
    if editable:
        with st.expander("Edit the routines"):
            _edit(course, view)
    columns = {
        "cluster": st.column_config.NumberColumn("Cluster", width=60),
        "name": st.column_config.TextColumn("Leans towards", width=170),
        "learners": st.column_config.NumberColumn("Learners", width=70),
        "routine": st.column_config.TextColumn("Suggested activities", width=660),
    }
    rows = routine_table(view).assign(learners=cluster_counts(view)["learners"])
    show.table(rows, "Routines", columns, row_height=ROOM_FOR_THREE_LINES, height=560)
    printing.offer("Print the routines", "Routines", lambda: routine_sheet(view))


def material(view: CourseView) -> None:
    show.text(gap_summary(view))
    columns = {
        "material": "Material",
        "pole": "Suits",
        "leans": "Class leans",
        "resources": "Resources",
        "lacking": "Lessons with none",
        "lacking_in": st.column_config.TextColumn("Which", width=440),
    }
    show.table(coverage(view), "Material by side", columns, row_height=56, height="content")
    show.note(
        "This goes by each resource's kind and format, which you can set under "
        "Data › Outline. A reading full of diagrams counts as visual once marked so."
    )


def _edit(course: Course, view: CourseView) -> None:
    table, additions = routine_table(view), view.setting(RoutineSettings).additions
    rows = table.set_index("style")[["name"]]
    rows["addition"] = [additions.get(style, "") for style in rows.index]
    draft = Draft(f"routines {course.course_id}", {**activities(view), "rows": rows})
    with st.form(draft.key, border=False):
        show.note(
            "Learners see these words on their own page. Clear a box to get the default back."
        )
        sides = st.columns(2)
        worded = {
            pole: sides[number % 2].text_area(pole, draft[pole], height=70, max_chars=600)
            for number, pole in enumerate(activities(view))
        }
        edited = st.data_editor(
            draft["rows"],
            column_config={"name": "Cluster", "addition": "A further activity for this cluster"},
            disabled=["name"],
            hide_index=True,
            height=250,
        )
        if draft.button("Save routines"):
            further = draft.merged_table("rows", edited, "name")["addition"].fillna("")
            save_routines(course, draft.merged(worded), further.to_dict())
            show.saved("The routines are saved.")

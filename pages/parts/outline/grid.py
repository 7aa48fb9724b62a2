"""The outline's grid of resources."""

import streamlit as st
from streamlit import column_config as column

from analytics.course import CourseView, col
from analytics.course.vocabulary import KINDS
from analytics.errors import NotEnoughData
from analytics.outline import grid as outline
from analytics.store.course import Course
from analytics.wording import counted
from pages.widgets import show
from pages.widgets.drafts import Draft

LABELS = {"medium": "Visual or verbal", "approach": "Facts or ideas", "company": "Group or solo"}


def resources(course: Course, view: CourseView) -> None:
    if view.resources.empty:
        raise NotEnoughData(
            "This course has no resources yet.",
            "Write the first under Add a resource, or add a log and they are drafted from it.",
        )
    saved = outline.draft(view)
    cells = outline.as_grid(saved).set_index(col.RESOURCE, drop=False)
    held = {"rows": saved, "cells": cells, "whole": not outline.more_to_come(view)}
    draft = Draft(f"outline {course.course_id}", held)
    shown = draft["rows"]
    show.answer(outline.summary(shown))
    if drafted := int(shown["drafted"].sum()):
        show.notice(
            f"{counted(drafted, 'resource')} drafted from the log. Lessons and order go by "
            "the titles and by when the class got there, and what half the class opened is "
            "required. Correct any cell, then save: plans follow this outline."
        )
    columns = {
        "position": column.NumberColumn(
            "Order", format="%d", help="Type another to move it.", pinned=True
        ),
        "title": column.TextColumn("Title", required=True, width=260, pinned=True),
        "module": "Module",
        "lesson": column.TextColumn(
            "Lesson", width=170, help="Rows with the same lesson are one unit."
        ),
        "kind": column.SelectboxColumn("Kind", options=sorted({*KINDS, *shown["kind"].dropna()})),
        "required": column.CheckboxColumn("Required"),
        "deleted": column.CheckboxColumn(
            "Hidden", help="Hidden or removed: never owed or offered. Its past stays."
        ),
        "opens": show.day("Opens") | {"width": 105},
        "due": show.day("Due") | {"width": 105},
        **{
            name: column.SelectboxColumn(LABELS[name], options=pair)
            for name, pair in outline.FORMAT_PAIRS.items()
        },
        "url": column.TextColumn("Link"),
        "opened_by": column.NumberColumn("Opened by", disabled=True),
    }
    with draft.form():
        grid = draft.grid(
            draft["cells"],
            "The course outline",
            column_order=list(columns),
            column_config=columns,
            height=min(38 + 35 * len(shown), 460),
        )
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            save = draft.button("Save the outline", type="primary")
            whole = draft.field(
                st.checkbox,
                "This is the whole course: nothing more is to come",
                draft["whole"],
                help="Until you tick this, or the course is over, nobody counts as finished.",
            )
        if save:
            draft.cell_edits("cells", grid[list(columns)], "title")
            edited = outline.edited(shown, grid.set_index(shown.index))
            said = draft.edits({"whole": whole}).get("whole")
            changed = outline.save_outline(course, edited, shown, whole=said)
            show.saved("Saved the outline." if changed else "There is no change to save.")
    table = outline.as_catalogue(shown)
    show.offer_csv("Outline", lambda: table)

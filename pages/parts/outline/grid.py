"""The course's outline: its items in a grid, and under it the ways to write more."""

from functools import partial

import streamlit as st
from streamlit import column_config as column

from analytics.course import CourseView, col
from analytics.course.vocabulary import KINDS
from analytics.outline import grid as outline
from analytics.store.course import Course
from analytics.wording import counted
from pages.parts.outline import writing
from pages.widgets import show
from pages.widgets.drafts import Draft


def draw(course: Course) -> None:
    view = course.view()
    if view.resources.empty:
        show.answer(
            "This course has no outline yet.",
            "Write its first item below. Or add a log or the course's backup, under Add files.",
        )
    else:
        with show.problem_in_place():
            _grid(course, view)
    add = partial(writing.add, course, view)
    show.folded("Add a text, a link or a quiz", add, expanded=view.resources.empty)
    show.folded("Change a text, a quiz or the pre-test", partial(writing.edit, course, view))


def _grid(course: Course, view: CourseView) -> None:
    saved = outline.draft(view).set_index(col.RESOURCE, drop=False).rename_axis(None)
    cells = outline.as_grid(saved)
    held = {"rows": saved, "cells": cells, "whole": not outline.more_to_come(view)}
    draft = Draft(f"outline {course.course_id}", held)
    shown = draft["rows"]
    show.offer_csv("Outline", lambda: outline.as_catalogue(shown))
    drafted = int(saved["drafted"].sum())
    show.answer(
        outline.summary(saved),
        f"We guessed the place of {counted(drafted, 'item')} from the files. Correct any cell and "
        "save: Next steps follow this outline."
        if drafted
        else None,
    )
    columns = {
        "title": column.TextColumn("Title", required=True, width=210, pinned=True),
        "position": column.NumberColumn("Order", format="%d", help="Type a new number to move it."),
        "module": "Module",
        "lesson": column.TextColumn(
            "Lesson", width=170, help="An item with no lesson counts as a lesson of its own."
        ),
        "kind": column.SelectboxColumn("Kind", options=sorted({*KINDS, *shown["kind"].dropna()})),
        "required": column.CheckboxColumn(
            "Required", help="Our guess is what half the class has done."
        ),
        "deleted": column.CheckboxColumn(
            "Hidden", help="Nobody is asked to do it. What they did is kept."
        ),
        "opens": show.day("Opens") | {"width": 105},
        "due": show.day("Due") | {"width": 105},
        **{
            name: column.SelectboxColumn(writing.LABELS[name], options=pair)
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
            edited = outline.edited(shown, grid)
            said = draft.edits({"whole": whole}).get("whole")
            changed = outline.save_outline(course, edited, shown, whole=said)
            show.saved("Saved the outline." if changed else "There is no change to save.")

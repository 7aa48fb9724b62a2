"""Every course in a table, those that need a look first."""

from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import date

import pandas as pd
import streamlit as st

from analytics import cohorts, wording
from analytics.cohorts import FIGURES, RESULTS, Cohort, Selection, report
from pages.parts.courses import course
from pages.widgets import context, show

TILES = (*RESULTS, "active")
TALL = 560  # pixels: 15 rows


def draw(
    every: list[Cohort], chosen: Selection, today: date, heading: AbstractContextManager[object]
) -> None:
    groups = cohorts.choices(every)["group"]
    with heading:
        group = (
            st.selectbox("Group", groups, None, placeholder="All", width=150) if groups else None
        )
        if any(one.days for one in every):
            week = st.number_input("Course week", 1, 520, None, placeholder="Latest", width=130)
            chosen = replace(chosen, week=week)
    chosen = replace(chosen, group=group)
    table = cohorts.by_concern(cohorts.cohort_table(every, chosen, today))
    show.note(report.standing(table))
    show.answer(cohorts.headline(table), " ".join(cohorts.loose_ends(table)))
    if table.empty:
        return
    for problem in table["problem"].dropna()[:3]:
        show.problem(problem)
    _tiles(table)
    _table(table)
    notes = [cohorts.pass_meaning(cohorts.select(every, chosen, today)), report.NO_RANKING]
    if chosen.week:
        notes[0] = "Marks, passes and attendance are given only for a course's latest week."
    if table[["hidden", "few_enrolled", *(f"{name}_hidden" for name in RESULTS)]].any(axis=None):
        notes.append(context.workspace().audience().note)
    show.note(" ".join(notes))
    panel = st.expander("Details", key="course details", on_change="rerun")
    if panel.open:
        with panel:
            _details(table)
    name = st.selectbox("Look closer at", table["course"], None, placeholder="A course", width=360)
    if name:
        [concerns] = report.in_words(table[table["course"] == name])["concern_text"]
        show.text(f"Concerns: {concerns}")
        course.draw(next(one for one in every if one.course == name), group)


def _tiles(table: pd.DataFrame) -> None:
    totals, tiles = cohorts.totals(table), []
    for name in totals.index.intersection(list(TILES)):
        value, courses, change, compared = totals.loc[name]
        label = f"{FIGURES[name]}, in {wording.counted(int(courses), 'course')}"
        tile = show.Tile(label, cohorts.per_cent(value, name))
        if compared:
            said = report.moved(change, compared, courses)
            tile = tile._replace(change=said, better=bool(change > 0) if round(change) else None)
        tiles.append(tile)
    if tiles:
        show.tiles(tiles)
    if tiles and table["simulated"].nunique() > 1:
        show.note("These totals leave out the simulated courses.")


def _table(table: pd.DataFrame) -> None:
    words = report.in_words(table)
    figures = {name: label for name, label in FIGURES.items() if name != "completed"}
    width = 20 + 6 * max(words["main_concern"].str.len().max(), len("Main concern"))
    columns = {
        "course_text": st.column_config.TextColumn("Course", pinned=True),
        # Left to itself, the grid sizes a column by its typical cell, which here is "None".
        "main_concern": st.column_config.TextColumn("Main concern", width=int(width)),
        **report.filled(words, {"learners": "Learners", **figures, "waiting": "Flags waiting"}),
        "data_text": "Data through",
    }
    show.table(words, "Courses", columns, height=TALL if len(table) > 15 else "content")


def _details(table: pd.DataFrame) -> None:
    from analytics.cohorts.charts import charted, courses_chart

    if known := [name for name in FIGURES if table[name].count()]:
        figure = st.selectbox("Figure to chart", known, format_func=FIGURES.__getitem__, width=200)
        rows = charted(table, figure)
        show.chart(courses_chart(rows, figure), "Each course beside its earlier term")
        cut = len(rows) < table[figure].count()
        room = f" There is room for the first {len(rows)} courses." if cut else ""
        show.note(f"A line is the 95% interval.{room}")
        columns = {"course": "Course", "figure": "Figure", "value": "Now"}
        columns |= {"interval": "95% interval", "learners": "Out of"}
        columns |= {"then": "Then", "earlier": "Earlier term"}
        show.table(report.details(table), "Courses in detail", columns)
    show.text("\n".join(report.DEFINITIONS))

"""Every course in a table, those that need a look first."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import date
from math import ceil
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from analytics import cohorts, wording
from analytics.cohorts import FIGURES, RESULTS, Cohort, Selection, report
from analytics.course import WEEK
from pages.parts.courses import course
from pages.widgets import context, show, tables

T = TypeVar("T")
LABELS = RESULTS | {"active": "Active in the last week"}  # of the tiles
FILTER: dict[str, Any] = {"label_visibility": "collapsed", "persist_state": "session"}
LOOK, WEAK, _, FINE, _ = cohorts.STANDINGS
STANDING = tables.tagged("Standing", {LOOK: "urgent", WEAK: "soon", FINE: "fine"})


def pick(label: str, options: Sequence[T], unchosen: str, **look: Any) -> T | None:
    """A filter in the page's head, if there is anything to filter by."""
    if not options:
        return None
    look |= FILTER | {"placeholder": unchosen, "width": 140}
    return st.selectbox(label, options, None, key=f"courses {label}", **look)


def draw(
    every: list[Cohort], chosen: Selection, today: date, heading: AbstractContextManager[object]
) -> None:
    groups = cohorts.choices(every)["group"]
    with heading:
        group = pick("Group", groups, "All groups")
        weeks = range(1, ceil(max(one.days for one in every) / WEEK) + 1)
        week = pick("Course week", weeks, "Latest week", format_func="Week {}".format)
    chosen = replace(chosen, group=group, week=week)
    table = cohorts.by_concern(cohorts.cohort_table(every, chosen, today))
    show.answer(cohorts.headline(table, named=False), " ".join(cohorts.loose_ends(table)))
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
    show.note(" ".join([f"{report.coverage(table)}.", *notes]))
    show.folded("Details", lambda: _details(table))
    name = st.selectbox("Look closer at", table["course"], None, placeholder="A course", width=360)
    if name:
        [concerns] = report.in_words(table[table["course"] == name])["concern_text"]
        show.text(f"Concerns: {concerns}")
        course.draw(next(one for one in every if one.course == name), group)


def _tiles(table: pd.DataFrame) -> None:
    totals, tiles = cohorts.totals(table), []
    for name in totals.index.intersection(list(LABELS)):
        value, courses, change, compared = totals.loc[name]
        among = f" ({wording.counted(int(courses), 'course')})" * bool(courses < len(table))
        tile = show.Tile(LABELS[name] + among, cohorts.per_cent(value, name))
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
    why = words["main_concern"].where((words["concern"] != "") | (words["as_before"] != ""))
    figures = {name: FIGURES[name] for name in (*RESULTS, "active", "on_pace", "withdrawn")}
    columns = {
        "course_text": st.column_config.TextColumn("Course", pinned=True),
        "standing": STANDING,
        **({"why": "Why"} if why.notna().any() else {}),
        **report.filled(
            words, {"learners": "Learners", **figures, "waiting": "Awaiting follow-up"}
        ),
        "data_text": "Newest data",
    }
    newest = words["data_text"].str.replace(" ", "\xa0")  # else it makes each row tall on a phone
    show.table(words.assign(why=why, data_text=newest), "Courses", columns)


def _details(table: pd.DataFrame) -> None:
    from analytics.cohorts.charts import charted, courses_chart

    if known := [name for name in FIGURES if table[name].count()]:
        figure = st.selectbox("Figure to chart", known, format_func=FIGURES.__getitem__, width=200)
        rows = charted(table, figure)
        show.chart(courses_chart(rows, figure), "Each course beside last term")
        cut = len(rows) < table[figure].count()
        room = f" There is room for the first {len(rows)} courses." if cut else ""
        show.note(f"A line is the 95% interval.{room}")
        columns = {"course": "Course", "figure": "Figure", "value": "Now"}
        columns |= {"interval": "95% interval", "learners": "Out of"}
        columns |= {"then": "Last term", "earlier": "Last term's course"}
        show.table(report.details(table), "Courses in detail", columns)
    show.text("\n".join(report.DEFINITIONS))

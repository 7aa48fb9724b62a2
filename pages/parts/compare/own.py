"""Comparing the user's own figures: an uploaded table, or typed summaries. Nothing is stored."""

from dataclasses import replace

import streamlit as st

from analytics.compare import EXAMPLE, Study, compare_typed_rows
from analytics.errors import NotEnoughData
from analytics.ingest.any_table import compare_table, group_columns, measure_columns
from analytics.ingest.options import Question
from analytics.ingest.reading.files import File
from analytics.ingest.reading.plain_table import read_table
from analytics.ingest.reading.table import Table
from pages.parts.compare.result import INDEPENDENT, TESTS, WHOLE_CLASSES, Layout, kept
from pages.widgets import show

SPREADS = ("Variance", "Standard deviation")
FILLED = EXAMPLE.astype("str")
BLANK = FILLED[:0].reindex([0]).reset_index(drop=True)
FILE = "compare file"  # in the session: the upload as read, since its widget forgets it off screen


def upload(layout: Layout) -> Study:
    state = st.session_state
    given = st.file_uploader(
        "A table with a row for each learner: CSV or a spreadsheet. It is not saved.",
        on_change=lambda: state.pop(FILE, None),
    )
    if given and FILE not in state:
        table = read_table(File.of(given.name, given.getvalue()))
        state[FILE] = given.name, given.file_id, table, group_columns(table), measure_columns(table)
    if FILE not in state:
        raise NotEnoughData("Choose a file with a column of groups and a column of numbers.")
    name, file_id, table, groupings, numbers = state[FILE]
    if not numbers:
        raise NotEnoughData(f"“{name}” has no column of numbers, of ratings, or of yes and no.")
    if not given:
        show.note(f"Still using “{name}”.")
    by = layout.choices.selectbox(
        "Groups",
        [*groupings, None],
        format_func=lambda column: column or "None (paired)",
        width=190,
        **kept(f"groups {file_id}"),
    )
    numbers = [column for column in numbers if column != by]
    usual = numbers[: 30 if by else 2]
    names = layout.choices.multiselect("On", numbers, usual, **kept(f"on {file_id} {by}"))
    if not names:
        raise NotEnoughData("Choose a column of numbers, of ratings, or of yes and no.")
    layout.starts_open = True
    design = layout.design("file", tuple(TESTS) if by else ())
    design = design if by else replace(design, test="paired")
    try:
        return compare_table(table, by, names, design)
    except Question as question:
        return compare_table(_with_decimal(table, question, file_id), by, names, design)


def _with_decimal(table: Table, question: Question, file_id: str) -> Table:
    show.caution(question.problem)
    marks = question.choices
    mark = st.radio("In this file", list(marks), None, marks.get, **kept(f"decimal {file_id}"))
    if mark is None:
        st.stop()
    answered = table.part()
    answered.options = replace(table.options, decimal=mark)
    return answered


def typed(layout: Layout) -> Study:
    spread = layout.choices.selectbox("Each spread is a", SPREADS, width=190, **kept("spread"))
    layout.starts_open = True
    design = layout.design("typed", INDEPENDENT[:2])
    # The grid is emptied if its headings or its data change, so neither follows a choice. Its
    # cells are text, since a cell for numbers drops "6,75" in silence.
    state, key = st.session_state, f"typed rows {st.session_state.get('typed examples', 0)}"
    if key not in state:
        state["typed start"] = state.get("typed figures", BLANK).reset_index(drop=True)
    labels = [
        "Measure",
        *(f"{name} {side}" for side in "AB" for name in ("Mean", "Spread", "Size")),
    ]
    rows = state["typed figures"] = st.data_editor(
        state["typed start"],
        column_config=dict(zip(EXAMPLE, map(st.column_config.TextColumn, labels), strict=True)),
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        key=key,
    )
    if not rows.fillna("").ne("").any(axis=None):  # else it would replace what was typed
        layout.choices.button("Fill in a published example", on_click=_fill_in_example)
    if rows.equals(FILLED):
        show.note("Table 7 of Troussas and others (2020): A used a mobile app, and B a website.")
    return compare_typed_rows(rows, design, deviations=spread == SPREADS[1])


def _fill_in_example() -> None:
    state = st.session_state
    state["typed examples"] = state.get("typed examples", 0) + 1
    state["typed figures"] = FILLED
    chosen = {"spread": SPREADS[0], "typed test": INDEPENDENT[1], "typed how": WHOLE_CLASSES}
    state.update({kept(name)["key"]: value for name, value in chosen.items()})
